/* Windows and OS/2 bitmaps: with a palette, run-length coded, or in true colour with any masks. */
#include <string.h>

#include "image/decode.h"
#include "image/legacy.h"
#include "stream/binary.h"

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40 };
enum { BMP_PLAIN, BMP_RUNS_8, BMP_RUNS_4, BMP_MASKS };
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

struct bmp {
	const unsigned char *file;
	size_t size, palette, entry_size, pixels;
	long width, height;
	bool from_top;
	unsigned bits, coding;
	uint32_t masks[3];
};

/* 0 beyond the end of the file. */
static uint32_t
field(const struct bmp *bmp, size_t at, size_t size)
{
	return at + size <= bmp->size ? binary_unsigned(bmp->file + at, size) : 0;
}

static bool
read_header(struct bmp *bmp, struct error *err)
{
	const size_t header = field(bmp, FILE_HEADER, 4), side = header == CORE_HEADER ? 2 : 4;
	const long height = (int32_t)field(bmp, 18 + side, side);

	bmp->pixels = field(bmp, 10, 4);
	bmp->palette = FILE_HEADER + header;
	bmp->entry_size = header == CORE_HEADER ? 3 : 4;
	bmp->width = (int32_t)field(bmp, 18, side);
	bmp->height = height < 0 ? -height : height;
	bmp->from_top = height < 0;
	bmp->bits = field(bmp, 20 + 2 * side, 2);
	bmp->coding = header == CORE_HEADER ? BMP_PLAIN : field(bmp, 30, 4);
	for (size_t i = 0; i < 3; i++)
		bmp->masks[i] = bmp->coding == BMP_MASKS
		                        ? field(bmp, FILE_HEADER + INFO_HEADER + 4 * i, 4)
		                : bmp->bits == 16 ? 0x7c00U >> 5 * i
		                                  : 0xff0000U >> 8 * i;
	if (bmp->pixels >= bmp->size || bmp->palette > bmp->size)
		return decode_cut_off(err);
	const bool known =
		bmp->bits == 1 || bmp->bits == 4 || (bmp->bits % 8 == 0 && bmp->bits - 8 <= 24);
	return (known && bmp->coding <= BMP_MASKS) ||
	       error_set(err, "it is a kind of BMP that is not read");
}

/* Does nothing without an image. */
static void
put_pixel(const struct bmp *bmp, long x, long y, uint32_t stored, struct image *image)
{
	if (!image || x >= bmp->width || y >= bmp->height)
		return;
	unsigned char *rgb = image_row(image, (int)(bmp->from_top ? y : bmp->height - 1 - y));

	for (size_t i = 0; i < 3; i++) {
		const uint64_t mask = bmp->masks[i];

		if (bmp->bits <= 8)
			rgb[3 * x + i] = (unsigned char)field(
				bmp, bmp->palette + stored * bmp->entry_size + 2 - i, 1);
		else
			rgb[3 * x + i] = (unsigned char)(mask ? (stored & mask) * 255 / mask : 0);
	}
}

/* The pixel of this number among those that are packed from `start` on. */
static uint32_t
unpack(const struct bmp *bmp, size_t start, size_t number)
{
	const size_t bit = number * bmp->bits;

	if (bmp->bits >= 8)
		return field(bmp, start + bit / 8, bmp->bits / 8);
	return field(bmp, start + bit / 8, 1) >> (8 - bmp->bits - bit % 8) &
	       ((1U << bmp->bits) - 1);
}

static bool
read_rows(const struct bmp *bmp, struct image *image, struct error *err)
{
	const size_t stride = ((size_t)bmp->width * bmp->bits + 31) / 32 * 4;

	if (stride * (size_t)bmp->height > bmp->size - bmp->pixels)
		return decode_cut_off(err);
	for (long y = 0; image && y < bmp->height; y++)
		for (long x = 0; x < bmp->width; x++)
			put_pixel(bmp, x, y,
			          unpack(bmp, bmp->pixels + (size_t)y * stride, (size_t)x), image);
	return true;
}

static bool
read_runs(const struct bmp *bmp, struct image *image, struct error *err)
{
	long x = 0, y = 0;

	if (image)
		memset(image->samples, 0, image_size(image));
	for (size_t at = bmp->pixels; at + 2 <= bmp->size; at += 2) {
		const size_t count = bmp->file[at], code = bmp->file[at + 1];

		if (count > 0) {
			for (size_t i = 0; i < count; i++)
				put_pixel(bmp, x++, y,
				          unpack(bmp, at + 1, bmp->bits == 4 ? i % 2 : 0), image);
		} else if (code == END_OF_ROW) {
			x = 0;
			y++;
		} else if (code == END_OF_PICTURE) {
			return true;
		} else if (code == JUMP) {
			x += field(bmp, at + 2, 1);
			y += field(bmp, at + 3, 1);
			at += 2;
		} else {
			for (size_t i = 0; i < code; i++)
				put_pixel(bmp, x++, y, unpack(bmp, at + 2, i), image);
			at += (code * bmp->bits + 15) / 16 * 2;
		}
	}
	return y >= bmp->height || decode_cut_off(err);
}

/* With no image, it only checks that the pixels are all there. */
static bool
read_pixels(const struct bmp *bmp, struct image *image, struct error *err)
{
	const bool has_runs = bmp->coding == BMP_RUNS_8 || bmp->coding == BMP_RUNS_4;

	return (has_runs ? read_runs : read_rows)(bmp, image, err);
}

bool
bmp_decode(const void *bytes, size_t count, struct image *image, struct error *err)
{
	struct bmp bmp = {.file = bytes, .size = count};

	return read_header(&bmp, err) && image_check_size(bmp.width, bmp.height, err) &&
	       read_pixels(&bmp, NULL, err) &&
	       image_resize(image, (int)bmp.width, (int)bmp.height, 3, SAMPLE_U8, err) &&
	       read_pixels(&bmp, image, err);
}

/* Truevision TGA: mapped, true-colour and grey, plain or run-length coded. */
#include "image/decode.h"
#include "image/legacy.h"
#include "stream/binary.h"

enum { HEADER_SIZE = 18, LONGEST_RUN = 128 };
enum { TGA_MAPPED = 1, TGA_COLOR = 2, TGA_GREY = 3, TGA_PACKED = 8 };
enum { FROM_RIGHT = 0x10, FROM_TOP = 0x20 };

struct tga {
	int type, width, height, flags;
	bool is_packed;
	size_t pixel_size, entry_size, first_entry, entry_count;
	size_t map_start, pixels_start;
};

static struct tga
read_header(const unsigned char *bytes)
{
	struct tga tga = {
		.type = bytes[2] & ~TGA_PACKED,
		.is_packed = bytes[2] & TGA_PACKED,
		.first_entry = binary_unsigned(bytes + 3, 2),
		.entry_count = bytes[1] ? binary_unsigned(bytes + 5, 2) : 0,
		.entry_size = (bytes[7] + 7U) / 8,
		.width = (int)binary_unsigned(bytes + 12, 2),
		.height = (int)binary_unsigned(bytes + 14, 2),
		.pixel_size = (bytes[16] + 7U) / 8,
		.flags = bytes[17],
		.map_start = (size_t)HEADER_SIZE + bytes[0],
	};

	tga.pixels_start = tga.map_start + tga.entry_count * tga.entry_size;
	return tga;
}

bool
tga_is_plausible(const void *bytes, size_t count)
{
	if (count < HEADER_SIZE || ((const unsigned char *)bytes)[1] > 1)
		return false;
	const struct tga tga = read_header(bytes);
	const size_t color_size = tga.type == TGA_MAPPED ? tga.entry_size : tga.pixel_size;

	return tga.type >= TGA_MAPPED && tga.type <= TGA_GREY && tga.pixel_size >= 1 &&
	       tga.pixel_size <= 4 &&
	       (tga.type == TGA_GREY || (color_size >= 2 && color_size <= 4));
}

static void
read_color(const unsigned char *stored, size_t size, unsigned char rgb[3])
{
	for (int i = 0; i < 3; i++)
		rgb[2 - i] = size > 2 ? stored[i]
		                      : (unsigned char)((binary_unsigned(stored, 2) >> 5 * i & 31) *
		                                        255 / 31);
}

static bool
put_pixel(const struct tga *tga, const unsigned char *file, const unsigned char *stored, int number,
          struct image *image, struct error *err)
{
	const int x = number % tga->width, y = number / tga->width;
	unsigned char *rgb = image_row(image, tga->flags & FROM_TOP ? y : tga->height - 1 - y);

	rgb += 3 * (tga->flags & FROM_RIGHT ? tga->width - 1 - x : x);
	if (tga->type == TGA_GREY) {
		rgb[0] = rgb[1] = rgb[2] = *stored;
	} else if (tga->type == TGA_COLOR) {
		read_color(stored, tga->pixel_size, rgb);
	} else {
		const size_t entry = binary_unsigned(stored, tga->pixel_size) - tga->first_entry;

		if (entry >= tga->entry_count)
			return error_set(err, "a pixel's colour is not in the palette");
		read_color(file + tga->map_start + entry * tga->entry_size, tga->entry_size, rgb);
	}
	return true;
}

static bool
read_pixels(const struct tga *tga, const unsigned char *file, size_t count, struct image *image,
            struct error *err)
{
	const int total = tga->width * tga->height;

	for (size_t at = tga->pixels_start, done = 0; done < (size_t)total;) {
		const int packet = tga->is_packed && at < count ? file[at++] : 0;
		const size_t length = (size_t)(packet % LONGEST_RUN) + 1;
		const size_t step = packet >= LONGEST_RUN ? 0 : tga->pixel_size;

		for (size_t i = 0; i < length && done < (size_t)total; i++, at += step) {
			if (at + tga->pixel_size > count)
				return decode_cut_off(err);
			if (!put_pixel(tga, file, file + at, (int)done++, image, err))
				return false;
		}
		at += tga->pixel_size - step;
	}
	return true;
}

bool
tga_decode(const void *bytes, size_t count, struct image *image, struct error *err)
{
	if (!tga_is_plausible(bytes, count))
		return error_set(err, "it is no TGA image");
	const struct tga tga = read_header(bytes);

	if ((size_t)tga.width * (size_t)tga.height > count * LONGEST_RUN)
		return decode_cut_off(err);
	return image_resize(image, tga.width, tga.height, 3, SAMPLE_U8, err) &&
	       read_pixels(&tga, bytes, count, image, err);
}

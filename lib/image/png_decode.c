#include <png.h>
#include <string.h>

#include "base/words.h"
#include "image/decode.h"
#include "image/endian.h"

enum { MOST_DEFLATION = 1032 }; /* the best ratio that deflate can reach */

static void
fail(png_structp png, const char *message)
{
	error_set(png_get_error_ptr(png), "damaged PNG: %s", message);
	png_longjmp(png, 1);
}

/* libpng only warns of a bad profile, and of zlib's checksum failing after the last row. */
static void
judge_warning(png_structp png, const char *message)
{
	if (strstr(message, "incorrect data check") || strstr(message, "ADLER32"))
		fail(png, message);
	if (words_start(message, "iCCP"))
		((struct image *)png_get_user_chunk_ptr(png))->profile_is_broken = true;
}

static void
get_bytes(png_structp png, png_bytep bytes, size_t count)
{
	if (!decode_bytes(png_get_io_ptr(png), bytes, count, png_get_error_ptr(png)))
		png_longjmp(png, 1);
}

/* Every checksum counts, our own limits apply, and only pixels, text and profiles are parsed. */
static void
set_policy(png_structp png)
{
	png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT,
	                            (png_const_bytep) "tEXt\0zTXt\0iCCP", 3);
}

/* Palettes, samples under a byte and a transparent colour all become plain channels. */
static bool
read_pixels(png_structp png, png_infop info, struct image *image, struct error *err)
{
	const long width = png_get_image_width(png, info), height = png_get_image_height(png, info);

	if (!image_check_size(width, height, err))
		return false;
	const double least_bytes =
		(double)png_get_rowbytes(png, info) * (double)height / MOST_DEFLATION;
	png_set_expand(png);
	if (ENDIAN_IS_LITTLE)
		png_set_swap(png);
	const int passes = png_set_interlace_handling(png);
	png_read_update_info(png, info);

	if (!decode_resize(png_get_io_ptr(png), least_bytes, image, width, height,
	                   png_get_channels(png, info),
	                   png_get_bit_depth(png, info) == 16 ? SAMPLE_U16 : SAMPLE_U8, err))
		return false;
	for (int pass = 0; pass < passes; pass++)
		for (int y = 0; y < image->height; y++)
			png_read_row(png, image_row(image, y), NULL);
	return true;
}

static bool
read_tag(png_structp png, png_infop info, struct image_tag *tag, struct error *err)
{
	png_textp texts = NULL;
	const int count = png_get_text(png, info, &texts, NULL);

	for (int i = 0; i < count; i++)
		if (words_equal(texts[i].key, "Comment") &&
		    !decode_comment(texts[i].text, strlen(texts[i].text), tag, err))
			return false;
	return true;
}

/* libpng warns of some profiles that it still keeps. */
static bool
read_profile(png_structp png, png_infop info, struct image *image, struct error *err)
{
	png_charp name;
	png_bytep bytes;
	png_uint_32 count;
	int method;

	if (png_get_iCCP(png, info, &name, &method, &bytes, &count)) {
		buffer_add(&image->profile, bytes, count);
		image->profile_is_broken = false;
	}
	return buffer_check(&image->profile, err);
}

static bool
read_chunks(png_structp png, png_infop info, struct image *image, struct error *err)
{
	if (setjmp(png_jmpbuf(png)))
		return false;
	set_policy(png);
	png_set_read_user_chunk_fn(png, image, NULL);
	png_read_info(png, info);
	if (!read_pixels(png, info, image, err))
		return false;
	png_read_end(png, info);
	return read_tag(png, info, &image->tag, err) && read_profile(png, info, image, err);
}

bool
png_decode(struct input *input, struct image *image, struct error *err)
{
	png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, fail, judge_warning);
	png_infop info = png_create_info_struct(png);

	png_set_read_fn(png, input, get_bytes);
	const bool read =
		info ? read_chunks(png, info, image, err) : error_set(err, "out of memory");
	png_destroy_read_struct(&png, &info, NULL);
	return read;
}

#include <png.h>

#include "image/encode.h"
#include "image/endian.h"

/* zlib's default level takes three times as long, for files a few per cent smaller. */
enum { COMPRESSION_LEVEL = 3 };

static void
fail(png_structp png, const char *message)
{
	error_set(png_get_error_ptr(png), "cannot write PNG: %s", message);
	png_longjmp(png, 1);
}

static void
ignore(png_structp png, const char *warning)
{
	(void)png;
	(void)warning;
}

static void
put_bytes(png_structp png, png_bytep bytes, size_t count)
{
	if (!output_write(png_get_io_ptr(png), bytes, count, png_get_error_ptr(png)))
		png_longjmp(png, 1);
}

/* The caller flushes. */
static void
skip_flush(png_structp png)
{
	(void)png;
}

static void
describe(png_structp png, png_infop info, const struct image *image, const char *comment)
{
	const png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
	                       .key = "Comment",
	                       .text = (char *)comment};

	png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
	             image->type == SAMPLE_U16 ? 16 : 8,
	             (image_has_color(image) ? PNG_COLOR_MASK_COLOR : 0) |
	                     (image_has_alpha(image) ? PNG_COLOR_MASK_ALPHA : 0),
	             PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
	png_set_benign_errors(png, true); /* a profile that libpng dislikes is left out */
	if (image->profile.length > 0)
		png_set_iCCP(png, info, "ICC profile", PNG_COMPRESSION_TYPE_BASE,
		             (png_const_bytep)image->profile.bytes,
		             (png_uint_32)image->profile.length);
	else if (image_is_srgb(image))
		png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
	if (comment)
		png_set_text(png, info, &text, 1);
}

static bool
write_chunks(png_structp png, png_infop info, const struct image *image, const char *comment)
{
	if (setjmp(png_jmpbuf(png)))
		return false;
	describe(png, info, image, comment);
	png_set_compression_level(png, COMPRESSION_LEVEL);
	png_write_info(png, info);
	if (ENDIAN_IS_LITTLE)
		png_set_swap(png);
	for (int y = 0; y < image->height; y++)
		png_write_row(png, image_row(image, y));
	png_write_end(png, NULL);
	return true;
}

bool
png_encode(struct output *output, const struct image *image, const char *comment, struct error *err)
{
	png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, err, fail, ignore);
	png_infop info = png_create_info_struct(png);

	png_set_write_fn(png, output, put_bytes, skip_flush);
	const bool written =
		info ? write_chunks(png, info, image, comment) : error_set(err, "out of memory");
	png_destroy_write_struct(&png, &info);
	return written;
}

bool
png_encode_bytes(struct buffer *bytes, const struct image *image, struct error *err)
{
	char name[] = "memory", *png = NULL;
	size_t size = 0;
	struct output output = {.file = open_memstream(&png, &size), .name = name};

	if (!output.file)
		return error_system(err, name);
	png_encode(&output, image, NULL, err);
	if (fclose(output.file) != 0)
		error_system(err, name);
	buffer_add(bytes, png, size);
	free(png);
	return !error_failed(err) && buffer_check(bytes, err);
}

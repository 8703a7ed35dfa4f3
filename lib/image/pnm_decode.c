/* The rasters of netpbm's formats and PFM. */
#include <limits.h>
#include <math.h>

#include "base/limits.h"
#include "image/decode.h"
#include "image/endian.h"
#include "image/pnm_header.h"

static bool
check_sample(const struct image *image, long sample, struct error *err)
{
	return sample <= (long)image->maxval ||
	       error_set(err, "a sample of %ld is over the maxval of %u", sample, image->maxval);
}

static bool
read_plain(struct input *input, char kind, struct image *image, struct error *err)
{
	const size_t count = image_sample_count(image);

	for (size_t i = 0; i < count; i++) {
		long sample;

		if (!pnm_plain_sample(input, kind, &sample, err) ||
		    !check_sample(image, sample, err))
			return false;
		if (image->type == SAMPLE_U8)
			((uint8_t *)image->samples)[i] = (uint8_t)sample;
		else
			((uint16_t *)image->samples)[i] = (uint16_t)sample;
	}
	return true;
}

/* Each row starts on a byte, with its first pixel in the high bit, and 1 is black. */
static bool
read_bits(struct input *input, struct image *image, struct error *err)
{
	uint8_t bits[LIMIT_IMAGE_SIDE / CHAR_BIT];

	for (int y = 0; y < image->height; y++) {
		uint8_t *row = image_row(image, y);

		if (!decode_bytes(input, bits, ((size_t)image->width + 7) / 8, err))
			return false;
		for (int x = 0; x < image->width; x++)
			row[x] = !(bits[x / 8] & 0x80 >> x % 8);
	}
	return true;
}

static long
largest_sample(const struct image *image)
{
	const size_t count = image_sample_count(image);
	long largest = 0;

	for (size_t i = 0; i < count; i++) {
		const long sample = image_code(image, i);

		largest = sample > largest ? sample : largest;
	}
	return largest;
}

static bool
read_raw(struct input *input, struct image *image, struct error *err)
{
	if (!decode_bytes(input, image->samples, image_size(image), err))
		return false;
	if (image->type == SAMPLE_U16)
		endian_big_words(image->samples, image_sample_count(image));
	return image->maxval == UINT8_MAX || image->maxval == UINT16_MAX ||
	       check_sample(image, largest_sample(image), err);
}

/* The size of the scale is the value of white, as netpbm has it. */
static bool
read_floats(struct input *input, double scale, struct image *image, struct error *err)
{
	const size_t count = image_sample_count(image);
	float *values = image->samples;

	for (int y = image->height - 1; y >= 0; y--)
		if (!decode_bytes(input, image_row(image, y), image_row_size(image), err))
			return false;
	if ((scale < 0) != ENDIAN_IS_LITTLE)
		endian_swap_floats(values, count);
	if (fabs(scale) != 1)
		for (size_t i = 0; i < count; i++)
			values[i] = (float)(values[i] / fabs(scale));
	return true;
}

static bool
read_gbuffer(struct input *input, const struct pnm_header *header, struct image *image,
             struct error *err)
{
	enum { RUN = 2048 };
	const size_t pixels = (size_t)header->width * (size_t)header->height;
	uint16_t channels[RUN * GBUFFER_CHANNELS];

	if (!decode_resize(input, (double)pixels * GBUFFER_CHANNELS * sizeof *channels, image,
	                   header->width, header->height, 4, SAMPLE_U16, err) ||
	    !list_reserve(&image->geometry, pixels, err))
		return false;
	for (size_t done = 0; done < pixels; done += RUN) {
		const size_t count = pixels - done < RUN ? pixels - done : RUN;

		if (!decode_bytes(input, channels, count * GBUFFER_CHANNELS * sizeof *channels,
		                  err))
			return false;
		endian_big_words(channels, count * GBUFFER_CHANNELS);
		gbuffer_unpack(channels, (uint16_t *)image->samples + 4 * done,
		               image->geometry.items + done, count);
	}
	image->geometry.count = pixels;
	image->has_backdrop = image->tag.backdrop;
	return true;
}

static double
least_bytes(const struct pnm_header *header, enum sample_type type)
{
	const double samples =
		(double)header->width * (double)header->height * (double)header->depth;

	if (header->kind == '4')
		return samples / CHAR_BIT;
	return header->kind <= '3' ? samples : samples * (double)sample_size(type);
}

bool
pnm_decode(struct input *input, struct image *image, struct error *err)
{
	struct pnm_header header;

	if (!pnm_header_read(input, &header, &image->tag, err))
		return false;
	if (header.is_gbuffer)
		return read_gbuffer(input, &header, image, err);
	const enum sample_type type = header.scale != 0           ? SAMPLE_FLOAT
	                              : header.maxval > UINT8_MAX ? SAMPLE_U16
	                                                          : SAMPLE_U8;
	if (!decode_resize(input, least_bytes(&header, type), image, header.width, header.height,
	                   (int)header.depth, type, err))
		return false;
	image->maxval = (unsigned)header.maxval;

	if (type == SAMPLE_FLOAT)
		return read_floats(input, header.scale, image, err);
	if (header.kind <= '3')
		return read_plain(input, header.kind, image, err);
	return header.kind == '4' ? read_bits(input, image, err) : read_raw(input, image, err);
}

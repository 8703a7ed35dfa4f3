/* The raw netpbm formats and PFM, which share the shape of their headers. */
#include <string.h>

#include "image/encode.h"
#include "image/endian.h"

enum { CHUNK = 1 << 14 };

static bool
write_magic(struct output *output, char kind, const char *comment, struct error *err)
{
	const int count = comment ? fprintf(output->file, "P%c\n# %s\n", kind, comment)
	                          : fprintf(output->file, "P%c\n", kind);

	return count >= 0 || error_system(err, output->name);
}

static int
print_pam_shape(FILE *file, const struct image *image, int depth, const char *type)
{
	return fprintf(file, "WIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %u\nTUPLTYPE %s\nENDHDR\n",
	               image->width, image->height, depth, image->maxval, type);
}

static bool
write_shape(struct output *output, const struct image *image, struct error *err)
{
	int count;

	if (image->type == SAMPLE_FLOAT)
		count = fprintf(output->file, "%d %d\n%s\n", image->width, image->height,
		                ENDIAN_IS_LITTLE ? "-1.0" : "1.0");
	else if (image_has_alpha(image))
		count = print_pam_shape(output->file, image, image->channels,
		                        image_has_color(image) ? "RGB_ALPHA" : "GRAYSCALE_ALPHA");
	else
		count = fprintf(output->file, "%d %d\n%u\n", image->width, image->height,
		                image->maxval);
	return count >= 0 || error_system(err, output->name);
}

static bool
write_words(struct output *output, const uint16_t *words, size_t count, struct error *err)
{
	uint16_t chunk[CHUNK];

	for (size_t done = 0; done < count; done += CHUNK) {
		const size_t length = count - done < CHUNK ? count - done : CHUNK;

		memcpy(chunk, words + done, length * sizeof *chunk);
		endian_big_words(chunk, length);
		if (!output_write(output, chunk, length * sizeof *chunk, err))
			return false;
	}
	return true;
}

bool
pnm_encode(struct output *output, const struct image *image, const char *comment, struct error *err)
{
	const char kind = image_has_alpha(image) ? '7' : image_has_color(image) ? '6' : '5';

	if (!write_magic(output, kind, comment, err) || !write_shape(output, image, err))
		return false;
	if (image->type == SAMPLE_U16)
		return write_words(output, image->samples, image_sample_count(image), err);
	return output_write(output, image->samples, image_size(image), err);
}

bool
gbuffer_encode(struct output *output, const struct image *image, const char *comment,
               struct error *err)
{
	enum { RUN = 2048 };
	const size_t pixels = image->geometry.count;
	uint16_t channels[RUN * GBUFFER_CHANNELS];

	if (!write_magic(output, '7', comment, err))
		return false;
	if (print_pam_shape(output->file, image, GBUFFER_CHANNELS, GBUFFER_TUPLE_TYPE "1") < 0)
		return error_system(err, output->name);
	for (size_t done = 0; done < pixels; done += RUN) {
		const size_t count = pixels - done < RUN ? pixels - done : RUN;

		gbuffer_pack((const uint16_t *)image->samples + 4 * done,
		             image->geometry.items + done, channels, count);
		endian_big_words(channels, count * GBUFFER_CHANNELS);
		if (!output_write(output, channels, count * GBUFFER_CHANNELS * sizeof *channels,
		                  err))
			return false;
	}
	return true;
}

bool
pfm_encode(struct output *output, const struct image *image, const char *comment, struct error *err)
{
	if (!write_magic(output, image_has_color(image) ? 'F' : 'f', comment, err) ||
	    !write_shape(output, image, err))
		return false;
	for (int y = image->height - 1; y >= 0; y--)
		if (!output_write(output, image_row(image, y), image_row_size(image), err))
			return false;
	return true;
}

/* Rows of 8-bit RGB go a vector at a time, but for their last pixels; all else goes by sample. */
#include "plane/channels.h"
#include "plane/sample.h"

struct crossing {
	const struct image *from;
	struct image *to;
	const struct plane *planes;
	int count;
};

/* How much of a row can be done in vectors, which touch a few bytes beyond their own. */
static int
quick_width(const struct image *image, int count)
{
	return image->type == SAMPLE_U8 && image->channels == 3 && count == 3 && image->width > 2
	               ? (image->width - 2) / LANES * LANES
	               : 0;
}

static void
load_row(const void *context, int y)
{
	const struct crossing *job = context;
	const struct image *image = job->from;
	const int quick = quick_width(image, job->count);
	const size_t channels = (size_t)image->channels,
		     first = (size_t)y * (size_t)image->width * channels;
	const float unit = image->type == SAMPLE_FLOAT ? 1 : 1.0f / (float)image->maxval;
	const uint8_t *bytes = image_row(image, y);

	for (int x = 0; x < quick; x += LANES) {
		ints pixels = {0};

#pragma GCC unroll 16
		for (int i = 0; i < LANES; i++) {
			int32_t pixel;

			memcpy(&pixel, bytes + 3 * (x + i), sizeof pixel);
			pixels[i] = pixel;
		}
		for (int c = 0; c < 3; c++)
			plane_store(&job->planes[c], x, y,
			            lanes_to_float(pixels >> 8 * c & 255) * unit);
	}
	for (int c = 0; c < job->count; c++) {
		float *row = plane_row(&job->planes[c], y);

		for (int x = quick; x < image->width; x++) {
			const size_t at = first + (size_t)x * channels + (size_t)c;
			const float value = image->type == SAMPLE_FLOAT
			                            ? ((const float *)image->samples)[at]
			                            : (float)image_code(image, at) * unit;

			row[x] = isfinite(value) ? value : 0;
		}
	}
}

bool
SIMD(planes_from_image)(struct plane *planes, int count, const struct image *image, int threads,
                        struct error *err)
{
	if (!planes_resize(planes, count, image->width, image->height, err))
		return false;
	each_row(threads, image->height, load_row, &(struct crossing){image, NULL, planes, count});
	planes_pad(planes, count);
	return true;
}

static void
store_row(const void *context, int y)
{
	const struct crossing *job = context;
	struct image *image = job->to;
	const int quick = quick_width(image, job->count);
	const size_t channels = (size_t)image->channels,
		     first = (size_t)y * (size_t)image->width * channels;
	uint8_t *bytes = image_row(image, y);

	for (int x = 0; x < quick; x += LANES) {
		ints pixels = {0};

		for (int c = 0; c < 3; c++)
			pixels |=
				lanes_to_int(lanes_clamp(plane_load(&job->planes[c], x, y), 0, 1) *
			                             (float)image->maxval +
			                     0.5f)
				<< 8 * c;
		lanes_store_triples(bytes + 3 * x, pixels);
	}
	for (int c = 0; c < job->count; c++) {
		const float *row = plane_row(&job->planes[c], y);

		for (int x = quick; x < image->width; x++)
			image_set_sample(image, first + (size_t)x * channels + (size_t)c, row[x]);
	}
}

void
SIMD(planes_to_image)(struct image *image, const struct plane *planes, int count, int threads)
{
	each_row(threads, image->height, store_row, &(struct crossing){NULL, image, planes, count});
}

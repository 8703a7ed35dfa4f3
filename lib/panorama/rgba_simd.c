#include "panorama/rgba.h"

#include "math/lanes_shuffle.h"
#include "math/vec3.h"

/* Far enough below the largest float that no filter overflows. */
#define BRIGHTEST 1e30f

enum { PER_VECTOR = LANES / 4 };

static inline rgba
load_pixel(const struct image *image, size_t index, enum sample_type type, float unit)
{
	const int channels = image->channels;
	float samples[4] = {0};

	for (int i = 0; i < channels; i++, index++) {
		const float sample = type == SAMPLE_U8 ? ((const uint8_t *)image->samples)[index]
		                     : type == SAMPLE_U16
		                             ? (float)((const uint16_t *)image->samples)[index]
		                             : ((const float *)image->samples)[index];

		samples[i] = fabsf(sample) < BRIGHTEST ? sample * unit : 0;
	}
	const float alpha = image_is_transparent(image) ? samples[channels - 1] : 1;

	return (channels >= 3 ? (rgba){samples[0], samples[1], samples[2], 1}
	                      : (rgba){samples[0], samples[0], samples[0], 1}) *
	       alpha;
}

/* Of 8-bit RGB. Returns how many it has done, which leaves a few so as not to read past them. */
static int
load_triples(rgba *to, const uint8_t *from, int count, float unit)
{
	const ints lane = lanes_index() & 3;
	const floats opaque = lanes_keep(lane == RGBA_ALPHA, lanes_of(1));
	const floats scale = lanes_keep(lane != RGBA_ALPHA, lanes_of(unit));
	int x = 0;

	for (; x + 6 <= count; x += PER_VECTOR, from += 3 * (size_t)PER_VECTOR)
		lanes_store((float *)(to + x),
		            lanes_to_float(lanes_load_triples(from)) * scale + opaque);
	return x;
}

void
SIMD(rgba_load)(rgba *to, const struct image *image, int x, int y, int count)
{
	const size_t channels = (size_t)image->channels;
	const size_t first = ((size_t)y * (size_t)image->width + (size_t)x) * channels;
	const float unit = image->type == SAMPLE_FLOAT ? 1 : 1 / (float)image->maxval;
	int i = 0;

	if (image->type == SAMPLE_U8 && channels == 3)
		i = load_triples(to, (const uint8_t *)image->samples + first, count, unit);
	for (; i < count; i++)
		to[i] = load_pixel(image, first + (size_t)i * channels, image->type, unit);
}

/* The counterpart of load_triples. Each pixel's fourth byte is written over by the next. */
static int
store_triples(uint8_t *to, const rgba *from, int count, float maxval)
{
	int x = 0;

	for (; x + PER_VECTOR < count; x += PER_VECTOR) {
		const floats pixels = lanes_clamp(lanes_load((const float *)(from + x)), 0, 1);
		uint8_t bytes[LANES];

		lanes_store_bytes(bytes, lanes_to_int(pixels * maxval + 0.5f));
#pragma GCC unroll 4
		for (size_t i = 0; i < PER_VECTOR; i++, to += 3)
			memcpy(to, bytes + 4 * i, 4);
	}
	return x;
}

static inline void
store_pixel(struct image *image, size_t index, rgba pixel)
{
	const size_t colors = image_has_color(image) ? 3 : 1;

	if (image_has_alpha(image)) {
		const float alpha = pixel[RGBA_ALPHA];

		pixel *= alpha > 1e-5f ? 1 / alpha : 0;
		image_set_sample(image, index + colors, clamp(alpha, 0, 1));
	}
	for (size_t i = 0; i < colors; i++)
		image_set_sample(image, index + i, pixel[i]);
}

void
SIMD(rgba_store)(struct image *image, int x, int y, const rgba *from, int count)
{
	const size_t channels = (size_t)image->channels;
	const size_t first = ((size_t)y * (size_t)image->width + (size_t)x) * channels;
	struct image shape = *image; /* which no sample can alias */
	int i = 0;

	if (image->type == SAMPLE_U8 && channels == 3)
		i = store_triples((uint8_t *)image->samples + first, from, count,
		                  (float)image->maxval);
	for (; i < count; i++)
		store_pixel(&shape, first + (size_t)i * channels, from[i]);
}

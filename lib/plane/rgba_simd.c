#include "plane/rgba.h"

#include "math/lanes_shuffle.h"
#include "math/least.h"
#include "math/vec3.h"

/* Far enough below the largest float that no filter overflows. */
#define BRIGHTEST 1e30f

enum { PER_VECTOR = LANES / 4 };

ALWAYS_INLINE void
load_pixels(quartet *to, const struct image *image, size_t first, int count, enum sample_type type)
{
	const size_t channels = (size_t)image->channels, apart = image_has_color(image);
	const float unit = type == SAMPLE_FLOAT ? 1 : 1 / (float)image->maxval;
	const bool is_transparent = image_is_transparent(image);
	const void *samples = image->samples;

	for (int x = 0; x < count; x++, first += channels) {
		const size_t places[] = {first, first + apart, first + 2 * apart,
		                         first + channels - 1};
		quartet color;

#pragma GCC unroll 4
		for (int c = 0; c < 4; c++)
			color[c] = type == SAMPLE_U8 ? (float)((const uint8_t *)samples)[places[c]]
			           : type == SAMPLE_U16
			                   ? (float)((const uint16_t *)samples)[places[c]]
			           : fabsf(((const float *)samples)[places[c]]) < BRIGHTEST
			                   ? ((const float *)samples)[places[c]]
			                   : 0;
		const float alpha = is_transparent ? color[RGBA_ALPHA] * unit : 1;

		to[x] = color * (unit * alpha);
		to[x][RGBA_ALPHA] = alpha;
	}
}

/* Of 8-bit RGB. Returns how many it has done, which leaves a few so as not to read past them. */
static int
load_triples(quartet *to, const uint8_t *from, int count, float unit)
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
SIMD(rgba_load)(quartet *to, const struct image *image, int x, int y, int count)
{
	const size_t channels = (size_t)image->channels;
	const size_t first = ((size_t)y * (size_t)image->width + (size_t)x) * channels;

	if (image->type == SAMPLE_U8) {
		const int done = channels == 3
		                         ? load_triples(to, (const uint8_t *)image->samples + first,
		                                        count, 1 / (float)image->maxval)
		                         : 0;

		load_pixels(to + done, image, first + (size_t)done * channels, count - done,
		            SAMPLE_U8);
	} else if (image->type == SAMPLE_U16) {
		load_pixels(to, image, first, count, SAMPLE_U16);
	} else {
		load_pixels(to, image, first, count, SAMPLE_FLOAT);
	}
}

/* The counterpart of load_triples. Each pixel's fourth byte is written over by the next. */
static int
store_triples(uint8_t *to, const quartet *from, int count, float maxval)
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

static int
store_deep_triples(uint16_t *to, const quartet *from, int count, float maxval)
{
	for (int x = 0; x < count; x++, to += 3) {
		const quartet scaled = from[x] * maxval + 0.5f;

#pragma GCC unroll 3
		for (size_t c = 0; c < 3; c++)
			to[c] = (uint16_t)clampf(scaled[c], 0, maxval);
	}
	return count;
}

static inline void
store_pixel(struct image *image, size_t index, rgba pixel)
{
	const size_t colors = image_has_color(image) ? 3 : 1;

	if (image_has_alpha(image)) {
		const float alpha = pixel[RGBA_ALPHA];

		if (image_is_transparent(image))
			pixel *= alpha > 1e-5f ? 1 / alpha : 0;
		image_set_sample(image, index + colors, clamp(alpha, 0, 1));
	}
	for (size_t i = 0; i < colors; i++)
		image_set_sample(image, index + i, pixel[i]);
}

void
SIMD(rgba_store)(struct image *image, int x, int y, const quartet *from, int count)
{
	const size_t channels = (size_t)image->channels;
	const size_t first = ((size_t)y * (size_t)image->width + (size_t)x) * channels;
	struct image shape = *image; /* which no sample can alias */
	int i = 0;

	if (image->type == SAMPLE_U8 && channels == 3)
		i = store_triples((uint8_t *)image->samples + first, from, count,
		                  (float)image->maxval);
	if (image->type == SAMPLE_U16 && channels == 3)
		i = store_deep_triples((uint16_t *)image->samples + first, from, count,
		                       (float)image->maxval);
	for (; i < count; i++)
		store_pixel(&shape, first + (size_t)i * channels, from[i]);
}

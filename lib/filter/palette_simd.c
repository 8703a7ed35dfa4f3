#include "filter/palette.h"

#include "filter/dither.h"
#include "plane/sample.h"

#define FLARE 0.003f

/* How much further than the nearest a pixel's last colour may be. */
#define LOYALTY 0.012f

/* What the grain of a dithered pair costs, against the error of its mean. */
#define GRAIN_COST 0.05f

struct triple {
	floats of[3];
};

/* The sRGB curve within 0.5%: a quadratic in the square root stands for the power 0.4. */
static inline floats
decode(floats stored)
{
	const floats base = (stored + 0.055f) * (1 / 1.055f),
		     root = base * lanes_inverse_sqrt(base);

	return lanes_select(stored < 0.04045f, stored * (1 / 12.92f),
	                    base * base * (0.0735f + 1.0705f * root - 0.144f * base));
}

/* Newton's method for the reciprocal root needs no division. A third of the exponent starts it. */
static inline floats
cube_root(floats x)
{
	floats inverse = (floats)(0x54a21d2a - lanes_to_int(lanes_to_float((ints)x) * (1 / 3.0f)));

	for (int i = 0; i < 2; i++)
		inverse *= 4 / 3.0f - x * (1 / 3.0f) * inverse * (inverse * inverse);
	return x * inverse * inverse;
}

/* Ottosson 2020. */
static inline struct triple
oklab(const struct triple *rgb)
{
	const floats red = decode(rgb->of[0]), green = decode(rgb->of[1]),
		     blue = decode(rgb->of[2]);
	const floats l = cube_root(FLARE + 0.412221f * red + 0.536333f * green + 0.051446f * blue),
		     m = cube_root(FLARE + 0.211903f * red + 0.680700f * green + 0.107397f * blue),
		     s = cube_root(FLARE + 0.088302f * red + 0.281719f * green + 0.629979f * blue);

	return (struct triple){{0.210454f * l + 0.793618f * m - 0.004072f * s,
	                        1.977998f * l - 2.428592f * m + 0.450594f * s,
	                        0.025904f * l + 0.782772f * m - 0.808676f * s}};
}

static inline struct triple
load(const float *first, size_t apart)
{
	return (struct triple){
		{lanes_load(first), lanes_load(first + apart), lanes_load(first + 2 * apart)}};
}

static inline struct triple
look_up(const float table[3][FILTER_MOST_COLORS], ints index)
{
	return (struct triple){{lanes_gather(table[0], index), lanes_gather(table[1], index),
	                        lanes_gather(table[2], index)}};
}

static inline struct triple
entry(const float table[3][FILTER_MOST_COLORS], int index)
{
	return (struct triple){
		{lanes_of(table[0][index]), lanes_of(table[1][index]), lanes_of(table[2][index])}};
}

static inline struct triple
minus(struct triple a, struct triple b)
{
	return (struct triple){{a.of[0] - b.of[0], a.of[1] - b.of[1], a.of[2] - b.of[2]}};
}

static inline floats
dot(struct triple a, struct triple b)
{
	return a.of[0] * b.of[0] + a.of[1] * b.of[1] + a.of[2] * b.of[2];
}

/* The index rides in the low bits of the distance, so that one minimum finds both. */
static inline ints
nearest(const struct palette *palette, struct triple lab, floats *miss)
{
	const int32_t low = FILTER_MOST_COLORS - 1;
	floats least = lanes_of(INFINITY);

	for (int i = 0; i < palette->count; i++) {
		const struct triple off = minus(lab, entry(palette->lab, i));

		least = lanes_min(least, (floats)(((ints)(dot(off, off) + 1e-20f) & ~low) | i));
	}
	*miss = least;
	return (ints)least & low;
}

void
SIMD(palette_to_lab)(float *lab, const float *rgb, size_t room, int count)
{
	for (int i = 0; i < count; i += LANES) {
		const struct triple stored = load(rgb + i, room), seen = oklab(&stored);

		for (size_t c = 0; c < 3; c++)
			lanes_store(lab + c * room + i, seen.of[c]);
	}
}

void
SIMD(palette_match)(struct palette_samples *samples, const struct palette *palette)
{
	for (int i = 0; i < samples->count; i += LANES) {
		floats miss;

		lanes_store_int(samples->nearest + i,
		                nearest(palette,
		                        load((const float *)samples->lab + i, PALETTE_SAMPLES),
		                        &miss));
		lanes_store(samples->miss + i, miss);
	}
}

/* Pairs the nearest colour with that which best mixes with it to the pixel, and picks one. */
static ints
dithered(const struct palette *palette, struct triple rgb, ints first, floats threshold)
{
	const struct triple base = look_up(palette->rgb, first), wanted = minus(rgb, base);
	floats least = {0}, best_share = {0};
	ints second = first;

	for (int i = 0; i < palette->count; i++) {
		const struct triple step = minus(entry(palette->rgb, i), base);
		const floats length = dot(step, step), along = dot(step, wanted),
			     share = lanes_clamp(along / (length + 1e-12f), 0, 1),
			     cost = share *
		                    (length * (share + GRAIN_COST * (1 - share)) - 2 * along);
		const ints is_better = cost < least;

		least = lanes_min(cost, least);
		best_share = lanes_select(is_better, share, best_share);
		second = lanes_select_int(is_better, lanes_of_int(i), second);
	}
	/* The later of the two takes the low thresholds, so the pattern holds where they change
	 * places. */
	return lanes_select_int(best_share > lanes_select(second > first, threshold, 1 - threshold),
	                        second, first);
}

static inline ints
loyal(const struct palette *palette, struct triple lab, ints best, floats miss, ints last)
{
	const ints has_rival = (last >= 0) & (last != best);

	if (!lanes_any(has_rival))
		return best;
	const struct triple off = minus(lab, look_up(palette->lab, last & has_rival));
	const floats distance = lanes_sqrt(miss),
		     allowed = distance + lanes_min(distance, lanes_of(LOYALTY));

	return lanes_select_int(has_rival & (dot(off, off) < allowed * allowed), last, best);
}

struct painting {
	const struct layers *layers;
	const struct palette *palette;
	bool dither;
	const struct plane *choices;
};

static void
paint_row(const void *context, int y)
{
	const struct painting job = *(const struct painting *)context;
	const int width = job.layers->planes[0].width, colors = job.layers->colors;
	float *rows[3];

	for (int c = 0; c < 3; c++)
		rows[c] = plane_row(layers_color(job.layers, c), y);
	for (int x = 0; x < width; x += LANES) {
		const struct triple rgb = {{lanes_clamp(lanes_load(rows[0] + x), 0, 1),
		                            lanes_clamp(lanes_load(rows[1] + x), 0, 1),
		                            lanes_clamp(lanes_load(rows[2] + x), 0, 1)}},
				    lab = oklab(&rgb);
		floats miss;
		ints choice = nearest(job.palette, lab, &miss);

		if (job.dither) {
			choice = dithered(job.palette, rgb, choice, dither_thresholds(x, y));
		} else if (job.choices) {
			choice = loyal(job.palette, lab, choice, miss,
			               lanes_to_int(plane_load(job.choices, x, y)));
			plane_store(job.choices, x, y, lanes_to_float(choice));
		}
		for (int c = 0; c < colors; c++)
			lanes_store(rows[c] + x, lanes_gather(job.palette->rgb[c], choice));
	}
}

void
SIMD(palette_paint)(const struct layers *layers, const struct palette *palette, bool dither,
                    const struct plane *choices)
{
	each_row(layers->threads, layers->planes[0].height, paint_row,
	         &(struct painting){layers, palette, dither, choices});
}

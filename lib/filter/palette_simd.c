#include "filter/palette.h"

#include "filter/dither.h"
#include "math/lanes3.h"
#include "plane/sample.h"

#define FLARE 0.003f

/* How much further than the nearest a pixel's last colour may be. */
#define LOYALTY 0.012f

/* A mixture this near in stored values takes no third or fourth colour. */
#define CLOSE_MIX 0.04f

/* Up to so many, it is quickest to try them all. */
enum { FEW_COLORS = 32 };

enum { MOST_MIXED = 4, RUN = 256 };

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

#pragma GCC unroll 2
	for (int i = 0; i < 2; i++)
		inverse *= 4 / 3.0f - x * (1 / 3.0f) * inverse * (inverse * inverse);
	return x * inverse * inverse;
}

/* The two matrices of Oklab (Ottosson 2020). */
static const float to_cones[3][3] = {
	{0.412221f, 0.536333f, 0.051446f},
	{0.211903f, 0.680700f, 0.107397f},
	{0.088302f, 0.281719f, 0.629979f},
};

static const float to_opponents[3][3] = {
	{0.210454f, 0.793618f, -0.004072f},
	{1.977998f, -2.428592f, 0.450594f},
	{0.025904f, 0.782772f, -0.808676f},
};

static inline struct lanes3
load(const float *first, size_t apart)
{
	return (struct lanes3){lanes_load(first), lanes_load(first + apart),
	                       lanes_load(first + 2 * apart)};
}

static inline struct lanes3
look_up(const float table[3][FILTER_MOST_COLORS], ints index)
{
	return (struct lanes3){lanes_gather(table[0], index), lanes_gather(table[1], index),
	                       lanes_gather(table[2], index)};
}

static inline struct lanes3
entry(const float table[3][FILTER_MOST_COLORS], int index)
{
	return (struct lanes3){lanes_of(table[0][index]), lanes_of(table[1][index]),
	                       lanes_of(table[2][index])};
}

static inline float
least_of(floats x)
{
#pragma GCC unroll 4
	for (int apart = LANES / 2; apart > 0; apart /= 2)
		x = lanes_min(x, lanes_permute(x, lanes_index() ^ apart));
	return x[0];
}

/* The squared distance to a colour, whose index rides in the low bits: one minimum finds both. */
static inline floats
ranked(const struct palette *palette, struct lanes3 lab, int index)
{
	const struct lanes3 off = lanes3_sub(lab, entry(palette->lab, index));

	return (floats)(((ints)(lanes3_dot(off, off) + 1e-20f) & -FILTER_MOST_COLORS) | index);
}

/*
 * Neighbouring pixels are alike. If all are within r of one, and its nearest colour is d away, no
 * colour further from it than d + 2r can be the nearest to any of them.
 */
static inline floats
least_of_likely(const struct palette *palette, struct lanes3 lab)
{
	const struct lanes3 middle = {lanes_of(lab.x[LANES / 2]), lanes_of(lab.y[LANES / 2]),
	                              lanes_of(lab.z[LANES / 2])},
			    spread = lanes3_sub(lab, middle);
	floats distances[FILTER_MOST_COLORS / LANES], least = lanes_of(INFINITY);

	for (int i = 0; i < palette->count; i += LANES) {
		const struct lanes3 off = lanes3_sub(
			middle, load((const float *)palette->lab + i, FILTER_MOST_COLORS));

		distances[i / LANES] = lanes_select(lanes_index() + i < palette->count,
		                                    lanes3_dot(off, off), lanes_of(INFINITY));
		least = lanes_min(least, distances[i / LANES]);
	}
	const float reach = sqrtf(least_of(least)) +
	                    2 * sqrtf(-least_of(-lanes3_dot(spread, spread))),
		    limit = reach * reach * 1.001f;

	least = lanes_of(INFINITY);
	for (int first = 0; first < palette->count; first += 64) {
		uint64_t likely = 0;

		for (int i = first; i < first + 64 && i < palette->count; i += LANES)
			likely |= (uint64_t)lanes_bits(distances[i / LANES] <= limit)
			          << (i - first);
		for (; likely; likely &= likely - 1)
			least = lanes_min(least,
			                  ranked(palette, lab, first + __builtin_ctzll(likely)));
	}
	return least;
}

static inline ints
nearest(const struct palette *palette, struct lanes3 lab, floats *miss)
{
	floats least = lanes_of(INFINITY);

	if (palette->count > FEW_COLORS)
		least = least_of_likely(palette, lab);
	else
		for (int i = 0; i < palette->count; i++)
			least = lanes_min(least, ranked(palette, lab, i));
	*miss = least;
	return (ints)least & (FILTER_MOST_COLORS - 1);
}

static inline void
transform(float *rows, size_t room, int count, const float matrix[3][3])
{
	for (int i = 0; i < count; i += LANES) {
		const struct lanes3 to = lanes3_transform(matrix, load(rows + i, room));

		lanes3_store_apart(rows + i, rows + room + i, rows + 2 * room + i, to);
	}
}

/* A short loop for each stage lets the processor overlap many vectors. */
void
SIMD(palette_to_lab)(float *lab, const float *rgb, size_t room, int count)
{
	for (size_t row = 0; row < 3 * room; row += room)
		for (int i = 0; i < count; i += LANES)
			lanes_store(lab + row + i, decode(lanes_load(rgb + row + i)));
	transform(lab, room, count, to_cones);
	for (size_t row = 0; row < 3 * room; row += room)
		for (int i = 0; i < count; i += LANES)
			lanes_store(lab + row + i, cube_root(FLARE + lanes_load(lab + row + i)));
	transform(lab, room, count, to_opponents);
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

/* The colour that brings a mixture nearest to the pixel, and what share of it to stir in. */
static inline ints
best_addition(const struct palette *palette, struct lanes3 mixture, struct lanes3 wanted,
              floats *best_share)
{
	/* Against the error of the mean. A few colours cannot afford to be choosy. */
	const float grain_cost = palette->count > 8 ? 0.05f : 0.015f;
	floats least = {0}, shares = {0};
	ints best = {0};

	for (int i = 0; i < palette->count; i++) {
		const struct lanes3 step = lanes3_sub(entry(palette->rgb, i), mixture);
		const floats length = lanes3_dot(step, step),
			     along = lanes3_dot(step, wanted) - grain_cost * length,
			     share = lanes_clamp(along / (length * (1 - 2 * grain_cost) + 1e-12f),
		                                 0, 1),
			     gain = -share * along;
		const ints is_better = gain < least;

		least = lanes_min(gain, least);
		shares = lanes_select(is_better, share, shares);
		best = lanes_select_int(is_better, lanes_of_int(i), best);
	}
	*best_share = shares;
	return best;
}

/* Stirs colours into the nearest one (Frank and Wolfe 1956), and picks among them. */
static ints
dithered(const struct palette *palette, struct lanes3 rgb, ints first, floats threshold)
{
	struct lanes3 mixture = look_up(palette->rgb, first);
	ints colors[MOST_MIXED] = {first}, choice = lanes_of_int(palette->count - 1);
	floats weights[MOST_MIXED] = {lanes_of(1)};
	int count = 1;

	for (; count < MOST_MIXED; count++) {
		const struct lanes3 wanted = lanes3_sub(rgb, mixture);
		const ints is_off =
			lanes3_dot(wanted, wanted) > (count == 1 ? 0 : CLOSE_MIX * CLOSE_MIX);
		floats share;

		if (!lanes_any(is_off))
			break;
		colors[count] = best_addition(palette, mixture, wanted, &share);
		weights[count] = share = lanes_keep(is_off, share);
		mixture = lanes3_mix(mixture, look_up(palette->rgb, colors[count]), share);
		for (int k = 0; k < count; k++)
			weights[k] *= 1 - share;
	}
	/* They take thresholds in the palette's order, so the pattern holds whichever is nearest.
	 */
	for (int k = 0; k < count; k++) {
		floats below = {0};

		for (int j = 0; j < count; j++)
			below += lanes_keep(colors[j] <= colors[k], weights[j]);
		choice = lanes_select_int((below > threshold) & (colors[k] < choice), colors[k],
		                          choice);
	}
	return choice;
}

static inline ints
loyal(const struct palette *palette, struct lanes3 lab, ints best, floats miss, ints last)
{
	const ints has_rival = (last >= 0) & (last != best);

	if (!lanes_any(has_rival))
		return best;
	const struct lanes3 off = lanes3_sub(lab, look_up(palette->lab, last & has_rival));
	const floats distance = lanes_sqrt(miss),
		     allowed = distance + lanes_min(distance, lanes_of(LOYALTY));

	return lanes_select_int(has_rival & (lanes3_dot(off, off) < allowed * allowed), last, best);
}

struct painting {
	const struct layers *layers;
	const struct palette *palette;
	bool dither;
	const struct plane *choices;
};

static void
paint_run(const struct painting *job, int left, int y, int count)
{
	float rgb[3][RUN], lab[3][RUN];
	int32_t chosen[RUN];

	for (int c = 0; c < 3; c++) {
		const float *row = plane_row(layers_color(job->layers, c), y) + left;

		for (int x = 0; x < count; x += LANES)
			lanes_store(rgb[c] + x, lanes_clamp(lanes_load(row + x), 0, 1));
	}
	SIMD(palette_to_lab)((float *)lab, (const float *)rgb, RUN, count);
	for (int x = 0; x < count; x += LANES) {
		const struct lanes3 seen = load((const float *)lab + x, RUN);
		floats miss;
		ints choice = nearest(job->palette, seen, &miss);

		if (job->dither) {
			choice = dithered(job->palette, load((const float *)rgb + x, RUN), choice,
			                  dither_thresholds(left + x, y));
		} else if (job->choices) {
			choice = loyal(job->palette, seen, choice, miss,
			               lanes_to_int(plane_load(job->choices, left + x, y)));
			plane_store(job->choices, left + x, y, lanes_to_float(choice));
		}
		lanes_store_int(chosen + x, choice);
	}
	for (int c = 0; c < job->layers->colors; c++) {
		float *row = plane_row(&job->layers->planes[c], y) + left;

		for (int x = 0; x < count; x += LANES)
			lanes_store(row + x,
			            lanes_gather(job->palette->rgb[c], lanes_load_int(chosen + x)));
	}
}

static void
paint_row(const void *context, int y)
{
	const struct painting *job = context;
	const int width = job->layers->planes[0].width;

	for (int left = 0; left < width; left += RUN)
		paint_run(job, left, y, lesser_int(width - left, RUN));
}

void
SIMD(palette_paint)(const struct layers *layers, const struct palette *palette, bool dither,
                    const struct plane *choices)
{
	each_row(layers->threads, layers->planes[0].height, paint_row,
	         &(struct painting){layers, palette, dither, choices});
}

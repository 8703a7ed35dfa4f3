/*
 * Filtering an atlas where a gaze says. The cubic is stretched along each of the atlas's axes to
 * the spread of the new pixel. Weights are found for a vector of pixels at once, and then each
 * pixel sums its own rows, a vector of colours at a time.
 */
#include "base/simd.h"
#include "panorama/cubic.h"
#include "panorama/gaze.h"

enum { PER_VECTOR = LANES / 4, MOST_TAPS = 8 };

/* Along one axis. */
struct kernels {
	float weights[MOST_TAPS][LANES];
	int32_t firsts[LANES];
	int taps;
};

ALWAYS_INLINE floats
weigh_taps(struct kernels *kernels, floats place, ints stretches, int taps)
{
	const floats stretch = 1 + lanes_to_float(stretches) * (1.0f / 255), step = 1 / stretch;
	const ints first = lanes_to_int(place + 0.5f - 2 * stretch);
	floats distance = (lanes_to_float(first) + 0.5f - place) * step, sum = {0};

	lanes_store_int(kernels->firsts, first);
	kernels->taps = taps;
#pragma GCC unroll 8
	for (int i = 0; i < taps; i++, distance += step) {
		const floats weight = cubic_weight(distance);

		lanes_store(kernels->weights[i], weight);
		sum += weight;
	}
	return sum;
}

/* Returns the sums of the weights. The count of taps is a multiple of `unit`. */
ALWAYS_INLINE floats
weigh(struct kernels *kernels, floats place, ints stretches, int unit)
{
	if (!lanes_any(stretches > 0))
		return weigh_taps(kernels, place, (ints){0}, 4);
	const int taps = 5 + lanes_any(stretches > 63) + lanes_any(stretches > 127) +
	                 lanes_any(stretches > 191);

	return weigh_taps(kernels, place, stretches, (taps + unit - 1) / unit * unit);
}

ALWAYS_INLINE rgba
filter(const rgba *from, ptrdiff_t stride, const struct kernels *across, const struct kernels *down,
       int lane, int columns, int rows)
{
	floats sums[MOST_TAPS / PER_VECTOR];
	rgba total[2] = {0};

#pragma GCC unroll 8
	for (int i = 0; i < columns; i += PER_VECTOR)
		sums[i / PER_VECTOR] =
			lanes_load((const float *)(from + i)) * down->weights[0][lane];
#pragma GCC unroll 4
	for (int y = 1; y < rows; y++) {
		from += stride;
#pragma GCC unroll 8
		for (int i = 0; i < columns; i += PER_VECTOR)
			sums[i / PER_VECTOR] +=
				lanes_load((const float *)(from + i)) * down->weights[y][lane];
	}
	/* The next rows of the view will want these, and the processor does not foresee a curve. */
	__builtin_prefetch(from + stride + columns - 1, 0, 2);
	__builtin_prefetch(from + 2 * stride, 0, 2);
#pragma GCC unroll 8
	for (int i = 0; i < columns; i++) {
		const floats sum = sums[i / PER_VECTOR];
		const int at = i % PER_VECTOR * 4;

		total[i % 2] += (rgba){sum[at], sum[at + 1], sum[at + 2], sum[at + 3]} *
		                across->weights[i][lane];
	}
	return total[0] + total[1];
}

struct batch {
	struct kernels across, down;
	float gains[LANES];
	int32_t levels[LANES];
};

ALWAYS_INLINE void
filter_batch(rgba *to, const struct atlas *atlas, const struct batch *batch, int columns, int rows)
{
	for (int i = 0; i < LANES; i++) {
		const unsigned level = (unsigned)batch->levels[i];
		const ptrdiff_t stride = atlas->across[level % ATLAS_STEPS].room;

		to[i] = batch->gains[i] == 0
		                ? (rgba){0}
		                : filter(atlas->pixels[level] + batch->down.firsts[i] * stride +
		                                 batch->across.firsts[i],
		                         stride, &batch->across, &batch->down, i, columns, rows) *
		                          batch->gains[i];
	}
}

static void
restrain_batch(rgba *to, const struct atlas *atlas, const struct batch *batch, floats x, floats y,
               floats cover)
{
	for (int i = 0; i < LANES; i++) {
		if (cover[i] == 0)
			continue;
		const ptrdiff_t stride = atlas->across[batch->levels[i] % ATLAS_STEPS].room;
		const rgba *near = atlas->pixels[batch->levels[i]] + (int)(y[i] - 0.5f) * stride +
		                   (int)(x[i] - 0.5f);
		const rgba least = rgba_lesser(rgba_lesser(near[0], near[1]),
		                               rgba_lesser(near[stride], near[stride + 1]));

		to[i] = cubic_restrain(to[i], least * cover[i]);
	}
}

static inline void
draw_batch(rgba *to, const struct atlas *atlas, floats x, floats y, ints codes)
{
	const floats cover = lanes_to_float(codes >> GAZE_COVER & 255) * (1.0f / 255);
	struct batch batch;

	if (!lanes_any(cover > 0)) {
		memset(to, 0, LANES * sizeof *to);
		return;
	}
	const floats sum =
		weigh(&batch.across, x, codes >> GAZE_STRETCH_X & 255, PER_VECTOR > 2 ? 4 : 2) *
		weigh(&batch.down, y, codes >> GAZE_STRETCH_Y & 255, 1);

	lanes_store(batch.gains, cover / sum);
	lanes_store_int(batch.levels, codes >> GAZE_LEVEL & 255);
	if (batch.across.taps == 4 && batch.down.taps == 4)
		filter_batch(to, atlas, &batch, 4, 4);
	else if (batch.across.taps == 4)
		filter_batch(to, atlas, &batch, 4, batch.down.taps);
	else if (PER_VECTOR <= 2 && batch.across.taps == 6)
		filter_batch(to, atlas, &batch, 6, batch.down.taps);
	else
		filter_batch(to, atlas, &batch, MOST_TAPS, batch.down.taps);
	if (atlas->image->type == SAMPLE_FLOAT)
		restrain_batch(to, atlas, &batch, x, y, cover);
}

void
SIMD(gaze_draw)(rgba *to, const struct gaze *gaze, const struct atlas *atlas, int x, int y,
                int count)
{
	const size_t first = (size_t)y * gaze->stride + (size_t)x;

	for (size_t i = 0; i < (size_t)count; i += LANES)
		draw_batch(to + i, atlas, lanes_load(gaze->x.items + first + i),
		           lanes_load(gaze->y.items + first + i),
		           lanes_load_int(gaze->codes.items + first + i));
}

/*
 * A lens, a shutter or glass makes the guides noisy too, and their noise would be multiplied back
 * into the picture. All are smoothed with the same weights, so that they still fit together.
 */
#include "render/denoise_lanes.h"

/* The share of a pixel's own variance, and of the mean around it, that count even at a sharp edge.
 */
#define OWN_SHARE 0.1f
#define MEAN_SHARE 0.02f

#define LEAST_ALBEDO 0.005f

static inline floats
corner_variance(const struct denoise_job *job, int x, int y, int across, int down)
{
	floats sum = {0};

	for (int j = 1; j <= 2; j++) {
		const int row = denoise_has_row(job, y + j * down) ? y + j * down : y;

		sum += layer_load(&job->guide, GUIDE_VARIANCE, x + across, row) +
		       layer_load(&job->guide, GUIDE_VARIANCE, x + 2 * across, row);
	}
	return sum * 0.25f;
}

/* A blur is noisy all around a pixel, but a sharp edge only along a line, which misses a corner. */
void
SIMD(denoise_find_blur)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;
	const int y = (int)row;

	(void)worker;
	memcpy(layer_row(&job->next, 0, y), layer_row(&job->guide, 0, y),
	       GUIDE_VARIANCE * job->guide.stride * sizeof(float));
	for (int x = 0; x < job->width; x += LANES) {
		floats least = lanes_of(INFINITY), mean = {0};

		for (int i = 0; i < 4; i++) {
			const floats corner =
				corner_variance(job, x, y, i & 1 ? 1 : -1, i & 2 ? 1 : -1);

			least = lanes_min(least, corner);
			mean += corner * 0.25f;
		}
		denoise_put(job, GUIDE_VARIANCE, x, y,
		            least + (job->is_blurred ? 1 : MEAN_SHARE) * mean +
		                    OWN_SHARE * layer_load(&job->guide, GUIDE_VARIANCE, x, y));
	}
}

static inline floats
likeness(const floats own[GUIDE_PLANES], const floats other[GUIDE_PLANES], float tolerance)
{
	floats distance = {0};

	UNROLLED
	for (int i = 0; i < GUIDE_GLOW; i++)
		distance += (own[i] - other[i]) * (own[i] - other[i]);
	UNROLLED
	for (int i = GUIDE_GLOW; i < GUIDE_DEPTH; i++) {
		const floats share =
			(own[i] - other[i]) / (1 + 0.5f * lanes_abs(own[i] + other[i]));

		distance += share * share;
	}
	return denoise_weight(
		distance /
		(tolerance * lanes_min(own[GUIDE_VARIANCE], other[GUIDE_VARIANCE]) + DENOISE_TINY));
}

static inline void
load_guide(floats guide[GUIDE_PLANES], const struct denoise_job *job, int x, int y)
{
	UNROLLED
	for (int i = 0; i < GUIDE_PLANES; i++)
		guide[i] = layer_load(&job->guide, i, x, y);
}

/* Albedo takes its light along, and no other colour moves: a shadow on a plain surface stays sharp.
 */
static inline void
trade(floats sums[GUIDE_PLANES], const floats own[GUIDE_PLANES], const floats other[GUIDE_PLANES],
      floats weight)
{
	UNROLLED
	for (int i = 0; i < GUIDE_OWED; i++)
		sums[i] += weight * (other[i] - own[i]);
	UNROLLED
	for (int i = 0; i < 3; i++) {
		const floats mine = own[GUIDE_ALBEDO + i], theirs = other[GUIDE_ALBEDO + i];
		const floats color =
			lanes_select(theirs > mine, other[GUIDE_OWED + i], own[GUIDE_OWED + i]);

		sums[GUIDE_OWED + i] +=
			weight * (theirs - mine) * color / (lanes_max(mine, theirs) + LEAST_ALBEDO);
	}
	sums[GUIDE_VARIANCE] += weight * weight * other[GUIDE_VARIANCE];
}

/* Two pixels trade equal amounts, so nothing is lost. The weights are 1, 2, 1 each way. */
static void
smooth_run(const struct denoise_job *job, int x, int y)
{
	floats own[GUIDE_PLANES], other[GUIDE_PLANES], sums[GUIDE_PLANES] = {0}, kept = lanes_of(1);

	load_guide(own, job, x, y);
	for (int tap = 0; tap < 9 && lanes_any(own[GUIDE_VARIANCE] > 0); tap++) {
		const int i = tap % 3 - 1, j = tap / 3 - 1;

		if ((i == 0 && j == 0) || !denoise_has_row(job, y + j * job->step))
			continue;
		load_guide(other, job, x + i * job->step, y + j * job->step);
		const floats weight = lanes_keep(denoise_inside(job, x + i * job->step),
		                                 likeness(own, other, job->tolerance) *
		                                         (i && j ? 0.0625f : 0.125f));
		trade(sums, own, other, weight);
		kept -= weight;
	}
	own[GUIDE_VARIANCE] *= kept * kept;
	for (int plane = 0; plane < GUIDE_PLANES; plane++)
		denoise_put(job, plane, x, y, own[plane] + sums[plane]);
}

void
SIMD(denoise_smooth_guide)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;

	(void)worker;
	for (int x = 0; x < job->width; x += LANES)
		smooth_run(job, x, (int)row);
}

/*
 * One level of a variance-guided a-trous filter (Schied and others 2017). But where that takes a
 * weighted mean, this fits a linear function of place and guides (as do Bitterli and others 2016),
 * which keeps gradients, the shading of curves, and edges that cover part of a pixel.
 */
#include "base/simd.h"
#include "render/denoise_lanes.h"

/* A square of 5x5 without its corners. */
enum { RADIUS = 2, MOST_TAPS = 21 };

enum { TERM_ONE, TERM_X, TERM_Y, TERM_NORMAL, TERM_DEPTH = TERM_NORMAL + 3, TERM_ALBEDO, TERMS };

/* How dearly a slope along each term is bought. */
#define PLACE_RIDGE 0.05f
#define NORMAL_RIDGE 0.006f
#define DEPTH_RIDGE 0.002f
#define ALBEDO_RIDGE 0.05f

/* Weight falls with the squares of the distance in steps, and of the difference of normals. */
#define SPREAD 0.3f
#define TURN 1.2f

/* A neighbour's variance excuses a difference only up to this multiple of the pixel's own. */
#define MOST_EXCUSE 1.4f

/* How much of a pixel's squared distance from its fit is put down to noise. */
#define MISFIT_SHARE 0.8f

struct pixels {
	struct lanes3 color, normal;
	floats variance, depth, albedo;
};

/* A neighbour, with its terms measured from the pixel, whose fitted value is thus the constant. */
struct tap {
	floats terms[TERMS];
	floats weight, variance;
	struct lanes3 color;
};

ALWAYS_INLINE struct pixels
pixels_at(const struct denoise_job *job, int x, int y)
{
	const struct lanes3 albedo = layer_load3(&job->guide, GUIDE_ALBEDO, x, y);

	return (struct pixels){.color = layer_load3(&job->light, LIGHT_COLOR, x, y),
	                       .normal = layer_load3(&job->guide, GUIDE_NORMAL, x, y),
	                       .variance = layer_load(&job->light, LIGHT_VARIANCE, x, y),
	                       .depth = layer_load(&job->guide, GUIDE_DEPTH, x, y),
	                       .albedo = albedo.x + albedo.y + albedo.z};
}

/* A clean pixel does not listen to a noisy one that is unlike it (Rousselle and others 2012). */
static inline void
compare(struct tap *tap, const struct pixels *own, const struct pixels *other, float tolerance)
{
	const struct lanes3 turn = lanes3_sub(other->normal, own->normal);
	const floats noise =
		own->variance + lanes_min(MOST_EXCUSE * own->variance, other->variance);
	const floats change = denoise_squared(lanes3_sub(other->color, own->color));

	tap->weight = denoise_weight(change / (tolerance * noise + DENOISE_TINY) +
	                             TURN * denoise_squared(turn));
	tap->color = other->color;
	tap->variance = other->variance;
	tap->terms[TERM_NORMAL] = turn.x;
	tap->terms[TERM_NORMAL + 1] = turn.y;
	tap->terms[TERM_NORMAL + 2] = turn.z;
	tap->terms[TERM_DEPTH] =
		(other->depth - own->depth) / (other->depth + own->depth + DENOISE_TINY);
	tap->terms[TERM_ALBEDO] =
		(other->albedo - own->albedo) / (other->albedo + own->albedo + 2 * ALBEDO_FLOOR);
}

static int
gather(struct tap taps[MOST_TAPS], const struct denoise_job *job, int x, int y)
{
	const struct pixels own = pixels_at(job, x, y);
	const float bell[] = {expf(-4 * SPREAD), expf(-SPREAD), 1, expf(-SPREAD),
	                      expf(-4 * SPREAD)};
	struct tap *tap = taps;

	for (int j = -RADIUS; j <= RADIUS; j++) {
		const int reach = j * j == RADIUS * RADIUS ? RADIUS - 1 : RADIUS,
			  row = y + j * job->step;

		for (int i = -reach; i <= reach && denoise_has_row(job, row); i++, tap++) {
			const struct pixels other = pixels_at(job, x + i * job->step, row);

			compare(tap, &own, &other, job->tolerance);
			tap->weight =
				lanes_keep(denoise_inside(job, x + i * job->step),
			                   tap->weight * (bell[i + RADIUS] * bell[j + RADIUS]));
			tap->terms[TERM_ONE] = lanes_of(1);
			tap->terms[TERM_X] = lanes_of((float)i);
			tap->terms[TERM_Y] = lanes_of((float)j);
		}
	}
	return (int)(tap - taps);
}

/* The lower triangle of the normal equations. The diagonal grows by more than rounding takes. */
static inline void
sum_moments(floats moments[TERMS][TERMS], const struct tap *taps, int count)
{
	const float ridges[TERMS] = {DENOISE_TINY, PLACE_RIDGE,  PLACE_RIDGE, NORMAL_RIDGE,
	                             NORMAL_RIDGE, NORMAL_RIDGE, DEPTH_RIDGE, ALBEDO_RIDGE};

	UNROLLED
	for (int i = 0; i < TERMS; i++) {
		floats sums[TERMS] = {0};

		for (const struct tap *tap = taps; tap < taps + count; tap++) {
			const floats weighted = tap->weight * tap->terms[i];

			UNROLLED
			for (int j = 0; j <= i; j++)
				sums[j] += weighted * tap->terms[j];
		}
		UNROLLED
		for (int j = 0; j < i; j++)
			moments[i][j] = sums[j];
		moments[i][i] = sums[i] * (i == TERM_ONE ? 1 : 1.0001f) + ridges[i];
	}
}

/* The first column of the inverse, by eliminating the other terms from the last one back. */
static inline void
solve(floats column[TERMS], floats moments[TERMS][TERMS])
{
	UNROLLED
	for (int i = TERMS - 1; i > 0; i--) {
		const floats inverse = 1 / moments[i][i];

		UNROLLED
		for (int j = i - 1; j >= 0; j--) {
			const floats factor = moments[i][j] * inverse;

			UNROLLED
			for (int k = 0; k <= j; k++)
				moments[j][k] -= factor * moments[i][k];
			moments[i][j] = factor;
		}
	}
	column[0] = 1 / moments[0][0];
	UNROLLED
	for (int i = 1; i < TERMS; i++) {
		column[i] = lanes_of(0);
		UNROLLED
		for (int j = 0; j < i; j++)
			column[i] -= moments[i][j] * column[j];
	}
}

/* The fit is a sum of shares of the taps. Some are negative, but must not ring below the darkest.
 */
static void
fit_run(const struct denoise_job *job, int x, int y)
{
	struct tap taps[MOST_TAPS];
	floats moments[TERMS][TERMS], column[TERMS], variance = {0};
	struct lanes3 color = {0}, darkest = {0};
	const int count = gather(taps, job, x, y);

	sum_moments(moments, taps, count);
	solve(column, moments);
	for (const struct tap *tap = taps; tap < taps + count; tap++) {
		floats share = column[TERM_ONE];

		UNROLLED
		for (int i = 1; i < TERMS; i++)
			share += column[i] * tap->terms[i];
		share *= tap->weight;
		color = lanes3_step(color, tap->color, share);
		variance += share * share * tap->variance;
		darkest = (struct lanes3){lanes_min(darkest.x, tap->color.x),
		                          lanes_min(darkest.y, tap->color.y),
		                          lanes_min(darkest.z, tap->color.z)};
	}
	color = (struct lanes3){lanes_max(color.x, darkest.x), lanes_max(color.y, darkest.y),
	                        lanes_max(color.z, darkest.z)};

	/* A pixel far from its fit was noisier than it seemed, and its own share of that remains.
	 */
	const struct lanes3 misfit = lanes3_sub(layer_load3(&job->light, LIGHT_COLOR, x, y), color);
	variance += MISFIT_SHARE * column[TERM_ONE] * column[TERM_ONE] * denoise_squared(misfit);
	denoise_put_light(job, x, y, color, variance);
}

/* What has no noise, such as the sky, would come out the same. */
void
SIMD(denoise_fit)(void *context, size_t row, int worker)
{
	const struct denoise_job *job = context;
	const int y = (int)row;

	(void)worker;
	for (int x = 0; x < job->width; x += LANES)
		if (lanes_any(layer_load(&job->light, LIGHT_VARIANCE, x, y) > 0))
			fit_run(job, x, y);
		else
			denoise_put_light(job, x, y, layer_load3(&job->light, LIGHT_COLOR, x, y),
			                  lanes_of(0));
}

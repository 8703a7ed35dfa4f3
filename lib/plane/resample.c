#include "plane/resample.h"

#include <math.h>
#include <string.h>

/* A Gaussian's deviation in the new pixels, its least in the old ones, and its reach in deviations.
 */
#define SIGMA 0.6
#define LEAST_SIGMA 0.55
#define TAILS 3.2

static double
weight_at(enum resample_kernel kernel, double share)
{
	return kernel == RESAMPLE_TENT
	               ? fmax(1 - fabs(share), 0)
	               : fmax(exp(-TAILS * TAILS * share * share / 2) - exp(-TAILS * TAILS / 2), 0);
}

static int
within(double place, int last)
{
	return (int)fmin(fmax(place, 0), last);
}

/* What falls beyond an end goes to the pixel there. */
bool
resampling_prepare(struct resampling *axis, enum resample_kernel kernel, int count, int known,
                   double start, double step, struct error *err)
{
	const double reach =
		kernel == RESAMPLE_TENT ? fmax(step, 1) : TAILS * fmax(SIGMA * step, LEAST_SIGMA);
	const int span = (int)ceil(2 * reach);

	axis->count = count;
	axis->padded = (count + PLANE_BORDER - 1) / PLANE_BORDER * PLANE_BORDER;
	axis->taps = (lesser_int(span, known) + 3) / 4 * 4;
	const size_t padded = (size_t)axis->padded, all = padded * (size_t)axis->taps;

	if (!list_reserve(&axis->firsts, padded, err) || !list_reserve(&axis->weights, all, err))
		return false;
	memset(axis->firsts.items, 0, padded * sizeof *axis->firsts.items);
	memset(axis->weights.items, 0, all * sizeof *axis->weights.items);
	for (int i = 0; i < count; i++) {
		const double middle = start + (i + 0.5) * step - 0.5,
			     low = floor(middle - reach) + 1;
		const int first = within(low, greater_int(known - axis->taps, 0));
		float *weights = axis->weights.items + i;
		double sum = 0;

		for (int k = 0; k < span; k++)
			sum += weight_at(kernel, (low + k - middle) / reach);
		for (int k = 0; k < span; k++)
			weights[(size_t)(within(low + k, known - 1) - first) * padded] +=
				(float)(weight_at(kernel, (low + k - middle) / reach) / sum);
		axis->firsts.items[i] = first;
	}
	return true;
}

static void
resampling_free(struct resampling *axis)
{
	list_free(&axis->firsts);
	list_free(&axis->weights);
}

void
resizer_free(struct resizer *resizer)
{
	resampling_free(&resizer->down);
	for (int i = 0; i < RESIZER_MOST_PERIOD; i++)
		resampling_free(&resizer->across[i]);
	planes_free(&resizer->between, 1);
}

#include "pinscreen/relief.h"

enum { BINS = 512 };

/* The share of the way from rest that the furthest thing presses, so that it still shows. */
#define LEAST 0.3f

/* The share of what is seen that may be beyond the range; and the seconds that it takes to shrink.
 */
#define STRAYS 0.04
#define SHRINKING 0.7

/* The bins are even in nearness, or an endless floor would put all else in the first. */
static bool
measure(const struct plane *depths, float *near, float *far)
{
	double counts[BINS] = {0}, all = 0;
	float low = INFINITY, high = 0;

	for (int y = 0; y < depths->height; y++)
		for (const float *at = plane_row(depths, y), *end = at + depths->width; at < end;
		     at++)
			if (*at < INFINITY) {
				low = lesser(*at, low);
				high = greater(*at, high);
			}
	if (!(low > 0 && low <= high))
		return false;
	const float step = (1 / low - 1 / high) / BINS + 1e-30f;

	for (int y = 0; y < depths->height; y++)
		for (const float *at = plane_row(depths, y), *end = at + depths->width; at < end;
		     at++)
			if (*at < INFINITY) {
				counts[(int)clampf((1 / *at - 1 / high) / step, 0, BINS - 1)]++;
				all++;
			}
	int bin = 0;

	for (double beyond = counts[0]; beyond < STRAYS * all && bin + 1 < BINS;)
		beyond += counts[++bin];
	*near = low;
	*far = greater(1 / (1 / high + (float)bin * step), 1.001f * low);
	return true;
}

/* The range grows at once, for what is beyond it would go flat. */
static void
follow(struct relief *relief, const struct plane *depths, double seconds)
{
	const float share = relief->is_known ? (float)(1 - exp(-seconds / SHRINKING)) : 1;
	float near, far;

	if (!measure(depths, &near, &far))
		return;
	relief->near = lesser(near, relief->near + (near - relief->near) * share);
	relief->far = greater(far, relief->far + (far - relief->far) * share);
	relief->is_known = true;
}

void
relief_press(struct relief *relief, const struct plane *depths, const struct pin_params *params,
             double seconds)
{
	const bool is_given = params->near < params->far;
	const float least = LEAST + (1 - LEAST) * (float)params->rest;

	if (!is_given)
		follow(relief, depths, seconds);
	const float near = is_given ? (float)params->near : relief->near,
		    far = is_given ? (float)params->far : relief->far;

	for (int y = 0; y < depths->height; y++)
		for (float *at = plane_row(depths, y), *end = at + depths->width; at < end; at++)
			if (is_given)
				*at = clampf((far - *at) / (far - near), 0, 1);
			else
				*at = *at < INFINITY
				              ? least + (1 - least) * clampf((far / *at -
				                                              1) / (far / near - 1),
				                                             0, 1)
				              : 0;
}

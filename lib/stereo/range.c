/* Matching small copies first, to learn the range of disparities. */
#include <math.h>

#include "plane/filter.h"
#include "stereo/match.h"

enum { SMALL = 256, MOST_HALVINGS = 8, MOST_SUMS = 1 << 27 };

/* The share of the matches at either end that may be strays. */
#define STRAYS 0.004

/* Narrows the params' range to that of the disparities found. */
static bool
narrow(struct stereo_params *params, const struct plane *disparity, struct error *err)
{
	const int span = params->most - params->least;
	double *counts = memory_new((size_t)span + 1, sizeof *counts, err), all = 0, before = 0;

	if (!counts)
		return false;
	for (int y = 0; y < disparity->height; y++)
		for (const float *at = plane_row(disparity, y);
		     at < plane_row(disparity, y) + disparity->width; at++)
			if (!isnan(*at)) {
				counts[(int)clampf(*at + 0.5f - (float)params->least, 0,
				                   (float)span)]++;
				all++;
			}
	for (int i = 0, first = params->least; i <= span; before += counts[i++]) {
		params->least = before <= STRAYS * all ? first + i - 2 : params->least;
		params->most = before <= (1 - STRAYS) * all ? first + i + 2 : params->most;
	}
	free(counts);
	return true;
}

static bool
enlarge(struct plane *to, const struct plane *from, int halvings, const struct plane *model,
        struct error *err)
{
	if (!planes_resize(to, 1, model->width, model->height, err))
		return false;
	for (int y = 0; y < to->height; y++)
		for (int x = 0; x < to->width; x++)
			plane_row(to, y)[x] = plane_row(from, y >> halvings)[x >> halvings] *
			                      (float)(1 << halvings);
	return true;
}

bool
stereo_match_any(struct plane disparities[2], const struct plane pictures[2], int threads,
                 struct error *err)
{
	struct plane levels[MOST_HALVINGS + 1][2] = {{pictures[0], pictures[1]}}, found[2] = {0};
	int level = 0;

	while (level < MOST_HALVINGS && levels[level]->width > SMALL &&
	       plane_halve(&levels[level + 1][0], &levels[level][0], threads, err) &&
	       plane_halve(&levels[level + 1][1], &levels[level][1], threads, err))
		level++;
	struct stereo_params params = {-levels[level]->width / 3, levels[level]->width / 3,
	                               threads};

	if (!error_failed(err) && stereo_match(found, levels[level], &params, err) &&
	    narrow(&params, found, err)) {
		for (; level > 0 && 2.0 * (params.most - params.least) * levels[level - 1]->width *
		                                    levels[level - 1]->height <
		                            MOST_SUMS;
		     level--) {
			params.least *= 2;
			params.most *= 2;
		}
		if (stereo_match(found, levels[level], &params, err) &&
		    enlarge(&disparities[0], &found[0], level, pictures, err))
			enlarge(&disparities[1], &found[1], level, pictures, err);
	}
	for (int i = 1; i <= MOST_HALVINGS; i++)
		planes_free(levels[i], 2);
	planes_free(found, 2);
	return !error_failed(err);
}

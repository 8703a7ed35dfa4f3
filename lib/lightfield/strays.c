#include "lightfield/strays.h"

/* Patches are tried at this pitch, in pixels, and their levels are counted in so many bins. */
enum { PITCH = 4, BINS = 64, BIN = LF_LEVELS / BINS };

/* A bin needs so many patches, and this share of them all. */
enum { FEWEST = 4 };
#define LEAST_SHARE 3e-4

/* A stray suits every level of the range this many times worse than its own, and by codes more. */
#define CLEARLY 2.0f
#define NOISE 18.0f

static float
patch_misfit(const struct lf_stereo *stereo, int x, int y, int level)
{
	float sum = 0;

	for (int i = 0; i < 9; i++)
		sum += lf_stereo_misfit(stereo, x + 2 * (i % 3 - 1), y + 2 * (i / 3 - 1), level);
	return sum;
}

static bool
is_stray(const struct lf_stereo *stereo, int x, int y, int level, const int range[2], int step)
{
	if (level >= range[0] && level <= range[1])
		return false;
	const float limit = CLEARLY * patch_misfit(stereo, x, y, level) + NOISE;

	for (int other = range[0]; other <= range[1]; other += step)
		if (patch_misfit(stereo, x, y, other) < limit)
			return false;
	return true;
}

void
lf_strays_include(int range[2], const struct lf_stereo *stereo, const struct lf_view *view,
                  double span)
{
	const int pixel = (int)ceil(LF_LEVELS / span), step = greater_int(pixel / 3, BIN / 2);
	const double enough =
		fmax(FEWEST, LEAST_SHARE * view->width * view->height / PITCH / PITCH);
	int counts[BINS] = {0};

	for (int y = PITCH; y < view->height - PITCH; y += PITCH)
		for (int x = PITCH; x < view->width - PITCH; x += PITCH) {
			const int level = lf_level_row(view, y)[x];

			counts[level / BIN] += is_stray(stereo, x, y, level, range, step);
		}
	for (int i = 0; i < BINS; i++)
		if (counts[i] >= enough) {
			range[0] = lesser_int(range[0], (i - 1) * BIN - pixel / 2);
			range[1] = greater_int(range[1], (i + 2) * BIN + pixel / 2);
		}
}

#include "analogy/guess.h"

#include <math.h>

#include "analogy/luma.h"

enum { SHADES = 12, BINS = SHADES * SHADES * SHADES, MOST_LABELS = 16 };

/* A difference that rounding to 8 bits does not explain. */
static const float VISIBLE = 1.5f / 255;

/* Between a pixel of one picture and that of another so far to the right. */
static bool
differs(const struct plane *a, const struct plane *b, int x, int y, int right)
{
	for (int c = 0; c < 3; c++)
		if (fabsf(plane_row(&a[c], y)[x] - plane_row(&b[c], y)[x + right]) > VISIBLE)
			return true;
	return false;
}

static int
bin_of(const struct plane *picture, int x, int y)
{
	int bin = 0;

	for (int c = 0; c < 3; c++) {
		const float value = plane_row(&picture[c], y)[x];

		bin = bin * SHADES +
		      (int)((c == 0 ? value : (value + 1) / 2) * (SHADES - 1) + 0.5f);
	}
	return bin;
}

/* The sum of the fullest bins, which are emptied. */
static int
take_fullest(int bins[BINS])
{
	int sum = 0;

	for (int label = 0; label < MOST_LABELS; label++) {
		int fullest = 0;

		for (int i = 0; i < BINS; i++)
			fullest = bins[i] > bins[fullest] ? i : fullest;
		sum += bins[fullest];
		bins[fullest] = 0;
	}
	return sum;
}

enum analogy_kind
analogy_guess_kind(const struct plane *before, const struct plane *after)
{
	const double pixels = (double)before->width * before->height;
	int bins[BINS] = {0}, changed = 0, flat = 0, roughened = 0;

	for (int y = 0; y < before->height; y++)
		for (int x = 0; x < before->width; x++) {
			const bool is_flat = !differs(before, before, x, y, 3);

			changed += differs(before, after, x, y, 0);
			flat += is_flat;
			roughened += is_flat && differs(after, after, x, y, 3);
			bins[bin_of(before, x, y)]++;
		}
	if (changed == 0)
		return ANALOGY_TEXTURE;
	return flat > 0.8 * pixels && roughened > 0.3 * flat && take_fullest(bins) > 0.95 * pixels
	               ? ANALOGY_LABELS
	               : ANALOGY_FILTER;
}

bool
analogy_has_color(const struct plane *picture)
{
	for (int c = 1; c < 3; c++)
		for (int y = 0; y < picture->height; y++)
			for (int x = 0; x < picture->width; x++)
				if (fabsf(plane_row(&picture[c], y)[x]) > VISIBLE)
					return true;
	return false;
}

float
analogy_guess_correction(const struct plane *truth, const struct plane *prediction)
{
	const ptrdiff_t step = truth->stride + 1;
	double detail = 1e-9, missed = 1e-9;

	for (int y = 0; y < truth->height; y++) {
		const float *real = plane_row(truth, y), *guess = plane_row(prediction, y);

		for (int x = 0; x < truth->width; x++) {
			const double slope = real[x + step] - real[x],
				     error = slope - (guess[x + step] - guess[x]);

			detail += slope * slope;
			missed += error * error;
		}
	}
	return clampf((float)((0.3 - missed / detail) / 0.15), 0, 1);
}

float
analogy_guess_tonality(const struct plane *before, const struct plane *after)
{
	enum { STEPS = 24 };
	const struct luma_spread from = luma_spread_of(before), to = luma_spread_of(after);
	const double pixels = (double)before->width * before->height;
	double counts[STEPS] = {0}, sums[STEPS] = {0}, shared = 0, curved = 0;

	for (int y = 0; y < before->height; y++)
		for (int x = 0; x < before->width; x++) {
			const float tone = plane_row(before, y)[x],
				    result = plane_row(after, y)[x] - to.mean;
			const int step = (int)clampf(tone * STEPS, 0, STEPS - 1);

			counts[step]++;
			sums[step] += result;
			shared += (tone - from.mean) * result / pixels;
		}
	for (int i = 0; i < STEPS; i++)
		curved += counts[i] > 0 ? sums[i] * sums[i] / counts[i] / pixels : 0;
	const double straight = shared * shared / (from.deviation * from.deviation + 1e-9),
		     rest = fmax(to.deviation * to.deviation - straight, 1e-6);

	return clampf((float)((curved - straight) / rest - 0.15) / 0.3f, 0, 1);
}

/* The mean step to the pixels two away. */
static float
roughness_at(const struct plane *plane, int x, int y)
{
	const float *at = plane_row(plane, y) + x;

	return (fabsf(at[2] - *at) + fabsf(at[-2] - *at) + fabsf(at[2 * plane->stride] - *at) +
	        fabsf(at[-2 * plane->stride] - *at)) /
	       4;
}

float
analogy_guess_invention(const struct plane *before, const struct plane *after)
{
	double calm = 1e-9, in_calm = 0, in_all = 1e-9;

	for (int y = 0; y < before->height; y++)
		for (int x = 0; x < before->width; x++) {
			const float roughness = roughness_at(after, x, y);

			in_all += roughness;
			if (roughness_at(before, x, y) < 2 * VISIBLE) {
				calm++;
				in_calm += roughness;
			}
		}
	const double ratio = in_calm / calm / (in_all / before->width / before->height);

	return clampf((float)(ratio - 0.55) / 0.25f, 0, 1);
}

#include "npr/shading.h"

#include "plane/filter.h"

enum { BINS = 256, CELL = 1 << BROAD_HALVINGS };

/* A narrow range is taken to be so many times as wide, within these bounds. */
#define MODESTY 4.0f
#define LEAST_RANGE 0.2f
#define FULL_RANGE 0.75f

/* Levels that are further off than this are then followed all the way, at this pace. */
#define NOTICED 0.03f
#define PACE 0.2f

/* In pixels at a scale of 1: what counts as around, and how far detail lasts from a guide line. */
#define AROUND 18.0f
#define GUIDED 70.0f

static bool
quarter(struct shading *shading, const struct plane *from, int threads, struct error *err)
{
	return plane_halve(&shading->spare[0], from, threads, err) &&
	       plane_halve(&shading->spare[1], &shading->spare[0], threads, err);
}

static void
measure_levels(float levels[3], const struct plane *luma)
{
	static const double shares[] = {0.01, 0.5, 0.98};
	double counts[BINS] = {0}, below = 0;

	for (int y = 0; y < luma->height; y++)
		for (int x = 0; x < luma->width; x++)
			counts[(int)clampf(plane_row(luma, y)[x] * BINS, 0, BINS - 1)]++;
	for (int bin = 0, found = 0; bin < BINS; bin++)
		for (below += counts[bin];
		     found < 3 && below >= shares[found] * luma->width * luma->height; found++)
			levels[found] = ((float)bin + 0.5f) / BINS;
	const float range = levels[2] - levels[0];
	const float lack = greater(clampf(MODESTY * range, LEAST_RANGE, FULL_RANGE) - range, 0) /
	                   (1 - range + 1e-6f);

	levels[0] -= lack * levels[0];
	levels[2] += lack * (1 - levels[2]);
}

bool
shading_survey(struct shading *shading, const struct subject *subject, struct error *err)
{
	float levels[3] = {0};

	if (!quarter(shading, &subject->luma, subject->threads, err))
		return false;
	measure_levels(levels, &shading->spare[1]);
	for (int i = 0; i < 3; i++) {
		const float off = levels[i] - shading->levels[i];

		shading->is_moving[i] =
			subject->age > 0 &&
			fabsf(off) > (shading->is_moving[i] ? NOTICED / 10 : NOTICED);
		shading->levels[i] =
			subject->age == 0
				? levels[i]
				: shading->levels[i] + (shading->is_moving[i] ? PACE * off : 0);
	}
	return plane_blur(&shading->around, &shading->spare[1], AROUND * subject->scale / CELL,
	                  subject->threads, err);
}

float
shading_faintness(const struct shading *shading)
{
	return greater(FULL_RANGE / (shading->levels[2] - shading->levels[0]), 1);
}

/* Every pixel of a mask counts, so that a thin line on a large one is not missed. */
static void
fit_mask(const struct plane *to, const struct plane *mask)
{
	for (int y = 0; y < to->height; y++)
		for (int x = 0; x < to->width; x++)
			plane_row(to, y)[x] = plane_pick(
				mask, ((float)x + 0.5f) * (float)mask->width / (float)to->width,
				((float)y + 0.5f) * (float)mask->height / (float)to->height);
	for (long y = 0; y < mask->height; y++)
		for (long x = 0; x < mask->width; x++) {
			float *cell = plane_row(to, (int)(y * to->height / mask->height)) +
			              x * to->width / mask->width;

			*cell = greater(*cell, plane_row(mask, (int)y)[x]);
		}
}

/* One of the two sweeps of a chamfer distance. Each value falls by `slope` for a cell's distance.
 */
static void
sweep(const struct plane *plane, int way, float slope)
{
	const ptrdiff_t back = -way * plane->stride;

	plane_pad(plane);
	for (int y = 0; y < plane->height; y++) {
		float *at = plane_row(plane, way > 0 ? y : plane->height - 1 - y) +
		            (way > 0 ? 0 : plane->width - 1);

		for (int x = 0; x < plane->width; x++, at += way) {
			const float straight = greater(at[-way], at[back]) - slope;
			const float slant =
				greater(at[back - 1], at[back + 1]) - (float)M_SQRT2 * slope;

			*at = clampf(greater(straight, slant), *at, 1);
		}
	}
}

/* Guides come in by degrees, for one that came at a threshold would make a whole region blink. */
bool
shading_find_guides(struct shading *shading, const struct subject *subject,
                    const struct field *field, const struct lines *lines, const struct plane *guide,
                    struct error *err)
{
	struct plane *sources = &shading->spare[0];
	const float slope = CELL / (GUIDED * subject->scale);
	const float low = field->has_contours ? 0.01f : 0.1f,
		    high = field->has_contours ? 0.07f : 0.2f;

	if (!quarter(shading, field->has_contours ? &field->contours : &lines->strength,
	             subject->threads, err) ||
	    !plane_blur(sources, &shading->spare[1], 1, subject->threads, err))
		return false;
	for (int y = 0; y < sources->height; y++)
		for (float *at = plane_row(sources, y); at < plane_row(sources, y) + sources->width;
		     at++)
			*at = clampf((*at - low) / (high - low), 0, 1);
	if (guide)
		fit_mask(sources, guide);
	sweep(sources, 1, slope);
	sweep(sources, -1, slope);
	plane_pad(sources);
	return plane_blur(&shading->guided, sources, 2, subject->threads, err);
}

void
shading_free(struct shading *shading)
{
	planes_free(&shading->darkness, 1);
	planes_free(&shading->guided, 1);
	planes_free(&shading->around, 1);
	planes_free(shading->spare, 2);
}

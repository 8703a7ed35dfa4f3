#include "panorama/patch.h"

#include "plane/sample.h"

enum { PARTS = PHOTO_PATCH * PHOTO_PATCH / LANES, PER_ROW = PHOTO_PATCH / LANES, MOST_STEPS = 10 };

#define AREA ((float)(PHOTO_PATCH * PHOTO_PATCH))
#define FURTHEST 6.0f

struct rivals
SIMD(patch_rivals)(const struct corner *corner, const struct photo *other)
{
	struct rivals best = {.likeness = {-1, -1, -1}};

	for (size_t i = 0; i < other->corners.count; i++) {
		floats sum = {0};

#pragma GCC unroll 16
		for (int j = 0; j < PHOTO_LOOK; j += LANES)
			sum += lanes_load(corner->look + j) *
			       lanes_load(other->corners.items[i].look + j);
		const float likeness = lanes_sum(sum);

		for (int rank = PATCH_RIVALS - 1; rank >= 0 && likeness > best.likeness[rank];
		     rank--) {
			if (rank + 1 < PATCH_RIVALS) {
				best.corners[rank + 1] = best.corners[rank];
				best.likeness[rank + 1] = best.likeness[rank];
			}
			best.corners[rank] = i;
			best.likeness[rank] = likeness;
		}
	}
	return best;
}

struct patch {
	floats parts[PARTS];
};

static inline float
product(const struct patch *a, const struct patch *b)
{
	floats sum = {0};

	for (int i = 0; i < PARTS; i++)
		sum += a->parts[i] * b->parts[i];
	return lanes_sum(sum);
}

static inline void
remove_mean(struct patch *patch)
{
	floats sum = {0};

	for (int i = 0; i < PARTS; i++)
		sum += patch->parts[i];
	const float mean = lanes_sum(sum) / AREA;

	for (int i = 0; i < PARTS; i++)
		patch->parts[i] -= mean;
}

struct pattern {
	struct patch values, across, down;
	float energy, xx, xy, yy;
};

/* A change of contrast must not pass for a shift, so the slopes lose their likeness to the values.
 */
static void
cut_pattern(struct pattern *pattern, const struct plane *plane, const struct corner *corner)
{
	for (int i = 0; i < PARTS; i++) {
		const int x = corner->x - PHOTO_PATCH / 2 + i % PER_ROW * LANES;
		const int y = corner->y - PHOTO_PATCH / 2 + i / PER_ROW;

		pattern->values.parts[i] = plane_load(plane, x, y);
		pattern->across.parts[i] =
			(plane_load(plane, x + 1, y) - plane_load(plane, x - 1, y)) / 2;
		pattern->down.parts[i] =
			(plane_load(plane, x, y + 1) - plane_load(plane, x, y - 1)) / 2;
	}
	remove_mean(&pattern->values);
	remove_mean(&pattern->across);
	remove_mean(&pattern->down);
	pattern->energy = product(&pattern->values, &pattern->values) + 1e-12f;
	const float across = product(&pattern->across, &pattern->values) / pattern->energy;
	const float down = product(&pattern->down, &pattern->values) / pattern->energy;

	for (int i = 0; i < PARTS; i++) {
		pattern->across.parts[i] -= across * pattern->values.parts[i];
		pattern->down.parts[i] -= down * pattern->values.parts[i];
	}
	pattern->xx = product(&pattern->across, &pattern->across) + 1e-9f;
	pattern->xy = product(&pattern->across, &pattern->down);
	pattern->yy = product(&pattern->down, &pattern->down) + 1e-9f;
}

static void
sample(struct patch *patch, const struct plane *plane, const struct patch_place *place)
{
	for (int i = 0; i < PARTS; i++) {
		const int row = i / PER_ROW - PHOTO_PATCH / 2;
		const floats x =
			lanes_to_float(lanes_index() + (i % PER_ROW * LANES - PHOTO_PATCH / 2));
		const struct taps taps = plane_taps(
			plane, place->x + x * place->right[0] + (float)row * place->down[0],
			place->y + x * place->right[1] + (float)row * place->down[1]);

		patch->parts[i] = plane_gather(plane, &taps);
	}
	remove_mean(patch);
}

/*
 * The misfit is measured by the square of the shift that would give as much, in the direction in
 * which the patch is least firm. So one straight edge does not pass for another.
 */
static float
judge(const struct pattern *pattern, float correlation)
{
	const float firmness = photo_firmness(pattern->xx, pattern->xy, pattern->yy);
	const float misfit =
		2 * greater(1 - correlation, 0.0f) * pattern->energy / greater(firmness, 1e-12f);

	return correlation > 0.75f && misfit < 4 ? 1 / (1 + 8 * misfit) : 0;
}

float
SIMD(patch_track)(const struct plane *own, const struct corner *corner, const struct plane *other,
                  struct patch_place *place)
{
	const struct patch_place start = *place;
	struct pattern pattern;
	struct patch seen;

	cut_pattern(&pattern, own, corner);
	const float determinant = pattern.xx * pattern.yy - pattern.xy * pattern.xy;

	for (int step = 0; step < MOST_STEPS; step++) {
		sample(&seen, other, place);
		const float contrast = sqrtf((product(&seen, &seen) + 1e-12f) / pattern.energy);
		const float across = product(&seen, &pattern.across) / contrast,
			    down = product(&seen, &pattern.down) / contrast;
		const float x = (pattern.xy * down - pattern.yy * across) / determinant;
		const float y = (pattern.xy * across - pattern.xx * down) / determinant;

		place->x += x * place->right[0] + y * place->down[0];
		place->y += x * place->right[1] + y * place->down[1];
		if (!(fabsf(place->x - start.x) < FURTHEST && fabsf(place->y - start.y) < FURTHEST))
			return 0;
		if (x * x + y * y < 1e-3f)
			return contrast > 0.25f && contrast < 4
			               ? judge(&pattern, product(&seen, &pattern.values) /
			                                         (contrast * pattern.energy))
			               : 0;
	}
	return 0;
}

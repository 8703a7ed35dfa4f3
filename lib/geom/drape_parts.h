/* What the two stages of a drape share. */
#pragma once

#include "geom/drape.h"

enum { DRAPE_MOST_LEADS = 12 };

#define DRAPE_NO_POINT UINT32_MAX

/* A few of the pins, each as far as can be from those before it. */
struct drape_leads {
	uint32_t pins[DRAPE_MOST_LEADS];
	size_t count;
};

/* Where a point is in the flat cloth, in x and y. */
static inline struct vec3
drape_flat(const struct drape *drape, size_t point)
{
	const size_t row = point / drape->columns, column = point % drape->columns;

	return vec3((double)column * drape->across, (double)row * drape->along, 0);
}

static inline double
drape_apart(const struct drape *drape, size_t a, size_t b)
{
	return vec3_distance(drape_flat(drape, a), drape_flat(drape, b));
}

/* Some points name themselves and the others DRAPE_NO_POINT: has those name the nearest that do. */
void drape_find_nearest(const struct drape *drape, uint32_t *nearest);

/* Brings the threads of a roughly hung cloth to their lengths, and lets it settle into folds. */
bool drape_relax(const struct drape *drape, const struct drape_leads *leads, struct vec3 normal,
                 struct vec3 *points, struct error *err);

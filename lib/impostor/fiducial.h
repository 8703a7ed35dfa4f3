/* Fitting an old layer to a moving thing, and measuring how wrong that leaves it (Lengyel and
 * Snyder 1997). */
#pragma once

#include "impostor/cache.h"

/* Moving pieces that go together: their places in the inventory, in order. */
struct troop {
	const uint32_t *pieces;
	size_t count;
	uint64_t key, stamp; /* of which they are, and of their shapes and materials */
	struct bounds box;   /* around them, or around their shadows */
	double shine;
};

/*
 * Marks the corners of their boxes, or where those fall in shadow, with places in the frame. Given
 * the marks of a layer, it finds where those same points are now.
 */
bool marks_find(marks *found, const struct cache *cache, const struct troop *troop,
                bool are_shadows, const marks *old, struct error *err);

/* Each is in pixels. */
struct fiducials {
	double geometry, sampling;
	double lighting, highlights;
};

/* Finds the affine map from the frame to the plate that fits the marks best. */
struct fiducials fiducials_measure(struct mat3 *map, const struct cache *cache,
                                   const struct plate *plate, const marks *now, double shine);

/* How far a ray goes in a world before it hits anything, or else its reach. */
SIMD_DECLARE(double, fiducial_cast,
             (const struct ray_world *world, struct vec3 origin, struct vec3 direction,
              double reach));

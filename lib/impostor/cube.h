/* Environment maps: what lies between two boxes around the eye, on the six faces of a cube. */
#pragma once

#include "impostor/cache.h"

/* It has not been taken while its `pixel` is 0. */
struct cube {
	uint64_t key;
	struct vec3 eye;
	struct bounds inner, outer;
	enum stock stock;
	double near, far; /* how far those are from the eye, either of which may be 0 or infinite */
	double pixel;
	long born;
};

/* In pixels, from where the eye is now. */
double cube_error(const struct cache *cache, const struct cube *cube);

/* Pastes the faces that are in view. Those from before it was born are made again. */
bool cube_paste(struct cache *cache, const struct cube *cube, struct error *err);

/* Pastes what is between the two boxes as it is, for this view alone. */
bool cube_paste_live(struct cache *cache, const struct cube *cube, struct error *err);

static inline struct bounds
cube_box(struct vec3 middle, double radius)
{
	return bounds_around(middle, vec3(radius, radius, radius));
}

/* Casting at the shapes that are in no layer. For files named *_simd.c. */
#pragma once

#include "ray/cast.h"
#include "ray/parts.h"

/* Replaces the hits with any that are nearer. No mesh may have been hit yet. */
#define ray_loose_nearest SIMD(ray_loose_nearest)
void ray_loose_nearest(const struct ray_world *world, const struct rays *rays, struct hits *hits);

#define ray_loose_blocked SIMD(ray_loose_blocked)
ints ray_loose_blocked(const struct ray_world *world, const struct rays *rays);

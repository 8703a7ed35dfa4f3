/*
 * Casting at what has many parts: a mesh by way of Embree, balls, or a few panels in turn.
 * For files named *_simd.c.
 */
#pragma once

#include "ray/cast.h"
#include "ray/parts.h"

/* Replaces the hits of the lanes in `where` with any on this item that are nearer. */
#define ray_mesh_nearest SIMD(ray_mesh_nearest)
void ray_mesh_nearest(const struct ray_solid *mesh, int item, const struct rays *rays,
                      const ints *where, struct hits *hits);

#define ray_mesh_blocked SIMD(ray_mesh_blocked)
ints ray_mesh_blocked(const struct ray_solid *mesh, const struct rays *rays, const ints *where);

/* The same for an item of balls. */
#define ray_balls_nearest SIMD(ray_balls_nearest)
void ray_balls_nearest(const struct ray_solid *solid, int item, const struct rays *rays,
                       const ints *where, struct hits *hits);

#define ray_balls_blocked SIMD(ray_balls_blocked)
ints ray_balls_blocked(const struct ray_solid *solid, const struct rays *rays, const ints *where);

/* As for a mesh, but no mesh may have been hit yet. */
#define ray_panels_nearest SIMD(ray_panels_nearest)
void ray_panels_nearest(const struct ray_panels *panels, const struct rays *rays,
                        struct hits *hits);

#define ray_panels_blocker SIMD(ray_panels_blocker)
ints ray_panels_blocker(const struct ray_panels *panels, const struct rays *rays);

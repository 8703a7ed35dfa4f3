/* Casting packets of rays, one ray a lane. For files named *_simd.c. */
#pragma once

#include "math/lanes3.h"
#include "ray/world.h"

enum { RAY_NOTHING = -1 };

struct rays {
	struct lanes3 origin;    /* from the world's anchor */
	struct lanes3 direction; /* of unit length */
	floats reach;
	ints active;
};

struct hits {
	ints item;       /* or RAY_NOTHING */
	floats distance; /* or the ray's reach */
	ints on_plane;   /* a mask */
	ints face;       /* on a mesh, with */
	floats u, v;     /* the weights of its second and third vertex */
};

/* The surface where rays land. Both normals are of unit length, and on the side that was hit. */
struct landing {
	struct lanes3 normal, face_normal; /* these differ on a smooth mesh, */
	struct lanes3 bulge;               /* whose curved surface lies this far off the face */
	struct lanes3 local;               /* the point in the item's own space, or its ball's */
	ints from_outside; /* a mask; a mesh's outside is where its faces run anticlockwise */
	floats clearance;  /* how far rounding may have put it off the surface */
};

#define ray_nearest SIMD(ray_nearest)
void ray_nearest(const struct ray_world *world, const struct rays *rays, struct hits *hits);

/* Some item that each ray hits, which need not be the nearest; or RAY_NOTHING. */
#define ray_blocker SIMD(ray_blocker)
ints ray_blocker(const struct ray_world *world, const struct rays *rays);

/* The active lanes in which anything is hit. */
static inline ints
ray_blocked(const struct ray_world *world, const struct rays *rays)
{
	return ray_blocker(world, rays) != RAY_NOTHING;
}

/*
 * Where a ray that leaves a surface on the side of its unit normal, at more than a grazing angle,
 * might hit something within reach. It is quick, and errs towards yes.
 */
#define ray_might_hit SIMD(ray_might_hit)
ints ray_might_hit(const struct ray_world *world, const struct lanes3 *origin,
                   const struct lanes3 *normal, float reach);

/* At least one lane must have hit something. Those that did not are left with nonsense. */
#define ray_land SIMD(ray_land)
void ray_land(const struct ray_world *world, const struct rays *rays, const struct hits *hits,
              struct landing *landing);

/* Just clear of the surface that each has landed on, on the side that it came from. */
static inline struct lanes3
ray_before(const struct rays *rays, const struct hits *hits, const struct landing *landing)
{
	return lanes3_step(lanes3_add(lanes3_step(rays->origin, rays->direction, hits->distance),
	                              landing->bulge),
	                   landing->face_normal, landing->clearance);
}

/* Just through it. */
static inline struct lanes3
ray_beyond(const struct rays *rays, const struct hits *hits, const struct landing *landing)
{
	return lanes3_step(lanes3_step(rays->origin, rays->direction, hits->distance),
	                   landing->face_normal, -landing->clearance);
}

/* A vector in the item's own space. */
#define ray_localize SIMD(ray_localize)
struct lanes3 ray_localize(const struct ray_world *world, int item, const struct lanes3 *vector);

/* The reverse. */
#define ray_globalize SIMD(ray_globalize)
struct lanes3 ray_globalize(const struct ray_world *world, int item, const struct lanes3 *vector);

/* Boxes along the axes. */
#pragma once

#include "math/affine.h"

struct bounds {
	struct vec3 low, high;
};

#define BOUNDS_EMPTY \
	((struct bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool
bounds_empty(struct bounds box)
{
	return !(box.low.x <= box.high.x);
}

static inline struct bounds
bounds_join(struct bounds a, struct bounds b)
{
	return (struct bounds){
		{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y), fmin(a.low.z, b.low.z)},
		{fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y), fmax(a.high.z, b.high.z)},
	};
}

static inline struct bounds
bounds_add(struct bounds box, struct vec3 point)
{
	return bounds_join(box, (struct bounds){point, point});
}

static inline struct bounds
bounds_around(struct vec3 centre, struct vec3 half_size)
{
	return (struct bounds){vec3_sub(centre, half_size), vec3_add(centre, half_size)};
}

static inline struct bounds
bounds_widen(struct bounds box, double margin)
{
	const struct vec3 all = vec3(margin, margin, margin);

	return (struct bounds){vec3_sub(box.low, all), vec3_add(box.high, all)};
}

static inline bool
bounds_touch(struct bounds a, struct bounds b)
{
	return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
	       b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

/* What two that touch have in common. */
static inline struct bounds
bounds_meet(struct bounds a, struct bounds b)
{
	return (struct bounds){
		{fmax(a.low.x, b.low.x), fmax(a.low.y, b.low.y), fmax(a.low.z, b.low.z)},
		{fmin(a.high.x, b.high.x), fmin(a.high.y, b.high.y), fmin(a.high.z, b.high.z)},
	};
}

static inline bool
bounds_hold(struct bounds outer, struct bounds inner)
{
	return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y &&
	       outer.low.z <= inner.low.z && inner.high.x <= outer.high.x &&
	       inner.high.y <= outer.high.y && inner.high.z <= outer.high.z;
}

/* The point in the box that is nearest to this one. */
static inline struct vec3
bounds_nearest(struct bounds box, struct vec3 point)
{
	return vec3(clamp(point.x, box.low.x, box.high.x), clamp(point.y, box.low.y, box.high.y),
	            clamp(point.z, box.low.z, box.high.z));
}

static inline struct vec3
bounds_centre(struct bounds box)
{
	return vec3_mix(box.low, box.high, 0.5);
}

static inline struct vec3
bounds_size(struct bounds box)
{
	return vec3_sub(box.high, box.low);
}

/* The corners are numbered from 0 to 7. */
static inline struct vec3
bounds_corner(struct bounds box, int corner)
{
	return vec3(corner & 1 ? box.high.x : box.low.x, corner & 2 ? box.high.y : box.low.y,
	            corner & 4 ? box.high.z : box.low.z);
}

/* The box around a mapped box. */
static inline struct bounds
bounds_map(struct bounds box, const struct affine *map)
{
	struct bounds mapped = BOUNDS_EMPTY;

	for (int corner = 0; corner < 8 && !bounds_empty(box); corner++)
		mapped = bounds_add(mapped, affine_point(map, bounds_corner(box, corner)));
	return mapped;
}

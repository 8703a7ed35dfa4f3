/*
 * Where rays meet the solids, in closed form. Every solid is convex, so a line is inside it from
 * the first crossing of any of its surfaces to the last. Inline, since all the time goes here.
 */
#pragma once

#include "ray/cast.h"
#include "ray/map.h"
#include "ray/solid.h"

/* Empty where `enter` is above `leave`. */
struct stretch {
	floats enter, leave;
};

static inline void
stretch_add(struct stretch *inside, ints where, floats t)
{
	inside->enter = lanes_select(where & (t < inside->enter), t, inside->enter);
	inside->leave = lanes_select(where & (t > inside->leave), t, inside->leave);
}

static inline void
cross_sphere(struct stretch *inside, struct lanes3 from, struct lanes3 along, float height,
             float radius)
{
	from.y -= height;
	const floats middle = -lanes3_dot(from, along);
	const struct lanes3 miss = lanes3_step(from, along, middle);
	const floats square = radius * radius - lanes3_dot(miss, miss);

	if (!lanes_any(square > 0))
		return;
	const floats half = lanes_sqrt(square);
	stretch_add(inside, square > 0, middle - half);
	stretch_add(inside, square > 0, middle + half);
}

static inline void
cross_disc(struct stretch *inside, struct lanes3 from, struct lanes3 along, float height,
           float radius)
{
	const floats t = (height - from.y) / along.y;
	const struct lanes3 point = lanes3_step(from, along, t);

	stretch_add(inside, point.x * point.x + point.z * point.z <= radius * radius, t);
}

static inline void
cross_side(struct stretch *inside, struct lanes3 from, struct lanes3 along,
           const struct ray_rod *rod)
{
	const floats radius = rod->waist + rod->flare * from.y, growth = rod->flare * along.y;
	const floats a = along.x * along.x + along.z * along.z - growth * growth;
	const floats b = from.x * along.x + from.z * along.z - radius * growth;
	const floats c = from.x * from.x + from.z * from.z - radius * radius;

	/* b² - ac by Lagrange's identity, which stays exact far along a thin rod. */
	const floats x = radius * along.x - growth * from.x, z = radius * along.z - growth * from.z;
	const floats miss = from.x * along.z - from.z * along.x;
	const floats square = x * x + z * z - miss * miss;

	if (!lanes_any(square >= 0))
		return;
	/* This form loses no digits, and survives a ray that runs along the side. */
	const floats q = -(b + lanes_flip(lanes_sqrt(square), b));
	const floats roots[] = {q / a, c / q};
	for (int i = 0; i < 2; i++) {
		const floats height = from.y + along.y * roots[i];

		stretch_add(inside, (height >= rod->from) & (height <= rod->to), roots[i]);
	}
}

static inline void
cross_slab(struct stretch *inside, floats from, floats along, float low, float high)
{
	const floats pace = 1 / along, a = (low - from) * pace, b = (high - from) * pace;

	inside->enter = lanes_max(lanes_min(a, b), inside->enter);
	inside->leave = lanes_min(lanes_max(a, b), inside->leave);
}

static inline struct stretch
cross_box(struct lanes3 from, struct lanes3 along, const float low[3], const float high[3])
{
	struct stretch inside = {lanes_of(-INFINITY), lanes_of(INFINITY)};

	cross_slab(&inside, from.x, along.x, low[0], high[0]);
	cross_slab(&inside, from.y, along.y, low[1], high[1]);
	cross_slab(&inside, from.z, along.z, low[2], high[2]);
	return inside;
}

static inline struct stretch
cross_solid(const struct ray_solid *solid, struct lanes3 from, struct lanes3 along)
{
	const struct ray_rod *rod = &solid->rod;
	const float *half = solid->half_size;
	struct stretch inside = {lanes_of(INFINITY), lanes_of(-INFINITY)};

	if (solid->type == SHAPE_BOX)
		return cross_box(from, along, (const float[]){-half[0], -half[1], -half[2]}, half);
	if (rod->from < rod->to)
		cross_side(&inside, from, along, rod);
	if (solid->type == SHAPE_CYLINDER) {
		cross_disc(&inside, from, along, -rod->half_length, rod->bottom);
		cross_disc(&inside, from, along, rod->half_length, rod->top);
		return inside;
	}
	cross_sphere(&inside, from, along, -rod->half_length, rod->bottom);
	if (rod->half_length > 0 || rod->top > rod->bottom)
		cross_sphere(&inside, from, along, rod->half_length, rod->top);
	return inside;
}

/* The distance to a capsule, cylinder or box, from outside or inside; infinity for a miss. */
static inline floats
intersect_solid(const struct ray_solid *solid, const struct rays *rays)
{
	/* Starting from the point nearest the centre keeps far rays as exact as near ones. */
	const struct lanes3 offset = lanes3_sub(rays->origin, lanes3_of(solid->to_world[3]));
	const floats ahead = -lanes3_dot(offset, rays->direction);
	const struct lanes3 from =
		lanes3_combine(solid->to_local, lanes3_step(offset, rays->direction, ahead));

	const struct lanes3 direction = lanes3_combine(solid->to_local, rays->direction);
	const floats shrink = lanes_inverse_sqrt(lanes3_dot(direction, direction));
	const struct stretch inside = cross_solid(solid, from, lanes3_scale(direction, shrink));
	const floats enter = ahead + inside.enter * shrink;
	const floats t = lanes_select(enter > 0, enter, ahead + inside.leave * shrink);

	return lanes_select((inside.enter <= inside.leave) & (t > 0), t, lanes_of(INFINITY));
}

/* Infinity for a miss. */
static inline floats
intersect_plane(const struct ray_solid *plane, const struct rays *rays)
{
	const floats t = -map_point(plane->to_local, rays->origin).y /
	                 lanes3_combine(plane->to_local, rays->direction).y;

	return lanes_select(t > 0, t, lanes_of(INFINITY));
}

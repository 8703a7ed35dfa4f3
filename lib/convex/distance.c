#include "convex/distance.h"

#include "convex/simplex.h"

static struct nearest
meeting_at(struct vec3 point)
{
	return (struct nearest){0, point, point};
}

static struct nearest
between_planes(const struct affine *a, const struct affine *b)
{
	const double height = vec3_dot(vec3_sub(b->origin, a->origin), a->y);
	const struct vec3 slope = vec3_reject(a->y, b->y);
	const double steepness = vec3_dot(slope, slope);

	if (height <= 0)
		return meeting_at(b->origin);
	if (steepness > 1e-20)
		return meeting_at(vec3_step(b->origin, slope, -height / steepness));
	if (vec3_dot(a->y, b->y) > 0)
		return meeting_at(a->origin);
	return (struct nearest){height, vec3_step(b->origin, a->y, -height), b->origin};
}

static struct nearest
from_plane(const struct affine *plane, const struct solid *b)
{
	if (solid_is(b, CONVEX_PLANE))
		return between_planes(plane, &b->pose);

	const struct vec3 down = vec3_negate(plane->y);
	const struct vec3 lowest = vec3_step(solid_support(b, down), down, b->radius);
	const double height = vec3_dot(vec3_sub(lowest, plane->origin), plane->y);

	return height > 0 ? (struct nearest){height, vec3_step(lowest, down, height), lowest}
	                  : meeting_at(lowest);
}

static struct nearest
between_solids(const struct solid *a, const struct solid *b)
{
	if (solid_is(a, CONVEX_PLANE))
		return from_plane(&a->pose, b);
	if (solid_is(b, CONVEX_PLANE)) {
		const struct nearest reverse = from_plane(&b->pose, a);

		return (struct nearest){reverse.distance, reverse.on_b, reverse.on_a};
	}

	struct simplex simplex;
	struct vec3 axis = {0, 0, 0};

	simplex_search(&simplex, a, b, INFINITY, &axis);

	const struct vec3 core = simplex_on_a(&simplex), across = simplex.nearest;
	const double apart = vec3_length(across), radii = a->radius + b->radius;

	if (apart <= radii + difference_tolerance(a, b))
		return meeting_at(vec3_step(core, across, radii > 0 ? a->radius / radii : 0));
	return (struct nearest){apart - radii, vec3_step(core, across, a->radius / apart),
	                        vec3_step(core, across, 1 - b->radius / apart)};
}

static struct nearest
in_world(struct nearest nearest, struct vec3 origin)
{
	return (struct nearest){nearest.distance, vec3_add(nearest.on_a, origin),
	                        vec3_add(nearest.on_b, origin)};
}

struct nearest
convex_distance(const struct convex *a, const struct affine *pose_a, const struct convex *b,
                const struct affine *pose_b)
{
	const struct vec3 origin = a->reach < b->reach ? pose_a->origin : pose_b->origin;
	const struct solid first = solid_of(a, pose_a, origin),
			   second = solid_of(b, pose_b, origin);

	return in_world(between_solids(&first, &second), origin);
}

struct nearest
convex_triangle_distance(const struct convex *a, const struct affine *pose_a,
                         const struct vec3 corners[3])
{
	const struct solid first = solid_of(a, pose_a, corners[0]);
	const struct solid second = solid_of_triangle(corners, corners[0]);

	return in_world(between_solids(&first, &second), corners[0]);
}

#include "convex/solid.h"

#include "convex/hull.h"

struct solid
solid_of(const struct convex *convex, const struct affine *pose, struct vec3 origin)
{
	struct solid solid = {convex, .pose = *pose, .size = convex->reach};
	const struct rod *rod = &convex->rod;

	solid.centre = solid.pose.origin = vec3_sub(pose->origin, origin);
	if (convex->type == CONVEX_SPHERE || convex->type == CONVEX_CAPSULE)
		solid.radius = rod->bottom < rod->top ? rod->bottom : rod->top;
	if (convex->type == CONVEX_HULL) {
		solid.centre = affine_point(&solid.pose, convex->hull->bulk.centre);
		solid.size = convex->hull->outer_radius;
	}
	return solid;
}

struct solid
solid_of_triangle(const struct vec3 corners[3], struct vec3 origin)
{
	struct solid solid = {0};
	double square = 0;

	for (int i = 0; i < 3; i++) {
		solid.corners[i] = vec3_sub(corners[i], origin);
		solid.centre = vec3_step(solid.centre, solid.corners[i], 1.0 / 3);
	}
	for (int i = 0; i < 3; i++) {
		const struct vec3 arm = vec3_sub(solid.corners[i], solid.centre);

		square = vec3_dot(arm, arm) > square ? vec3_dot(arm, arm) : square;
	}
	solid.size = sqrt(square);
	return solid;
}

/* Of a rod whose ends bulge toward `out`, less the radius that rounds it. */
static struct vec3
rod_support(const struct rod *rod, double radius, struct vec3 direction, struct vec3 out)
{
	const double flare = (rod->top - rod->bottom) * vec3_dot(out, direction);

	if (2 * rod->half_length * direction.y + flare >= 0)
		return vec3_step(vec3(0, rod->half_length, 0), out, rod->top - radius);
	return vec3_step(vec3(0, -rod->half_length, 0), out, rod->bottom - radius);
}

static struct vec3
own_support(const struct solid *solid, struct vec3 d)
{
	const struct convex *convex = solid->convex;
	const struct vec3 half = convex->half_size, none = {0, 0, 0};

	switch (convex->type) {
	case CONVEX_CAPSULE:
		return rod_support(&convex->rod, solid->radius, d,
		                   convex->rod.top == convex->rod.bottom ? none
		                                                         : vec3_unit(d, none));
	case CONVEX_CYLINDER:
		return rod_support(&convex->rod, 0, d, vec3_unit(vec3(d.x, 0, d.z), none));
	case CONVEX_BOX:
		return vec3(copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z));
	case CONVEX_HULL:
		return convex->hull->vertices[hull_furthest(convex->hull, d)];
	default:
		return none;
	}
}

struct vec3
solid_support(const struct solid *solid, struct vec3 direction)
{
	if (solid->convex)
		return affine_point(&solid->pose,
		                    own_support(solid, affine_unturn(&solid->pose, direction)));

	const double a = vec3_dot(solid->corners[0], direction);
	const double b = vec3_dot(solid->corners[1], direction);
	const double c = vec3_dot(solid->corners[2], direction);

	return solid->corners[a >= b && a >= c ? 0 : b >= c ? 1 : 2];
}

/* Closed forms where a sphere or two capsules allow them, and otherwise a search. */
#include "convex/separation.h"

/* Each of these is the separation of a point from a shape, in the shape's own space. */

static struct separation
from_ball(struct vec3 centre, double radius, struct vec3 point, struct vec3 fallback)
{
	const struct vec3 offset = vec3_sub(point, centre), normal = vec3_unit(offset, fallback);

	return (struct separation){normal, vec3_dot(offset, normal) - radius,
	                           vec3_step(centre, normal, radius)};
}

static struct separation
from_face(struct vec3 normal, double gap, struct vec3 point)
{
	return (struct separation){normal, gap, vec3_step(point, normal, -gap)};
}

static struct separation
from_capsule(struct rod rod, struct vec3 point)
{
	const double h = rod.half_length, flare = rod.top - rod.bottom;

	if (fabs(flare) >= 2 * h)
		return from_ball(vec3(0, copysign(h, flare), 0), flare > 0 ? rod.top : rod.bottom,
		                 point, vec3_axis(1));

	const double sine = flare / (2 * h), cosine = sqrt(1 - sine * sine);
	const double out = sqrt(point.x * point.x + point.z * point.z);
	const double y = clamp(point.y + out * sine / cosine, -h, h);

	return from_ball(vec3(0, y, 0), rod.bottom + sine * (y + h), point, vec3(cosine, -sine, 0));
}

static struct separation
from_cylinder(struct rod rod, struct vec3 point)
{
	const double h = rod.half_length, flare = rod.top - rod.bottom;
	const struct vec3 out = vec3_unit(vec3(point.x, 0, point.z), vec3_axis(0));
	const struct vec3 foot = vec3_step(vec3(0, -h, 0), out, rod.bottom);
	const struct vec3 slant = vec3_step(vec3(0, 2 * h, 0), out, flare);
	const struct vec3 side = vec3_unit(vec3_step(vec3(0, -flare, 0), out, 2 * h), out);
	const struct vec3 end = {0, copysign(1, point.y), 0}, offset = vec3_sub(point, foot);
	const double past_end = fabs(point.y) - h, past_side = vec3_dot(offset, side);
	const double share = vec3_dot(offset, slant) / vec3_dot(slant, slant);

	if (past_end > 0 ? vec3_dot(point, out) <= (point.y > 0 ? rod.top : rod.bottom)
	                 : past_end > past_side)
		return from_face(end, past_end, point);
	if ((share >= 0 && share <= 1) || (past_end <= 0 && past_side <= 0))
		return from_face(side, past_side, point);
	return from_ball(vec3_step(foot, slant, clamp(share, 0, 1)), 0, point, side);
}

static struct separation
from_box(struct vec3 half, struct vec3 p)
{
	const double x = fabs(p.x) - half.x, y = fabs(p.y) - half.y, z = fabs(p.z) - half.z;

	if (x > 0 || y > 0 || z > 0)
		return from_ball(vec3(clamp(p.x, -half.x, half.x), clamp(p.y, -half.y, half.y),
		                      clamp(p.z, -half.z, half.z)),
		                 0, p, vec3_axis(1));
	if (y >= x && y >= z)
		return from_face(vec3(0, copysign(1, p.y), 0), y, p);
	return x >= z ? from_face(vec3(copysign(1, p.x), 0, 0), x, p)
	              : from_face(vec3(0, 0, copysign(1, p.z)), z, p);
}

static struct separation
from_triangle(const struct vec3 corners[3], struct vec3 point, double tolerance)
{
	struct simplex simplex = {.count = 3};

	for (int i = 0; i < 3; i++)
		simplex.corners[i].point = vec3_sub(point, corners[i]);
	simplex_solve(&simplex);

	const double gap = vec3_length(simplex.nearest);
	const struct vec3 span = vec3_normal(corners[0], corners[1], corners[2]);

	return from_face(vec3_unit(gap > tolerance ? simplex.nearest : span, vec3_axis(1)), gap,
	                 point);
}

static struct separation
from_plain(const struct solid *a, struct vec3 point)
{
	const struct convex *convex = a->convex;
	const struct vec3 own = affine_unturn(&a->pose, vec3_sub(point, a->pose.origin));
	const struct separation found =
		convex->type == CONVEX_BOX        ? from_box(convex->half_size, own)
		: convex->type == CONVEX_CYLINDER ? from_cylinder(convex->rod, own)
						  : from_capsule(convex->rod, own);

	return (struct separation){affine_vector(&a->pose, found.normal), found.gap,
	                           affine_point(&a->pose, found.on_a)};
}

static struct separation
to_sphere(const struct solid *a, const struct solid *sphere)
{
	const struct vec3 point = sphere->centre;
	struct separation found;

	if (!a->convex)
		found = from_triangle(a->corners, point, difference_tolerance(a, sphere));
	else if (a->convex->type == CONVEX_SPHERE)
		found = from_ball(a->centre, a->radius, point, vec3_axis(1));
	else
		found = from_plain(a, point);
	found.gap -= sphere->radius;
	return found;
}

static struct separation
reverse(struct separation found)
{
	return (struct separation){vec3_negate(found.normal), found.gap,
	                           vec3_step(found.on_a, found.normal, found.gap)};
}

void
segments_nearest(struct segment a, struct segment b, struct vec3 *on_a, struct vec3 *on_b)
{
	const struct vec3 offset = vec3_sub(b.middle, a.middle);
	const struct vec3 across = vec3_cross(a.along, b.along);
	const double square = vec3_dot(across, across), cosine = vec3_dot(a.along, b.along);
	const double crossing =
		square > 1e-24 ? vec3_dot(vec3_cross(offset, b.along), across) / square : 0;
	const double first = clamp(crossing, -a.half_length, a.half_length);
	const double t =
		clamp(first * cosine - vec3_dot(offset, b.along), -b.half_length, b.half_length);
	const double s =
		clamp(t * cosine + vec3_dot(offset, a.along), -a.half_length, a.half_length);

	*on_a = vec3_step(a.middle, a.along, s);
	*on_b = vec3_step(b.middle, b.along, t);
}

static bool
is_even_capsule(const struct solid *solid)
{
	return solid_is(solid, CONVEX_CAPSULE) &&
	       solid->convex->rod.top == solid->convex->rod.bottom;
}

static struct separation
between_capsules(const struct solid *a, const struct solid *b)
{
	struct vec3 on_a, on_b;

	segments_nearest((struct segment){a->centre, a->pose.y, a->convex->rod.half_length},
	                 (struct segment){b->centre, b->pose.y, b->convex->rod.half_length}, &on_a,
	                 &on_b);

	const struct vec3 offset = vec3_sub(on_b, on_a);
	const double apart = vec3_length(offset);
	const struct vec3 normal =
		apart > difference_tolerance(a, b)
			? vec3_scale(offset, 1 / apart)
			: vec3_across(a->pose.y, vec3_cross(a->pose.y, b->pose.y));

	return (struct separation){normal, apart - a->radius - b->radius,
	                           vec3_step(on_a, normal, a->radius)};
}

static struct separation
search(const struct solid *a, const struct solid *b, double margin, struct vec3 axis)
{
	const double radii = a->radius + b->radius;
	struct simplex simplex;
	const enum cores cores = simplex_search(&simplex, a, b, fmax(margin + radii, 0), &axis);

	if (cores == CORES_FAR)
		return (struct separation){axis, .gap = INFINITY};

	const struct separation found =
		cores == CORES_MEET ? separation_expand(&simplex, a, b)
				    : (struct separation){axis, vec3_length(simplex.nearest),
	                                                  simplex_on_a(&simplex)};

	return (struct separation){found.normal, found.gap - radii,
	                           vec3_step(found.on_a, found.normal, a->radius)};
}

bool
separation_find(struct separation *separation, const struct solid *a, const struct solid *b,
                double margin)
{
	if (solid_is(b, CONVEX_SPHERE) && !solid_is(a, CONVEX_HULL))
		*separation = to_sphere(a, b);
	else if (solid_is(a, CONVEX_SPHERE) && !solid_is(b, CONVEX_HULL))
		*separation = reverse(to_sphere(b, a));
	else if (is_even_capsule(a) && is_even_capsule(b))
		*separation = between_capsules(a, b);
	else
		*separation = search(a, b, margin, separation->normal);
	return separation->gap <= margin && separation->gap < INFINITY;
}

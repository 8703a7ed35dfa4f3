#include "convex/contact.h"

#include "convex/boxes.h"

static double
box_reach(const struct convex *box, const struct affine *pose, struct vec3 axis)
{
	const struct vec3 own = pose_unturn(pose, axis);

	return vec3_dot(vec3(fabs(own.x), fabs(own.y), fabs(own.z)), box->half_size);
}

static void
meet_plane(struct points *points, const struct affine *plane, const struct solid *solid)
{
	struct feature feature;

	feature_find(&feature, solid, vec3_negate(plane->y));
	for (int i = 0; i < feature.count; i++) {
		const struct vec3 corner = feature.corners[i];
		const double gap = vec3_dot(vec3_sub(corner, plane->origin), plane->y);

		points->items[i] =
			(struct contact_point){vec3_step(corner, plane->y, -gap / 2), gap};
	}
	points->count = feature.count;
}

/* Returns the normal, or if there are no points an axis that parts them. */
static struct vec3
meet(struct points *points, const struct solid *a, const struct solid *b, double margin,
     struct vec3 guess)
{
	struct separation separation = {.normal = guess};

	if (solid_is(a, CONVEX_PLANE)) {
		meet_plane(points, &a->pose, b);
		return a->pose.y;
	}
	if (solid_is(b, CONVEX_PLANE)) {
		meet_plane(points, &b->pose, a);
		return vec3_negate(b->pose.y);
	}
	if (solid_is(a, CONVEX_BOX) && solid_is(b, CONVEX_BOX) &&
	    boxes_meet(points, &guess, a, b, margin))
		return guess;
	if (separation_find(&separation, a, b, margin))
		return points_around(points, a, b, &separation);
	points->count = 0;
	return separation.normal;
}

bool
convex_contact(const struct convex *a, const struct affine *pose_a, const struct convex *b,
               const struct affine *pose_b, double margin, struct contact_hint *hint,
               struct contact_patch *patch)
{
	const struct vec3 offset = vec3_sub(pose_b->origin, pose_a->origin), axis = hint->axis;
	const double furthest = a->reach + b->reach + margin;

	patch->count = 0;
	if (!(vec3_dot(offset, offset) <= furthest * furthest) ||
	    (a->type == CONVEX_PLANE && b->type == CONVEX_PLANE))
		return false;
	if (a->type == CONVEX_BOX && b->type == CONVEX_BOX &&
	    vec3_dot(offset, axis) - box_reach(a, pose_a, axis) - box_reach(b, pose_b, axis) >
	            (margin > 0 ? margin : 0))
		return false;

	const bool is_a_smaller = a->reach <= b->reach;
	const struct vec3 origin = is_a_smaller ? pose_a->origin : pose_b->origin;
	const struct solid first = solid_of(a, pose_a, origin),
			   second = solid_of(b, pose_b, origin);
	struct points points;

	hint->axis = patch->normal = meet(&points, &first, &second, margin, axis);
	return points_choose(&points, is_a_smaller ? &first : &second, margin, origin, patch);
}

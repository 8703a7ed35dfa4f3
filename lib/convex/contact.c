#include "convex/contact.h"

#include "convex/boxes.h"

static double
box_reach(const struct convex *box, const struct affine *pose, struct vec3 axis)
{
	const struct vec3 own = affine_unturn(pose, axis);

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

/*
 * The normal comes in as a guess, and if there are no points goes out as an axis that parts the
 * solids. True if the points are known to make a patch as they are.
 */
static bool
meet(struct points *points, struct vec3 *normal, const struct solid *a, const struct solid *b,
     double margin)
{
	if (solid_is(a, CONVEX_PLANE) || solid_is(b, CONVEX_PLANE)) {
		const bool is_first = solid_is(a, CONVEX_PLANE);
		const struct solid *other = is_first ? b : a;

		meet_plane(points, is_first ? &a->pose : &b->pose, other);
		*normal = is_first ? a->pose.y : vec3_negate(b->pose.y);
		return solid_is(other, CONVEX_BOX);
	}

	struct separation separation = {.normal = *normal};

	if (solid_is(a, CONVEX_BOX) && solid_is(b, CONVEX_BOX)) {
		const enum boxes found = boxes_meet(points, normal, a, b, margin);

		if (found != BOXES_UNKNOWN)
			return found == BOXES_FEW;
	}
	points->count = 0;
	*normal = separation_find(&separation, a, b, margin)
	                  ? points_around(points, a, b, &separation)
	                  : separation.normal;
	return false;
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

	if (!meet(&points, &hint->axis, &first, &second, margin))
		points_choose(&points, is_a_smaller ? &first : &second, hint->axis, margin);
	patch->normal = hint->axis;
	for (int i = 0; i < points.count; i++)
		if (points.items[i].gap <= margin)
			patch->points[patch->count++] = (struct contact_point){
				vec3_add(points.items[i].position, origin), points.items[i].gap};
	return patch->count > 0;
}

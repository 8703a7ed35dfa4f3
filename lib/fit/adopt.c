#include "fit/adopt.h"

#include "fit/lineage.h"
#include "fit/match.h"
#include "scene/pose.h"

/* A scale this near to that between the units, or to 1, is taken to be so. */
#define SAME_SCALE 0.03

static void
read_joint(struct strut *strut)
{
	const struct thing *node = strut->node;
	const struct pose *above = pose_above(node);
	const struct quat back = quat_inverse(above->turn);

	strut->roams = false;
	strut->rest = quat_mul(back, node->pose.turn);
	strut->offset = quat_rotate(back, vec3_sub(node->pose.world.origin, above->world.origin));
	strut->type = JOINT_FIXED;
	if (node->kind != KIND_JOINT || thing_target(node, KEY_MIMIC))
		return;
	strut->type = (enum joint_type)thing_int(node, KEY_TYPE);
	strut->axis = pose_joint_axis(node);

	const bool slides = strut->type == JOINT_SLIDER;
	const double least = thing_real_or(node, KEY_MIN, -INFINITY);
	const double most = thing_real_or(node, KEY_MAX, INFINITY);
	strut->step = slides ? fmax(vec3_length(above->world.x), 1e-30) : radians(1);
	strut->start = clamp(thing_real(node, slides ? KEY_SLIDE : KEY_ANGLE), least, most);
	strut->least = (least - strut->start) * strut->step;
	strut->most = (most - strut->start) * strut->step;
}

static bool
has_joints(const struct scene *model)
{
	for (size_t i = 0; i < model->nodes.count; i++)
		if (model->nodes.items[i]->kind == KIND_JOINT)
			return true;
	return false;
}

/* One strut for each node, as they were declared. */
static bool
list_nodes(struct armature *armature, struct scene *model, struct error *err)
{
	int *struts = memory_new(model->things.count, sizeof *struts, err);

	scene_pose(model);
	for (size_t i = 0; struts && i < model->things.count; i++) {
		struts[i] = (int)armature->struts.count;
		if (thing_is_node(model->things.items[i]) &&
		    armature_add(armature, NO_STRUT, NO_POINT, err))
			armature->struts.items[struts[i]].node = model->things.items[i];
	}
	for (size_t i = 0; struts && i < armature->struts.count; i++) {
		struct strut *strut = &armature->struts.items[i];

		read_joint(strut);
		if (strut->node->parent)
			strut->parent = struts[strut->node->parent->index];
	}
	free(struts);
	return !error_failed(err);
}

/* A point that is never seen may have been left with its parent, where its joint is not. */
static void
forget_unseen(struct armature *armature, const struct cloud *cloud, const struct spacing *spacing,
              struct error *err)
{
	for (size_t i = 0; i < armature->struts.count; i++) {
		struct strut *strut = &armature->struts.items[i];

		strut->named_after = strut->point;
		if (strut->point == NO_POINT)
			continue;
		const int above = cloud->points.items[strut->point].parent;
		const bool is_left = above != NO_POINT &&
		                     spacing_span(spacing, strut->point, above)->count > 0 &&
		                     spacing_span(spacing, strut->point, above)->most == 0 &&
		                     vec3_length(strut->offset) > 0;
		if (is_left)
			error_warn(err, NOWHERE,
			           "\"%.60s\" never leaves its parent; taking it as unseen",
			           cloud->points.items[strut->point].name);
		if (is_left || spacing->points[strut->point].seen == 0)
			strut->point = NO_POINT;
	}
}

static bool
carries_point(const struct armature *armature, int strut)
{
	for (int i = strut; i < armature->struts.items[strut].end; i++)
		if (armature->struts.items[i].named_after != NO_POINT)
			return true;
	return false;
}

static bool
prune(struct armature *armature, struct error *err)
{
	for (int i = 0; i < (int)armature->struts.count; i++)
		if (!carries_point(armature, i))
			armature->struts.items[i].parent = LEFT_OUT;
	return armature_sort(armature, err);
}

/* The span from a strut's point to its parent's, or NULL. */
static const struct span *
span_of(const struct armature *armature, const struct spacing *spacing, const struct strut *strut)
{
	const int above =
		strut->parent == NO_STRUT ? NO_POINT : armature->struts.items[strut->parent].point;

	return strut->point == NO_POINT || above == NO_POINT
	               ? NULL
	               : spacing_span(spacing, strut->point, above);
}

static bool
has_one_child(const struct strut *struts, int strut)
{
	return strut + 1 < struts[strut].end && struts[strut + 1].end == struts[strut].end;
}

static void
set_free(struct strut *strut)
{
	strut->roams = true;
	strut->type = JOINT_BALL;
}

/*
 * A body moves by its first ball that has a point or forks, and those above stay. That may be a
 * mere mark, so any ball down to the fork moves too if it keeps no distance from its parent.
 */
static void
free_trunk(struct armature *armature, const struct spacing *spacing, int root)
{
	struct strut *struts = armature->struts.items;

	while (struts[root].named_after == NO_POINT && has_one_child(struts, root) &&
	       struts[root + 1].type == JOINT_BALL)
		struts[root++].type = JOINT_FIXED;
	set_free(&struts[root]);
	for (int i = root + 1; has_one_child(struts, i - 1); i++) {
		const struct span *span = span_of(armature, spacing, &struts[i]);

		if (span && struts[i].type == JOINT_BALL && lineage_is_loose(spacing, span, true))
			set_free(&struts[i]);
	}
}

/* Plain nodes above a skeleton stay, but for a robot's base: the one that holds its first joint. */
static void
free_roots(struct armature *armature, const struct spacing *spacing)
{
	struct strut *struts = armature->struts.items;

	for (int i = 0; i < (int)armature->struts.count;) {
		if (struts[i].node->kind != KIND_JOINT) {
			i++;
			continue;
		}
		if (struts[i].type == JOINT_BALL)
			free_trunk(armature, spacing, i);
		else if (struts[i].parent != NO_STRUT)
			set_free(&struts[struts[i].parent]);
		i = struts[i].end;
	}
}

static bool
is_measured(const struct strut *strut, const struct span *span)
{
	return span && span->count > 0 && !strut->roams && strut->type != JOINT_SLIDER;
}

/* Units are often guessed, so it is the bones that tell. */
static double
find_scale(const struct armature *armature, const struct spacing *spacing, double by_units)
{
	double model = 0, points = 0;

	for (size_t i = 0; i < armature->struts.count; i++) {
		const struct strut *strut = &armature->struts.items[i];
		const struct span *span = span_of(armature, spacing, strut);

		if (is_measured(strut, span)) {
			model += vec3_length(strut->offset);
			points += span->length;
		}
	}
	if (model == 0 || points == 0 || fabs(model / points / by_units - 1) < SAME_SCALE)
		return by_units;
	return fabs(model / points - 1) < SAME_SCALE ? 1 : model / points;
}

/* Bones of other lengths than the points' are as much in the way as noise is. */
static double
find_misfit(const struct armature *armature, const struct spacing *spacing)
{
	double sum = 0;

	for (size_t i = 0; i < armature->struts.count; i++) {
		const struct strut *strut = &armature->struts.items[i];
		const struct span *span = span_of(armature, spacing, strut);

		if (is_measured(strut, span))
			sum += fabs(vec3_length(strut->offset) - span->length);
	}
	return sum / (double)armature->struts.count / 2;
}

bool
adopt_model(struct armature *armature, struct scene *model, const char *path, struct cloud *cloud,
            struct spacing *spacing, struct error *err)
{
	const double unit = thing_real(&model->world, KEY_UNIT);
	const struct quat turn =
		quat_between(vec3_axis(cloud->up == UP_Z ? 2 : 1), scene_up(model));

	if (!has_joints(model))
		return error_at(err, (struct location){.file = path}, "it has no joints to fit");
	if (!list_nodes(armature, model, err) || !match_points(armature, cloud, path, err))
		return false;
	forget_unseen(armature, cloud, spacing, err);
	if (!armature_sort(armature, err) || !prune(armature, err))
		return false;
	free_roots(armature, spacing);
	const double scale = find_scale(armature, spacing, cloud->unit / unit);
	if ((scale != 1 || turn.w < 1) &&
	    !(cloud_transform(cloud, turn, scale, err) && spacing_measure(spacing, cloud, err)))
		return false;
	armature->size = spacing->size;
	armature->noise = find_misfit(armature, spacing);
	armature_prepare(armature);
	return true;
}

#include "fit/adopt.h"

#include <string.h>
#include <strings.h>

#include "fit/lineage.h"
#include "scene/pose.h"

/* A scale this near to that between the units, or to 1, is taken to be so. */
#define SAME_SCALE 0.03

/* Without a namespace such as "mixamorig:" or "hero/". */
static const char *
bare_name(const char *name)
{
	for (const char *at = name; *at; at++)
		if (*at == ':' || *at == '/')
			name = at + 1;
	return name;
}

static bool
is_match(const struct strut *strut, const char *name, bool is_exact)
{
	return strut->point == NO_POINT &&
	       (is_exact ? strcmp(strut->node->name, name) == 0
	                 : strcasecmp(bare_name(strut->node->name), bare_name(name)) == 0);
}

static int
strut_with(const struct armature *armature, int point)
{
	for (size_t i = 0; i < armature->struts.count; i++)
		if (armature->struts.items[i].point == point)
			return (int)i;
	return NO_STRUT;
}

static size_t
match_names(struct armature *armature, const struct cloud *cloud, bool is_exact)
{
	size_t matched = 0;

	for (int point = 0; point < (int)cloud->points.count; point++) {
		bool has_strut = strut_with(armature, point) != NO_STRUT;

		for (size_t i = 0; !has_strut && i < armature->struts.count; i++)
			if (is_match(&armature->struts.items[i], cloud->points.items[point].name,
			             is_exact)) {
				armature->struts.items[i].point = point;
				has_strut = true;
			}
		matched += has_strut;
	}
	return matched;
}

/* The order is that of the declarations: of the joints alone, or with the empty nodes. */
static bool
match_order(struct armature *armature, size_t points, bool with_nodes)
{
	for (int pass = 0; pass < 2; pass++) {
		int count = 0;

		for (size_t i = 0; i < armature->struts.count; i++) {
			struct strut *strut = &armature->struts.items[i];
			const bool counts = strut->node->kind == KIND_JOINT ||
			                    (with_nodes && strut->node->kind == KIND_NODE);

			if (pass == 1)
				strut->point = counts ? count : NO_POINT;
			count += counts;
		}
		if ((size_t)count != points)
			return false;
	}
	return true;
}

static bool
match(struct armature *armature, const struct cloud *cloud, const char *path, struct error *err)
{
	const size_t count = cloud->points.count;
	const struct location where = {.file = path};

	match_names(armature, cloud, true);
	const size_t matched = match_names(armature, cloud, false);
	if (2 * matched < count &&
	    (match_order(armature, count, false) || match_order(armature, count, true)))
		return true;
	if (matched == 0)
		return error_at(err, where,
		                "no joint is named as a point is, such as \"%.60s\", and there are "
		                "not %zu to match by order",
		                cloud->points.items[0].name, count);
	for (int i = 0; i < (int)count; i++)
		if (strut_with(armature, i) == NO_STRUT) {
			error_warn(err, where,
			           "no joint matches %zu of the points, such as \"%.60s\"",
			           count - matched, cloud->points.items[i].name);
			break;
		}
	return true;
}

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
	strut->axis = vec3_unit(thing_vector(node, KEY_AXIS), vec3_axis(0));

	const bool slides = strut->type == JOINT_SLIDER;
	const double least = thing_real_or(node, KEY_MIN, -INFINITY);
	const double most = thing_real_or(node, KEY_MAX, INFINITY);
	strut->step = slides ? fmax(vec3_length(above->world.x), 1e-30) : radians(1);
	strut->start = clamp(thing_real(node, slides ? KEY_SLIDE : KEY_ANGLE), least, most);
	strut->least = (least - strut->start) * strut->step;
	strut->most = (most - strut->start) * strut->step;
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

/*
 * A body moves by the last ball or plain node down to its first point or fork, and those above
 * stay. If that is a mere mark, from which the rest keeps no distance, the next one moves too.
 */
static void
free_root(struct armature *armature, const struct spacing *spacing, int top)
{
	struct strut *struts = armature->struts.items;
	int root = NO_STRUT;

	for (int i = top; i < struts[top].end; i++) {
		if (struts[i].type == JOINT_BALL || struts[i].node->kind != KIND_JOINT)
			root = i;
		if (struts[i].named_after != NO_POINT || !has_one_child(struts, i))
			break;
	}
	for (int i = top; i < root; i++)
		struts[i].type = JOINT_FIXED;
	while (root != NO_STRUT) {
		const struct span *span = has_one_child(struts, root)
		                                  ? span_of(armature, spacing, &struts[root + 1])
		                                  : NULL;

		struts[root].roams = true;
		struts[root].type = JOINT_BALL;
		root = span && struts[root + 1].type == JOINT_BALL &&
		                       lineage_is_loose(spacing, span, true)
		               ? root + 1
		               : NO_STRUT;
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

	if (!list_nodes(armature, model, err) || !match(armature, cloud, path, err))
		return false;
	forget_unseen(armature, cloud, spacing, err);
	if (!armature_sort(armature, err) || !prune(armature, err))
		return false;
	for (int i = 0; i < (int)armature->struts.count; i = armature->struts.items[i].end)
		free_root(armature, spacing, i);
	const double scale = find_scale(armature, spacing, cloud->unit / unit);
	if ((scale != 1 || turn.w < 1) &&
	    !(cloud_transform(cloud, turn, scale, err) && spacing_measure(spacing, cloud, err)))
		return false;
	armature->size = spacing->size;
	armature->noise = find_misfit(armature, spacing);
	armature_prepare(armature);
	return true;
}

#include "collide/roster_parts.h"

#include <stdio.h>

#include "math/order.h"

static const char *
name_at(const struct roster_params *params, size_t i)
{
	return i < params->name_count ? params->names[i] : params->against[i - params->name_count];
}

/* Marks the named nodes, in a list by their place in the scene. */
static bool
mark_names(struct roster *roster, const struct scene *scene, enum group *marks, struct error *err)
{
	const struct roster_params *params = &roster->params;

	for (size_t i = 0; i < params->name_count + params->against_count; i++) {
		const struct thing *node = scene_find(scene, name_at(params, i));
		const enum group group = i < params->name_count ? GROUP_CHOSEN : GROUP_AGAINST;

		if (!node)
			continue;
		if (!thing_is_node(node))
			return error_at(err, node->where, "\"%.60s\" is a %s, which has no place",
			                node->name, schema_kinds[node->kind].name);
		if (marks[node->index] != GROUP_NONE && marks[node->index] != group)
			return error_misuse(err, "\"%.60s\" cannot be against itself; try --self",
			                    node->name);
		marks[node->index] = group;
		if (roster->seen[i] == SIGHTING_NONE)
			roster->seen[i] = SIGHTING_NODE;
	}
	return true;
}

static int
by_owner(const void *a, const void *b)
{
	const struct placement *x = *(const struct placement *const *)a,
			       *y = *(const struct placement *const *)b;

	return order_then(ORDER(x->owner->id, y->owner->id), ORDER(x->serial, y->serial));
}

static void
sort_shapes(struct roster *roster)
{
	const struct placement **shapes = roster->shapes.items;

	for (size_t i = 1; i < roster->shapes.count; i++)
		if (by_owner(&shapes[i - 1], &shapes[i]) > 0) {
			qsort(shapes, roster->shapes.count, sizeof *shapes, by_owner);
			return;
		}
}

static bool
is_shape(const struct placement *placed)
{
	return schema_is_shape(placed->node->kind) || placed->node->kind == KIND_PLANE;
}

/* The nearest mark at or above a node decides. Strands, which always touch, need their own. */
static void
list_shapes(struct roster *roster, const enum group *marks)
{
	const enum group unmarked = roster->params.name_count > 0 ? GROUP_NONE : GROUP_CHOSEN;
	enum group *groups = roster->groups.items;

	roster->shapes.count = 0;
	for (size_t i = 0; i < roster->placed.count; i++) {
		const struct placement *placed = &roster->placed.items[i];

		groups[i] = marks[placed->owner->index];
		if (groups[i] == GROUP_NONE)
			groups[i] =
				placed->above == PLACEMENT_NONE ? unmarked : groups[placed->above];
		if (groups[i] != GROUP_NONE && schema_is_cloud(placed->node->kind) &&
		    !*roster->cloud)
			snprintf(roster->cloud, sizeof roster->cloud, "%s", placed->node->name);
		if (groups[i] != GROUP_NONE && is_shape(placed) &&
		    (placed->node->kind != KIND_STRANDS ||
		     marks[placed->node->index] != GROUP_NONE))
			roster->shapes.items[roster->shapes.count++] = placed;
	}
	sort_shapes(roster);
}

/* Notes the names that have a shape at or under them. */
static bool
sight_shapes(struct roster *roster, const struct scene *scene, struct error *err)
{
	bool *has_shape = memory_new(scene->things.count, sizeof *has_shape, err);

	if (!has_shape)
		return false;
	for (size_t i = 0; i < roster->shapes.count; i++)
		for (const struct thing *node = roster->shapes.items[i]->owner;
		     node && !has_shape[node->index]; node = node->parent)
			has_shape[node->index] = true;
	for (size_t i = 0; i < roster->params.name_count + roster->params.against_count; i++) {
		const struct thing *node = scene_find(scene, name_at(&roster->params, i));

		if (node && has_shape[node->index])
			roster->seen[i] = SIGHTING_SHAPE;
	}
	free(has_shape);
	return true;
}

bool
roster_choose(struct roster *roster, const struct scene *scene, struct error *err)
{
	enum group *marks = memory_new(scene->things.count, sizeof *marks, err);

	if (!roster->seen)
		roster->seen = memory_new(roster->params.name_count + roster->params.against_count,
		                          sizeof *roster->seen, err);
	if (marks && roster->seen && list_reserve(&roster->groups, roster->placed.count, err) &&
	    list_reserve(&roster->shapes, roster->placed.count, err) &&
	    mark_names(roster, scene, marks, err))
		list_shapes(roster, marks);
	free(marks);
	return !error_failed(err) && sight_shapes(roster, scene, err);
}

bool
roster_check_names(const struct roster *roster, const struct scene *scene, struct error *err)
{
	const size_t count = roster->params.name_count + roster->params.against_count;

	for (size_t i = 0; roster->seen && i < count && !error_failed(err); i++)
		if (roster->seen[i] == SIGHTING_NONE &&
		    scene_require(scene, name_at(&roster->params, i), err))
			error_set(err, "unknown name \"%.60s\" in the chosen frames",
			          name_at(&roster->params, i));
	return !error_failed(err);
}

bool
roster_warn_of_names(const struct roster *roster, const struct error *err)
{
	const size_t count = roster->params.name_count + roster->params.against_count;
	bool has_warned = false;

	for (size_t i = 0; roster->seen && i < count; i++)
		if (roster->seen[i] == SIGHTING_NODE) {
			error_warn(err, NOWHERE, "\"%.60s\" has no visible shape at or under it",
			           name_at(&roster->params, i));
			has_warned = true;
		}
	return has_warned;
}

bool
roster_has_pair(const struct roster *roster, bool self)
{
	size_t counts[GROUP_AGAINST + 1] = {0};
	bool are_all_planes = true;

	for (size_t i = 0; i < roster->now.objects.count; i++) {
		const struct object *object = &roster->now.objects.items[i];

		if (self && object->group == GROUP_CHOSEN &&
		    (object->has_mesh || object->count > 1))
			return true;
		counts[object->group]++;
	}
	for (size_t i = 0; i < roster->now.parts.count; i++)
		are_all_planes &= part_is_plane(&roster->now.parts.items[i]);
	return !are_all_planes && (roster->params.against_count > 0
	                                   ? counts[GROUP_CHOSEN] > 0 && counts[GROUP_AGAINST] > 0
	                                   : counts[GROUP_CHOSEN] > 1);
}

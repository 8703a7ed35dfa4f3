#include "collide/roster_parts.h"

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
		roster->seen[i] = true;
	}
	return true;
}

static int
by_owner(const void *a, const void *b)
{
	const struct placement *x = *(const struct placement *const *)a,
			       *y = *(const struct placement *const *)b;

	if (x->owner != y->owner)
		return x->owner->id < y->owner->id ? -1 : 1;
	return (x->serial > y->serial) - (x->serial < y->serial);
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

/* The nearest mark at or above a node decides. */
static void
list_shapes(struct roster *roster, const enum group *marks)
{
	const enum group unmarked = roster->params.name_count > 0 ? GROUP_NONE : GROUP_CHOSEN;
	enum group *groups = roster->groups.items;

	roster->shapes.count = 0;
	for (size_t i = 0; i < roster->placed.count; i++) {
		const struct placement *placed = &roster->placed.items[i];
		const enum kind kind = placed->node->kind;

		groups[i] = marks[placed->owner->index];
		if (groups[i] == GROUP_NONE)
			groups[i] =
				placed->above == PLACEMENT_NONE ? unmarked : groups[placed->above];
		if (groups[i] != GROUP_NONE && (schema_is_shape(kind) || kind == KIND_PLANE))
			roster->shapes.items[roster->shapes.count++] = placed;
	}
	sort_shapes(roster);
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
	return !error_failed(err);
}

bool
roster_check_names(const struct roster *roster, const struct scene *scene, struct error *err)
{
	const size_t count = roster->params.name_count + roster->params.against_count;

	for (size_t i = 0; roster->seen && i < count && !error_failed(err); i++)
		if (!roster->seen[i] && scene_require(scene, name_at(&roster->params, i), err))
			error_set(err, "unknown name \"%.60s\" in the chosen frames",
			          name_at(&roster->params, i));
	return !error_failed(err);
}

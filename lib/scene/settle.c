#include "scene/settle.h"

#include "base/limits.h"

/* Follows the old links down from each dropped node. The list grows as it is walked. */
static bool
drop_orphans(struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->dropped.count; i++) {
		struct thing *gone = scene->dropped.items[i];

		for (struct thing *child = gone->first_child; child; child = child->next_sibling)
			if (!child->dropped && thing_target(child, KEY_PARENT) == gone &&
			    !scene_find(scene, gone->name) && !scene_drop(scene, child, err))
				return false;
		gone->first_child = NULL;
	}
	return true;
}

static bool
resolve(const struct scene *scene, const struct thing *thing, struct value *value,
        struct error *err)
{
	const bool wants_node = value->spec->type == VALUE_NODE;

	value->target = *value->text ? scene_require(scene, value->text, err) : NULL;
	if (value->target &&
	    (wants_node ? !thing_is_node(value->target) : value->target->kind != KIND_MATERIAL))
		error_set(err, "\"%.60s\" is a %s, not a %s", value->text,
		          schema_kinds[value->target->kind].name, wants_node ? "node" : "material");
	return !error_failed(err) ||
	       error_prefix(err, value->where, "%s= on \"%.60s\": ", value->spec->name,
	                    thing->name);
}

static bool
link_things(struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		for (size_t j = 0; j < thing->values.count; j++) {
			struct value *value = &thing->values.items[j];
			const enum value_type type = value->spec->type;

			if ((type == VALUE_NODE || type == VALUE_MATERIAL) &&
			    !resolve(scene, thing, value, err))
				return false;
		}
		thing->index = i;
		thing->parent = thing_target(thing, KEY_PARENT);
		thing->first_child = thing->next_sibling = NULL;
		thing->pose_stale = true;
	}
	for (size_t i = scene->things.count; i-- > 0;) {
		struct thing *thing = scene->things.items[i];

		if (thing->parent) {
			thing->next_sibling = thing->parent->first_child;
			thing->parent->first_child = thing;
		}
	}
	return true;
}

/* What ordering needs to know of each thing. */
struct tally {
	size_t waiting; /* for its parent and the instances of it to be ordered */
	size_t depth;
	double copies; /* how many times it is placed, counting instances */
};

static void
release(struct scene *scene, struct tally *tallies, const struct thing *from, struct thing *to)
{
	tallies[to->index].copies += tallies[from->index].copies;
	if (--tallies[to->index].waiting == 0)
		scene->nodes.items[scene->nodes.count++] = to;
}

static bool
report_loop(const struct scene *scene, const struct tally *tallies, struct error *err)
{
	const struct thing *instance = NULL;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *slow = scene->things.items[i], *fast = slow;

		if (tallies[i].waiting == 0)
			continue;
		if (!instance && slow->kind == KIND_INSTANCE)
			instance = slow;
		while (fast->parent && fast->parent->parent) {
			slow = slow->parent;
			fast = fast->parent->parent;
			if (slow == fast)
				return error_at(err, thing_find(slow, KEY_PARENT)->where,
				                "parent loop: \"%.60s\" is its own ancestor",
				                slow->name);
		}
	}
	return instance ? error_at(err, instance->where,
	                           "instance loop: \"%.60s\" leads to a copy of itself",
	                           instance->name)
	                : error_set(err, "loop among nodes");
}

/* Kahn's topological sort, over the links from parent to child and from instance to original. */
static bool
order_nodes(struct scene *scene, struct tally *tallies, struct error *err)
{
	size_t total = 0;
	double placed = 0;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i],
				   *original = thing_target(thing, KEY_OF);

		total += thing_is_node(thing);
		tallies[i].copies = !thing->parent;
		tallies[i].waiting += thing->parent != NULL;
		if (original)
			tallies[original->index].waiting++;
	}
	scene->nodes.count = 0;
	for (size_t i = 0; i < scene->things.count; i++)
		if (thing_is_node(scene->things.items[i]) && tallies[i].waiting == 0)
			scene->nodes.items[scene->nodes.count++] = scene->things.items[i];

	for (size_t i = 0; i < scene->nodes.count; i++) {
		const struct thing *node = scene->nodes.items[i];
		struct thing *original = thing_target(node, KEY_OF);
		struct tally *tally = &tallies[node->index];

		tally->depth = node->parent ? tallies[node->parent->index].depth + 1 : 0;
		if (tally->depth > LIMIT_PARENT_DEPTH)
			return error_at(
				err, node->where,
				"\"%.60s\" has over %d parents above it, which is the limit",
				node->name, LIMIT_PARENT_DEPTH);
		placed += tally->copies;
		if (placed > LIMIT_PLACEMENTS)
			return error_at(err, node->where,
			                "instances make over %d nodes, which is the limit",
			                LIMIT_PLACEMENTS);
		for (struct thing *child = node->first_child; child; child = child->next_sibling)
			release(scene, tallies, node, child);
		if (original)
			release(scene, tallies, node, original);
	}
	return scene->nodes.count == total || report_loop(scene, tallies, err);
}

static bool
relink(struct scene *scene, struct error *err)
{
	if (!drop_orphans(scene, err))
		return false;
	scene_sweep(scene);
	struct tally *tallies = memory_new(scene->things.count, sizeof *tallies, err);
	const bool linked = tallies && link_things(scene, err) &&
	                    list_reserve(&scene->nodes, scene->things.count, err) &&
	                    order_nodes(scene, tallies, err);
	free(tallies);
	scene->links_stale = !linked;
	return linked;
}

bool
scene_settle(struct scene *scene, struct error *err)
{
	if (error_failed(err) || (scene->links_stale && !relink(scene, err)))
		return false;
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->stamp == scene->tick &&
		    !thing_check(scene->things.items[i], err))
			return false;
	return true;
}

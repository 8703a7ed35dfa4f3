/* Kahn's topological sort, over the links from parent to child and from instance to original. */
#include "scene/order.h"

#include "base/limits.h"

/* What ordering needs to know of each thing. */
struct tally {
	size_t waiting; /* for its parent and the instances of it to be ordered */
	size_t depth;
	double copies;  /* how many times it is placed, counting instances */
	size_t blocker; /* in a loop, the index of one that it waits for */
};

/* Lists the nodes that wait for nothing, and returns how many nodes there are in all. */
static size_t
list_roots(struct scene *scene, struct tally *tallies)
{
	size_t total = 0;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];
		const struct thing *original = thing_target(thing, KEY_OF);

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
	return total;
}

static void
release(struct scene *scene, struct tally *tallies, const struct thing *from, struct thing *to)
{
	tallies[to->index].copies += tallies[from->index].copies;
	if (--tallies[to->index].waiting == 0)
		scene->nodes.items[scene->nodes.count++] = to;
}

/* The list grows as it is walked. */
static bool
list_the_rest(struct scene *scene, struct tally *tallies, struct error *err)
{
	double placed = 0;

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
	return true;
}

/* Every node left out waits for another such, so a long enough walk among them ends in a loop. */
static const struct thing *
find_node_in_loop(const struct scene *scene, struct tally *tallies)
{
	size_t at = 0;

	for (size_t i = scene->things.count; i-- > 0;) {
		const struct thing *thing = scene->things.items[i];
		const struct thing *original = thing_target(thing, KEY_OF);

		if (tallies[i].waiting == 0)
			continue;
		at = i;
		if (thing->parent && tallies[thing->parent->index].waiting > 0)
			tallies[i].blocker = thing->parent->index;
		if (original)
			tallies[original->index].blocker = i;
	}
	for (size_t i = 0; i < scene->things.count; i++)
		at = tallies[at].blocker;
	return scene->things.items[at];
}

static bool
report_loop(const struct scene *scene, struct tally *tallies, struct error *err)
{
	const struct thing *const start = find_node_in_loop(scene, tallies);
	const struct thing *node = start;

	do {
		const struct thing *blocker = scene->things.items[tallies[node->index].blocker];

		if (blocker != node->parent)
			return error_at(err, blocker->where,
			                "instance loop: \"%.60s\" leads to a copy of itself",
			                blocker->name);
		node = blocker;
	} while (node != start);
	return error_at(err, thing_find(node, KEY_PARENT)->where,
	                "parent loop: \"%.60s\" is its own ancestor", node->name);
}

bool
scene_order_nodes(struct scene *scene, struct error *err)
{
	struct tally *tallies = memory_new(scene->things.count, sizeof *tallies, err);
	bool ordered = tallies && list_reserve(&scene->nodes, scene->things.count, err);

	if (ordered) {
		const size_t total = list_roots(scene, tallies);

		ordered = list_the_rest(scene, tallies, err) &&
		          (scene->nodes.count == total || report_loop(scene, tallies, err));
	}
	free(tallies);
	return ordered;
}

/*
 * Kahn's topological sort, over the links from parent to child and from instance to original. If
 * any node follows or watches another, a depth-first walk then sorts them again by those links.
 * The two cannot be one sort: an instance may well follow its original.
 */
#include "scene/order.h"

#include "base/limits.h"

/* What ordering needs to know of each thing. */
struct tally {
	size_t waiting; /* for its parent and the instances of it to be ordered */
	size_t depth;
	double copies;  /* how many times it is placed, counting instances */
	size_t blocker; /* in a loop, the index of one that it waits for */
};

/* A cloud counts as one instance: how many it makes is known only when it is drawn. */
static struct thing *
original_of(const struct thing *thing)
{
	return thing->kind == KIND_INSTANCE || schema_is_cloud(thing->kind)
	               ? thing_target(thing, KEY_OF)
	               : NULL;
}

/* Lists the nodes that wait for nothing, and returns how many nodes there are in all. */
static size_t
list_roots(struct scene *scene, struct tally *tallies)
{
	size_t total = 0;

	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];
		const struct thing *original = original_of(thing);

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
		struct thing *original = original_of(node);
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
		const struct thing *original = original_of(thing);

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

/* Posing a node takes two steps, and other nodes may need only the first. */
struct step {
	struct thing *node;
	enum { STEP_PLACE, STEP_TURN } kind;
	enum { STEP_UNSEEN, STEP_WAITING, STEP_DONE } state;
	struct step *waiter;
	size_t leaders; /* how many nodes follow one another ahead of this one */
};

/* NULL for no node. */
static struct step *
step_of(struct step *steps, const struct thing *node, size_t kind)
{
	return node ? &steps[2 * node->index + kind] : NULL;
}

/* A step that must come before this one and is not done, or NULL. */
static struct step *
next_need(struct step *steps, const struct step *step)
{
	const struct thing *node = step->node;
	const bool places = step->kind == STEP_PLACE;
	struct step *const needs[] = {
		places ? step_of(steps, node->parent, STEP_TURN) : step_of(steps, node, STEP_PLACE),
		step_of(steps, thing_target(node, places ? KEY_FOLLOW : KEY_WATCH), STEP_PLACE),
	};

	for (size_t i = 0; i < COUNT_OF(needs); i++)
		if (needs[i] && needs[i]->state != STEP_DONE)
			return needs[i];
	return NULL;
}

/* And not for its parent's turn, or for its own place. */
static bool
waits_by_link(const struct step *step, const struct step *need)
{
	return need->kind == STEP_PLACE && (step->kind == STEP_PLACE || need->node != step->node);
}

/* Parents alone make no loop, so one of the steps that wait for each other is for a link. */
static bool
report_link_loop(const struct step *step, const struct step *need, struct error *err)
{
	while (step->waiter && !waits_by_link(step, need)) {
		need = step;
		step = step->waiter;
	}
	const struct value *link =
		thing_find(step->node, step->kind == STEP_PLACE ? KEY_FOLLOW : KEY_WATCH);
	return error_at(err, link->where, "%s loop: \"%.60s\" cannot %s \"%.60s\", which it moves",
	                link->spec->name, step->node->name, link->spec->name, need->node->name);
}

static bool
finish_step(struct scene *scene, struct step *steps, struct step *step, struct error *err)
{
	const struct step *leader =
		step_of(steps, thing_target(step->node, KEY_FOLLOW), STEP_PLACE);

	step->state = STEP_DONE;
	step->leaders = leader ? leader->leaders + 1 : 0;
	if (step->kind == STEP_TURN)
		scene->nodes.items[scene->nodes.count++] = step->node;
	return step->leaders <= LIMIT_PARENT_DEPTH ||
	       error_at(err, step->node->where,
	                "\"%.60s\" follows a chain of over %d nodes, which is the limit",
	                step->node->name, LIMIT_PARENT_DEPTH);
}

/* Takes a step, after all that it needs. */
static bool
take_step(struct scene *scene, struct step *steps, struct step *step, struct error *err)
{
	while (step && step->state != STEP_DONE) {
		struct step *need = next_need(steps, step);

		step->state = STEP_WAITING;
		if (need && need->state == STEP_WAITING)
			return report_link_loop(step, need, err);
		if (need)
			need->waiter = step;
		else if (!finish_step(scene, steps, step, err))
			return false;
		step = need ? need : step->waiter;
	}
	return true;
}

static bool
order_by_links(struct scene *scene, struct error *err)
{
	bool any = false;

	for (size_t i = 0; i < scene->nodes.count && !any; i++)
		any = thing_target(scene->nodes.items[i], KEY_FOLLOW) ||
		      thing_target(scene->nodes.items[i], KEY_WATCH);
	const size_t count = 2 * scene->things.count;
	struct step *steps = any ? memory_new(count, sizeof *steps, err) : NULL;
	if (!steps)
		return !any;
	for (size_t i = 0; i < count; i++)
		steps[i] = (struct step){.node = scene->things.items[i / 2],
		                         .kind = i % 2 ? STEP_TURN : STEP_PLACE};
	scene->nodes.count = 0;
	for (size_t i = 0; i < count && !error_failed(err); i++)
		if (thing_is_node(steps[i].node))
			take_step(scene, steps, &steps[i], err);
	free(steps);
	return !error_failed(err);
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
	return ordered && order_by_links(scene, err);
}

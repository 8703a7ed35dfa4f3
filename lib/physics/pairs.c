#include "physics/pairs.h"

#include "base/parallel.h"
#include "math/order.h"
#include "physics/meeting.h"

enum { PAIRS_IN_A_TASK = 256 };

/* A part's room has this share of its thickness to spare, and so many steps of its motion. */
#define SPARE 0.1
#define STEPS_AHEAD 3

int
pairs_compare_keys(const void *first, const void *second)
{
	const struct broad_pair *a = first, *b = second;

	return order_then(ORDER(a->a, b->a), ORDER(a->b, b->b));
}

static struct bounds
swept(struct bounds box, struct vec3 way, double margin)
{
	const struct vec3 back =
		vec3(way.x < 0 ? way.x : 0, way.y < 0 ? way.y : 0, way.z < 0 ? way.z : 0);

	return bounds_widen(
		(struct bounds){vec3_add(box.low, back), vec3_add(box.high, vec3_sub(way, back))},
		margin);
}

/* True if it has left its room, so that parts have to be paired again. */
static bool
place_part(struct world *world, struct part *part, double seconds)
{
	const struct body *body = &world->bodies.items[part->body];
	const struct affine pose = state_pose(&body->state);
	const struct vec3 way = vec3_scale(body->state.velocity, seconds);

	part->pose = affine_mul(&pose, &part->local);
	const struct bounds box = part->terrain
	                                  ? bounds_map(terrain_bounds(part->terrain), &part->pose)
	                                  : convex_bounds(&part->convex, &part->pose);
	const double margin = part->margin = part_margin(world, part, seconds);

	part->box = swept(box, way, margin);
	if (world->has_room && bounds_hold(part->room, part->box))
		return false;
	part->room = swept(box, vec3_scale(way, STEPS_AHEAD),
	                   margin + (body->is_dynamic ? SPARE * body->thickness : 0));
	world->items.items[part - world->parts.items] =
		(struct broad_item){part->is_solid ? part->room : BOUNDS_EMPTY, !body->is_dynamic};
	return true;
}

static bool
may_collide(const struct world *world, struct broad_pair key)
{
	const size_t a = world->parts.items[key.a].body, b = world->parts.items[key.b].body;
	const struct broad_pair bodies = pairs_key(a, b);

	return a != b && !(world->joined.count > 0 &&
	                   bsearch(&bodies, world->joined.items, world->joined.count, sizeof bodies,
	                           pairs_compare_keys));
}

static struct pair
new_pair(const struct world *world, struct broad_pair key)
{
	const bool swaps = world->parts.items[key.b].terrain != NULL;

	const uint32_t a = swaps ? key.b : key.a, b = swaps ? key.a : key.b;

	return (struct pair){
		key,
		a,
		b,
		{(uint32_t)world->parts.items[a].body, (uint32_t)world->parts.items[b].body},
		.is_new = true};
}

/* Both lists are in order, so one walk keeps the pairs that go on. */
static bool
find_pairs(struct world *world, struct error *err)
{
	size_t old = 0;

	world->items.count = world->parts.count;
	world->spare_pairs.count = 0;
	if (!broad_find(&world->broad, world->items.items, world->items.count, err) ||
	    !list_reserve(&world->spare_pairs, world->broad.pairs.count, err))
		return false;
	for (size_t i = 0; i < world->broad.pairs.count; i++) {
		const struct broad_pair key = world->broad.pairs.items[i];

		if (!may_collide(world, key))
			continue;
		while (old < world->pairs.count &&
		       pairs_compare_keys(&world->pairs.items[old].key, &key) < 0)
			pair_free(&world->pairs.items[old++]);
		const bool goes_on = old < world->pairs.count &&
		                     pairs_compare_keys(&world->pairs.items[old].key, &key) == 0;

		world->spare_pairs.items[world->spare_pairs.count++] =
			goes_on ? world->pairs.items[old++] : new_pair(world, key);
	}
	while (old < world->pairs.count)
		pair_free(&world->pairs.items[old++]);
	const __typeof__(world->pairs) found = world->spare_pairs;

	world->spare_pairs = world->pairs;
	world->pairs = found;
	return true;
}

struct meetings {
	struct world *world;
	double seconds;
	_Atomic bool lacks_memory;
};

static void
meet_some(void *context, size_t task, int worker)
{
	struct meetings *meetings = context;
	struct world *world = meetings->world;

	(void)worker;
	for (size_t i = task * PAIRS_IN_A_TASK;
	     i < (task + 1) * PAIRS_IN_A_TASK && i < world->pairs.count; i++)
		if (!pair_meet(world, &world->pairs.items[i], meetings->seconds))
			meetings->lacks_memory = true;
}

bool
pairs_update(struct world *world, double seconds, struct error *err)
{
	struct meetings meetings = {world, seconds, false};
	bool any_left = false;

	for (struct part *part = world->parts.items;
	     part && part < world->parts.items + world->parts.count; part++) {
		if (part->terrain && part->flex.speed > 0 && !part_bend(part, world->share, err))
			return false;
		if (!world->has_room || !world->bodies.items[part->body].is_asleep)
			any_left |= place_part(world, part, seconds);
	}
	world->has_room = true;
	if (any_left && !find_pairs(world, err))
		return false;
	parallel_for(world->params.threads,
	             (world->pairs.count + PAIRS_IN_A_TASK - 1) / PAIRS_IN_A_TASK, meet_some,
	             &meetings);
	return !meetings.lacks_memory ||
	       error_set(err, "there is not enough memory for the contacts");
}

void
pairs_renumber(struct world *world, const size_t *moved)
{
	size_t count = 0;

	for (size_t i = 0; i < world->pairs.count; i++) {
		struct pair pair = world->pairs.items[i];
		const size_t a = moved[pair.a], b = moved[pair.b];

		if (a == NO_PART || b == NO_PART) {
			pair_free(&pair);
			continue;
		}
		pair.is_settled = false;
		pair.bodies[0] = (uint32_t)world->parts.items[a].body;
		pair.bodies[1] = (uint32_t)world->parts.items[b].body;
		pair.a = (uint32_t)a;
		pair.b = (uint32_t)b;
		pair.key = pairs_key(a, b);
		world->pairs.items[count++] = pair;
	}
	world->pairs.count = count;
	if (count > 0)
		qsort(world->pairs.items, count, sizeof *world->pairs.items, pairs_compare_keys);
}

void
pair_free(struct pair *pair)
{
	free(pair->touches);
	pair->touches = NULL;
}

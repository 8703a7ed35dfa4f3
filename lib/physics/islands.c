#include "physics/islands.h"

#include "base/sets.h"

/* An island sleeps when no point has been faster than this for so many seconds, or in proportion
 * for a tiny or a huge body. */
#define STILL 0.002
#define DROWSING 0.5

/* Something that the input moves keeps a body awake, but joins no two. */
static void
join(struct world *world, size_t a, size_t b, bool stirs)
{
	struct body *first = &world->bodies.items[a], *second = &world->bodies.items[b];

	if (first->is_dynamic && second->is_dynamic) {
		sets_join(world->islands.homes.items, (uint32_t)a, (uint32_t)b);
	} else if (stirs || body_speed(first->is_dynamic ? second : first) > 0) {
		first->is_asleep = second->is_asleep = false;
		first->still_time = second->still_time = 0;
	}
}

static struct island *
island_of(const struct world *world, size_t a, size_t b)
{
	return &world->islands.list.items
	                [world->islands.homes.items[world->bodies.items[a].is_dynamic ? a : b]];
}

static struct island *
island_of_pair(const struct world *world, const struct pair *pair)
{
	return island_of(world, pair->bodies[0], pair->bodies[1]);
}

static struct island *
island_of_bond(const struct world *world, const struct bond *bond)
{
	return island_of(world, bond->ends[0].body, bond->ends[1].body);
}

/* A body's home is always an earlier body, so one pass turns homes into the numbers of islands. */
static void
number_islands(struct world *world)
{
	struct islands *islands = &world->islands;
	uint32_t *homes = islands->homes.items;

	islands->list.count = 0;
	for (size_t i = 0; i < world->bodies.count; i++) {
		if (!world->bodies.items[i].is_dynamic)
			continue;
		if (homes[i] == i)
			islands->list.items[islands->list.count] = (struct island){0};
		homes[i] = homes[i] == i ? (uint32_t)islands->list.count++ : homes[homes[i]];
		islands->list.items[homes[i]].body_count++;
		islands->list.items[homes[i]].is_awake |= !world->bodies.items[i].is_asleep;
	}
}

static void
share_out_room(struct world *world)
{
	struct island next = {0};

	for (size_t i = 0; i < world->pairs.count; i++)
		if (world->pairs.items[i].count > 0)
			island_of_pair(world, &world->pairs.items[i])->pair_count++;
	for (size_t i = 0; i < world->bonds.count; i++)
		if (!world->bonds.items[i].is_idle)
			island_of_bond(world, &world->bonds.items[i])->bond_count++;
	for (size_t i = 0; i < world->islands.list.count; i++) {
		const struct island counted = world->islands.list.items[i];

		next.is_awake = counted.is_awake;
		world->islands.list.items[i] = next;
		next.first_body += counted.body_count;
		next.first_pair += counted.pair_count;
		next.first_bond += counted.bond_count;
	}
}

static void
list_members(struct world *world)
{
	struct islands *islands = &world->islands;

	for (size_t i = 0; i < world->bodies.count; i++) {
		struct island *island =
			world->bodies.items[i].is_dynamic ? island_of(world, i, i) : NULL;

		if (!island)
			continue;
		islands->bodies.items[island->first_body + island->body_count++] = i;
		world->bodies.items[i].is_asleep = !island->is_awake;
	}
	for (size_t i = 0; i < world->pairs.count; i++) {
		struct island *island = world->pairs.items[i].count > 0
		                                ? island_of_pair(world, &world->pairs.items[i])
		                                : NULL;

		if (island)
			islands->pairs.items[island->first_pair + island->pair_count++] = i;
	}
	for (size_t i = 0; i < world->bonds.count; i++) {
		struct island *island = world->bonds.items[i].is_idle
		                                ? NULL
		                                : island_of_bond(world, &world->bonds.items[i]);

		if (island)
			islands->bonds.items[island->first_bond + island->bond_count++] = i;
	}
}

bool
islands_find(struct world *world, struct error *err)
{
	struct islands *islands = &world->islands;
	const size_t count = world->bodies.count;

	if (!list_reserve(&islands->list, count, err) ||
	    !list_reserve(&islands->homes, count, err) ||
	    !list_reserve(&islands->bodies, count, err) ||
	    !list_reserve(&islands->pairs, world->pairs.count, err) ||
	    !list_reserve(&islands->bonds, world->bonds.count, err))
		return false;
	sets_begin(islands->homes.items, count);
	for (size_t i = 0; i < world->pairs.count; i++) {
		const struct pair *pair = &world->pairs.items[i];

		if (pair->count > 0)
			join(world, pair->bodies[0], pair->bodies[1], pair->flows);
	}
	for (size_t i = 0; i < world->bonds.count; i++)
		join(world, world->bonds.items[i].ends[0].body, world->bonds.items[i].ends[1].body,
		     false);
	number_islands(world);
	share_out_room(world);
	list_members(world);
	return true;
}

/* Without friction, what is slow may only be at the end of a long swing. */
static bool
has_friction(const struct world *world, const struct island *island)
{
	bool has = island->pair_count > 0;

	for (size_t i = 0; i < island->bond_count; i++)
		has |= world->bonds.items[world->islands.bonds.items[island->first_bond + i]]
		               .torque > 0;
	return has;
}

/* It goes by how far bodies have moved, since what parts them from an overlap leaves them no speed.
 */
void
island_rest(struct world *world, const struct island *island, double seconds)
{
	if (world->params.never_sleeps)
		return;
	const size_t *members = world->islands.bodies.items + island->first_body;
	const double still = (has_friction(world, island) ? STILL : 1e-4 * STILL) * seconds;
	bool is_still = island->pair_count + island->bond_count > 0;

	for (size_t i = 0; i < island->body_count; i++) {
		struct body *body = &world->bodies.items[members[i]];
		const double moved = vec3_length(body->state.shift) +
		                     vec3_length(body->state.twirl) * body->reach;

		body->still_time =
			body->is_restless ||
					moved > still * fmax(fmin(20 * body->reach, 1), body->reach)
				? 0
				: body->still_time + seconds;
		is_still &= body->still_time > DROWSING;
	}
	for (size_t i = 0; i < island->body_count && is_still; i++) {
		struct body *body = &world->bodies.items[members[i]];

		body->is_asleep = true;
		body->state.velocity = body->state.spin = vec3(0, 0, 0);
	}
}

void
islands_free(struct islands *islands)
{
	list_free(&islands->list);
	list_free(&islands->bodies);
	list_free(&islands->pairs);
	list_free(&islands->bonds);
	list_free(&islands->homes);
}

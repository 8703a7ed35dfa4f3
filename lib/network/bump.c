/* Masses and matter against each other. */
#include "math/order.h"
#include "network/contact.h"
#include "network/network.h"

/* As a share of its radius, the room that a point has to gather speed in. */
#define SLACK 0.5

/* In radii, the furthest that two matters look ahead for each other. */
#define FURTHEST 6

static double
reach_of(const struct network *network, const struct lump *lump, const struct moment *moment)
{
	return (1 + SLACK) * lump->radius + network->speeds.items[lump->number] * moment->horizon;
}

static bool
pair_with_point(struct network *network, struct lump *a, struct lump *b, double reach,
                struct error *err)
{
	for (size_t i = 0; i < b->motes.count; i++) {
		const struct vec3 way = vec3_sub(b->motes.items[i].place, a->motes.items->place);

		if (vec3_dot(way, way) < reach * reach &&
		    !list_push(&network->bumps, ((struct bump){{a, b}, {0, i}}), err))
			return false;
	}
	return true;
}

static bool
holds(struct bounds box, struct vec3 place)
{
	return bounds_hold(box, (struct bounds){place, place});
}

/* Sorts into the grid those of a lump's points that are in a box, as seen from its corner. */
static bool
sort_points(struct network *network, const struct lump *lump, struct bounds box, double reach,
            struct error *err)
{
	size_t count = 0;

	if (!list_reserve(&network->places, 3 * lump->motes.count, err) ||
	    !list_reserve(&network->indices, lump->motes.count, err))
		return false;
	float *places = network->places.items;

	for (size_t i = 0; i < lump->motes.count; i++)
		if (holds(box, lump->motes.items[i].place)) {
			vec3_store_floats(places + 3 * count,
			                  vec3_sub(lump->motes.items[i].place, box.low));
			network->indices.items[count++] = i;
		}
	return point_grid_build(&network->grid, places, places + 1, places + 2, 3, count,
	                        (float)reach, err);
}

static bool
pair_in_grid(struct network *network, struct bump bump, struct vec3 place, double reach,
             struct error *err)
{
	const struct point_grid *grid = &network->grid;
	struct point_run runs[POINT_GRID_MOST_RUNS];
	const int count =
		point_grid_near(grid, (float)place.x, (float)place.y, (float)place.z, runs);

	for (int run = 0; run < count; run++)
		for (uint32_t i = runs[run].first; i < runs[run].end; i++) {
			const struct vec3 way = vec3_sub(
				vec3(grid->x.items[i], grid->y.items[i], grid->z.items[i]), place);

			bump.motes[1] = network->indices.items[grid->order.items[i]];
			if (vec3_dot(way, way) < reach * reach &&
			    !list_push(&network->bumps, bump, err))
				return false;
		}
	return true;
}

static bool
pair_matters(struct network *network, struct lump *a, struct lump *b, double reach,
             struct error *err)
{
	const struct bounds around_a = bounds_widen(network->items.items[a->number].box, b->radius),
			    around_b = bounds_widen(network->items.items[b->number].box, a->radius);

	if (!sort_points(network, b, around_a, reach, err))
		return false;
	for (size_t i = 0; i < a->motes.count; i++)
		if (holds(around_b, a->motes.items[i].place) &&
		    !pair_in_grid(network, (struct bump){{a, b}, {i, 0}},
		                  vec3_sub(a->motes.items[i].place, around_a.low), reach, err))
			return false;
	return true;
}

static bool
pair_lumps(struct network *network, struct lump *a, struct lump *b, const struct moment *moment,
           struct error *err)
{
	const double reach = reach_of(network, a, moment) + reach_of(network, b, moment);
	const uint64_t mates = network_mates(a, b);

	if (network->mates.count > 0 &&
	    bsearch(&mates, network->mates.items, network->mates.count, sizeof mates, order_ids))
		return true;
	if (a->motes.count == 1)
		return pair_with_point(network, a, b, reach, err);
	if (b->motes.count == 1)
		return pair_with_point(network, b, a, reach, err);
	return pair_matters(network, a, b, fmin(reach, FURTHEST * fmax(a->radius, b->radius)), err);
}

/* One that has blown up is left out, and is found when it is written. */
static struct broad_item
item_of(const struct network *network, const struct lump *lump, const struct moment *moment)
{
	const struct bounds box = bounds_widen(lump_bounds(lump), reach_of(network, lump, moment));
	const bool is_sound = vec3_length(box.low) + vec3_length(box.high) < 1e30;

	return (struct broad_item){lump->is_solid && is_sound ? box : BOUNDS_EMPTY, !lump->is_free};
}

bool
network_find_bumps(struct network *network, const struct moment *moment, struct error *err)
{
	struct lump **lumps = network->lumps.items;
	const size_t count = network->lumps.count;

	network->bumps.count = 0;
	if (count < 2)
		return true;
	if (!list_reserve(&network->items, count, err) ||
	    !list_reserve(&network->speeds, count, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		network->speeds.items[i] = lump_speed(lumps[i]);
		network->items.items[i] = item_of(network, lumps[i], moment);
	}
	if (!broad_find(&network->broad, network->items.items, count, err))
		return false;
	for (size_t i = 0; i < network->broad.pairs.count; i++) {
		const struct broad_pair pair = network->broad.pairs.items[i];

		if (!pair_lumps(network, lumps[pair.a], lumps[pair.b], moment, err))
			return false;
	}
	return true;
}

static double
lightness_against(const struct lump *lump, const struct lump *other)
{
	return lump->layer >= other->layer ? lump->lightness : 0;
}

/* What does not give way is left untouched, to the bit. */
static void
give_way(struct mote *mote, double lightness, struct vec3 impulse, struct vec3 shift)
{
	if (lightness != 0)
		*mote = (struct mote){vec3_step(mote->place, shift, lightness),
		                      vec3_step(mote->velocity, impulse, lightness)};
}

static void
resolve(const struct bump *bump, const struct moment *moment)
{
	const struct lump *a = bump->lumps[0], *b = bump->lumps[1];
	struct mote *p = &a->motes.items[bump->motes[0]], *q = &b->motes.items[bump->motes[1]];
	const struct vec3 way = vec3_sub(p->place, q->place);
	const double distance = vec3_length(way);
	const double own = lightness_against(a, b), other = lightness_against(b, a);
	const struct approach approach = {
		.normal = distance > 1e-100 ? vec3_scale(way, 1 / distance) : vec3(1, 0, 0),
		.velocity = vec3_sub(p->velocity, q->velocity),
		.gap = distance - a->radius - b->radius,
		.surfaces = {a->surface, b->surface},
		.may_bounce = a->thing->kind == KIND_MASS && b->thing->kind == KIND_MASS,
		.lightness = own + other,
		.body = NO_BODY,
	};

	if (!contact_is_due(&approach, moment->seconds))
		return;
	const struct vec3 impulse = contact_impulse(&approach, moment);
	const struct vec3 shift =
		vec3_scale(approach.normal,
	                   contact_parting(approach.gap, moment->seconds) / approach.lightness);

	give_way(p, own, impulse, shift);
	give_way(q, -other, impulse, shift);
}

void
network_bump(const struct network *network, const struct moment *moment)
{
	for (size_t i = 0; i < network->bumps.count; i++)
		resolve(&network->bumps.items[i], moment);
}

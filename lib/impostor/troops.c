/* Sorting the movers into those that must share a layer. */
#include "impostor/layers.h"
#include "impostor/shadow.h"
#include "math/noise.h"
#include "math/order.h"

/* With more, all go together. */
enum { MOST_TROOPS = 1024 };

struct party {
	uint32_t piece;
	size_t leader; /* itself, or one that it has joined */
	struct bounds box;
	struct outline outline;
};

typedef LIST(struct party) parties;

static struct outline
seen_of(const struct cache *cache, struct bounds box)
{
	return outline_seen(&cache->view, box, 4);
}

/* Each takes in those before it that it meets, and tries again when that has made it larger. */
static bool
unite(parties *all, const struct cache *cache, bool are_shadows, struct error *err)
{
	LIST(size_t) leaders = {0};

	for (size_t i = 0; i < all->count && !error_failed(err); i++) {
		struct party *own = &all->items[i];
		const bool is_crowded = leaders.count >= MOST_TROOPS;

		for (size_t k = 0; k < leaders.count; k++) {
			struct party *other = &all->items[leaders.items[k]];

			if (!is_crowded &&
			    !(are_shadows ? outlines_overlap(own->outline, other->outline)
			                  : bounds_touch(own->box, other->box)))
				continue;
			other->leader = i;
			own->box = bounds_join(own->box, other->box);
			own->outline = seen_of(cache, own->box);
			leaders.items[k] = leaders.items[--leaders.count];
			k = SIZE_MAX;
		}
		list_push(&leaders, i, err);
	}
	list_free(&leaders);
	for (size_t i = all->count; i-- > 0;)
		all->items[i].leader = all->items[all->items[i].leader].leader;
	return !error_failed(err);
}

static int
by_leader(const void *first, const void *second)
{
	const struct party *a = first, *b = second;

	return order_then(ORDER(a->leader, b->leader), ORDER(a->piece, b->piece));
}

static void
enlist(struct troop *troop, const struct party *party, const struct cache *cache)
{
	const struct piece *piece = &cache->inventory.pieces.items[party->piece];
	const struct placement *source = cache->renderer->scenery.sources.items[party->piece];

	troop->count++;
	troop->key = noise_seed(troop->key, piece->identity);
	troop->stamp = stamp_later(
		troop->stamp,
		stamp_later(source->shape_stamp, source->material ? source->material->stamp : 0));
	troop->box = bounds_join(troop->box, party->box);
	troop->shine = fmin(troop->shine, piece->shine);
}

/* The members have room already. */
static bool
group(troops *found, struct layers *layers, const struct cache *cache, bool are_shadows,
      struct error *err)
{
	const pieces *known = &cache->inventory.pieces;
	parties all = {0};

	found->count = 0;
	for (uint32_t i = 0; i < known->count && !error_failed(err); i++) {
		if (!known->items[i].is_mover)
			continue;
		const struct bounds box =
			are_shadows ? layers->shaded.items[i] : known->items[i].box;

		const struct party party = {i, all.count, box, seen_of(cache, box)};

		if (!are_shadows || outline_area(party.outline) > 0)
			list_push(&all, party, err);
	}
	if (all.count > 0 && !error_failed(err) && unite(&all, cache, are_shadows, err))
		qsort(all.items, all.count, sizeof *all.items, by_leader);
	for (size_t i = 0; i < all.count && !error_failed(err); i++) {
		if ((i == 0 || all.items[i].leader != all.items[i - 1].leader) &&
		    !list_push(found,
		               ((struct troop){layers->members.items + layers->members.count,
		                               .box = BOUNDS_EMPTY, .shine = INFINITY}),
		               err))
			break;
		layers->members.items[layers->members.count++] = all.items[i].piece;
		enlist(&found->items[found->count - 1], &all.items[i], cache);
	}
	list_free(&all);
	return !error_failed(err);
}

static bool
find_shaded(struct layers *layers, const struct cache *cache, struct error *err)
{
	const pieces *known = &cache->inventory.pieces;

	if (!list_reserve(&layers->shaded, known->count, err))
		return false;
	for (size_t i = 0; i < known->count; i++)
		if (known->items[i].is_mover)
			layers->shaded.items[i] =
				shadow_all(&cache->inventory, cache->renderer, known->items[i].box);
	return true;
}

bool
impostor_layers_group(struct layers *layers, const struct cache *cache, struct error *err)
{
	layers->members.count = 0;
	return list_reserve(&layers->members, 2 * cache->inventory.pieces.count + 1, err) &&
	       find_shaded(layers, cache, err) &&
	       group(&layers->movers, layers, cache, false, err) &&
	       group(&layers->shadows, layers, cache, true, err);
}

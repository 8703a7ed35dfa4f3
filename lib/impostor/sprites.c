#include "impostor/sprites.h"

#include "math/noise.h"
#include "math/order.h"

/* A node is one object if it is at most so many times the size of its largest piece. */
#define COMPACT 2.5

/* A box that reaches less than this share into another only touches it. */
#define TOUCHING 0.005

/* All that is at or under a placement. */
struct family {
	struct bounds box;
	double largest, shine;
	bool is_taken;
};

static void
adopt(struct family *family, struct bounds box, double largest, double shine)
{
	family->box = bounds_join(family->box, box);
	family->largest = fmax(family->largest, largest);
	family->shine = fmin(family->shine, shine);
}

static bool
add(struct sprites *all, const struct cache *cache, uint64_t identity, struct bounds box,
    double shine, struct error *err)
{
	return list_push(&all->objects,
	                 ((struct likeness){identity, box, shine, STOCK_OBJECT,
	                                    cache->params->measure, false}),
	                 err);
}

static void
gather(struct family *families, const struct cache *cache)
{
	const placements *placed = &cache->renderer->placed;

	for (size_t i = 0; i < placed->count; i++)
		families[i] = (struct family){BOUNDS_EMPTY, 0, INFINITY, false};
	for (size_t i = 0; i < cache->inventory.pieces.count; i++) {
		const struct piece *piece = &cache->inventory.pieces.items[i];

		if (!piece->is_ground && !bounds_empty(piece->box))
			adopt(&families[cache->renderer->scenery.sources.items[i]->serial],
			      piece->box, vec3_length(bounds_size(piece->box)), piece->shine);
	}
	for (size_t i = placed->count; i-- > 0;)
		if (placed->items[i].above != PLACEMENT_NONE)
			adopt(&families[placed->items[i].above], families[i].box,
			      families[i].largest, families[i].shine);
}

static int
by_left(const void *first, const void *second)
{
	const struct likeness *a = first, *b = second;

	return order_then(ORDER(a->box.low.x, b->box.low.x), ORDER(a->key, b->key));
}

/* Those that reach into each other have no order in depth, so they become one while that is
 * compact. */
static void
join_neighbours(struct sprites *all)
{
	struct likeness *objects = all->objects.items;
	const size_t count = all->objects.count;

	if (count > 0)
		qsort(objects, count, sizeof *objects, by_left);
	all->objects.count = 0;
	for (size_t i = 0; i < count; i++) {
		struct likeness own = objects[i];
		double largest = vec3_length(bounds_size(own.box));

		if (bounds_empty(own.box))
			continue;
		for (size_t k = i + 1; k < count && objects[k].box.low.x < own.box.high.x; k++) {
			if (bounds_empty(objects[k].box))
				continue;
			const struct bounds both = bounds_join(own.box, objects[k].box);
			const double size = fmax(largest, vec3_length(bounds_size(objects[k].box)));

			if (bounds_touch(bounds_widen(own.box, -TOUCHING * largest),
			                 objects[k].box) &&
			    vec3_length(bounds_size(both)) <= COMPACT * size) {
				own.box = both;
				own.key = noise_seed(own.key, objects[k].key);
				own.shine = fmin(own.shine, objects[k].shine);
				largest = size;
				objects[k].box.high.x = -INFINITY;
				k = i;
			}
		}
		objects[all->objects.count++] = own;
	}
}

/* Cuts off what is sunk in a slab of the ground. */
static void
stand_on_slabs(struct bounds *box, const struct inventory *inventory)
{
	const struct vec3 up = inventory->up;

	for (size_t i = 0; i < inventory->slabs.count; i++) {
		const struct bounds slab = inventory->slabs.items[i];
		const double sunk = vec3_dot(vec3_sub(slab.high, box->low), up);

		if (sunk > 0 && sunk < vec3_dot(bounds_size(*box), up) &&
		    bounds_hold(
			    (struct bounds){vec3_reject(slab.low, up), vec3_reject(slab.high, up)},
			    (struct bounds){vec3_reject(box->low, up), vec3_reject(box->high, up)}))
			box->low = vec3_step(box->low, up, sunk);
	}
}

/* A shape with a sprawling family under it is an object by itself. */
static bool
find_objects(struct sprites *all, const struct cache *cache, struct error *err)
{
	const placements *placed = &cache->renderer->placed;
	struct family *families = memory_new(placed->count, sizeof *families, err);

	if (!families)
		return false;
	gather(families, cache);
	all->objects.count = 0;
	for (size_t i = 0; i < placed->count && !error_failed(err); i++) {
		struct family *family = &families[i];

		family->is_taken = placed->items[i].above != PLACEMENT_NONE &&
		                   families[placed->items[i].above].is_taken;
		if (!family->is_taken && !bounds_empty(family->box) &&
		    vec3_length(bounds_size(family->box)) <= COMPACT * family->largest)
			family->is_taken = add(all, cache, placed->items[i].identity, family->box,
			                       family->shine, err);
	}
	for (size_t i = 0; i < cache->inventory.pieces.count && !error_failed(err); i++) {
		const struct piece *piece = &cache->inventory.pieces.items[i];

		if (!piece->is_ground && !bounds_empty(piece->box) &&
		    !families[cache->renderer->scenery.sources.items[i]->serial].is_taken)
			add(all, cache, piece->identity, piece->box, piece->shine, err);
	}
	free(families);
	join_neighbours(all);
	for (size_t i = 0; i < all->objects.count; i++)
		stand_on_slabs(&all->objects.items[i].box, &cache->inventory);
	return !error_failed(err);
}

/* A ray that came into a box below the ground would see what is buried. */
static struct bounds
unbury(const struct inventory *inventory, struct bounds box, struct vec3 eye)
{
	for (size_t i = 0; i < inventory->flats.count && !bounds_empty(box); i++) {
		const struct flat *flat = &inventory->flats.items[i];
		struct bounds seen = flat_within(flat, box);

		for (int k = 0; k < 8; k++)
			if ((vec3_dot(flat->normal, eye) > flat->level) ==
			    (vec3_dot(flat->normal, bounds_corner(box, k)) > flat->level))
				seen = bounds_add(seen, bounds_corner(box, k));
		box = seen;
	}
	return box;
}

bool
sprites_paste(struct sprites *all, struct cache *cache, struct error *err)
{
	if (all->version != cache->inventory.version && !find_objects(all, cache, err))
		return false;
	all->version = cache->inventory.version;
	for (size_t i = 0; i < all->objects.count && !error_failed(err); i++) {
		struct likeness seen = all->objects.items[i];

		seen.box = unbury(&cache->inventory, seen.box, cache->eye);

		if (!bounds_empty(seen.box) &&
		    outline_area(outline_seen(&cache->view, seen.box, 1)) > 0 &&

		    !(cache->params->uses_six && card_elect(cache, &seen, err)) &&
		    !card_reuse(cache, &seen, err) && !error_failed(err))
			card_make(cache, &seen, card_life(cache, &seen), err);
	}
	return !error_failed(err);
}

void
sprites_free(struct sprites *all)
{
	list_free(&all->objects);
}

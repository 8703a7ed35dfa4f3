#include "impostor/bsp.h"

#include "impostor/card.h"
#include "math/noise.h"

/* The places that are tried for a cut, and the most cuts above a cell. */
enum { CUTS = 24, DEEPEST = 64 };

/* The root's margin, in sizes of the scene. */
#define ROOMY 8

/* In pixels: what a card costs beside its area, along each side; and a cell not worth cutting. */
#define FRINGE 16
#define SMALLEST 32

/* The share of drawing a pixel that pasting it costs. */
#define PASTING 0.02

/* Cards that are still good give way to one for them all only if it costs less than this share. */
#define WORTH_JOINING 0.6

/* And only with more frames to come than this. */
#define LAST_JOINING 24

struct cell {
	struct bounds space;
	int depth, axis;
	struct cell *halves; /* the lower and the upper; NULL until they are needed */

	/* As of a version of the inventory. */
	long version;
	LIST(uint32_t) pieces;
	struct likeness likeness;
	bool is_restless;

	/* As of a frame. */
	long planned, used;
	bool is_seen;
	double life, whole, parted; /* the last two are costs for each frame, in pixels */
};

static bool
belongs(const struct bsp *bsp, const struct piece *piece)
{
	return !piece->is_mover && !bounds_empty(piece->box) &&
	       (piece->is_ground || !bsp->is_ground_only);
}

static bool
fill(struct cell *cell, const struct cell *parent, const struct bsp *bsp,
     const struct inventory *inventory, struct error *err)
{
	struct likeness *likeness = &cell->likeness;

	if (cell->version == inventory->version)
		return true;
	cell->version = inventory->version;
	cell->pieces.count = 0;
	cell->is_restless = false;
	*likeness = (struct likeness){likeness->key, BOUNDS_EMPTY,  INFINITY,
	                              STOCK_SCENERY, MEASURE_SHADE, true};
	for (uint32_t i = 0; i < (parent ? parent->pieces.count : inventory->pieces.count); i++) {
		const uint32_t index = parent ? parent->pieces.items[i] : i;
		const struct piece *piece = &inventory->pieces.items[index];

		if (!belongs(bsp, piece) || !bounds_touch(piece->box, cell->space))
			continue;
		if (!list_push(&cell->pieces, index, err))
			return false;
		likeness->box = bounds_join(likeness->box, bounds_meet(piece->box, cell->space));
		likeness->shine = fmin(likeness->shine, piece->shine);
		cell->is_restless |= piece->has_changed;
	}
	for (size_t i = 0; i < inventory->flats.count; i++) {
		const struct bounds within = flat_within(&inventory->flats.items[i], cell->space);

		likeness->box = bounds_join(likeness->box, within);
		likeness->shine = bounds_empty(within)
		                          ? likeness->shine
		                          : fmin(likeness->shine, inventory->flats.items[i].shine);
	}
	return true;
}

/* Near the middle of its longest side, where it goes through the least. */
static double
find_cut(const struct cell *cell, const struct inventory *inventory)
{
	const double length = vec3_part(bounds_size(cell->likeness.box), cell->axis),
		     first = vec3_part(cell->likeness.box.low, cell->axis) + 0.3 * length,
		     step = 0.4 * length / CUTS;
	double harms[CUTS + 1] = {0}, least = INFINITY;
	int best = 0;

	for (size_t i = 0; i < cell->pieces.count; i++) {
		const struct bounds box = bounds_meet(
			inventory->pieces.items[cell->pieces.items[i]].box, cell->space);
		const struct vec3 size = bounds_size(box);
		const double section = vec3_part(size, (cell->axis + 1) % 3) *
		                       vec3_part(size, (cell->axis + 2) % 3);

		for (int k = (int)clamp(ceil((vec3_part(box.low, cell->axis) - first) / step), 0,
		                        CUTS + 1);
		     k <= CUTS && first + k * step < vec3_part(box.high, cell->axis); k++)
			harms[k] += section;
	}
	for (int k = 0; k <= CUTS; k++) {
		const double harm =
			(harms[k] + 1e-9 * length * length) * (1 + fabs(k - CUTS / 2.0) / CUTS);

		best = harm < least ? k : best;
		least = fmin(least, harm);
	}
	return first + best * step;
}

static bool
cut(struct cell *cell, const struct inventory *inventory, struct error *err)
{
	const struct vec3 size = bounds_size(cell->likeness.box);

	cell->axis = size.x >= fmax(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
	const double place = find_cut(cell, inventory);

	if (!(cell->halves = memory_new(2, sizeof *cell->halves, err)))
		return false;
	for (int side = 0; side < 2; side++) {
		struct cell *half = &cell->halves[side];
		struct vec3 *wall = side ? &half->space.low : &half->space.high;

		*half = (struct cell){.space = cell->space,
		                      .depth = cell->depth + 1,
		                      .version = -1,
		                      .likeness.key =
		                              noise_seed(cell->likeness.key, (uint64_t)side),
		                      .planned = -1,
		                      .used = -2};
		*wall = vec3_step(vec3_reject(*wall, vec3_axis(cell->axis)), vec3_axis(cell->axis),
		                  place);
	}
	return true;
}

/* Finds what it costs as one card, and at best as two halves. Returns the less. */
static double
plan(struct cell *cell, const struct cell *parent, const struct bsp *bsp, const struct cache *cache,
     struct error *err)
{
	if (cell->planned == cache->frame || !fill(cell, parent, bsp, &cache->inventory, err))
		return fmin(cell->whole, cell->parted);
	const struct bounds box = cell->likeness.box;
	const struct outline all = outline_widen(outline_of(&cache->view, box), 1),
			     seen = outline_crop(all, &cache->view, 0);
	const double area = outline_area(outline_widen(seen, FRINGE / 2.0));

	cell->planned = cache->frame;
	cell->is_seen = !bounds_empty(box) && outline_area(seen) > 0;
	cell->whole = 0;
	cell->parted = INFINITY;
	if (!cell->is_seen)
		return 0;
	cell->life = cell->is_restless ? 1 : card_life(cache, &cell->likeness);
	cell->whole = area * (PASTING +
	                      (cell->life > 1 ? CACHE_FINENESS * CACHE_FINENESS / cell->life : 1));
	if (cell->life >= cache->horizon || cell->depth == DEEPEST ||
	    fmax(all.right - all.left, all.bottom - all.top) < SMALLEST ||
	    vec3_length(bounds_size(box)) <=
	            4 * vec3_length(cache->velocity) +
	                    1e-6 * vec3_length(bounds_size(bsp->root->space)) ||
	    (!cell->halves && !cut(cell, &cache->inventory, err)))
		return cell->whole;
	cell->parted = plan(&cell->halves[0], cell, bsp, cache, err) +
	               plan(&cell->halves[1], cell, bsp, cache, err);
	return fmin(cell->whole, cell->parted);
}

/* From the front to the back. */
static bool
walk(struct cell *cell, const struct cell *parent, const struct bsp *bsp, struct cache *cache,
     struct error *err)
{
	const bool was_parted = cell->used == cache->frame - 1;

	if (!fill(cell, parent, bsp, &cache->inventory, err) || bounds_empty(cell->likeness.box) ||
	    card_reuse(cache, &cell->likeness, err))
		return !error_failed(err);
	plan(cell, parent, bsp, cache, err);
	if (error_failed(err) || !cell->is_seen)
		return !error_failed(err);
	if (was_parted
	            ? cache->horizon > LAST_JOINING && cell->whole <= cell->parted * WORTH_JOINING
	            : cell->whole <= cell->parted)
		return card_make(cache, &cell->likeness, cell->life, err);
	const int near =
		vec3_part(cache->eye, cell->axis) > vec3_part(cell->halves->space.high, cell->axis);

	cell->used = cache->frame;
	return walk(&cell->halves[near], cell, bsp, cache, err) &&
	       walk(&cell->halves[!near], cell, bsp, cache, err);
}

static void
empty(struct cell *cell)
{
	for (int side = 0; cell->halves && side < 2; side++)
		empty(&cell->halves[side]);
	free(cell->halves);
	list_free(&cell->pieces);
}

void
bsp_free(struct bsp *bsp)
{
	if (bsp->root)
		empty(bsp->root);
	free(bsp->root);
	*bsp = (struct bsp){.is_ground_only = bsp->is_ground_only};
}

/* A new root has new keys, so it finds none of the old one's cards. */
static bool
take_root(struct bsp *bsp, const struct cache *cache, struct error *err)
{
	const struct bounds all = bounds_add(cache->inventory.box, cache->eye);
	const double size = vec3_length(bounds_size(all)) + scene_metre(cache->renderer->scene);

	if (bsp->root && bounds_hold(bsp->root->space, bounds_widen(all, size)))
		return true;
	bsp_free(bsp);
	if (!(bsp->root = memory_new(1, sizeof *bsp->root, err)))
		return false;
	*bsp->root = (struct cell){.space = bounds_widen(all, ROOMY * size),
	                           .version = -1,
	                           .likeness.key = noise_seed(1, (uint64_t)cache->frame),
	                           .planned = -1,
	                           .used = -2};
	return true;
}

static bool
paste_beyond(struct bsp *bsp, struct cache *cache, struct error *err)
{
	const struct bounds root = bsp->root->space;
	const struct vec3 below = vec3_sub(cache->eye, root.low),
			  above = vec3_sub(root.high, cache->eye);
	const double room =
		fmin(fmin(fmin(below.x, below.y), fmin(below.z, above.x)), fmin(above.y, above.z));
	struct cube *cube = &bsp->beyond;

	if (cube_error(cache, cube) > cache->params->tolerance)
		*cube = (struct cube){.key = 0,
		                      .eye = cache->eye,
		                      .inner = bounds_widen(root, -0.1 * room),
		                      .outer = cube_box(cache->eye, INFINITY),
		                      .stock = STOCK_BACKDROP,
		                      .near = 0.9 * room,
		                      .far = INFINITY,
		                      .pixel = cache->view.pixel,
		                      .born = cache->frame};
	return cube_paste(cache, cube, err);
}

/* A camera at rest needs only one picture, whose tiles are renewed as they are spoilt. */
bool
bsp_paste(struct bsp *bsp, struct cache *cache, struct error *err)
{
	if (cache->still_since < cache->frame && !bsp->is_ground_only)
		return cube_paste_live(cache,
		                       &(struct cube){.key = 1,
		                                      .inner = BOUNDS_EMPTY,
		                                      .outer = cube_box(cache->eye, INFINITY),
		                                      .stock = STOCK_BACKDROP},
		                       err);
	return take_root(bsp, cache, err) && walk(bsp->root, NULL, bsp, cache, err) &&
	       paste_beyond(bsp, cache, err);
}

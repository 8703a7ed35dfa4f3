#include "impostor/layers.h"

#include "math/noise.h"

/* Pixels beyond the frame that a layer keeps, for when it slides in. */
#define SPARE 32

/* For each frame of its age, the error of a layer that is known only to be out of date. */
#define OUTDATED 4

/* Scenery that reaches less than this share into a mover's box only touches it. */
#define TOUCHING 0.03

struct layer {
	const struct troop *troop;
	uint64_t key;
	enum stock stock;
	double size;
	struct outline outline;

	struct plate *plate; /* NULL if it has none to use */
	struct mat3 map;
	struct fiducials fiducials;
	double error, worth;
	bool is_renewed;
};

/* Scenery inside its box leaves a hole in its picture, which must not move with it. */
static bool
is_entangled(const struct cache *cache, struct bounds box)
{
	const struct inventory *inventory = &cache->inventory;
	const struct bounds core =
		bounds_around(bounds_centre(box), vec3_scale(bounds_size(box), 0.5 - TOUCHING));

	for (size_t i = 0; i < inventory->flats.count; i++)
		if (!bounds_empty(flat_within(&inventory->flats.items[i], core)))
			return true;
	for (size_t i = 0; i < inventory->pieces.count; i++)
		if (!inventory->pieces.items[i].is_mover &&
		    bounds_touch(inventory->pieces.items[i].box, core))
			return true;
	return false;
}

static bool
has_slid_in(const struct layer *layer)
{
	const struct outline seen = layer->outline;
	const struct vec3 low = mat3_apply(layer->map, vec3(seen.left, seen.top, 1)),
			  high = mat3_apply(layer->map, vec3(seen.right, seen.bottom, 1));

	return layer->plate->is_cropped &&
	       !(low.x >= 0 && low.y >= 0 && high.x <= layer->plate->projector.width &&
	         high.y <= layer->plate->projector.height);
}

static bool
judge(struct layer *layer, struct layers *layers, const struct cache *cache, struct error *err)
{
	const struct troop *troop = layer->troop;
	struct plate *plate = layer->plate = rack_find(&cache->rack, layer->key);
	struct fiducials *found = &layer->fiducials;

	*found = (struct fiducials){INFINITY, 0, 0, 0};
	if (plate && !marks_find(&layers->marks, cache, troop, layer->stock == STOCK_SHADOW,
	                         &plate->marks, err))
		return false;
	if (plate) {
		const bool has_moved =
			!bounds_hold(plate->outer, troop->box) ||
			!bounds_hold(bounds_widen(troop->box,
		                                  2 * vec3_length(bounds_size(troop->box)) * 1e-4),
		                     plate->outer) ||
			vec3_distance(plate->card.eye, cache->eye) > 0;

		*found = fiducials_measure(&layer->map, cache, plate, &layers->marks, troop->shine);
		if (plate->stamp != troop->stamp || has_slid_in(layer) ||
		    (has_moved && layer->stock != STOCK_SHADOW &&
		     (is_entangled(cache, troop->box) || is_entangled(cache, plate->outer))))
			found->geometry =
				fmax(found->geometry, OUTDATED * fmax(cache->params->tolerance, 1) *
			                                      (double)(cache->frame - plate->born));
	}
	layer->error = fmax(found->geometry, found->sampling);
	layer->error = fmax(layer->error, layer->stock == STOCK_HIGHLIGHT ? 0 : found->lighting);
	layer->error =
		fmax(layer->error, layer->stock == STOCK_MOVER || layer->stock == STOCK_HIGHLIGHT
	                                   ? found->highlights
	                                   : 0);
	return true;
}

static bool
add(struct layers *layers, const struct cache *cache, const struct troop *troop, enum stock stock,
    double size, struct error *err)
{
	struct layer layer = {
		troop, noise_seed(troop->key, stock == STOCK_MATTE ? STOCK_MOVER : stock), stock,
		size, .outline = outline_seen(&cache->view, troop->box, 1.5 / size)};

	return outline_area(layer.outline) == 0 ||
	       (judge(&layer, layers, cache, err) && list_push(&layers->layers, layer, err));
}

/* Only a highlight on paint can be taken off. */
static bool
is_painted(const struct cache *cache, const struct troop *troop)
{
	for (size_t i = 0; i < troop->count; i++) {
		const struct finish_numbers *numbers =
			&cache->renderer->shot.paintwork.finishes.items[troop->pieces[i]].numbers;

		if (numbers->metallic + numbers->transmission > 0)
			return false;
	}
	return true;
}

/* Highlights get a layer of their own when they go stale before the rest, and until that does at
 * once. */
static bool
add_mover(struct layers *layers, const struct cache *cache, const struct troop *troop,
          struct error *err)
{
	const double tolerance = cache->params->tolerance;
	const size_t first = layers->layers.count;

	if (!add(layers, cache, troop, STOCK_MOVER, 1, err) || layers->layers.count == first)
		return !error_failed(err);
	const struct layer whole = layers->layers.items[first];
	const bool lasts = fmax(fmax(whole.fiducials.geometry, whole.fiducials.sampling),
	                        whole.fiducials.lighting) <= tolerance,
		   was_parted = whole.plate && whole.plate->stock == STOCK_MATTE;

	if (!(was_parted ? lasts || cache->frame - whole.plate->born > 1
	                 : lasts && whole.error > tolerance && is_painted(cache, troop))) {
		layers->layers.items[first].error = was_parted ? INFINITY : whole.error;
		return true;
	}
	layers->layers.count = first;
	if (!add(layers, cache, troop, STOCK_HIGHLIGHT, cache->params->highlight_size, err) ||
	    !add(layers, cache, troop, STOCK_MATTE, 1, err))
		return false;
	if (!was_parted)
		layers->layers.items[layers->layers.count - 1].error = INFINITY;
	return true;
}

/* In camera rays. */
static double
cost_of(const struct layer *layer)
{
	return outline_area(outline_widen(layer->outline, (PLATE_RIM + 1) / layer->size)) *
	       layer->size * layer->size * (layer->stock >= STOCK_HIGHLIGHT ? 2 : 1);
}

/* With a budget, those that mend the most for their rays go first. One that cannot be used goes
 * regardless. */
static void
regulate(struct layers *layers, const struct impostor_params *params)
{
	struct layer *const first = layers->layers.items, *const end = first + layers->layers.count;
	double left = params->budget;

	for (struct layer *layer = first; layer < end; layer++) {
		layer->is_renewed =
			params->budget > 0 ? isinf(layer->error) : layer->error > params->tolerance;
		layer->worth = layer->error * outline_area(layer->outline) / cost_of(layer);
		left -= layer->is_renewed ? cost_of(layer) : 0;
	}
	while (left > 0) {
		struct layer *best = NULL;

		for (struct layer *layer = first; layer < end; layer++)
			if (!layer->is_renewed && layer->error > 1e-3 && cost_of(layer) <= left &&
			    (!best || layer->worth > best->worth))
				best = layer;
		if (!best)
			break;
		best->is_renewed = true;
		left -= cost_of(best);
	}
}

/* Its tiles could not be drawn later, when the movers have moved on. */
static bool
order_tiles(struct plate *plate, const struct troop *troop, const struct layers *layers,
            struct cache *cache, struct error *err)
{
	plate_mark(plate, PLATE_ALL, TILE_CLEAR);
	for (size_t i = 0; i < troop->count; i++) {
		const uint32_t piece = troop->pieces[i];
		const struct bounds box = plate->stock == STOCK_SHADOW
		                                  ? layers->shaded.items[piece]
		                                  : cache->inventory.pieces.items[piece].box;

		plate_mark(plate, outline_widen(outline_of(&plate->projector, box), 1.5),
		           TILE_WANTED);
	}
	return darkroom_order(&cache->darkroom, plate, err);
}

static bool
renew(struct layer *layer, const struct layers *layers, struct cache *cache, struct error *err)
{
	const struct troop *troop = layer->troop;
	const struct outline all = outline_widen(outline_of(&cache->view, troop->box),
	                                         1.5 / layer->size),
			     kept = outline_crop(all, &cache->view, SPARE);
	const struct projector window = outline_window(kept, &cache->view, layer->size);
	struct plate *plate = layer->plate =
		cache_make(cache, layer->key, &window,
	                   bounds_widen(troop->box, 1e-4 * vec3_length(bounds_size(troop->box))),
	                   layer->stock, err);

	if (!plate || !order_tiles(plate, troop, layers, cache, err) ||
	    !marks_find(&plate->marks, cache, troop, layer->stock == STOCK_SHADOW, NULL, err))
		return false;
	plate->stamp = troop->stamp;
	plate->is_cropped = outline_area(kept) < outline_area(all);
	layer->map = cache_map(cache, plate, cache->eye, vec3(0, 0, 0));
	layer->error = 0;
	for (struct mark *mark = plate->marks.items; mark < plate->marks.items + plate->marks.count;
	     mark++) {
		const struct vec3 place = mat3_apply(layer->map, vec3(mark->x, mark->y, 1));

		mark->x = place.x;
		mark->y = place.y;
	}
	return true;
}

bool
impostor_layers_paste(struct layers *layers, struct cache *cache, struct error *err)
{
	layers->layers.count = 0;
	for (size_t i = 0; i < layers->movers.count; i++)
		if (!add_mover(layers, cache, &layers->movers.items[i], err))
			return false;
	for (size_t i = 0; i < layers->shadows.count; i++)
		if (!add(layers, cache, &layers->shadows.items[i], STOCK_SHADOW,
		         cache->params->shadow_size, err))
			return false;
	if (layers->layers.count > 0)
		regulate(layers, cache->params);
	for (size_t i = 0; i < layers->layers.count; i++) {
		struct layer *layer = &layers->layers.items[i];

		if (layer->is_renewed && !renew(layer, layers, cache, err))
			return false;
		layer->plate->card.box = layer->troop->box;
		if (!cache_paste(cache, layer->plate, layer->map,
		                 outline_widen(layer->outline, layer->error), layer->error, err))
			return false;
	}
	return true;
}

void
impostor_layers_free(struct layers *layers)
{
	list_free(&layers->movers);
	list_free(&layers->shadows);
	list_free(&layers->members);
	list_free(&layers->shaded);
	list_free(&layers->layers);
	list_free(&layers->marks);
}

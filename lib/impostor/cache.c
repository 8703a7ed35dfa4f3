#include "impostor/cache.h"

struct plate *
cache_make(struct cache *cache, uint64_t key, const struct projector *window, struct bounds outer,
           enum stock stock, struct error *err)
{
	const struct projector rimmed = outline_window(
		outline_widen((struct outline){0, 0, window->width, window->height, true},
	                      PLATE_RIM),
		window, 1);
	struct plate *plate = rack_take(&cache->rack, key, &rimmed, cache->frame, err);

	if (!plate)
		return NULL;
	plate->outer = outer;
	plate->stock = stock;
	plate->card = (struct card){.eye = window->camera.position,
	                            .back = window->back,
	                            .pixel = cache->view.pixel,
	                            .box = outer};
	cache->made++;

	if (!cache->params->draws_ahead || stock >= STOCK_MOVER)
		return plate;
	plate_mark(plate, PLATE_ALL, TILE_WANTED);
	return darkroom_order(&cache->darkroom, plate, err) ? plate : NULL;
}

/* From red when it is new, by way of yellow and green, to blue at 31 frames. */
static quartet
tint_for(long age)
{
	static const quartet stops[] = {{1, 0.12f, 0.12f, 1},    {1, 0.45f, 0.08f, 1},
	                                {0.9f, 0.85f, 0.08f, 1}, {0.15f, 0.9f, 0.15f, 1},
	                                {0.1f, 0.7f, 0.8f, 1},   {0.15f, 0.25f, 1, 1}};
	const double place = fmin(log2((double)age + 1), 4.999);
	const int stop = (int)place;

	return stops[stop] + (stops[stop + 1] - stops[stop]) * (float)(place - stop);
}

bool
cache_paste(struct cache *cache, struct plate *plate, struct mat3 map, struct outline outline,
            double error, struct error *err)
{
	struct pasting pasting = {
		.plate = plate,
		.outline = outline_crop(outline, &cache->view, 0),
		.tint = cache->params->tints ? tint_for(cache->frame - plate->born) : (quartet){0}};

	plate->used = cache->frame;
	if (outline_area(pasting.outline) == 0)
		return true;
	cache->worst = fmax(cache->worst, error);
	mat3_store_floats(pasting.map, map);
	return list_push(&cache->collage.pastings, pasting, err);
}

struct mat3
cache_map(const struct cache *cache, const struct plate *plate, struct vec3 point,
          struct vec3 normal)
{
	const double apart = vec3_dot(normal, vec3_sub(point, cache->eye));
	const struct mat3 through =
		mat3_step(mat3_diagonal(vec3(1, 1, 1)),
	                  mat3_outer(vec3_sub(cache->eye, plate->card.eye), normal),
	                  apart != 0 ? 1 / apart : 0);

	return mat3_mul(mat3_inverse(projector_rays(&plate->projector)),
	                mat3_mul(through, projector_rays(&cache->view)));
}

void
cache_free(struct cache *cache)
{
	collage_free(&cache->collage);
	darkroom_free(&cache->darkroom);
	rack_free(&cache->rack);
	inventory_free(&cache->inventory);
}

#include "impostor/impostor.h"

#include "base/output.h"
#include "render/exposure.h"
#include "scene/frame_tag.h"

/* In frames: the longest that a plate is planned for, and that it is kept unused. */
enum { HORIZON = 120, IDLE = 48 };

/* More plates than so many times those in use, and the idle ones go at once. */
enum { MOST_HOARD = 4 };

const char *const impostor_method_names[] = {"sprites", "hierarchy", "priority", "layers", NULL};
const char *const impostor_measure_names[] = {"shade", "schaufler", NULL};

struct impostor_params
impostor_defaults(void)
{
	return (struct impostor_params){.method = IMPOSTOR_HIERARCHY,
	                                .tolerance = 0.5,
	                                .shadow_size = 0.5,
	                                .highlight_size = 0.5};
}

bool
impostor_check(const struct impostor_params *params, struct error *err)
{
	if ((params->uses_six || params->measure != MEASURE_SHADE) &&
	    params->method != IMPOSTOR_SPRITES)
		return error_misuse(err, "--six and --measure are for --method sprites");
	return params->budget == 0 || params->method == IMPOSTOR_LAYERS ||
	       error_misuse(err, "--budget is for --method layers");
}

/* What keeps this frame from being made of plates, or NULL. */
static const char *
obstacle(const struct renderer *renderer)
{
	const struct renderer_params *params = &renderer->params;

	return params->mode > RENDER_PATH                               ? "this mode"
	       : params->noise > 0 || params->denoise                   ? "--noise or --denoise"
	       : renderer->palettes.count > 1                           ? "--spectral"
	       : renderer->picture.channels > 3                         ? "alpha or a G-buffer"
	       : renderer->now.eye.projection != PROJECTION_PERSPECTIVE ? "this projection"
	       : renderer->now.eye.aperture > 0                         ? "depth of field"
	       : renderer->moment_count > 1                             ? "motion blur"
	       : renderer->splatter.puffs.plumes.count > 0              ? "billboards or points"
	       : renderer->picture.width > PLATE_MOST_SIDE / 2 ||
	                       renderer->picture.height > PLATE_MOST_SIDE / 2
	               ? "a side of over 4,096 pixels"
	               : NULL;
}

static void
forget(struct impostor *impostor)
{
	rack_free(&impostor->cache.rack);
	bsp_free(&impostor->bsp);
	impostor->priority = (struct priority){0};
}

static bool
paste_all(struct impostor *impostor, struct error *err)
{
	struct cache *cache = &impostor->cache;
	const enum impostor_method method = cache->params->method;

	if ((method == IMPOSTOR_LAYERS && !impostor_layers_group(&impostor->layers, cache, err)) ||
	    !darkroom_prepare(&cache->darkroom, cache->renderer, &cache->inventory,
	                      method == IMPOSTOR_SPRITES || impostor->layers.movers.count > 0, err))
		return false;
	if (method == IMPOSTOR_PRIORITY)
		return priority_paste(&impostor->priority, cache, err);
	return (method != IMPOSTOR_SPRITES || sprites_paste(&impostor->sprites, cache, err)) &&
	       (method != IMPOSTOR_LAYERS ||
	        impostor_layers_paste(&impostor->layers, cache, err)) &&
	       bsp_paste(&impostor->bsp, cache, err);
}

static bool
reuse(struct impostor *impostor, struct renderer *renderer, struct error *err)
{
	struct cache *cache = &impostor->cache;
	struct collage *collage = &cache->collage;

	for (size_t i = 0; i < cache->inventory.spoilt.count; i++)
		rack_spoil(&cache->rack, cache->inventory.spoilt.items[i]);
	collage->eye = cache->eye;
	collage->frame = cache->frame;
	if (!paste_all(impostor, err) ||
	    !collage_develop(collage, &cache->darkroom, &renderer->picture, err))
		return false;
	rack_sweep(&cache->rack,
	           cache->frame -
	                   (cache->rack.plates.count > MOST_HOARD * (collage->pastings.count + 64)
	                            ? 0
	                            : IDLE));
	renderer->saw_shape = true;
	return true;
}

static bool
is_same_view(const struct projector *a, const struct projector *b)
{
	return a->pixel == b->pixel && a->camera.shift[0] == b->camera.shift[0] &&
	       a->camera.shift[1] == b->camera.shift[1] &&
	       vec3_equal(a->camera.position, b->camera.position) && vec3_equal(a->back, b->back) &&
	       vec3_equal(a->up, b->up);
}

/* False if there is nothing to go on: the eye's course is not known, or all has changed. */
static bool
follow(struct impostor *impostor, struct renderer *renderer, struct error *err)
{
	struct cache *cache = &impostor->cache;
	const struct eye *eye = &renderer->now.eye;
	const long left = scene_frame_tag(renderer->scene, renderer->params.range).left;
	const struct projector view =
		eye_projector(eye, renderer->picture.width, renderer->picture.height);
	const bool is_same_shot = eye->identity == impostor->camera && !renderer->scene->cut;

	cache->renderer = renderer;
	cache->still_since = is_same_view(&view, &cache->view) ? cache->still_since : cache->frame;
	cache->view = view;
	cache->velocity = vec3_sub(eye->position, cache->eye);
	cache->eye = eye->position;
	cache->horizon = left >= 0 && left < HORIZON ? (double)left + 1 : HORIZON;
	impostor->bsp.is_ground_only = cache->params->method == IMPOSTOR_SPRITES;
	impostor->camera = eye->identity;
	return exposure_arrange(renderer, &renderer->now, SHOW_ALL, err) &&
	       inventory_take(&cache->inventory, renderer, cache->params->tolerance,
	                      cache->params->method == IMPOSTOR_LAYERS, err) &&
	       is_same_shot && !cache->inventory.is_all_spoilt;
}

static void
count(struct impostor *impostor, const struct renderer *renderer, bool is_whole)
{
	const struct cache *cache = &impostor->cache;

	if (impostor->stats.length == 0)
		buffer_add_text(&impostor->stats, "frame\timages\tnew\trays\treused\terror\n");
	buffer_print(&impostor->stats, "%ld\t%zu\t%ld\t%ld\t%.4f\t%.3f\n", renderer->scene->frame,
	             cache->collage.pastings.count, cache->made,
	             is_whole ? (long)renderer->picture.width * renderer->picture.height
	                      : cache->darkroom.pixels,
	             is_whole ? 0 : clamp(cache->collage.reused, 0, 1), cache->worst);
}

bool
impostor_develop(void *context, struct renderer *renderer, struct error *err)
{
	struct impostor *impostor = context;
	struct cache *cache = &impostor->cache;
	const char *reason = obstacle(renderer);
	const bool is_whole = reason || !follow(impostor, renderer, err);

	if (reason && !impostor->has_warned)
		error_warn(err, NOWHERE,
		           "nothing can be reused with %s, so such frames cost as much as trace's",
		           reason);
	impostor->has_warned |= reason != NULL;
	impostor->whole_count += is_whole;
	cache->collage.pastings.count = 0;
	cache->made = 0;
	cache->worst = 0;
	if (reason)
		cache->inventory.tick = 0;
	if (is_whole)
		forget(impostor);
	if (error_failed(err) ||
	    !(is_whole ? renderer_develop(renderer, err) : reuse(impostor, renderer, err)))
		return false;
	if (cache->params->stats)
		count(impostor, renderer, is_whole);
	cache->frame++;
	return true;
}

void
impostor_close(struct impostor *impostor, struct error *err)
{
	struct output output = {0};

	if (!impostor->has_warned && !error_failed(err) &&
	    impostor->whole_count > 2 + impostor->cache.frame / 2)
		error_warn(err, NOWHERE,
		           "%ld of %ld frames were traced whole, since lights changed or too much "
		           "moved; a scene with no light gets a sun that turns with the camera",
		           impostor->whole_count, impostor->cache.frame);
	if (impostor->cache.params->stats && !error_failed(err) &&
	    output_open(&output, impostor->cache.params->stats, err))
		output_send(&output, &impostor->stats, err);
	output_close(&output, err);
	buffer_free(&impostor->stats);
	impostor_layers_free(&impostor->layers);
	sprites_free(&impostor->sprites);
	bsp_free(&impostor->bsp);
	cache_free(&impostor->cache);
}

#include "render/renderer.h"

#include <string.h>

#include "image/tag_layers.h"
#include "render/exposure.h"
#include "render/matte.h"
#include "render/survey.h"
#include "scene/form.h"
#include "scene/frame_tag.h"

enum { MOST_MOMENTS = 256 };

const char *const texel_drawing_names[] = {"volume", "geometry", NULL};
const char *const render_mode_names[] = {"direct", "path", "cel", "flat", "wireframe", NULL};

struct renderer_params
renderer_defaults(void)
{
	return (struct renderer_params){.bounces = 8,
	                                .view = VIEW_PARAMS_NONE,
	                                .sketch = {.bands = 3, .line_width = -1, .crease = 40},
	                                .layers = 1,
	                                .range = RANGE_ALL,
	                                .threads = 1};
}

bool
renderer_open(struct renderer *renderer, const struct renderer_params *params, struct error *err)
{
	*renderer = (struct renderer){
		.params = *params,
		.finder.params = params->view,
		.scenery.planes_catch = params->planes_catch,
		.splatter = {.threads = params->threads, .finds_owners = params->gbuffer}};
	renderer->shot.width = params->width > 0 ? params->width : 640;
	renderer->shot.height = params->width > 0 ? params->height : 360;
	renderer->shot.hides_sky = params->alpha;
	renderer->shot.world = ray_world_create(err);
	return renderer->shot.world && easel_open(&renderer->easel, params, params->threads, err);
}

/* The first frame that is drawn settles the size. */
static bool
make_picture(struct renderer *renderer, struct error *err)
{
	const struct renderer_params *params = &renderer->params;
	const enum projection projection = renderer->now.eye.projection;
	struct shot *shot = &renderer->shot;

	if (!renderer->picture.samples && params->width == 0 &&
	    projection_is_panoramic(projection)) {
		shot->width = projection == PROJECTION_CUBE ? 768 : 1024;
		shot->height = projection == PROJECTION_CYLINDRICAL ? 256 : 512;
	}
	if (projection == PROJECTION_CUBE && (shot->width % 3 != 0 || shot->height % 2 != 0))
		return error_misuse(err,
		                    "a cube's faces lie three across and two down, which %dx%d "
		                    "does not divide into; try -s 768x512",
		                    shot->width, shot->height);
	renderer->picture.has_backdrop = params->gbuffer && !params->alpha;
	return renderer->picture.samples ||
	       image_resize(&renderer->picture, shot->width, shot->height,
	                    params->alpha || params->gbuffer ? 4 : 3, SAMPLE_FLOAT, err);
}

static bool
draw_puffs(struct renderer *renderer, struct error *err)
{
	struct splatter *splatter = &renderer->splatter;
	struct shot *shot = &renderer->shot;

	shot->overlay = NULL;
	shot->fog_count = shot->ember_count = 0;
	if (!puffs_gather(&splatter->puffs, &renderer->now, shot->width, shot->height, err))
		return false;
	return splatter->puffs.plumes.count == 0 ||
	       (exposure_arrange(renderer, &renderer->now, SHOW_ALL, err) &&
	        splatter_draw(splatter, shot, renderer->scene, &renderer->now, &renderer->shutter,
	                      err));
}

static bool
survey(struct renderer *renderer, struct error *err)
{
	if (!exposure_arrange(renderer, &renderer->now, SHOW_ALL, err) ||
	    !survey_frame(&renderer->picture, &renderer->shot, &renderer->scenery, &renderer->now,
	                  &renderer->shutter, renderer->params.threads, err))
		return false;
	if (renderer->shot.overlay)
		splatter_survey(&renderer->splatter, &renderer->picture, &renderer->now,
		                &renderer->shutter);
	return true;
}

bool
renderer_develop(struct renderer *renderer, struct error *err)
{
	return renderer->params.alpha
	               ? matte_develop(renderer, err)
	               : exposure_develop(renderer, SHOW_ALL, renderer->picture.samples, err);
}

/* The picture holds the first, and is left with the last. Only the first has any billboards. */
static bool
stack_layers(struct renderer *renderer, struct error *err)
{
	const struct image *picture = &renderer->picture;
	const int layers = renderer->params.layers;
	const size_t pixels = picture->geometry.count;
	struct image *stack = &renderer->stack;
	struct shot *shot = &renderer->shot;

	if (!image_resize(stack, picture->width, picture->height * layers, picture->channels,
	                  picture->type, err) ||
	    !list_reserve(&stack->geometry, pixels * (size_t)layers, err))
		return false;
	stack->has_backdrop = picture->has_backdrop;
	stack->tag = picture->tag;
	image_tag_set_layers(&stack->tag, layers);
	shot->overlay = NULL;
	for (; shot->layer < layers &&
	       (shot->layer == 0 || (renderer_develop(renderer, err) && survey(renderer, err)));
	     shot->layer++) {
		memcpy(image_row(stack, shot->layer * picture->height), picture->samples,
		       image_size(picture));
		memcpy(stack->geometry.items + stack->geometry.count, picture->geometry.items,
		       pixels * sizeof *picture->geometry.items);
		stack->geometry.count += pixels;
	}
	shot->layer = 0;
	return !error_failed(err);
}

static bool
draw(struct renderer *renderer, struct error *err)
{
	const struct renderer_params *params = &renderer->params;
	const struct scene *scene = renderer->scene;
	struct image *picture = &renderer->picture;

	if (!make_picture(renderer, err) ||
	    !shutter_compare(&renderer->shutter, scene, &renderer->now, err) ||
	    !palettes_choose(&renderer->palettes, &params->colors, &renderer->placed, err) ||
	    !draw_puffs(renderer, err))
		return false;
	renderer->saw_shape = renderer->shot.overlay != NULL;
	renderer->moment_count = shutter_count_moments(
		&renderer->shutter, &renderer->now, picture->width, picture->height, MOST_MOMENTS);
	if (!(renderer->shortcut.develop
	              ? renderer->shortcut.develop(renderer->shortcut.context, renderer, err)
	              : renderer_develop(renderer, err)))
		return false;
	if (!renderer->saw_shape && renderer->empty_count++ == 0)
		renderer->first_empty = scene->frame;
	picture->tag = scene_frame_tag(scene, params->range);
	survey_tag(picture, &renderer->now.eye);
	return !params->gbuffer ||
	       (survey(renderer, err) && (params->layers <= 1 || stack_layers(renderer, err)));
}

/* Paths can aim only at triangles, so solids that glow are cut into some. */
static bool
form_shapes(struct renderer *renderer, struct error *err)
{
	for (size_t i = 0; renderer->params.mode == RENDER_PATH && i < renderer->placed.count;
	     i++) {
		struct placement *placement = &renderer->placed.items[i];

		if (schema_is_shape(placement->node->kind) && lighting_is_source(placement) &&
		    !(placement->form = form_evaluate(placement->node, err)))
			return false;
	}
	return placements_form(&renderer->placed, err) &&
	       throngs_update(&renderer->clouds, &renderer->placed, renderer->params.threads, err);
}

bool
renderer_draw(struct renderer *renderer, struct scene *scene, struct error *err)
{
	const struct renderer_params *params = &renderer->params;
	const double aspect = params->width > 0 ? (double)params->width / params->height : 16.0 / 9;

	renderer->scene = scene;
	renderer->now.placed = &renderer->placed;
	renderer->now.clouds = &renderer->clouds;
	renderer->now.time = scene_time(scene);
	renderer->shot.pile.is_geometry =
		params->texels == TEXELS_GEOMETRY || params->mode > RENDER_PATH;
	if (!placements_list_drawn(&renderer->placed, scene, err) ||
	    !viewfinder_follow(&renderer->finder, scene, &renderer->placed, aspect,
	                       &renderer->now.eye, err))
		return false;

	const bool is_drawn = range_has(params->range, scene->frame);
	const bool is_remembered = scene->framed && range_has(params->range, scene->frame + 1) &&
	                           (params->gbuffer || renderer->now.eye.shutter > 0);
	return (is_drawn || is_remembered) && form_shapes(renderer, err) &&
	       (!is_drawn || draw(renderer, err)) &&
	       (!is_remembered ||
	        shutter_remember(&renderer->shutter, scene, &renderer->now, err)) &&
	       is_drawn;
}

void
renderer_report(const struct renderer *renderer, struct error *err)
{
	if (error_failed(err) || renderer->empty_count == 0)
		return;
	if (renderer->empty_count == 1)
		error_warn(err, NOWHERE,
		           "nothing is in view in frame %ld, which shows only the background",
		           renderer->first_empty);
	else
		error_warn(err, NOWHERE,
		           "nothing is in view in %ld frames, which show only the background; the "
		           "first is frame %ld",
		           renderer->empty_count, renderer->first_empty);
}

void
renderer_close(struct renderer *renderer)
{
	easel_close(&renderer->easel);
	ray_world_free(renderer->shot.world);
	paintwork_free(&renderer->shot.paintwork);
	lighting_free(&renderer->shot.lighting);
	image_free(&renderer->stack);
	pile_free(&renderer->shot.pile);
	scenery_free(&renderer->scenery);
	splatter_free(&renderer->splatter);
	shutter_free(&renderer->shutter);
	palettes_free(&renderer->palettes);
	throngs_free(&renderer->clouds);
	list_free(&renderer->placed);
	image_free(&renderer->picture);
}

#include "render/renderer.h"

#include "base/parallel.h"

static int
tiles_along(int pixels)
{
	return (pixels + TILE_STRIDE - 1) / TILE_STRIDE;
}

bool
renderer_open(struct renderer *renderer, const struct renderer_params *params, struct error *err)
{
	struct shot *shot = &renderer->shot;
	const int tile_count = tiles_along(params->width) * tiles_along(params->height);

	*renderer = (struct renderer){.params = *params, .finder.name = params->camera};
	if (renderer->params.threads > tile_count)
		renderer->params.threads = tile_count;
	if (!image_resize(&renderer->picture, params->width, params->height, 3, SAMPLE_FLOAT, err))
		return false;
	shot->width = params->width;
	shot->height = params->height;
	shot->samples = params->samples;
	shot->pixels = renderer->picture.samples;
	patterns_make(&shot->patterns);
	shot->world = ray_world_create(err);
	renderer->tiles =
		memory_new((size_t)renderer->params.threads, sizeof *renderer->tiles, err);
	for (int i = 0; i < renderer->params.threads && !error_failed(err); i++)
		renderer->tiles[i] = memory_new_aligned(1, SIMD_PICK(tile_size)(), err);
	return !error_failed(err);
}

static struct finish
finish_of(const struct placement *placement, const struct shape *shape, textures *pictures,
          struct error *err)
{
	static const struct thing plain = {.kind = KIND_MATERIAL};
	const struct thing *material = placement->material ? placement->material : &plain;
	const double square = thing_real(material, KEY_CHECKER);
	const double fade =
		placement->node->kind == KIND_PLANE ? thing_real(placement->node, KEY_FADE) : 0;
	struct finish finish = {
		.checker = square > 1e-12 ? (float)(1 / square) : 0,
		.specular = (float)thing_real(material, KEY_SPECULAR),
		.roughness = (float)thing_real(material, KEY_ROUGHNESS),
		.metallic = (float)thing_real(material, KEY_METALLIC),
		.fade = fade > 1e-12 ? (float)(1 / fade) : 0,
	};

	if (shape->type == SHAPE_MESH && shape->mesh.face_count > 0)
		finish.mesh = shape->mesh;
	if (thing_target(material, KEY_TEXTURE))
		finish.texture =
			textures_require(pictures, thing_target(material, KEY_TEXTURE), err);
	vec3_store_floats(finish.color, thing_vector(material, KEY_COLOR));
	vec3_store_floats(finish.checker_color, thing_vector(material, KEY_CHECKER_COLOR));
	vec3_store_floats(finish.emit, thing_vector(material, KEY_EMIT));
	return finish;
}

/* Slides a plane's origin toward the anchor by whole repeats of its checker, to keep that sharp. */
static void
bring_near(struct affine *plane, const struct placement *placement, struct vec3 anchor)
{
	const double repeat =
		placement->material ? 2 * thing_real(placement->material, KEY_CHECKER) : 0;
	struct affine inverse;

	if (repeat == 0 || thing_target(placement->material, KEY_TEXTURE) ||
	    !affine_invert(plane, &inverse))
		return;
	const struct vec3 local = affine_point(&inverse, anchor);
	plane->origin = affine_point(plane, vec3(local.x - remainder(local.x, repeat), 0,
	                                         local.z - remainder(local.z, repeat)));
}

static bool
arrange_shapes(struct renderer *renderer, struct vec3 anchor, struct error *err)
{
	struct shot *shot = &renderer->shot;

	renderer->items.count = shot->finishes.count = 0;
	for (size_t i = 0; i < renderer->placed.count; i++) {
		const struct placement *placement = &renderer->placed.items[i];
		struct ray_item item = {
			.world = placement->world,
			.name = placement->node->name,
			.id = placement->node->id,
			.stamp = placement->stamp,
			.shape_stamp = placement->shape_stamp,

			/* This depends on the stream alone, not on which frames were drawn. */
			.moves = placement->stamp > TICK_FIRST_FRAME,
			.deforms = placement->shape_stamp > TICK_FIRST_FRAME,
		};

		if (placement->node->kind == KIND_PLANE)
			bring_near(&item.world, placement, anchor);
		if (placement_shape(placement, &item.shape) &&
		    !(list_push(&renderer->items, item, err) &&
		      list_push(&shot->finishes,
		                finish_of(placement, &item.shape, &renderer->pictures, err), err)))
			return false;
	}
	textures_sweep(&renderer->pictures);
	return !error_failed(err) && ray_world_update(shot->world, renderer->items.items,
	                                              renderer->items.count, anchor, err);
}

static void
draw_tile(void *context, size_t index, int worker)
{
	const struct renderer *renderer = context;
	const int columns = tiles_along(renderer->shot.width);

	SIMD_PICK(tile_draw)
	(renderer->tiles[worker], &renderer->shot, (int)index % columns * TILE_STRIDE,
	 (int)index / columns * TILE_STRIDE);
}

static struct image_tag
tag_of(const struct scene *scene, struct range range)
{
	struct image_tag tag = image_tag_unknown();
	const long last = scene_last_frame(scene);

	tag.frame = scene->frame;
	tag.fps = scene_rate(scene);
	if (last >= 0)
		tag.left = range_count_after(range, scene->frame, last);
	return tag;
}

bool
renderer_draw(struct renderer *renderer, struct scene *scene, struct error *err)
{
	struct shot *shot = &renderer->shot;
	struct eye eye;

	if (!placements_list(&renderer->placed, scene, err) ||
	    !viewfinder_follow(&renderer->finder, scene, &renderer->placed,
	                       (double)shot->width / shot->height, &eye, err) ||
	    !range_has(renderer->params.range, scene->frame) ||
	    !placements_form(&renderer->placed, err) ||
	    !lighting_collect(&shot->lighting, scene, &renderer->placed, &eye, err) ||
	    !arrange_shapes(renderer, eye.anchor, err))
		return false;
	shot->view = view_from(&eye, shot->width, shot->height);
	parallel_for(renderer->params.threads,
	             (size_t)tiles_along(shot->width) * (size_t)tiles_along(shot->height),
	             draw_tile, renderer);
	renderer->picture.tag = tag_of(scene, renderer->params.range);
	return true;
}

void
renderer_close(struct renderer *renderer)
{
	for (int i = 0; renderer->tiles && i < renderer->params.threads; i++)
		free(renderer->tiles[i]);
	free(renderer->tiles);
	ray_world_free(renderer->shot.world);
	list_free(&renderer->shot.finishes);
	list_free(&renderer->shot.lighting.lamps);
	textures_free(&renderer->pictures);
	list_free(&renderer->items);
	list_free(&renderer->placed);
	image_free(&renderer->picture);
}

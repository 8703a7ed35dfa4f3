#include "pinscreen/markers.h"

const struct thing *
markers_find_screen(const struct scene *scene)
{
	for (size_t i = 0; i < scene->things.count; i++)
		if (scene->things.items[i]->kind == KIND_SCREEN &&
		    scene->things.items[i]->pose.visible)
			return scene->things.items[i];
	return NULL;
}

static bool
aim(struct markers *markers, const struct scene *scene, const struct pin_params *params,
    struct error *err)
{
	struct eye eye;

	markers->screen = params->camera ? NULL : markers_find_screen(scene);
	if (markers->screen) {
		if (!affine_invert(&markers->screen->pose.world, &(struct affine){0}))
			return error_at(err, markers->screen->where,
			                "screen \"%.60s\" is scaled to nothing",
			                markers->screen->name);
		markers->anchor = markers->screen->pose.world.origin;
		return true;
	}
	markers->finder.params = VIEW_PARAMS_NONE;
	markers->finder.params.camera = params->camera;
	if (!viewfinder_follow(&markers->finder, scene, &markers->placed,
	                       (double)params->width / params->height, &eye, err))
		return false;
	markers->projector = eye_projector(&eye, params->width, params->height);
	markers->anchor = eye.anchor;
	return true;
}

/* Points and billboards press as the balls around them would. */
static bool
is_of_balls(const struct thing *node)
{
	return schema_is_cloud(node->kind) && cloud_drawing(node) <= DRAW_SPHERES;
}

static bool
list_spheres(struct markers *markers, struct error *err)
{
	markers->spheres.count = 0;
	for (size_t i = 0; i < markers->placed.count; i++) {
		if (!is_of_balls(markers->placed.items[i].node))
			continue;
		const struct motes motes = motes_of(markers->placed.items[i].node);

		if (!list_reserve(&markers->spheres, markers->spheres.count + 4 * motes.count + 1,
		                  err))
			return false;
		for (size_t k = 0; k < motes.count; k++, markers->spheres.count += 4) {
			float *sphere = markers->spheres.items + markers->spheres.count;

			vec3_store_floats(sphere, motes_point(&motes, k));
			sphere[3] = motes.radius * motes_size(&motes, k);
		}
	}
	return true;
}

/* A plane has no end, so it would press every pin. */
static bool
list_items(struct markers *markers, struct error *err)
{
	size_t used = 0;

	markers->items.count = 0;
	for (size_t i = 0; i < markers->placed.count; i++) {
		const struct placement *placed = &markers->placed.items[i];
		struct ray_item item = {
			.shape = {SHAPE_MESH, .mesh = {0}},
			.world = placed->world,
			.name = placed->node->name,
			.id = placed->node->id,
			.stamp = placed->stamp,
			.shape_stamp = placed->shape_stamp,
			.moves = placed->stamp > TICK_FIRST_FRAME,
			.deforms = placed->shape_stamp > TICK_FIRST_FRAME,
		};

		if (is_of_balls(placed->node)) {
			item.balls = (struct ray_balls){
				(const float(*)[4])(markers->spheres.items + used),
				motes_of(placed->node).count};
			used += 4 * item.balls.count;
		}
		const bool presses = is_of_balls(placed->node)
		                             ? item.balls.count > 0
		                             : placed->node->kind != KIND_PLANE &&
		                                       placement_shape(placed, &item.shape);

		if (presses && !list_push(&markers->items, item, err))
			return false;
	}
	return true;
}

bool
markers_press(struct markers *markers, const struct plane *pressed, struct scene *scene,
              const struct lattice *lattice, const struct pin_params *params, struct error *err)
{
	if ((!markers->world && !(markers->world = ray_world_create(err))) ||
	    !placements_list_drawn(&markers->placed, scene, err) ||
	    !aim(markers, scene, params, err) || !placements_form(&markers->placed, err) ||
	    !throngs_update(&markers->clouds, &markers->placed, params->threads, err) ||
	    !list_spheres(markers, err) || !list_items(markers, err) ||
	    !ray_world_update(markers->world, markers->items.items, markers->items.count,
	                      markers->anchor, err))
		return false;
	markers->has_had_any |= markers->items.count > 0;
	SIMD_PICK(markers_cast)(markers, pressed, lattice, params->threads);
	if (scene->cut)
		markers->relief = (struct relief){0};
	if (!markers->screen)
		relief_press(&markers->relief, pressed, params, rate_time(scene_rate(scene), 1));
	return true;
}

void
markers_free(struct markers *markers)
{
	list_free(&markers->placed);
	throngs_free(&markers->clouds);
	list_free(&markers->items);
	list_free(&markers->spheres);
	ray_world_free(markers->world);
}

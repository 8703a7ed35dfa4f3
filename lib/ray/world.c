#include "ray/parts.h"

struct ray_world *
ray_world_create(struct error *err)
{
	struct ray_world *world = memory_new(1, sizeof *world, err);

	if (!world)
		return NULL;

	/* With one thread Embree starts none of its own, and always builds the same hierarchy. */
	world->device = rtcNewDevice("threads=1");
	if (!world->device) {
		error_set(err, "Embree cannot start on this machine (its error %d)",
		          rtcGetDeviceError(NULL));
		free(world);
		return NULL;
	}
	return world;
}

static bool
join_layer(struct ray_layer *layer, const struct ray_item *item, int index, struct error *err)
{
	const size_t place = layer->items.count;

	if (!list_reserve(&layer->marks, place + 1, err))
		return false;
	struct ray_mark *mark = &layer->marks.items[place];
	layer->stale |= place >= layer->marks.count || mark->id != item->id ||
	                mark->stamp != item->stamp || mark->type != item->shape.type;
	*mark = (struct ray_mark){item->id, item->stamp, item->shape.type};
	return list_push(&layer->items, index, err);
}

static bool
is_small_mesh(const struct shape *shape)
{
	return shape->type == SHAPE_MESH && shape->mesh.face_count > 0 &&
	       shape->mesh.face_count <= RAY_MOST_PANELS;
}

static bool
suits_panels(const struct ray_item *items, size_t count)
{
	size_t triangles = 0;

	for (size_t i = 0; i < count; i++)
		triangles += is_small_mesh(&items[i].shape) ? items[i].shape.mesh.face_count : 0;
	return triangles <= RAY_MOST_PANELS;
}

static bool
add_item(struct ray_world *world, const struct ray_item *item, int index, bool makes_panels,
         struct error *err)
{
	struct ray_solid *solid = &world->solids.items[index];
	struct affine map = item->world;

	map.origin = vec3_sub(map.origin, world->anchor);
	if (!ray_solid_make(solid, &item->shape, &map))
		return true;
	if (solid->type == SHAPE_PLANE)
		return list_push(&world->planes, index, err);
	if (solid->type == SHAPE_MESH) {
		if (item->shape.mesh.face_count + item->balls.count == 0)
			return true;
		world->has_balls |= item->balls.count > 0;
		solid->mesh = ray_mesh_require(world, item, err);
		if (!solid->mesh || bounds_empty(solid->mesh->box))
			return solid->mesh != NULL;
		const struct affine thickened = affine_load_floats((const float *)solid->to_world);
		solid->box = ray_box_around(bounds_map(solid->mesh->box, &thickened));
	}
	if (!makes_panels || !is_small_mesh(&item->shape))
		return join_layer(&world->layers[item->moves], item, index, err);

	const float *normals = ray_panels_add(&world->panels, &item->shape, &map, index);
	solid->flats = solid->mesh->mesh.normals ? NULL : normals;
	return true;
}

static bool
refresh_layer(struct ray_world *world, struct ray_layer *layer, struct error *err)
{
	const bool is_stale = layer->stale || layer->marks.count != layer->items.count;

	layer->marks.count = layer->items.count;
	world->tally.items += is_stale ? layer->items.count : 0;
	layer->stale = is_stale && !ray_tree_build(&layer->tree, world->solids.items,
	                                           layer->items.items, layer->items.count, err);
	return !layer->stale;
}

bool
ray_world_update(struct ray_world *world, const struct ray_item *items, size_t count,
                 struct vec3 anchor, struct error *err)
{
	struct ray_layer *const end = world->layers + COUNT_OF(world->layers);
	const bool makes_panels = suits_panels(items, count);

	if (!list_reserve(&world->solids, count, err))
		return false;
	world->solids.count = count;
	world->planes.count = world->panels.count = world->panels.face_count = 0;
	for (struct ray_layer *layer = world->layers; layer < end; layer++) {
		layer->items.count = 0;
		layer->stale |= vec3_distance(anchor, world->anchor) > 0;
	}
	world->anchor = anchor;
	world->has_balls = false;
	for (size_t i = 0; i < count; i++)
		if (!add_item(world, &items[i], (int)i, makes_panels, err))
			return false;
	for (struct ray_layer *layer = world->layers; layer < end; layer++)
		if (!refresh_layer(world, layer, err))
			return false;
	ray_mesh_sweep(world);

	const enum RTCError fault = rtcGetDeviceError(world->device);
	if (fault == RTC_ERROR_OUT_OF_MEMORY)
		return error_set(err, "out of memory for the scene's geometry");
	return fault == RTC_ERROR_NONE ||
	       error_set(err, "Embree refused the scene (its error %d)", fault);
}

bool
ray_world_map(const struct ray_world *world, int item, struct affine *map)
{
	*map = affine_load_floats((const float *)world->solids.items[item].to_world);
	return vec3_length(map->x) > 0;
}

struct bounds
ray_world_bounds(const struct ray_world *world, int item)
{
	const struct ray_solid *solid = &world->solids.items[item];
	const struct vec3 low = vec3_load_floats(solid->box.low),
			  high = vec3_load_floats(solid->box.high);

	return solid->type == SHAPE_PLANE || !(vec3_distance(low, high) > 0)
	               ? BOUNDS_EMPTY
	               : (struct bounds){vec3_add(low, world->anchor),
	                                 vec3_add(high, world->anchor)};
}

struct ray_tally
ray_world_tally(const struct ray_world *world)
{
	return world->tally;
}

void
ray_world_free(struct ray_world *world)
{
	if (!world)
		return;
	for (size_t i = 0; i < COUNT_OF(world->layers); i++) {
		struct ray_layer *layer = &world->layers[i];

		list_free(&layer->tree);
		list_free(&layer->items);
		list_free(&layer->marks);
	}
	for (size_t i = 0; i < world->meshes.count; i++)
		world->meshes.items[i]->in_use = false;
	ray_mesh_sweep(world);
	list_free(&world->meshes);
	names_free(&world->meshes_by_name);
	list_free(&world->solids);
	list_free(&world->planes);
	rtcReleaseDevice(world->device);
	free(world);
}

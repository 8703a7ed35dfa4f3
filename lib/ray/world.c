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
	for (size_t i = 0; i < COUNT_OF(world->layers); i++)
		world->layers[i].world = world;
	return world;
}

static bool
join_layer(struct ray_layer *layer, const struct ray_item *item, int index, struct error *err)
{
	const size_t place = layer->mark_count++;

	if (!list_reserve(&layer->marks, place + 1, err))
		return false;
	struct ray_mark *mark = &layer->marks.items[place];
	layer->stale |= place >= layer->marks.count || mark->id != item->id ||
	                mark->stamp != item->stamp || mark->type != item->shape.type;
	*mark = (struct ray_mark){item->id, item->stamp, item->shape.type};
	return item->shape.type == SHAPE_MESH ? list_push(&layer->meshes, index, err)
	                                      : list_push(&layer->solids, index, err);
}

static bool
add_item(struct ray_world *world, const struct ray_item *item, int index, struct error *err)
{
	struct ray_solid *solid = &world->solids.items[index];
	struct affine map = item->world;

	map.origin = vec3_sub(map.origin, world->anchor);
	if (!ray_solid_make(solid, &item->shape, &map))
		return true;
	if (solid->type == SHAPE_PLANE)
		return list_push(&world->planes, index, err);
	if (solid->type == SHAPE_MESH) {
		solid->mesh = ray_mesh_require(world, item, err);
		if (!solid->mesh)
			return false;
	}
	if (ray_loose_takes(&world->loose, &item->shape))
		return ray_loose_add(&world->loose, solid, index, &item->shape, &map, err);
	return join_layer(&world->layers[item->moves], item, index, err);
}

static void
leaf_bounds(const struct RTCBoundsFunctionArguments *arguments)
{
	const struct ray_layer *layer = arguments->geometryUserPtr;
	const struct ray_box *box =
		&layer->world->solids.items[layer->solids.items[arguments->primID]].box;

	*arguments->bounds_o = (struct RTCBounds){.lower_x = box->low[0],
	                                          .lower_y = box->low[1],
	                                          .lower_z = box->low[2],
	                                          .upper_x = box->high[0],
	                                          .upper_y = box->high[1],
	                                          .upper_z = box->high[2]};
}

static void
attach(struct ray_layer *layer, RTCGeometry geometry, size_t id)
{
	rtcCommitGeometry(geometry);
	rtcAttachGeometryByID(layer->scene, geometry, (unsigned)id);
	rtcReleaseGeometry(geometry);
}

static void
attach_solids(struct ray_layer *layer, RTCDevice device)
{
	RTCGeometry solids = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);

	rtcSetGeometryUserPrimitiveCount(solids, (unsigned)layer->solids.count);
	rtcSetGeometryUserData(solids, layer);
	rtcSetGeometryBoundsFunction(solids, leaf_bounds, NULL);
	rtcSetGeometryIntersectFunction(solids, SIMD_PICK(ray_leaf_intersect));
	rtcSetGeometryOccludedFunction(solids, SIMD_PICK(ray_leaf_occluded));
	attach(layer, solids, 0);
}

static void
rebuild_layer(struct ray_world *world, struct ray_layer *layer)
{
	if (layer->scene)
		rtcReleaseScene(layer->scene);
	layer->scene = layer->marks.count > 0 ? rtcNewScene(world->device) : NULL;
	if (!layer->scene)
		return;
	if (layer->solids.count > 0)
		attach_solids(layer, world->device);
	for (size_t i = 0; i < layer->meshes.count; i++) {
		const struct ray_solid *solid = &world->solids.items[layer->meshes.items[i]];
		RTCGeometry instance = rtcNewGeometry(world->device, RTC_GEOMETRY_TYPE_INSTANCE);

		rtcSetGeometryInstancedScene(instance, solid->mesh->scene);
		rtcSetGeometryTransform(instance, 0, RTC_FORMAT_FLOAT3X4_COLUMN_MAJOR,
		                        solid->to_world);
		attach(layer, instance, i + 1);
	}
	rtcCommitScene(layer->scene);
	layer->box = ray_box_around(ray_scene_bounds(layer->scene));
	world->tally.items += layer->marks.count;
}

bool
ray_world_update(struct ray_world *world, const struct ray_item *items, size_t count,
                 struct vec3 anchor, struct error *err)
{
	struct ray_layer *const end = world->layers + COUNT_OF(world->layers);

	if (!list_reserve(&world->solids, count, err))
		return false;
	world->solids.count = count;
	world->planes.count = 0;
	ray_loose_begin(&world->loose, items, count);
	for (struct ray_layer *layer = world->layers; layer < end; layer++) {
		layer->solids.count = layer->meshes.count = layer->mark_count = 0;
		layer->stale |= vec3_distance(anchor, world->anchor) > 0;
	}
	world->anchor = anchor;
	for (size_t i = 0; i < count; i++)
		if (!add_item(world, &items[i], (int)i, err))
			return false;

	for (struct ray_layer *layer = world->layers; layer < end; layer++) {
		layer->stale |= layer->marks.count != layer->mark_count;
		layer->marks.count = layer->mark_count;
		if (layer->stale)
			rebuild_layer(world, layer);
		layer->stale = false;
	}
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

		if (layer->scene)
			rtcReleaseScene(layer->scene);
		list_free(&layer->solids);
		list_free(&layer->meshes);
		list_free(&layer->marks);
	}
	for (size_t i = 0; i < world->meshes.count; i++)
		world->meshes.items[i]->in_use = false;
	ray_mesh_sweep(world);
	list_free(&world->meshes);
	names_free(&world->meshes_by_name);
	list_free(&world->solids);
	list_free(&world->planes);
	list_free(&world->loose.items);
	list_free(&world->loose.panels);
	rtcReleaseDevice(world->device);
	free(world);
}

/* The hierarchies of meshes, kept from frame to frame. */
#include "ray/parts.h"

static struct bounds
bounds_of(RTCScene scene)
{
	struct RTCBounds box;

	rtcGetSceneBounds(scene, &box);
	return (struct bounds){{box.lower_x, box.lower_y, box.lower_z},
	                       {box.upper_x, box.upper_y, box.upper_z}};
}

static void
forget_shape(struct ray_mesh *mesh)
{
	if (mesh->scene)
		rtcReleaseScene(mesh->scene);
	free(mesh->own_normals);
	mesh->scene = NULL;
	mesh->own_normals = NULL;
}

static bool
build_balls(struct ray_mesh *mesh, struct error *err)
{
	const ray_tree *nodes = &mesh->ball_tree.nodes;

	if (!ray_ball_tree_build(&mesh->ball_tree, mesh->balls, err))
		return false;
	mesh->box = nodes->count > 0 ? (struct bounds){vec3_load_floats(nodes->items->box.low),
	                                               vec3_load_floats(nodes->items->box.high)}
	                             : BOUNDS_EMPTY;
	return true;
}

static bool
build(struct ray_world *world, struct ray_mesh *mesh, const struct ray_item *item,
      struct error *err)
{
	const struct mesh *shape = &item->shape.mesh;

	forget_shape(mesh);
	mesh->id = item->id;
	mesh->stamp = item->shape_stamp;
	mesh->mesh = *shape;
	mesh->balls = item->balls;
	if (item->balls.count > 0)
		return build_balls(mesh, err);
	if (shape->smooth && !shape->normals) {
		mesh->own_normals = memory_new(shape->vertex_count + 1, 3 * sizeof(float), err);
		if (!mesh->own_normals)
			return false;
		mesh_smooth_normals(shape, mesh->own_normals);
		mesh->mesh.normals = mesh->own_normals;
	}

	RTCGeometry triangles = rtcNewGeometry(world->device, RTC_GEOMETRY_TYPE_TRIANGLE);
	rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
	                           shape->vertices, 0, 3 * sizeof(float), shape->vertex_count);
	rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
	                           shape->faces, 0, 3 * sizeof(uint32_t), shape->face_count);
	if (item->deforms)
		rtcSetGeometryBuildQuality(triangles, RTC_BUILD_QUALITY_LOW);
	rtcCommitGeometry(triangles);
	mesh->scene = rtcNewScene(world->device);
	rtcSetSceneFlags(mesh->scene, RTC_SCENE_FLAG_ROBUST); /* no pinholes along shared edges */
	if (item->deforms)
		rtcSetSceneBuildQuality(mesh->scene, RTC_BUILD_QUALITY_LOW);
	rtcAttachGeometry(mesh->scene, triangles);
	rtcReleaseGeometry(triangles);
	rtcCommitScene(mesh->scene);
	mesh->box = bounds_of(mesh->scene);
	world->tally.meshes++;
	return true;
}

const struct ray_mesh *
ray_mesh_require(struct ray_world *world, const struct ray_item *item, struct error *err)
{
	struct ray_mesh *mesh = names_find(&world->meshes_by_name, item->name);

	if (!mesh) {
		if (!list_reserve(&world->meshes, world->meshes.count + 1, err) ||
		    !(mesh = memory_new(1, sizeof *mesh, err)))
			return NULL;
		world->meshes.items[world->meshes.count++] = mesh;
		mesh->name = memory_copy_text(item->name, err);
		if (!mesh->name || !names_add(&world->meshes_by_name, mesh->name, mesh, err))
			return NULL;
	}
	mesh->in_use = true;
	const bool is_current = (mesh->scene || mesh->balls.count > 0) && mesh->id == item->id &&
	                        mesh->stamp == item->shape_stamp;
	return is_current || build(world, mesh, item, err) ? mesh : NULL;
}

void
ray_mesh_sweep(struct ray_world *world)
{
	size_t kept = 0;

	for (size_t i = 0; i < world->meshes.count; i++) {
		struct ray_mesh *mesh = world->meshes.items[i];

		if (mesh->in_use) {
			mesh->in_use = false;
			world->meshes.items[kept++] = mesh;
			continue;
		}
		if (mesh->name)
			names_remove(&world->meshes_by_name, mesh->name);
		forget_shape(mesh);
		ray_ball_tree_free(&mesh->ball_tree);
		free(mesh->name);
		free(mesh);
	}
	world->meshes.count = kept;
}

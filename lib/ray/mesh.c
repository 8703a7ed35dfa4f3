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

static RTCGeometry
make_triangles(RTCDevice device, const struct mesh *shape)
{
	RTCGeometry triangles = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);

	rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
	                           shape->vertices, 0, 3 * sizeof(float), shape->vertex_count);
	rtcSetSharedGeometryBuffer(triangles, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
	                           shape->faces, 0, 3 * sizeof(uint32_t), shape->face_count);
	return triangles;
}

static RTCGeometry
make_spheres(RTCDevice device, struct ray_balls balls)
{
	RTCGeometry spheres = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);

	rtcSetSharedGeometryBuffer(spheres, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT4,
	                           balls.spheres, 0, sizeof *balls.spheres, balls.count);
	return spheres;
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
	if (shape->smooth && !shape->normals) {
		mesh->own_normals = memory_new(shape->vertex_count + 1, 3 * sizeof(float), err);
		if (!mesh->own_normals)
			return false;
		mesh_smooth_normals(shape, mesh->own_normals);
		mesh->mesh.normals = mesh->own_normals;
	}

	RTCGeometry geometry = item->balls.count > 0 ? make_spheres(world->device, item->balls)
	                                             : make_triangles(world->device, shape);
	if (item->deforms)
		rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
	rtcCommitGeometry(geometry);
	mesh->scene = rtcNewScene(world->device);
	rtcSetSceneFlags(mesh->scene, RTC_SCENE_FLAG_ROBUST); /* no pinholes along shared edges */
	if (item->deforms)
		rtcSetSceneBuildQuality(mesh->scene, RTC_BUILD_QUALITY_LOW);
	rtcAttachGeometry(mesh->scene, geometry);
	rtcReleaseGeometry(geometry);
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
	const bool is_current =
		mesh->scene && mesh->id == item->id && mesh->stamp == item->shape_stamp;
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
		free(mesh->name);
		free(mesh);
	}
	world->meshes.count = kept;
}

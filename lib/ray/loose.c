/* Which shapes stay out of the layers, and how they are kept. */
#include "ray/parts.h"

static bool
is_small_mesh(const struct shape *shape)
{
	return shape->type == SHAPE_MESH && shape->mesh.face_count <= RAY_MOST_LOOSE_TRIANGLES;
}

void
ray_loose_begin(struct ray_loose *loose, const struct ray_item *items, size_t count)
{
	size_t solids = 0, meshes = 0, small = 0, triangles = 0;

	for (size_t i = 0; i < count; i++) {
		const struct shape *shape = &items[i].shape;

		solids += shape->type != SHAPE_MESH && shape->type != SHAPE_PLANE;
		meshes += shape->type == SHAPE_MESH;
		small += is_small_mesh(shape);
		triangles += is_small_mesh(shape) ? shape->mesh.face_count : 0;
	}
	loose->takes_solids = solids <= RAY_MOST_LOOSE_SOLIDS;
	loose->takes_panels = triangles <= RAY_MOST_LOOSE_TRIANGLES;
	loose->takes_meshes = meshes - (loose->takes_panels ? small : 0) <= RAY_MOST_LOOSE_MESHES;
	loose->items.count = loose->panels.count = loose->flat_count = 0;
	loose->bounds = BOUNDS_EMPTY;
}

bool
ray_loose_takes(const struct ray_loose *loose, const struct shape *shape)
{
	return shape->type == SHAPE_MESH
	               ? loose->takes_meshes || (loose->takes_panels && is_small_mesh(shape))
	               : loose->takes_solids;
}

static void
note_flats(struct ray_loose *loose, struct ray_solid *solid, const struct mesh *mesh,
           const struct affine *map)
{
	const double handedness = vec3_dot(map->x, vec3_cross(map->y, map->z)) < 0 ? -1 : 1;

	solid->flats = (const float(*)[4])loose->flats + loose->flat_count;
	for (size_t face = 0; face < mesh->face_count; face++) {
		struct vec3 corners[3];

		mesh_place_face(mesh, face, map, corners);
		const struct vec3 area = vec3_cross(vec3_sub(corners[1], corners[0]),
		                                    vec3_sub(corners[2], corners[0]));
		vec3_store_floats(loose->flats[loose->flat_count++],
		                  vec3_unit(vec3_scale(area, handedness), vec3_axis(1)));
	}
}

bool
ray_loose_add(struct ray_loose *loose, struct ray_solid *solid, int item, const struct shape *shape,
              const struct affine *map, struct error *err)
{
	if (loose->takes_panels && is_small_mesh(shape)) {
		loose->bounds = bounds_join(loose->bounds, shape_bounds(shape, map));
		loose->box = ray_box_around(loose->bounds);
		loose->extent = (float)fmax(vec3_length(loose->bounds.low),
		                            vec3_length(loose->bounds.high));
		if (!solid->mesh->mesh.normals)
			note_flats(loose, solid, &shape->mesh, map);
		return ray_panels_add(&loose->panels, &shape->mesh, map, item, err);
	}
	if (shape->type == SHAPE_MESH) {
		const struct shape box = {
			SHAPE_BOX, .half_size = vec3_scale(bounds_size(solid->mesh->box), 0.5)};
		struct affine centred = affine_load_floats((const float *)solid->to_world);

		centred.origin = affine_point(&centred, bounds_centre(solid->mesh->box));
		ray_solid_enclose(solid, shape_bounds(&box, &centred));
	}
	return list_push(&loose->items, item, err);
}

#include "path/emitters.h"

static double
area_of(const struct emitter *triangle)
{
	return vec3_length(vec3_cross(vec3_load_floats(triangle->first),
	                              vec3_load_floats(triangle->second))) /
	       2;
}

/* It is the same in every palette, so that they all pick the same points. */
static double
brightness_of(const struct finish *finish)
{
	return (double)finish->numbers.emit[0] + finish->numbers.emit[1] + finish->numbers.emit[2];
}

static bool
add_mesh(struct emitters *emitters, const struct shot *shot, int item, const struct affine *map,
         struct error *err)
{
	const struct finish *finish = &shot->paintwork.finishes.items[item];
	const struct vec3 lifted = mat3_apply(shot->paintwork.palette.from_rgb,
	                                      vec3_load_floats(finish->numbers.emit));
	struct emitter triangle = {.item = item, .density = (float)brightness_of(finish)};

	if (!list_reserve(&emitters->triangles, emitters->triangles.count + finish->mesh.face_count,
	                  err))
		return false;
	vec3_store_floats(triangle.radiance,
	                  vec3_mul(vec3_load_floats(finish->numbers.emit_filter), lifted));
	for (size_t face = 0; face < finish->mesh.face_count; face++) {
		struct vec3 corners[3];

		mesh_place_face(&finish->mesh, face, map, corners);
		triangle.face = (int32_t)face;
		vec3_store_floats(triangle.corner, corners[0]);
		vec3_store_floats(triangle.first, vec3_sub(corners[1], corners[0]));
		vec3_store_floats(triangle.second, vec3_sub(corners[2], corners[0]));
		if (area_of(&triangle) > 0)
			emitters->triangles.items[emitters->triangles.count++] = triangle;
	}
	emitters->any_varied |= finish->is_varied || finish->is_sheer;
	return true;
}

static bool
share_out(struct emitters *emitters, struct error *err)
{
	struct emitter *const triangles = emitters->triangles.items;
	const size_t count = emitters->triangles.count;
	double total = 0, sum = 0;

	if (!list_reserve(&emitters->sums, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		total += area_of(&triangles[i]) * triangles[i].density;
	for (size_t i = 0; i < count; i++) {
		sum += area_of(&triangles[i]) * triangles[i].density;
		emitters->sums.items[i] = (float)(sum / total);
		triangles[i].density = (float)fmin(triangles[i].density / total, 1e30);
		emitters->densities.items[triangles[i].item] = triangles[i].density;
	}
	return true;
}

bool
emitters_collect(struct emitters *emitters, const struct shot *shot, struct error *err)
{
	const size_t count = shot->paintwork.finishes.count;

	emitters->triangles.count = 0;
	emitters->any_varied = false;
	if (!list_reserve(&emitters->densities, count, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		struct affine map;

		emitters->densities.items[i] = 0;
		if (brightness_of(&shot->paintwork.finishes.items[i]) > 0 &&
		    ray_world_map(shot->world, (int)i, &map) &&
		    !add_mesh(emitters, shot, (int)i, &map, err))
			return false;
	}
	return share_out(emitters, err);
}

void
emitters_free(struct emitters *emitters)
{
	list_free(&emitters->triangles);
	list_free(&emitters->sums);
	list_free(&emitters->densities);
}

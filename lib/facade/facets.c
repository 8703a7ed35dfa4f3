/* Cutting shapes into flat facets. */
#include "facade/site.h"
#include "geom/surfaces.h"

/* A corner may lie off a facet's plane by this share of its distance. */
#define FLAT 1e-4

static bool
continues(const struct site *site, const struct vec3 corners[3], struct vec3 normal)
{
	const struct facet *last =
		site->facets.count > 0 ? &site->facets.items[site->facets.count - 1] : NULL;

	if (!last || last->part != site->parts.count - 1 || vec3_dot(last->normal, normal) <= 0)
		return false;
	for (int i = 0; i < 3; i++) {
		const struct vec3 way = vec3_sub(corners[i], site_vertex(site, 3 * last->first));

		if (fabs(vec3_dot(way, last->normal)) >
		    FLAT * (vec3_length(way) + vec3_length(corners[i])))
			return false;
	}
	return true;
}

static bool
add_face(struct site *site, const struct vec3 corners[3], struct error *err)
{
	const struct vec3 normal =
		vec3_unit(vec3_normal(corners[0], corners[1], corners[2]), vec3(0, 0, 0));
	const struct facet fresh = {.first = site->facet_numbers.count,
	                            .part = site->parts.count - 1,
	                            .normal = normal};
	const uint32_t first = 3 * (uint32_t)fresh.first;

	if (vec3_dot(normal, normal) == 0)
		return true;
	if ((!continues(site, corners, normal) && !list_push(&site->facets, fresh, err)) ||
	    !list_push(&site->facet_numbers, (uint32_t)site->facets.count - 1, err) ||
	    !mesh_buffer_make_room(&site->mesh, 3, 1, err))
		return false;
	for (int i = 0; i < 3; i++)
		mesh_buffer_put_point(
			&site->mesh, (struct surface_point){.place = corners[i], .normal = normal});
	mesh_buffer_put_face(&site->mesh, first, first + 1, first + 2);
	site->facets.items[site->facets.count - 1].count++;
	return true;
}

/* Upright, so that its texture is too. */
static void
frame_facet(const struct site *site, struct facet *facet)
{
	struct bounds box = BOUNDS_EMPTY;

	facet->up = vec3_across(facet->normal, site->up);
	facet->across = vec3_cross(facet->up, facet->normal);
	for (size_t i = 3 * facet->first; i < 3 * (facet->first + facet->count); i++) {
		const struct vec3 at = site_vertex(site, i);

		box = bounds_add(box, vec3(vec3_dot(at, facet->across), -vec3_dot(at, facet->up),
		                           vec3_dot(at, facet->normal)));
	}
	const struct vec3 low = box.low;

	facet->corner = vec3_step(vec3_step(vec3_scale(facet->across, low.x), facet->up, -low.y),
	                          facet->normal, low.z);
	facet->width = bounds_size(box).x;
	facet->height = bounds_size(box).y;
}

bool
site_add_shape(struct site *site, const char *name, const struct shape *shape,
               const struct affine *map, struct error *err)
{
	const size_t first = site->facets.count;
	const bool is_mirrored = affine_determinant(map) < 0;
	struct mesh_buffer cut = {0};

	if (list_push(&site->parts, name, err) && shape->type != SHAPE_MESH)
		surface_solid(&cut, shape, false, err);
	const struct mesh mesh = shape->type == SHAPE_MESH ? shape->mesh : mesh_buffer_view(&cut);

	for (size_t face = 0; face < mesh.face_count && !error_failed(err); face++) {
		struct vec3 at[3];

		mesh_place_face(&mesh, face, map, at);
		add_face(site,
		         (const struct vec3[]){at[0], at[1 + is_mirrored], at[2 - is_mirrored]},
		         err);
	}
	for (size_t i = first; i < site->facets.count; i++)
		frame_facet(site, &site->facets.items[i]);
	mesh_buffer_free(&cut);
	return !error_failed(err);
}

#include "texel/ground.h"

#include <string.h>

#include "scene/form.h"

bool
ground_is_under(const placements *placed, const struct placement *shape,
                const struct placement *texels)
{
	if (!schema_is_shape(shape->node->kind) || shape->node->kind == KIND_STRANDS ||
	    texels->above == PLACEMENT_NONE)
		return false;
	size_t at = (size_t)(shape - placed->items);

	while (at != PLACEMENT_NONE && at > texels->above)
		at = placed->items[at].above;
	return at == texels->above;
}

struct bounds
ground_covered_bounds(const placements *placed, const struct placement *texels)
{
	struct bounds box = BOUNDS_EMPTY;
	struct shape shape;

	if (texels->node->kind != KIND_TEXELS || !thing_find(texels->node, KEY_HEIGHT))
		return box;
	for (const struct placement *under = placed->items; under < placed->items + placed->count;
	     under++)
		if (ground_is_under(placed, under, texels) && placement_shape(under, &shape))
			box = bounds_join(box, shape_bounds(&shape, &under->world));
	return bounds_empty(box) ? box
	                         : bounds_widen(box, thing_real(texels->node, KEY_HEIGHT) *
	                                                     ground_scale_of(texels));
}

/* Each face counts by its area. A mirror would turn them inward. */
static void
find_normals(struct ground *ground, const struct mesh *mesh, double sign)
{
	float *normals = ground->normals.items;

	memset(normals, 0, ground->roots.count * sizeof *normals);
	for (const uint32_t *face = mesh->faces; face < mesh->faces + 3 * mesh->face_count;
	     face += 3) {
		const struct vec3 first =
			vec3_load_floats(ground->roots.items + 3 * (size_t)face[0]);
		const struct vec3 span = vec3_normal(
			first, vec3_load_floats(ground->roots.items + 3 * (size_t)face[1]),
			vec3_load_floats(ground->roots.items + 3 * (size_t)face[2]));

		for (int i = 0; i < 3; i++) {
			float *normal = normals + 3 * (size_t)ground->quilt.graph.welds[face[i]];

			vec3_store_floats(normal, vec3_step(vec3_load_floats(normal), span, sign));
		}
	}
	for (size_t i = 0; i < ground->roots.count; i += 3)
		vec3_store_floats(normals + i,
		                  vec3_unit(vec3_load_floats(normals + i), vec3(0, 1, 0)));
}

bool
ground_update(struct ground *ground, const struct placement *shape, struct vec3 anchor,
              struct error *err)
{
	const struct form *own = form_evaluate(shape->node, err);

	if (!own)
		return false;
	const struct mesh *mesh = shape->form ? &shape->form->mesh : &own->mesh;

	if (ground->id != shape->node->id || ground->rest_stamp != own->rest_stamp ||
	    ground->roots.count != 3 * mesh->vertex_count) {
		quilt_free(&ground->quilt);
		ground->id = shape->node->id;
		ground->rest_stamp = own->rest_stamp;
		if (!quilt_make(&ground->quilt, &own->rest, err))
			return false;
	}
	if (!list_reserve(&ground->roots, 3 * mesh->vertex_count + 1, err) ||
	    !list_reserve(&ground->normals, 3 * mesh->vertex_count + 1, err))
		return false;
	ground->roots.count = 3 * mesh->vertex_count;
	for (size_t i = 0; i < ground->roots.count; i += 3)
		vec3_store_floats(
			ground->roots.items + i,
			vec3_sub(affine_point(&shape->world, vec3_load_floats(mesh->vertices + i)),
		                 anchor));
	find_normals(ground, mesh, affine_determinant(&shape->world) < 0 ? -1 : 1);
	return true;
}

void
ground_free(struct ground *ground)
{
	quilt_free(&ground->quilt);
	list_free(&ground->roots);
	list_free(&ground->normals);
}

#include "scene/form.h"

#include <assert.h>

#include "geom/surfaces.h"
#include "scene/deform.h"
#include "scene/form_parts.h"

static struct shape
rod_shape(enum shape_type type, const struct thing *node)
{
	const double radius = thing_real(node, KEY_RADIUS);

	if (node->kind == KIND_SPHERE || node->kind == KIND_MASS)
		return (struct shape){type, .rod = {0, radius, radius}};
	return (struct shape){type, .rod = {thing_real(node, KEY_LENGTH) / 2, radius,
	                                    radius * thing_real(node, KEY_TAPER)}};
}

static struct shape
mesh_shape(const struct thing *node)
{
	const struct array *vertices = thing_array(node, KEY_VERTICES),
			   *faces = thing_array(node, KEY_FACES);
	const struct mesh mesh = {
		.vertices = vertices->reals,
		.faces = faces->indices,
		.normals = thing_reals(node, KEY_NORMALS),
		.uvs = thing_reals(node, KEY_UVS),
		.colors = thing_reals(node, KEY_COLORS),
		.vertex_count = vertices->count / 3,
		.face_count = faces->count / 3,
		.smooth = thing_int(node, KEY_SMOOTH),
	};

	return (struct shape){SHAPE_MESH, .mesh = mesh};
}

bool
form_plain_shape(const struct thing *node, struct shape *shape)
{
	switch (node->kind) {
	case KIND_SPHERE:
	case KIND_MASS:
	case KIND_CAPSULE:
		*shape = rod_shape(SHAPE_CAPSULE, node);
		return true;
	case KIND_CYLINDER:
		*shape = rod_shape(SHAPE_CYLINDER, node);
		return true;
	case KIND_BOX:
		*shape = (struct shape){SHAPE_BOX,
		                        .half_size = vec3_scale(thing_vector(node, KEY_SIZE), 0.5)};
		return true;
	case KIND_PLANE:
		*shape = (struct shape){.type = SHAPE_PLANE};
		return true;
	case KIND_MESH:
		*shape = mesh_shape(node);
		return true;
	default:
		return false;
	}
}

static bool
generate_patches(struct mesh_buffer *buffer, const struct thing *node, struct error *err)
{
	const struct array *points = thing_array(node, KEY_POINTS),
			   *indices = thing_array(node, KEY_INDICES);
	const size_t count = indices->count > 0 ? indices->count : points->count / 3;
	const int steps = thing_int(node, KEY_STEPS);

	if (!mesh_buffer_check_size((double)count / 16 * (steps + 1) * (steps + 1), err))
		return false;
	for (size_t first = 0; first < count; first += 16) {
		struct vec3 net[16];

		for (size_t i = first; i < first + 16; i++)
			net[i - first] = vec3_load_floats(
				points->reals + 3 * (indices->count > 0 ? indices->indices[i] : i));
		if (!surface_patch(buffer, net, steps, err))
			return false;
	}
	return true;
}

static bool
generate_lathe(struct mesh_buffer *buffer, const struct thing *node, struct error *err)
{
	const struct array *points = thing_array(node, KEY_POINTS);

	return surface_lathe(
		buffer,
		&(struct lathe){points->reals, points->count / 2, thing_int(node, KEY_SMOOTH),
	                        thing_real(node, KEY_ANGLE), thing_int(node, KEY_STEPS)},
		err);
}

static bool
generate_kind(struct mesh_buffer *buffer, const struct thing *node, enum form_pose pose,
              struct error *err)
{
	struct shape solid;

	switch (node->kind) {
	case KIND_PATCH:
		return generate_patches(buffer, node, err);
	case KIND_LATHE:
		return generate_lathe(buffer, node, err);
	case KIND_PANE:
		return form_pane(buffer, node, err);
	case KIND_CURVE:
	case KIND_SURFACE:
		return form_spline(buffer, node, pose, err);
	case KIND_STRANDS:
		return form_strands(buffer, node, pose, err);
	case KIND_CLOTH:
		return form_cloth(buffer, node, pose, err);
	case KIND_ROPE:
		return form_rope(buffer, node, pose, err);
	default:
		return !form_plain_shape(node, &solid) ||
		       surface_solid(buffer, &solid, form_is_needed(node), err);
	}
}

static bool
generate(struct mesh_buffer *buffer, const struct thing *shape, enum form_pose pose,
         struct error *err)
{
	mesh_buffer_clear(buffer);
	return generate_kind(buffer, shape, pose, err) || thing_blame(shape, err);
}

static struct form *
update_rest(struct thing *shape, struct error *err)
{
	if (!shape->form)
		shape->form = memory_new(1, sizeof *shape->form, err);
	struct form *form = shape->form;
	const uint64_t stamp = form_rest_stamp(shape);

	if (!form || !form_check_bases(shape, err))
		return NULL;
	if (shape->kind != KIND_MESH && stamp != form->rest_stamp &&
	    !generate(&form->generated, shape, FORM_AT_REST, err))
		return NULL;
	form->rest = shape->kind == KIND_MESH ? mesh_shape(shape).mesh
	                                      : mesh_buffer_view(&form->generated);
	form->rest_stamp = stamp;
	return form;
}

const struct mesh *
form_rest_mesh(struct thing *shape, struct error *err)
{
	const struct form *form = update_rest(shape, err);

	return form ? &form->rest : NULL;
}

bool
form_rest_shape(struct thing *node, struct shape *shape, struct error *err)
{
	if (form_plain_shape(node, shape))
		return true;
	const struct form *form = update_rest(node, err);
	if (form)
		*shape = (struct shape){SHAPE_MESH, .mesh = form->rest};
	return form != NULL;
}

/* Strands on a shape that is at rest are at rest too. */
static bool
has_moved_itself(const struct thing *shape)
{
	const struct thing *base = form_base(shape);

	if (shape->kind != KIND_STRANDS)
		return form_moves_itself(shape);
	return base && (form_moves_itself(base) || form_next_deformer(base, NULL));
}

static bool
move(struct form *form, const struct thing *shape, struct error *err)
{
	if (!(has_moved_itself(shape) ? generate(&form->deformed, shape, FORM_NOW, err)
	                              : mesh_buffer_copy_points(&form->deformed, &form->rest, err)))
		return false;
	assert(form->deformed.vertices.count == 3 * form->rest.vertex_count);
	for (struct thing *next = NULL; (next = form_next_deformer(shape, next));)
		if (thing_int(next, KEY_VISIBLE) && !deform(form, shape, next, err))
			return false;
	for (size_t i = 0; i < form->deformed.vertices.count; i++)
		if (!(fabsf(form->deformed.vertices.items[i]) <= SCHEMA_LARGEST))
			return error_at(err, shape->where, "deforming \"%.60s\" makes it too large",
			                shape->name);
	form->mesh.vertices = form->deformed.vertices.items;
	form->mesh.normals = form->rest.normals ? form->deformed.normals.items : NULL;
	return true;
}

const struct form *
form_evaluate(struct thing *shape, struct error *err)
{
	const uint64_t stamp = form_stamp(shape);

	if (shape->form && shape->form->stamp == stamp)
		return shape->form;
	struct form *form = update_rest(shape, err);
	if (!form)
		return NULL;
	form->mesh = form->rest;
	form->skin = NULL;
	if (form->rest.vertex_count > 0 &&
	    (has_moved_itself(shape) || form_next_deformer(shape, NULL)) && !move(form, shape, err))
		return NULL;
	form->stamp = stamp;
	return form;
}

void
form_destroy(struct form *form)
{
	if (!form)
		return;
	mesh_buffer_free(&form->generated);
	mesh_buffer_free(&form->deformed);
	weights_free(&form->automatic);
	free(form);
}

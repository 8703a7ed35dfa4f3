#include "scene/form.h"

#include "geom/surfaces.h"
#include "scene/deform.h"
#include "scene/form_parts.h"
#include "scene/sheet.h"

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

/* What hangs from a joint is carried by it, and is not skinned as well. */
static bool
acts_on(const struct thing *deformer, const struct thing *shape)
{
	if (deformer->kind == KIND_MORPH)
		return deformer->parent == shape;
	for (const struct thing *node = shape;
	     deformer->kind == KIND_SKIN && node != deformer->parent; node = node->parent)
		if (node->kind == KIND_JOINT)
			return false;
	return true;
}

struct thing *
form_next_deformer(const struct thing *shape, const struct thing *previous)
{
	struct thing *next;

	do {
		const struct thing *above = previous ? previous->parent->parent : shape;

		if (previous && previous->next_deformer)
			next = previous->next_deformer;
		else
			next = above && above->deformed_at ? above->deformed_at->first_deformer
			                                   : NULL;
		previous = next;
	} while (next && !acts_on(next, shape));
	return next;
}

bool
form_map_into(const struct thing *shape, const struct thing *deformer, struct affine *into)
{
	struct affine up = AFFINE_IDENTITY, down;

	for (; shape != deformer->parent; shape = shape->parent)
		up = affine_mul(&shape->pose.local, &up);
	if (!affine_invert(&deformer->pose.local, &down))
		return false;
	*into = affine_mul(&down, &up);
	return true;
}

bool
form_is_needed(const struct thing *node)
{
	return (node->kind >= KIND_PATCH && node->kind <= KIND_ROPE) ||
	       (schema_is_shape(node->kind) && form_next_deformer(node, NULL));
}

/* The latest change to the shape's own geometry, or to which deformers it has. */
static uint64_t
rest_stamp(const struct thing *shape)
{
	uint64_t stamp = stamp_later(shape->born, shape->deformer_set_stamp);

	for (size_t i = 0; i < shape->values.count; i++) {
		const struct value *value = &shape->values.items[i];

		if (value->spec->key != KEY_USER && !schema_key(KIND_NODE, value->spec->key))
			stamp = stamp_later(stamp, value->stamp);
	}
	return stamp;
}

uint64_t
form_stamp(const struct thing *shape)
{
	uint64_t stamp = rest_stamp(shape);

	for (const struct thing *next = NULL; (next = form_next_deformer(shape, next));) {
		size_t count;
		struct thing *const *joints = thing_targets(next, KEY_JOINTS, &count);

		stamp = stamp_later(stamp,
		                    next->kind == KIND_SKIN ? next->pose.stamp : next->stamp);
		for (const struct thing *node = shape; node != next->parent; node = node->parent)
			stamp = stamp_later(stamp, node->stamp);
		for (size_t i = 0; i < count; i++)
			stamp = stamp_later(stamp, joints[i]->pose.stamp);
	}
	return stamp;
}

static bool
generate_patches(struct mesh_buffer *buffer, const struct thing *node, struct error *err)
{
	const struct array *points = thing_array(node, KEY_POINTS),
			   *indices = thing_array(node, KEY_INDICES);
	const size_t count = indices->count > 0 ? indices->count : points->count / 3;

	for (size_t first = 0; first < count; first += 16) {
		struct vec3 net[16];

		for (size_t i = first; i < first + 16; i++)
			net[i - first] = vec3_load_floats(
				points->reals + 3 * (indices->count > 0 ? indices->indices[i] : i));
		if (!surface_patch(buffer, net, thing_int(node, KEY_STEPS), err))
			return false;
	}
	return true;
}

static bool
generate(struct mesh_buffer *buffer, const struct thing *node, struct error *err)
{
	const struct array *points = thing_array(node, KEY_POINTS);
	struct shape solid;

	mesh_buffer_clear(buffer);
	if (form_plain_shape(node, &solid))
		return surface_solid(buffer, &solid, form_is_needed(node), err);
	if (node->kind == KIND_PANE)
		return form_pane(buffer, node, err);
	if (node->kind == KIND_CLOTH || node->kind == KIND_ROPE)
		return sheet_place(buffer, node, err);
	if (schema_is_soft(node->kind))
		return true;
	if (node->kind == KIND_PATCH)
		return generate_patches(buffer, node, err);
	return surface_lathe(
		buffer,
		&(struct lathe){points->reals, points->count / 2, thing_int(node, KEY_SMOOTH),
	                        thing_real(node, KEY_ANGLE), thing_int(node, KEY_STEPS)},
		err);
}

static struct form *
update_rest(struct thing *shape, struct error *err)
{
	if (!shape->form)
		shape->form = memory_new(1, sizeof *shape->form, err);
	struct form *form = shape->form;
	const uint64_t stamp = rest_stamp(shape);

	if (!form)
		return NULL;
	if (shape->kind != KIND_MESH && stamp != form->rest_stamp &&
	    !generate(&form->generated, shape, err)) {
		error_prefix(err, shape->where, "%s \"%.60s\": ", schema_kinds[shape->kind].name,
		             shape->name);
		return NULL;
	}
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

static bool
run_deformers(struct form *form, const struct thing *shape, struct error *err)
{
	if (!mesh_buffer_copy_points(&form->deformed, &form->rest, err))
		return false;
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
	if (form->rest.vertex_count > 0 && form_next_deformer(shape, NULL) &&
	    !run_deformers(form, shape, err))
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

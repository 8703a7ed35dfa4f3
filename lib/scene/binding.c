#include "scene/binding.h"

#include "scene/check.h"
#include "scene/form_parts.h"
#include "scene/pose.h"

/* Morphs go first, and then the others as they were declared. Returns a sum that tells the set. */
static uint64_t
list_deformers(struct thing *node)
{
	struct thing **end = &node->first_deformer;
	uint64_t sum = 0;

	for (int round = 0; round < 2; round++)
		for (struct thing *child = node->first_child; child; child = child->next_sibling)
			if (schema_is_deformer(child->kind) &&
			    (child->kind == KIND_MORPH) == (round == 0)) {
				*end = child;
				end = &child->next_deformer;
				sum = sum * 1000003 + child->id;
			}
	*end = NULL;
	return sum;
}

/* A curve or a surface is at rest where its nodes are when it first names them. */
static void
bind_spline(struct scene *scene, struct thing *shape, struct error *err)
{
	const struct value *through = thing_find(shape, KEY_THROUGH);
	const float radius = (float)(FORM_CURVE_RADIUS * scene_metre(scene));
	size_t count;

	if (shape->kind == KIND_CURVE && !thing_find(shape, KEY_RADIUS))
		scene_set_reals(scene, shape, KEY_RADIUS, &radius, 1, err);
	thing_targets(shape, KEY_THROUGH, &count);
	if (count == 0 || through->stamp != scene->tick ||
	    thing_array(shape, KEY_POINTS)->count == 3 * count)
		return;
	scene_pose(scene);
	float *places = form_node_places(shape, err);
	scene_set_reals(scene, shape, KEY_POINTS, places, 3 * count, err);
	free(places);
}

static void
bind_strands(struct scene *scene, struct thing *strands, struct error *err)
{
	struct vec3 down = vec3_negate(scene_up(scene));
	struct affine inward;

	if (thing_find(strands, KEY_DOWN))
		return;
	scene_pose(scene);
	if (affine_invert(&strands->pose.world, &inward))
		down = vec3_unit(affine_vector(&inward, down), down);
	scene_set_vector(scene, strands, KEY_DOWN, down, err);
}

/* A key that cannot be written here is left to its shape's check, or to its default. */
static void
bind_threads(struct scene *scene)
{
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];
		struct error fault = {0};

		if (node->kind == KIND_CURVE || node->kind == KIND_SURFACE)
			bind_spline(scene, node, &fault);
		else if (node->kind == KIND_STRANDS)
			bind_strands(scene, node, &fault);
	}
}

void
binding_link(struct scene *scene)
{
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i], *parent = node->parent;
		const uint64_t set =
			list_deformers(node) + (parent ? parent->deformer_set * 31 : 0);

		node->deformed_at = node->first_deformer ? node
		                    : parent             ? parent->deformed_at
		                                         : NULL;
		if (set != node->deformer_set)
			node->deformer_set_stamp = scene->tick;
		node->deformer_set = set;
	}
	bind_threads(scene);
}

/* The root may be a whole model, whose outer nodes are no part of the skeleton. */
static bool
list_joints(struct scene *scene, struct thing *skin, struct error *err)
{
	LIST(const struct thing *) joints = {0};
	struct thing *root = thing_target(skin, KEY_ROOT), *node = root;

	while (node && node->kind != KIND_JOINT)
		node = thing_next_under(root, node);
	const bool has_joints = node != NULL;
	for (node = root; node && !error_failed(err); node = thing_next_under(root, node))
		if (node->kind == KIND_JOINT ||
		    (node->kind == KIND_NODE &&
		     (!has_joints || (node != root && node->parent->kind == KIND_JOINT))))
			(void)list_push(&joints, node, err);
	if (joints.count > 0)
		scene_set_targets(scene, skin, KEY_JOINTS, joints.items, joints.count, err);
	list_free(&joints);
	return !error_failed(err);
}

static bool
bind_skin(struct scene *scene, struct thing *skin, struct error *err)
{
	size_t count;
	struct thing *const *joints = thing_targets(skin, KEY_JOINTS, &count);
	struct array bind;

	if (!thing_find(skin, KEY_JOINTS))
		return list_joints(scene, skin, err);
	if (count == 0 || thing_array(skin, KEY_BIND)->count > 0 ||
	    !array_create(&bind, ARRAY_REALS, 12 * count, err))
		return !error_failed(err);
	scene_pose(scene);
	for (size_t i = 0; i < count; i++) {
		struct affine map;

		if (!affine_invert(&joints[i]->pose.world, &map))
			error_at(err, skin->where,
			         "skin \"%.60s\" cannot be bound to \"%.60s\", whose scale is 0",
			         skin->name, joints[i]->name);
		map = affine_mul(&map, &skin->pose.world);
		affine_store_floats(bind.reals + 12 * i, &map);
	}
	return scene_set_array(scene, skin, KEY_BIND, &bind, err);
}

/* A program that only copies geometry has left it as text. */
static bool
unpack(struct thing *shape, struct error *err)
{
	for (size_t i = 0; i < shape->values.count && !error_failed(err); i++) {
		struct value *value = &shape->values.items[i];
		char *text = value->array.packed;

		if (text && !array_parse(&value->array, value->array.type, text, false, err))
			error_locate(err, value->where);
		free(text);
	}
	return !error_failed(err) && thing_check(shape, err);
}

static bool
unpack_with_bases(struct thing *shape, struct error *err)
{
	if (!form_check_bases(shape, err))
		return false;
	while (shape && unpack(shape, err))
		shape = form_base(shape);
	return !error_failed(err);
}

/* The box around a deformer's shapes at rest, in its own space. */
static struct bounds
extent_of(const struct thing *deformer, struct error *err)
{
	struct bounds extent = BOUNDS_EMPTY;

	for (struct thing *node = deformer->parent; node;
	     node = thing_next_under(deformer->parent, node)) {
		struct affine into;
		struct shape shape;

		if (node->kind == KIND_STRANDS && node != deformer->parent)
			continue;
		if (schema_is_shape(node->kind) && form_map_into(node, deformer, &into) &&
		    unpack_with_bases(node, err) && form_rest_shape(node, &shape, err))
			extent = bounds_join(extent, shape_bounds(&shape, &into));
	}
	return extent;
}

static bool
bind_warp(struct scene *scene, struct thing *warp, struct error *err)
{
	static const enum key ends[] = {KEY_MIN, KEY_MAX};

	if (thing_find(warp, KEY_MIN) && thing_find(warp, KEY_MAX))
		return true;
	scene_pose(scene);
	struct bounds extent = extent_of(warp, err);
	if (bounds_empty(extent))
		extent = bounds_around(vec3(0, 0, 0), vec3(0.5, 0.5, 0.5));
	for (int i = 0; i < 2; i++) {
		const struct vec3 end = i == 0 ? extent.low : extent.high;

		if (thing_find(warp, ends[i]))
			continue;
		if (warp->kind == KIND_LATTICE)
			scene_set_vector(scene, warp, ends[i], end, err);
		else
			scene_set_real(scene, warp, ends[i], end.y, err);
	}
	return !error_failed(err);
}

bool
binding_complete(struct scene *scene, struct thing *deformer, struct error *err)
{
	if (deformer->kind == KIND_MORPH || !deformer->parent)
		return true;
	return deformer->kind == KIND_SKIN ? bind_skin(scene, deformer, err)
	                                   : bind_warp(scene, deformer, err);
}

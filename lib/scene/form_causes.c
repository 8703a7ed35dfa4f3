/* What the geometry of a shape depends on, and when that last changed. */
#include "scene/form_parts.h"

enum { MOST_BASES = 8 };

bool
form_moves_itself(const struct thing *shape)
{
	size_t nodes = 0;

	if (shape->kind == KIND_CURVE || shape->kind == KIND_SURFACE)
		thing_targets(shape, KEY_THROUGH, &nodes);
	return nodes > 0 || shape->kind == KIND_CLOTH || shape->kind == KIND_ROPE ||
	       shape->kind == KIND_STRANDS;
}

struct thing *
form_base(const struct thing *shape)
{
	struct thing *base = shape->kind == KIND_STRANDS ? shape->parent
	                     : shape->kind == KIND_CLOTH ? thing_target(shape, KEY_FROM)
	                                                 : NULL;

	return base && schema_is_shape(base->kind) ? base : NULL;
}

bool
form_check_bases(const struct thing *shape, struct error *err)
{
	const struct thing *base = form_base(shape);

	for (int depth = 0; base && depth < MOST_BASES; depth++)
		base = form_base(base);
	return !base || error_at(err, shape->where,
	                         "\"%.60s\" is cut from or grows on shapes that lead round in a "
	                         "loop, or over %d deep",
	                         shape->name, MOST_BASES);
}

/*
 * Nothing is moved twice. What hangs from a joint is carried by it, and what moves itself goes its
 * own way, so neither is skinned as well; strands stand on a shape that is deformed already.
 */
static bool
acts_on(const struct thing *deformer, const struct thing *shape)
{
	if (deformer->kind == KIND_MORPH)
		return deformer->parent == shape;
	if (deformer->parent != shape &&
	    (shape->kind == KIND_STRANDS ||
	     (deformer->kind == KIND_SKIN && form_moves_itself(shape))))
		return false;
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

/* Whether a key has a say in the shape at rest. */
static bool
shapes_rest(const struct thing *shape, enum key key)
{
	if (key == KEY_PARENT)
		return shape->kind == KIND_STRANDS;
	if (key == KEY_VERTICES)
		return shape->kind == KIND_MESH;
	return key != KEY_USER && !schema_key(KIND_NODE, key);
}

uint64_t
form_rest_stamp(const struct thing *shape)
{
	uint64_t stamp = 0;

	for (int depth = 0; shape && depth <= MOST_BASES; depth++, shape = form_base(shape)) {
		stamp = stamp_later(stamp, stamp_later(shape->born, shape->deformer_set_stamp));
		for (size_t i = 0; i < shape->values.count; i++)
			if (shapes_rest(shape, shape->values.items[i].spec->key))
				stamp = stamp_later(stamp, shape->values.items[i].stamp);
	}
	return stamp;
}

/* The latest change to its simulated points, or to the nodes that it follows. */
static uint64_t
motion_stamp(const struct thing *shape)
{
	uint64_t stamp = thing_stamp(shape, KEY_VERTICES);
	size_t count;
	struct thing *const *nodes = thing_targets(shape, KEY_THROUGH, &count);

	for (size_t i = 0; i < count; i++)
		stamp = stamp_later(stamp, stamp_later(nodes[i]->pose.stamp, shape->pose.stamp));
	return stamp;
}

static uint64_t
deformers_stamp(const struct thing *shape)
{
	uint64_t stamp = 0;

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

uint64_t
form_stamp(const struct thing *shape)
{
	uint64_t stamp = form_rest_stamp(shape);

	for (; shape; shape = shape->kind == KIND_STRANDS ? form_base(shape) : NULL) {
		stamp = stamp_later(stamp, deformers_stamp(shape));
		if (form_moves_itself(shape))
			stamp = stamp_later(stamp, motion_stamp(shape));
	}
	return stamp;
}

#include "scene/placement.h"

#include "scene/form.h"
#include "scene/pose.h"
#include "scene/texture.h"

/*
 * An identity is a polynomial in this, with a term for each instance down to the node. Ids are
 * small numbers, which the golden ratio keeps apart far better than chance would; this is that
 * ratio both in 64 bits and in its lowest 31.
 */
#define SPREAD UINT64_C(0x9e3779b94f1bbcdd)

static bool
place_child(placements *list, const struct placement *above, struct thing *child, struct error *err)
{
	const struct thing *material = thing_target(child, KEY_MATERIAL);

	if (!thing_int(child, KEY_VISIBLE))
		return true;
	const struct placement placed = {
		.node = child,
		.owner = above->is_copy ? above->owner : child,
		.material = material ? material : above->material,
		.world = above->is_copy ? affine_mul(&above->world, &child->pose.local)
	                                : child->pose.world,
		.stamp = stamp_later(above->stamp, child->pose.stamp),
		.serial = list->count,
		.above = above->serial,
		.identity = child->id + (above->is_copy ? above->identity - above->node->id : 0),
		.is_copy = above->is_copy,
		.material_is_imposed = material != NULL,
	};
	return list_push(list, placed, err);
}

/* The original lends its shape, but not its transform or its visibility. */
static bool
place_original(placements *list, const struct placement *instance, struct error *err)
{
	struct placement placed = *instance;

	placed.node = thing_target(instance->node, KEY_OF);
	placed.stamp = stamp_later(placed.stamp, placed.node->stamp);
	placed.serial = list->count;
	placed.above = instance->serial;
	placed.identity = instance->identity * SPREAD + placed.node->id;
	placed.is_copy = placed.is_original = true;
	if (!placed.material_is_imposed && thing_target(placed.node, KEY_MATERIAL)) {
		placed.material = thing_target(placed.node, KEY_MATERIAL);
		placed.material_is_imposed = true;
	}
	return list_push(list, placed, err);
}

bool
placements_list(placements *list, struct scene *scene, struct error *err)
{
	const struct placement top = {.serial = PLACEMENT_NONE};

	scene_pose(scene);
	list->count = 0;
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing_is_node(thing) && !thing->parent && !place_child(list, &top, thing, err))
			return false;
	}
	for (size_t i = 0; i < list->count; i++) {
		const struct placement above = list->items[i];

		if (!(vec3_length(above.world.origin) + vec3_length(above.world.x) +
		              vec3_length(above.world.y) + vec3_length(above.world.z) <
		      100 * SCHEMA_LARGEST))
			return error_at(
				err, above.node->where,
				"the scales above \"%.60s\" make it too large or too far away",
				above.node->name);
		if (schema_is_shape(above.node->kind)) {
			list->items[i].shape_stamp = form_stamp(above.node);
			list->items[i].stamp = stamp_later(above.stamp, list->items[i].shape_stamp);
		}
		if (above.node->kind == KIND_INSTANCE && !place_original(list, &above, err))
			return false;
		for (struct thing *child = above.node->first_child; child;
		     child = child->next_sibling)
			if (!place_child(list, &above, child, err))
				return false;
	}
	return true;
}

static bool
needs_triangles(const struct placement *placement)
{
	return form_is_needed(placement->node) || (schema_is_shape(placement->node->kind) &&
	                                           texture_any_needs_uvs(placement->material));
}

bool
placements_form(placements *list, struct error *err)
{
	for (size_t i = 0; i < list->count && !error_failed(err); i++)
		if (needs_triangles(&list->items[i]))
			list->items[i].form = form_evaluate(list->items[i].node, err);
	return !error_failed(err);
}

bool
placements_collect(placements *list, struct scene *scene, struct error *err)
{
	return placements_list(list, scene, err) && placements_form(list, err);
}

uint32_t
placement_short_identity(const struct placement *placement)
{
	return (uint32_t)placement->identity | (uint32_t)placement->is_copy << 31;
}

bool
placement_shape(const struct placement *placement, struct shape *shape)
{
	if (!placement->form)
		return form_plain_shape(placement->node, shape);
	*shape = (struct shape){SHAPE_MESH, .mesh = placement->form->mesh};
	return true;
}

#include "scene/placement.h"

#include "scene/pose.h"

static uint64_t
later(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static bool
place_child(placements *list, const struct placement *above, const struct thing *child,
            struct error *err)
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
		.stamp = later(above->stamp, child->stamp),
		.serial = list->count,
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
	placed.stamp = later(placed.stamp, placed.node->stamp);
	placed.serial = list->count;
	placed.is_copy = true;
	if (!placed.material_is_imposed && thing_target(placed.node, KEY_MATERIAL)) {
		placed.material = thing_target(placed.node, KEY_MATERIAL);
		placed.material_is_imposed = true;
	}
	return list_push(list, placed, err);
}

bool
placements_collect(placements *list, struct scene *scene, struct error *err)
{
	const struct placement top = {0};

	scene_pose(scene);
	list->count = 0;
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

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
		if (above.node->kind == KIND_INSTANCE && !place_original(list, &above, err))
			return false;
		for (const struct thing *child = above.node->first_child; child;
		     child = child->next_sibling)
			if (!place_child(list, &above, child, err))
				return false;
	}
	return true;
}

static struct shape
rod_shape(enum shape_type type, const struct thing *node)
{
	const double radius = thing_real(node, KEY_RADIUS);

	return (struct shape){type, .rod = {thing_real(node, KEY_LENGTH) / 2, radius,
	                                    radius * thing_real(node, KEY_TAPER)}};
}

static struct shape
mesh_shape(const struct thing *node)
{
	const struct array *vertices = thing_array(node, KEY_VERTICES),
			   *faces = thing_array(node, KEY_FACES);
	const struct array *normals = thing_array(node, KEY_NORMALS);
	const struct mesh mesh = {
		.vertices = vertices->reals,
		.normals = normals->count ? normals->reals : NULL,
		.faces = faces->indices,
		.vertex_count = vertices->count / 3,
		.face_count = faces->count / 3,
		.smooth = thing_int(node, KEY_SMOOTH),
	};

	return (struct shape){SHAPE_MESH, .mesh = mesh};
}

bool
placement_shape(const struct placement *placement, struct shape *shape)
{
	const struct thing *node = placement->node;

	switch (node->kind) {
	case KIND_SPHERE:
		*shape = (struct shape){SHAPE_CAPSULE, .rod = {0, thing_real(node, KEY_RADIUS),
		                                               thing_real(node, KEY_RADIUS)}};
		return true;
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

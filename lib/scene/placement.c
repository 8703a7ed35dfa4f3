#include "scene/placement.h"

#include "math/noise.h"
#include "scene/motes.h"
#include "scene/pose.h"
#include "scene/texture.h"

/*
 * An identity is a polynomial in this, with a term for each instance down to the node. Ids are
 * small numbers, which the golden ratio keeps apart far better than chance would; this is that
 * ratio both in 64 bits and in its lowest 31.
 */
#define SPREAD UINT64_C(0x9e3779b94f1bbcdd)

/* The most nodes there may be with the copies that clouds make. Each takes a kilobyte to draw. */
enum { MOST_WITH_MEMBERS = 1 << 21 };

static bool
has_colors(const struct thing *node)
{
	return schema_is_cloud(node->kind) && thing_array(node, KEY_COLORS)->count > 0;
}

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
		.dye = above->dye,
		.is_dyed = above->is_dyed,
		.has_colors = (above->is_dyed && above->has_colors) || has_colors(child),
		.is_in_crowd = above->is_in_crowd,
		.is_copy = above->is_copy,
		.material_is_imposed = material != NULL,
	};
	return list_push(list, placed, err);
}

/* The original lends its shape, but not its transform or its visibility. */
static struct placement
original_of(const struct placement *instance, size_t serial)
{
	struct placement placed = *instance;

	placed.node = thing_target(instance->node, KEY_OF);
	placed.stamp = stamp_later(placed.stamp, placed.node->stamp);
	placed.serial = serial;
	placed.above = instance->serial;
	placed.identity = instance->identity * SPREAD + placed.node->id;
	placed.is_copy = placed.is_original = true;
	placed.is_member = false;
	placed.has_colors |= has_colors(placed.node);
	if (!placed.material_is_imposed && thing_target(placed.node, KEY_MATERIAL)) {
		placed.material = thing_target(placed.node, KEY_MATERIAL);
		placed.material_is_imposed = true;
	}
	return placed;
}

/* Ids are mixed first, since there may be too many of them for the polynomial to keep apart. */
static uint64_t
point_identity(const struct placement *cloud, uint32_t id)
{
	return noise_seed(cloud->identity, id);
}

/* A cloud may itself be the instance of another, whose dye its points take too. */
static struct dye
dye_within(const struct placement *cloud, struct dye dye)
{
	if (!cloud->is_dyed)
		return dye;
	for (int i = 0; i < 3; i++)
		dye.color[i] *= cloud->dye.color[i];
	dye.opacity *= cloud->dye.opacity;
	dye.glow += cloud->dye.glow;
	return dye;
}

static bool
place_members(placements *list, const struct placement *cloud, struct vec3 up, struct error *err)
{
	const struct motes motes = motes_of(cloud->node);
	const struct vec3 own_up = quat_rotate(quat_inverse(affine_rotation(&cloud->world)), up);
	struct placement member = original_of(cloud, 0);

	member.is_member = member.is_in_crowd = true;
	member.is_dyed |= motes_are_dyed(&motes);
	for (size_t i = 0; i < motes.count && list->count <= MOST_WITH_MEMBERS; i++) {
		const struct affine map = motes_map(&motes, i, own_up, up);

		member.world = affine_mul(&cloud->world, &map);
		member.serial = list->count;
		member.identity = point_identity(cloud, motes_id(&motes, i));
		if (motes_are_dyed(&motes))
			member.dye = dye_within(cloud, motes_dye(&motes, i));
		if (!list_push(list, member, err))
			return false;
	}
	return true;
}

static bool
place_all_under(placements *list, size_t index, struct error *err)
{
	struct placement *placed = &list->items[index];
	const struct placement above = *placed;

	if (!(vec3_length(above.world.origin) + vec3_length(above.world.x) +
	              vec3_length(above.world.y) + vec3_length(above.world.z) <
	      100 * SCHEMA_LARGEST))
		return error_at(err, above.node->where,
		                "the scales above \"%.60s\" make it too large or too far away",
		                above.node->name);
	if (schema_is_shape(above.node->kind) || schema_is_cloud(above.node->kind)) {
		placed->shape_stamp = form_stamp(above.node);
		placed->stamp = stamp_later(above.stamp, placed->shape_stamp);
	}
	if (above.node->kind == KIND_INSTANCE) {
		const struct placement original = original_of(&above, list->count);

		if (!list_push(list, original, err))
			return false;
	}
	for (struct thing *child = above.node->first_child; child; child = child->next_sibling)
		if (!place_child(list, &above, child, err))
			return false;
	return true;
}

static bool
list_all(placements *list, struct scene *scene, bool with_members, struct error *err)
{
	const struct placement top = {.serial = PLACEMENT_NONE};
	const struct thing *crowd = NULL;

	scene_pose(scene);
	list->count = 0;
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if (thing_is_node(thing) && !thing->parent && !place_child(list, &top, thing, err))
			return false;
	}
	for (size_t i = 0; i < list->count; i++) {
		const struct thing *node = list->items[i].node;

		if (!place_all_under(list, i, err))
			return false;
		if (with_members && schema_is_cloud(node->kind) &&
		    cloud_drawing(node) == DRAW_INSTANCES) {
			const struct placement cloud = list->items[i];

			crowd = node;
			if (!place_members(list, &cloud, scene_up(scene), err))
				return false;
		}
		if (crowd && list->count > MOST_WITH_MEMBERS)
			return error_at(err, crowd->where,
			                "the instances of \"%.60s\" make over %d nodes, which is "
			                "the limit; draw it as spheres or billboards",
			                crowd->name, MOST_WITH_MEMBERS);
	}
	return true;
}

bool
placements_list(placements *list, struct scene *scene, struct error *err)
{
	return list_all(list, scene, false, err);
}

bool
placements_list_drawn(placements *list, struct scene *scene, struct error *err)
{
	return list_all(list, scene, true, err);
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
		if (schema_is_cloud(list->items[i].node->kind))
			list->items[i].form = motes_outline(list->items[i].node, err);
		else if (needs_triangles(&list->items[i]))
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

uint32_t
placement_point_identity(const struct placement *cloud, uint32_t id)
{
	return (uint32_t)point_identity(cloud, id) | UINT32_C(1) << 31;
}

bool
placement_shape(const struct placement *placement, struct shape *shape)
{
	if (!placement->form)
		return form_plain_shape(placement->node, shape);
	*shape = (struct shape){SHAPE_MESH, .mesh = placement->form->mesh};
	return true;
}

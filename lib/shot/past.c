#include "shot/past.h"

#include <string.h>

/* Empties the index, with room for so many. Its size is a power of two, and at most half is used.
 */
static bool
index_reset(past_index *index, size_t count, struct error *err)
{
	size_t size = 2;

	while (size < 2 * count)
		size *= 2;
	if (!list_reserve(index, size, err))
		return false;
	index->count = size;
	memset(index->items, 0, size * sizeof *index->items);
	return true;
}

/* The slot that holds an identity, or else the free one that would. */
static struct past_slot *
index_slot(const past_index *index, uint64_t identity)
{
	size_t at = (size_t)(identity * UINT64_C(0x9e3779b97f4a7c15) >> 32);

	for (;; at++) {
		struct past_slot *slot = &index->items[at & (index->count - 1)];

		if (slot->identity == identity || slot->identity == 0)
			return slot;
	}
}

static const struct past_slot *
index_find(const past_index *index, uint64_t identity)
{
	const struct past_slot *slot = index->count > 0 ? index_slot(index, identity) : NULL;

	return slot && slot->identity != 0 ? slot : NULL;
}

const struct past_place *
past_find_place(const struct past *past, uint64_t identity)
{
	const struct past_slot *slot = index_find(&past->place_index, identity);

	return slot ? &past->places.items[slot->index] : NULL;
}

const struct past_mesh *
past_find_mesh(const struct past *past, const struct thing *node)
{
	const struct past_slot *slot = index_find(&past->mesh_index, node->id);

	return slot ? &past->meshes.items[slot->index] : NULL;
}

static struct vec3
size_of(const struct placement *placement)
{
	struct shape shape;

	if (!placement_shape(placement, &shape) || shape.type == SHAPE_MESH ||
	    shape.type == SHAPE_PLANE)
		return vec3(0, 0, 0);
	if (shape.type == SHAPE_BOX)
		return shape.half_size;
	const double radius = fmax(shape.rod.bottom, shape.rod.top);
	return vec3(radius, shape.rod.half_length + (shape.type == SHAPE_CAPSULE ? radius : 0),
	            radius);
}

struct past_place
past_place_of(const placements *placed, const struct placement *placement)
{
	const bool is_top = placement->above == PLACEMENT_NONE || placement->is_member;

	return (struct past_place){
		.identity = placement->identity,
		.above = is_top ? 0 : placed->items[placement->above].identity,
		.local = placement->is_original ? AFFINE_IDENTITY : placement->node->pose.local,
		.world = placement->world,
		.size = size_of(placement),
	};
}

static bool
keep_places(struct past *past, const placements *placed, struct error *err)
{
	if (!list_reserve(&past->places, placed->count, err) ||
	    !index_reset(&past->place_index, placed->count, err))
		return false;
	past->places.count = placed->count;
	for (size_t i = 0; i < placed->count; i++) {
		const uint64_t identity = placed->items[i].identity;

		past->places.items[i] = past_place_of(placed, &placed->items[i]);
		*index_slot(&past->place_index, identity) = (struct past_slot){identity, i};
	}
	return true;
}

static bool
copy_mesh(struct past_mesh *kept, const struct placement *placement, const struct mesh *mesh,
          struct error *err)
{
	kept->id = placement->node->id;
	kept->stamp = placement->shape_stamp;
	kept->face_count = mesh->face_count;
	kept->box = shape_bounds(&(struct shape){SHAPE_MESH, .mesh = *mesh}, &AFFINE_IDENTITY);
	return mesh_buffer_copy_points(&kept->points, mesh, err);
}

/* Takes over what `old` has of the mesh, if anything. */
static bool
keep_mesh(struct past *past, struct past *old, const struct placement *placement,
          const struct mesh *mesh, struct error *err)
{
	const uint64_t id = placement->node->id;
	const struct past_slot *before = index_find(&old->mesh_index, id);
	struct past_slot *slot = index_slot(&past->mesh_index, id);

	if (slot->identity == id)
		return true;
	if (!list_push(&past->meshes, (struct past_mesh){0}, err))
		return false;
	*slot = (struct past_slot){id, past->meshes.count - 1};
	struct past_mesh *kept = &past->meshes.items[slot->index];
	if (before) {
		*kept = old->meshes.items[before->index];
		old->meshes.items[before->index] = (struct past_mesh){0};
	}
	return (before && kept->stamp == placement->shape_stamp) ||
	       copy_mesh(kept, placement, mesh, err);
}

bool
past_keep(struct past *past, const placements *placed, struct error *err)
{
	struct past old = *past;

	*past = (struct past){.places = old.places, .place_index = old.place_index};
	old = (struct past){.meshes = old.meshes, .mesh_index = old.mesh_index};
	bool is_kept = keep_places(past, placed, err) &&
	               index_reset(&past->mesh_index, placed->count, err);
	for (size_t i = 0; i < placed->count && is_kept; i++) {
		struct shape shape;

		if (placement_shape(&placed->items[i], &shape) && shape.type == SHAPE_MESH)
			is_kept = keep_mesh(past, &old, &placed->items[i], &shape.mesh, err);
	}
	past_free(&old);
	return is_kept;
}

void
past_free(struct past *past)
{
	for (size_t i = 0; i < past->meshes.count; i++)
		mesh_buffer_free(&past->meshes.items[i].points);
	list_free(&past->places);
	list_free(&past->meshes);
	list_free(&past->place_index);
	list_free(&past->mesh_index);
}

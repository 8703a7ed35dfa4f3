#include "scene/deform.h"

#include "geom/warp.h"

static void
apply_morph(struct form *form, const struct thing *morph)
{
	const struct array *indices = thing_array(morph, KEY_INDICES);
	const struct morph target = {thing_reals(morph, KEY_OFFSETS),
	                             thing_reals(morph, KEY_NORMALS),
	                             indices->count > 0 ? indices->indices : NULL,
	                             indices->count > 0 ? indices->count : form->rest.vertex_count};

	skinning_morph(&form->deformed, &target, (float)thing_real(morph, KEY_WEIGHT));
}

static struct warp
warp_of(const struct thing *record)
{
	if (record->kind == KIND_LATTICE) {
		const struct vec3 grid = thing_vector(record, KEY_GRID);

		return (struct warp){WARP_LATTICE,
		                     {thing_vector(record, KEY_MIN), thing_vector(record, KEY_MAX)},
		                     .grid = {(int)grid.x, (int)grid.y, (int)grid.z},
		                     .offsets = thing_reals(record, KEY_OFFSETS)};
	}
	return (struct warp){
		.type = record->kind == KIND_TWIST   ? WARP_TWIST
	                : record->kind == KIND_TAPER ? WARP_TAPER
	                                             : WARP_BEND,
		.range = {{0, thing_real(record, KEY_MIN), 0}, {0, thing_real(record, KEY_MAX), 0}},
		.amount = thing_real(record, record->kind == KIND_TAPER ? KEY_FACTOR : KEY_ANGLE),
	};
}

/* A skin's joints, as one shape sees them. */
struct rig {
	struct thing *const *joints;
	size_t count;
	struct affine *binds; /* from the shape's space to each joint's, at rest */
};

static size_t
index_of(const struct rig *rig, const struct thing *joint)
{
	size_t index = 0;

	while (index < rig->count && rig->joints[index] != joint)
		index++;
	return index;
}

static struct vec3
rest_place(const struct rig *rig, size_t index)
{
	struct affine inverse;

	return affine_invert(&rig->binds[index], &inverse) ? inverse.origin : vec3(0, 0, 0);
}

/* A joint moves the links to its children. One with none gets a stub that goes straight on. */
static size_t
list_segments(const struct rig *rig, struct segment *segments)
{
	size_t count = 0;

	for (size_t i = 0; i < rig->count; i++) {
		const size_t above = index_of(rig, rig->joints[i]->parent);
		const struct vec3 here = rest_place(rig, i),
				  start = above < rig->count ? rest_place(rig, above) : here;
		const struct thing *child = rig->joints[i]->first_child;

		if (vec3_distance(start, here) > 0)
			segments[count++] = (struct segment){start, here, (uint32_t)above};
		while (child && index_of(rig, child) == rig->count)
			child = child->next_sibling;
		if (!child && (rig->joints[i]->kind == KIND_JOINT || above == rig->count))
			segments[count++] =
				(struct segment){here, vec3_mix(start, here, 1.5), (uint32_t)i};
	}
	if (count == 0)
		segments[count++] = (struct segment){rest_place(rig, 0), rest_place(rig, 0), 0};
	return count;
}

/* A small part of a figure may hold no joint, but it is not far from one for the figure's size. */
static bool
stands_apart(const struct mesh *mesh, const struct rig *rig)
{
	const struct bounds shape =
		shape_bounds(&(struct shape){SHAPE_MESH, .mesh = *mesh}, &AFFINE_IDENTITY);
	struct bounds joints = BOUNDS_EMPTY;

	for (size_t i = 0; i < rig->count; i++)
		joints = bounds_add(joints, rest_place(rig, i));
	const double size = fmax(vec3_length(bounds_size(shape)), vec3_length(bounds_size(joints)));
	return rig->count > 1 &&
	       vec3_distance(bounds_centre(shape), bounds_centre(joints)) > 0.6 * size;
}

static bool
find_weights(struct form *form, const struct thing *shape, const struct rig *rig, struct error *err)
{
	struct segment *segments = memory_new(2 * rig->count, sizeof *segments, err);

	if (!form->skin->warned_of_fit && stands_apart(&form->rest, rig)) {
		form->skin->warned_of_fit = true;
		error_warn(err, form->skin->where,
		           "the joints of skin \"%.60s\" are declared far from \"%.60s\"; they "
		           "should lie inside it",
		           form->skin->name, shape->name);
	}
	if (segments)
		weights_find(&form->automatic, &form->rest, segments, list_segments(rig, segments),
		             err);
	free(segments);
	form->influences =
		(struct influences){form->automatic.bones, form->automatic.weights, WEIGHTS_WIDTH};
	return !error_failed(err);
}

static bool
take_weights(struct form *form, const struct thing *mesh, const struct rig *rig, struct error *err)
{
	const struct value *bones = thing_find(mesh, KEY_BONES);
	const float *weights = thing_array(mesh, KEY_WEIGHTS)->reals;

	for (size_t i = 0; i < bones->array.count; i++)
		if (bones->array.indices[i] >= rig->count && weights[i] != 0)
			return error_at(err, bones->where,
			                "mesh \"%.60s\": bones names joint %u, but skin \"%.60s\" "
			                "has only %zu, counted from 0",
			                mesh->name, bones->array.indices[i], form->skin->name,
			                rig->count);
	form->influences = (struct influences){bones->array.indices, weights,
	                                       bones->array.count / form->rest.vertex_count};
	return true;
}

/* Automatic weights also depend on where the shape stands in the skin's space. */
static bool
update_influences(struct form *form, const struct thing *shape, const struct rig *rig,
                  struct error *err)
{
	const bool is_weighted = thing_array(shape, KEY_BONES)->count > 0;
	uint64_t stamp = stamp_later(
		stamp_later(form->rest_stamp, form->skin->stamp),
		stamp_later(thing_stamp(shape, KEY_BONES), thing_stamp(shape, KEY_WEIGHTS)));

	for (const struct thing *node = shape; node != form->skin->parent; node = node->parent)
		stamp = stamp_later(stamp, node->stamp);
	if (stamp == form->weights_stamp)
		return true;
	form->weights_stamp = stamp;
	return is_weighted ? take_weights(form, shape, rig, err)
	                   : find_weights(form, shape, rig, err);
}

static bool
apply_skin(struct form *form, const struct thing *shape, const struct affine *into,
           struct error *err)
{
	const float *bind = thing_array(form->skin, KEY_BIND)->reals;
	struct rig rig;
	struct affine from_world;

	rig.joints = thing_targets(form->skin, KEY_JOINTS, &rig.count);
	rig.binds = memory_new(rig.count, sizeof *rig.binds, err);
	if (!rig.binds)
		return false;
	for (size_t i = 0; i < rig.count; i++) {
		const struct affine own = affine_load_floats(bind + 12 * i);

		rig.binds[i] = affine_mul(&own, into);
	}
	if (update_influences(form, shape, &rig, err) &&
	    affine_invert(&shape->pose.world, &from_world)) {
		struct affine *palette = rig.binds;

		for (size_t i = 0; i < rig.count; i++) {
			const struct affine joint =
				affine_mul(&from_world, &rig.joints[i]->pose.world);

			palette[i] = affine_mul(&joint, &palette[i]);
		}
		if (thing_int(form->skin, KEY_METHOD) == SKIN_DUAL)
			skinning_dual(&form->deformed, &form->influences, palette, rig.count, err);
		else
			skinning_linear(&form->deformed, &form->influences, palette);
	}
	free(rig.binds);
	return !error_failed(err);
}

bool
deform(struct form *form, const struct thing *shape, struct thing *deformer, struct error *err)
{
	struct affine into, back;

	if (deformer->kind == KIND_MORPH) {
		apply_morph(form, deformer);
		return true;
	}
	if (!form_map_into(shape, deformer, &into) || !affine_invert(&into, &back))
		return true;
	if (deformer->kind != KIND_SKIN) {
		const struct warp warp = warp_of(deformer);

		warp_mesh(&warp, &into, &back, &form->deformed);
		return true;
	}
	if (form->skin) /* The nearest skin is the only one. */
		return true;
	form->skin = deformer;
	return apply_skin(form, shape, &into, err);
}

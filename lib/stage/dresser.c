#include "stage/dresser.h"

#include "scene/settle.h"

/* Orange and blue stay apart in every common kind of colour blindness, and in grey. */
static const struct {
	const char *name;
	struct vec3 color;
} paints[] = {
	[SIDE_MIDDLE] = {"stage/trunk", {0.74, 0.70, 0.63}},
	[SIDE_LEFT] = {"stage/left", {0.82, 0.30, 0.08}},
	[SIDE_RIGHT] = {"stage/right", {0.07, 0.26, 0.62}},
};

/* Changes of less than this share are rounding, and not worth a record. */
static const double slack = 1e-5;

static struct thing *
declare(struct scene *scene, enum kind kind, const char *wish, char **name, struct error *err)
{
	struct thing *thing = scene_declare_unique(scene, kind, wish, err);

	free(*name);
	*name = thing ? memory_copy_text(thing->name, err) : NULL;
	return *name ? thing : NULL;
}

static const struct thing *
inherited_material(const struct thing *node)
{
	while (node && !thing_target(node, KEY_MATERIAL))
		node = node->parent;
	return node ? thing_target(node, KEY_MATERIAL) : NULL;
}

static const struct thing *
paint_for(struct dresser *dresser, struct scene *scene, enum side side, struct error *err)
{
	struct thing *paint =
		dresser->paints[side] ? scene_find(scene, dresser->paints[side]) : NULL;

	if (paint)
		return paint;
	paint = declare(scene, KIND_MATERIAL, paints[side].name, &dresser->paints[side], err);
	scene_set_vector(scene, paint, KEY_COLOR, paints[side].color, err);
	scene_set_real(scene, paint, KEY_ROUGHNESS, 0.42, err);
	return paint;
}

/* A material named after an inherited one, with /left or /right, is for that side; or else NULL. */
static const struct thing *
sided_variant(const struct scene *scene, const struct thing *material, enum side side)
{
	struct buffer name = {0};

	buffer_print(&name, "%s/%s", material->name, side == SIDE_LEFT ? "left" : "right");
	const struct thing *variant =
		side == SIDE_MIDDLE ? NULL : scene_find(scene, buffer_text(&name));
	buffer_free(&name);
	return variant && variant->kind == KIND_MATERIAL ? variant : NULL;
}

static struct thing *
declare_piece(struct dresser *dresser, struct scene *scene, const struct piece *piece,
              const struct thing *joint, char **name, struct error *err)
{
	const struct thing *given = inherited_material(joint);
	const struct thing *paint = given ? sided_variant(scene, given, piece->side)
	                                  : paint_for(dresser, scene, piece->side, err);
	struct buffer wish = {0};

	buffer_print(&wish, "stage/%s/%s", joint->name, piece->label);
	struct thing *capsule = declare(scene, KIND_CAPSULE, buffer_text(&wish), name, err);
	buffer_free(&wish);
	scene_set_target(scene, capsule, KEY_PARENT, joint, err);
	if (paint)
		scene_set_target(scene, capsule, KEY_MATERIAL, paint, err);
	return error_failed(err) ? NULL : capsule;
}

static void
nudge(struct scene *scene, struct thing *thing, enum key key, const double numbers[4], double size,
      struct error *err)
{
	const double *present = thing_numbers(thing, key);
	const size_t count = schema_width(schema_key(thing->kind, key)->type);
	bool differs = false;

	for (size_t i = 0; i < count && i < 4; i++)
		differs |= fabs(numbers[i] - present[i]) > slack * size;
	if (differs)
		scene_set_numbers(scene, thing, key, numbers, err);
}

static void
place_piece(struct scene *scene, struct thing *capsule, const struct piece *piece,
            const struct affine *joint, struct error *err)
{
	const struct affine world = piece_map(piece);
	struct affine inverse;

	if (!affine_invert(joint, &inverse))
		return;
	const struct affine local = affine_mul(&inverse, &world);
	const struct vec3 y = vec3_unit(local.y, vec3_axis(1)), x = vec3_across(y, local.x);
	const double scale = vec3_length(local.y), radius = piece->from_radius * scale;
	const double length = vec3_distance(piece->from, piece->to) * scale, size = radius + length;
	double turn[4];

	quat_store(turn,
	           quat_near(quat_from_axes(x, y, vec3_cross(x, y)), thing_rotation(capsule)));
	nudge(scene, capsule, KEY_POS, (double[4]){local.origin.x, local.origin.y, local.origin.z},
	      size, err);
	nudge(scene, capsule, KEY_QUAT, turn, 1, err);
	nudge(scene, capsule, KEY_SCALE, (double[4]){piece->wide, 1, piece->deep}, 1, err);
	nudge(scene, capsule, KEY_LENGTH, (double[4]){length}, size, err);
	nudge(scene, capsule, KEY_RADIUS, (double[4]){radius}, size, err);
	nudge(scene, capsule, KEY_TAPER, (double[4]){piece->to_radius / piece->from_radius}, 1,
	      err);
}

static bool
prepare(struct dresser *dresser, const struct mannequin *mannequin, struct error *err)
{
	const struct skeleton *skeleton = mannequin->skeleton;

	dresser->pose = memory_new(skeleton->bones.count, sizeof *dresser->pose, err);
	dresser->names = memory_new(mannequin->pieces.capacity, sizeof *dresser->names, err);
	if (!dresser->pose || !dresser->names)
		return false;
	dresser->name_count = mannequin->pieces.capacity;
	for (size_t i = 0; i < skeleton->bones.count; i++)
		dresser->pose[i] = skeleton_pose(skeleton, 0)[i];
	return true;
}

bool
dresser_dress(struct dresser *dresser, struct mannequin *mannequin, struct scene *scene,
              struct error *err)
{
	const struct skeleton *skeleton = mannequin->skeleton;

	if (!dresser->pose && !prepare(dresser, mannequin, err))
		return false;
	skeleton_read_pose(skeleton, scene, dresser->pose);
	mannequin_sketch(mannequin, dresser->pose);
	for (size_t i = 0; i < mannequin->pieces.count && !error_failed(err); i++) {
		const struct piece *piece = &mannequin->pieces.items[i];
		const struct thing *joint =
			scene_find(scene, skeleton->bones.items[piece->bone].name);
		struct thing *capsule =
			dresser->names[i] ? scene_find(scene, dresser->names[i]) : NULL;

		if (!joint || !thing_is_node(joint))
			continue;
		if (!capsule || capsule->kind != KIND_CAPSULE)
			capsule = declare_piece(dresser, scene, piece, joint, &dresser->names[i],
			                        err);
		if (capsule)
			place_piece(scene, capsule, piece, &dresser->pose[piece->bone], err);
	}
	return scene_settle(scene, err);
}

void
dresser_free(struct dresser *dresser)
{
	for (size_t i = 0; i < dresser->name_count; i++)
		free(dresser->names[i]);
	for (size_t i = 0; i < COUNT_OF(dresser->paints); i++)
		free(dresser->paints[i]);
	free(dresser->names);
	free(dresser->pose);
	*dresser = (struct dresser){0};
}

#include "stage/survey.h"

#include <string.h>

#include "scene/form.h"
#include "texel/ground.h"

/* Strands go with the shape that they grow on. */
static bool
is_skinned(const struct placement *placement)
{
	const struct thing *base =
		placement->node->kind == KIND_STRANDS ? placement->node->parent : NULL;
	const struct form *form = base ? base->form : placement->form;

	return form && form->skin;
}

bool
survey_is_worn(const struct placement *placement)
{
	const struct thing *node = placement->owner;

	if (strncmp(node->name, "stage/", strlen("stage/")) == 0 && node->parent)
		return true; /* a body, even on empty nodes */
	while (node && node->kind != KIND_JOINT)
		node = node->parent;
	return node || is_skinned(placement);
}

/* Keeps the name of a node that has moved. */
static bool
note_mover(struct survey *survey, const struct thing *node, struct error *err)
{
	if (names_find(&survey->movers, node->name))
		return true;
	char *name = memory_copy_text(node->name, err);
	if (name && list_push(&survey->mover_names, name, err))
		return names_add(&survey->movers, name, name, err);
	free(name);
	return false;
}

bool
survey_is_subject(const struct survey *survey, const struct placement *placement)
{
	for (const struct thing *node = placement->owner; node; node = node->parent)
		if (names_find(&survey->movers, node->name))
			return true;
	return survey_is_worn(placement);
}

static void
take_in(struct survey *survey, const struct placement *placement, struct bounds *skins)
{
	struct shape shape;

	survey->has_plane |= placement->node->kind == KIND_PLANE;
	if (placement->node->kind == KIND_CAMERA && !survey->has_camera) {
		survey->has_camera = true;
		survey->camera_back = placement->world.z;
	}
	if (placement->node->kind == KIND_TEXELS) {
		const struct bounds coat = ground_covered_bounds(&survey->placed, placement);

		survey->shapes = bounds_join(survey->shapes, coat);
		if (!survey_is_worn(placement))
			survey->scenery = bounds_join(survey->scenery, coat);
	}
	if (!placement_shape(placement, &shape))
		return;

	const struct bounds box = shape_bounds(&shape, &placement->world);
	survey->shapes = bounds_join(survey->shapes, box);
	struct bounds *kin = is_skinned(placement) ? skins : &survey->rigid;
	if (placement->node->kind != KIND_STRANDS) /* They hold nothing off the floor. */
		*kin = bounds_join(*kin, box);
	survey->has_mesh |= shape.type == SHAPE_MESH;
	if (!survey_is_worn(placement))
		survey->scenery = bounds_join(survey->scenery, box);
	if (!bounds_empty(box))
		survey->largest = fmax(survey->largest, vec3_length(bounds_size(box)));
	if (!bounds_empty(box) && survey_is_worn(placement))
		survey->largest_worn = fmax(survey->largest_worn, vec3_length(bounds_size(box)));
}

static void
sample_skins(struct survey *survey, struct bounds box)
{
	if (bounds_empty(box) || survey->skin_frames++ % survey->skin_stride != 0)
		return;
	survey->skins[survey->skin_count++] = box;
	if (survey->skin_count < SURVEY_SAMPLES)
		return;
	survey->skin_count /= 2;
	survey->skin_stride *= 2;
	for (size_t i = 1; i < survey->skin_count; i++)
		survey->skins[i] = survey->skins[2 * i];
}

static bool
is_limp(const struct thing *node)
{
	return node->kind == KIND_JOINT && thing_int(node, KEY_SIMULATED) &&
	       thing_int(node, KEY_DYNAMIC);
}

/* A pose that is held counts once, or it would outvote the motion. */
static bool
watch_skeleton(struct survey *survey, struct scene *scene, struct error *err)
{
	bool is_new = false, has_limp = false;

	for (size_t i = 0; i < survey->skeleton.bones.count; i++) {
		const struct thing *node = scene_find(scene, survey->skeleton.bones.items[i].name);

		survey->is_seen[i] |= node && node->pose.visible;
		is_new |= node && node->pose.stamp > survey->tick;
		has_limp |= node && is_limp(node);
	}
	if ((is_new && !skeleton_watch(&survey->skeleton, scene, err)) ||
	    !opening_watch(&survey->opening, &survey->skeleton, scene, err))
		return false;
	if (has_limp && survey->firm_watched == 0)
		survey->firm_watched = survey->skeleton.watched;
	if (survey->opening.step_count == 0)
		survey->first_poses = survey->skeleton.watched;
	return true;
}

bool
survey_watch(struct survey *survey, struct scene *scene, struct error *err)
{
	const bool first = survey->frame_count++ == 0;
	struct bounds skins = BOUNDS_EMPTY;

	if (first) {
		survey->shapes = survey->scenery = survey->rigid = BOUNDS_EMPTY;
		survey->skin_stride = 1;
		if (!skeleton_find(&survey->skeleton, scene, err))
			return false;
		survey->is_seen =
			memory_new(survey->skeleton.bones.count, sizeof *survey->is_seen, err);
	}
	if (!survey->is_seen || !placements_collect(&survey->placed, scene, err))
		return false;
	for (size_t i = 0; i < survey->placed.count; i++) {
		const struct placement *placement = &survey->placed.items[i];

		if (placement->stamp <= survey->tick)
			continue;
		take_in(survey, placement, &skins);
		if (!first && !note_mover(survey, placement->owner, err))
			return false;
	}
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		/* A light that is switched off is still the user's choice of lighting. */
		survey->has_light |= thing->kind == KIND_LIGHT;
		survey->moves |= !first && thing->stamp == scene->tick;
	}
	survey->moves |= !first && scene->dropped.count > 0;
	sample_skins(survey, skins);
	if (!watch_skeleton(survey, scene, err))
		return false;
	survey->tick = scene->tick;
	survey->last_frame = scene->frame;
	return true;
}

static size_t
count_firm_poses(const struct survey *survey)
{
	const struct skeleton *skeleton = &survey->skeleton;
	const size_t limp =
		(size_t)(skeleton->watched - survey->firm_watched) >> skeleton->halvings;

	if (survey->firm_watched == 0)
		return skeleton->pose_count;
	return limp < skeleton->pose_count ? skeleton->pose_count - limp : 1;
}

void
survey_finish(struct survey *survey)
{
	for (size_t i = 0; i < survey->skeleton.bones.count; i++)
		survey->skeleton.bones.items[i].is_body &= survey->is_seen[i];
	survey->opening_frames = opening_length(&survey->opening);
	if (survey->opening_frames > 0)
		skeleton_forget_opening(&survey->skeleton, survey->first_poses +
		                                                   survey->opening_frames -
		                                                   survey->opening.held);
	skeleton_measure(&survey->skeleton);
	survey->firm_poses = count_firm_poses(survey);
}

void
survey_free(struct survey *survey)
{
	skeleton_free(&survey->skeleton);
	opening_free(&survey->opening);
	list_free(&survey->placed);
	free(survey->is_seen);
	for (size_t i = 0; i < survey->mover_names.count; i++)
		free(survey->mover_names.items[i]);
	list_free(&survey->mover_names);
	names_free(&survey->movers);
}

#include "stage/survey.h"

bool
survey_is_worn(const struct thing *node)
{
	while (node && node->kind != KIND_JOINT)
		node = node->parent;
	return node != NULL;
}

static void
take_in(struct survey *survey, const struct placement *placement)
{
	struct shape shape;

	survey->has_plane |= placement->node->kind == KIND_PLANE;
	if (placement->node->kind == KIND_CAMERA && !survey->has_camera) {
		survey->has_camera = true;
		survey->camera_back = placement->world.z;
	}
	if (!placement_shape(placement, &shape))
		return;

	const struct bounds box = shape_bounds(&shape, &placement->world);
	survey->shapes = bounds_join(survey->shapes, box);
	if (!survey_is_worn(placement->owner))
		survey->scenery = bounds_join(survey->scenery, box);
	if (!bounds_empty(box))
		survey->largest = fmax(survey->largest, vec3_length(bounds_size(box)));
}

bool
survey_watch(struct survey *survey, struct scene *scene, struct error *err)
{
	const bool first = survey->frame_count++ == 0;

	if (first) {
		survey->shapes = survey->scenery = BOUNDS_EMPTY;
		if (!skeleton_find(&survey->skeleton, scene, err))
			return false;
	}
	if (!placements_collect(&survey->placed, scene, err))
		return false;
	for (size_t i = 0; i < survey->placed.count; i++)
		if (survey->placed.items[i].stamp > survey->tick)
			take_in(survey, &survey->placed.items[i]);
	for (size_t i = 0; i < scene->things.count; i++) {
		const struct thing *thing = scene->things.items[i];

		/* A light that is switched off is still the user's choice of lighting. */
		survey->has_light |= thing->kind == KIND_LIGHT;
		survey->moves |= !first && thing->stamp == scene->tick;
	}
	survey->moves |= !first && scene->dropped.count > 0;
	survey->tick = scene->tick;
	survey->last_frame = scene->frame;
	return skeleton_watch(&survey->skeleton, scene, err) &&
	       opening_watch(&survey->opening, &survey->skeleton, scene, err);
}

void
survey_finish(struct survey *survey)
{
	const long opening = opening_length(&survey->opening);

	survey->opening_frames = 2 * opening < survey->frame_count ? opening : 0;
	skeleton_forget_opening(&survey->skeleton, survey->opening_frames);
	skeleton_measure(&survey->skeleton);
}

void
survey_free(struct survey *survey)
{
	skeleton_free(&survey->skeleton);
	opening_free(&survey->opening);
	list_free(&survey->placed);
}

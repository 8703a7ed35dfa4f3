#include "stage/study.h"

#include "scene/settle.h"

static bool
state_world(struct scene *scene, enum up_axis up, double unit, struct error *err)
{
	if (up != UP_UNKNOWN)
		scene_set_real(scene, &scene->world, KEY_UP, up, err);
	if (!isnan(unit))
		scene_set_real(scene, &scene->world, KEY_UNIT, unit, err);
	return scene_settle(scene, err);
}

static unsigned
part_of(enum kind kind)
{
	return kind == KIND_PLANE    ? STAGE_FLOOR
	       : kind == KIND_LIGHT  ? STAGE_LIGHTS
	       : kind == KIND_CAMERA ? STAGE_CAMERA
	                             : 0;
}

static bool
hide_replaced(const struct study *study, struct scene *scene, struct error *err)
{
	for (size_t i = 0; i < scene->nodes.count && study->replaced; i++)
		if (part_of(scene->nodes.items[i]->kind) & study->replaced)
			scene_set_real(scene, scene->nodes.items[i], KEY_VISIBLE, 0, err);
	return !error_failed(err);
}

bool
study_begin(struct study *study, const struct stage_params *params, struct scene *scene,
            struct error *err)
{
	study->survey.has_unrun_keys = scene->notes.motion_count > 0;
	study->replaced = params->replace;
	if (params->replace & STAGE_BODY)
		return error_misuse(err, "--replace takes floor, lights or camera, but no body");
	return hide_replaced(study, scene, err) &&
	       state_world(scene, params->up, params->unit, err) &&
	       replay_record(&study->replay, scene, err);
}

bool
study_watch(struct study *study, struct scene *scene, struct error *err)
{
	return hide_replaced(study, scene, err) && survey_watch(&study->survey, scene, err) &&
	       replay_record(&study->replay, scene, err);
}

bool
study_finish(struct study *study, const struct stage_params *params, const struct scene *scene,
             struct error *err)
{
	if (!replay_finish(&study->replay, scene, err))
		return false;
	survey_finish(&study->survey);
	return plan_make(&study->plan, params, &study->survey, scene, err);
}

void
study_free(struct study *study)
{
	plan_free(&study->plan);
	survey_free(&study->survey);
	replay_free(&study->replay);
}

bool
pass_open(struct pass *pass, struct study *study, bool plain, struct error *err)
{
	*pass = (struct pass){.scene = &pass->reader.scene, .index = -1, .study = study};
	return replay_open(&study->replay, &pass->reader, plain, err) &&
	       state_world(pass->scene, study->plan.up_axis == UP_Z ? UP_Z : UP_UNKNOWN, NAN, err);
}

bool
pass_next(struct pass *pass, struct error *err)
{
	const long made = pass->study->plan.made_frames;

	if (++pass->index == 0 ? made == 0 || pass->reader.has_frames : made == 0)
		return scene_reader_next(&pass->reader, err);
	if (pass->index < made)
		scene_begin_frame(pass->scene, pass->study->survey.last_frame + pass->index, false);
	return pass->index < made;
}

bool
pass_dress(struct pass *pass, struct error *err)
{
	return dresser_dress(&pass->dresser, &pass->study->plan.mannequin, pass->scene, err);
}

void
pass_close(struct pass *pass)
{
	dresser_free(&pass->dresser);
	scene_reader_close(&pass->reader);
}

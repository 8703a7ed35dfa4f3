/* Three passes: survey the clip, rehearse it for the camera, and perform it. */
#include "stage/stage.h"

#include "scene/replay.h"
#include "scene/settle.h"
#include "stage/dresser.h"
#include "stage/plan.h"
#include "stage/set.h"
#include "stage/spotter.h"

const char *const stage_part_names[] = {"body", "floor", "lights", "camera", NULL};

struct production {
	struct replay replay;
	struct survey survey;
	struct plan plan;
	struct follow follow;
};

/* One run through the recorded clip. */
struct pass {
	struct scene_reader reader;
	struct dresser dresser;
	long index; /* of the present frame, from the first */
};

struct stage_params
stage_defaults(void)
{
	return (struct stage_params){.up = UP_UNKNOWN,
	                             .unit = NAN,
	                             .floor = NAN,
	                             .girth = 1,
	                             .azimuth = NAN,
	                             .elevation = NAN,
	                             .turntable = NAN};
}

static bool
state_world(struct scene *scene, enum up_axis up, double unit, struct error *err)
{
	if (up != UP_UNKNOWN)
		scene_set_real(scene, &scene->world, KEY_UP, up, err);
	if (!isnan(unit))
		scene_set_real(scene, &scene->world, KEY_UNIT, unit, err);
	return scene_settle(scene, err);
}

static bool
survey_clip(struct production *show, const struct stage_params *params, const char *const *paths,
            bool plain, struct error *err)
{
	struct scene_reader reader;
	struct scene *scene = &reader.scene;

	if (scene_reader_open(&reader,
	                      &(struct scene_reader_params){.paths = paths, .plain = plain}, err) &&
	    state_world(scene, params->up, params->unit, err) &&
	    replay_record(&show->replay, scene, err)) {
		show->survey.has_unrun_keys = scene->notes.motion_count > 0;
		while (scene_reader_next(&reader, err) && survey_watch(&show->survey, scene, err) &&
		       replay_record(&show->replay, scene, err))
			continue;
	}
	if (replay_finish(&show->replay, scene, err)) {
		survey_finish(&show->survey);
		plan_make(&show->plan, params, &show->survey, scene, err);
	}
	scene_reader_close(&reader);
	return !error_failed(err);
}

static bool
open_pass(struct pass *pass, const struct production *show, bool plain, struct error *err)
{
	struct scene *scene = &pass->reader.scene;

	*pass = (struct pass){.index = -1};
	return replay_open(&show->replay, &pass->reader, plain, err) &&
	       state_world(scene, show->plan.up_axis == UP_Z ? UP_Z : UP_UNKNOWN, NAN, err);
}

static bool
next_frame(struct pass *pass, const struct plan *plan, struct error *err)
{
	if (++pass->index < plan->made_frames)
		scene_begin_frame(&pass->reader.scene, pass->index, false);
	return plan->made_frames > 0 ? pass->index < plan->made_frames
	                             : scene_reader_next(&pass->reader, err);
}

static void
close_pass(struct pass *pass)
{
	dresser_free(&pass->dresser);
	scene_reader_close(&pass->reader);
}

/* The camera frames the body even if it is left out, and stays put while nothing is in sight. */
static bool
rehearse(struct production *show, struct error *err)
{
	struct plan *plan = &show->plan;
	struct spotter spotter = {.figures_only = plan->figures_only};
	struct bounds seen = show->survey.shapes;
	struct pass pass;
	struct scene *scene = &pass.reader.scene;

	if (bounds_empty(seen) || vec3_length(bounds_size(seen)) == 0)
		seen = bounds_around(vec3_scale(plan->up, plan->floor.height + plan->size / 4),
		                     vec3_scale(vec3(1, 1, 1), plan->size / 4));
	if (open_pass(&pass, show, false, err))
		show->follow.params =
			(struct follow_params){plan->up, rate_value(scene_rate(scene)),
		                               show->survey.opening_frames, plan->roam};
	while (!error_failed(err) && next_frame(&pass, plan, err)) {
		const struct framing framing =
			follow_framing(&show->follow, plan_back(plan, pass.index));
		struct sighting sighting;

		if (!dresser_dress(&pass.dresser, &plan->mannequin, scene, err) ||
		    !spotter_sight(&spotter, scene, &framing, &sighting, err))
			break;
		if (bounds_empty(sighting.box) || vec3_length(bounds_size(sighting.box)) == 0)
			sighting = sighting_of_box(seen, &framing);
		seen = sighting.box;
		follow_add(&show->follow, &sighting, framing.back, scene->cut, err);
	}
	close_pass(&pass);
	spotter_free(&spotter);
	return !error_failed(err) && follow_plan(&show->follow, err);
}

/* What moves from frame to frame; NULL for what was not added. */
struct rigging {
	struct thing *sun, *camera;
};

static bool
build_set(const struct production *show, struct scene *scene, struct rigging *rigging,
          struct error *err)
{
	const struct plan *plan = &show->plan;
	const long frames = plan->made_frames > 0 ? plan->made_frames : show->survey.last_frame + 1;

	if (plan->made_frames > 0 || show->survey.frame_count > 1)
		scene_set_real(scene, &scene->clip, KEY_FRAMES, (double)frames, err);
	if (plan->parts & STAGE_FLOOR)
		set_add_floor(scene, &plan->floor, plan->size, err);
	if (plan->parts & STAGE_LIGHTS)
		rigging->sun = set_add_lights(scene, plan->size, err);
	if (plan->parts & STAGE_CAMERA)
		rigging->camera = set_add_camera(scene, show->follow.aspect, err);
	return !error_failed(err);
}

static bool
stage_frame(struct production *show, struct pass *pass, const struct rigging *rigging,
            struct error *err)
{
	struct scene *scene = &pass->reader.scene;
	const long index = pass->index < 0 ? 0 : pass->index;
	struct aim aim;

	if (show->plan.parts & STAGE_BODY)
		dresser_dress(&pass->dresser, &show->plan.mannequin, scene, err);
	if (rigging->sun)
		set_turn_sun(scene, rigging->sun, plan_back(&show->plan, index), err);
	if (rigging->camera && follow_aim(&show->follow, index, &aim, err))
		set_aim_camera(scene, rigging->camera, &aim, err);
	return scene_settle(scene, err);
}

static bool
perform(struct production *show, struct scene_writer *writer, struct error *err)
{
	struct rigging rigging = {0};
	struct pass pass;
	struct scene *scene = &pass.reader.scene;

	if (open_pass(&pass, show, writer->plain, err) && build_set(show, scene, &rigging, err))
		while (stage_frame(show, &pass, &rigging, err) && scene_write(writer, scene, err) &&
		       next_frame(&pass, &show->plan, err))
			continue;
	scene_write_trailer(writer, scene, err);
	close_pass(&pass);
	return !error_failed(err);
}

bool
stage_run(const struct stage_params *params, const char *const *paths, struct scene_writer *writer,
          struct error *err)
{
	struct production show = {0};

	if (survey_clip(&show, params, paths, writer->plain, err) &&
	    (!(show.plan.parts & STAGE_CAMERA) || rehearse(&show, err))) {
		if (show.survey.has_unrun_keys && show.plan.parts & STAGE_CAMERA)
			error_warn(err, NOWHERE,
			           "the camera cannot follow keys that were never run; put animate "
			           "before stage");
		perform(&show, writer, err);
	}
	follow_free(&show.follow);
	plan_free(&show.plan);
	survey_free(&show.survey);
	replay_free(&show.replay);
	return !error_failed(err);
}

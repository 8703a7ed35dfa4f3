/* Three passes: study the clip, rehearse it for the camera, and perform it. */
#include "stage/stage.h"

#include "scene/settle.h"
#include "stage/row.h"
#include "stage/set.h"
#include "stage/spotter.h"
#include "stage/strobe.h"

const char *const stage_part_names[] = {"body", "floor", "lights", "camera", NULL};

static const double usual_trail_time = 1.5; /* seconds, in a film */

struct production {
	struct study study;
	struct follow follow;
	struct trails trails;
	struct thing *sun, *camera; /* NULL for what was not added */
	bool warned_of_floor;
};

struct stage_params
stage_defaults(void)
{
	return (struct stage_params){.up = UP_UNKNOWN,
	                             .figure = FIGURE_UNKNOWN,
	                             .unit = NAN,
	                             .floor = NAN,
	                             .girth = 1,
	                             .azimuth = NAN,
	                             .elevation = NAN,
	                             .turntable = NAN,
	                             .spacing = NAN,
	                             .trail_time = NAN};
}

static bool
study_scene(struct study *study, const struct stage_params *params, const char *const *paths,
            bool plain, struct error *err)
{
	const struct scene_reader_params input = {.paths = paths, .plain = plain};
	struct scene_reader reader;

	if (scene_reader_open(&reader, &input, err) &&
	    study_begin(study, params, &reader.scene, err))
		while (scene_reader_next(&reader, err) && study_watch(study, &reader.scene, err))
			continue;
	study_finish(study, params, &reader.scene, err);
	scene_reader_close(&reader);
	return !error_failed(err);
}

/* While nothing is in sight, the camera keeps to the box that was last `seen`. */
static bool
rehearse_frame(struct follow *follow, struct spotter *spotter, struct scene *scene,
               struct vec3 back, struct bounds *seen, struct error *err)
{
	const struct framing framing = follow_framing(follow, back);
	struct sighting sighting;

	if (!spotter_sight(spotter, scene, &framing, &sighting, err))
		return false;
	if (bounds_empty(sighting.box) || vec3_length(bounds_size(sighting.box)) == 0)
		sighting = sighting_of_box(*seen, &framing);
	*seen = sighting.box;
	return follow_add(follow, &sighting, back, scene->cut, err);
}

static struct bounds
likely_box(const struct study *study)
{
	const struct bounds shapes = study->survey.shapes;
	const double half = study->plan.size / 4;

	if (!bounds_empty(shapes) && vec3_length(bounds_size(shapes)) > 0)
		return shapes;
	return bounds_around(vec3_scale(study->plan.up, study->plan.floor.height + half),
	                     vec3(half, half, half));
}

/* The camera frames the body even if it is left out. */
static bool
rehearse(struct production *show, bool fixed, struct error *err)
{
	const struct plan *plan = &show->study.plan;
	struct spotter spotter = {.figures_only = plan->figures_only};
	struct bounds seen = likely_box(&show->study);
	struct pass pass;

	if (pass_open(&pass, &show->study, false, err))
		show->follow.params = (struct follow_params){
			plan->up, rate_value(scene_rate(pass.scene)),
			show->study.survey.opening_frames, plan->has_figure, fixed};
	while (!error_failed(err) && pass_next(&pass, err) && pass_dress(&pass, err))
		rehearse_frame(&show->follow, &spotter, pass.scene, plan_back(plan, pass.index),
		               &seen, err);
	pass_close(&pass);
	spotter_free(&spotter);
	return !error_failed(err) && follow_plan(&show->follow, err);
}

static bool
build_set(struct production *show, struct scene *scene, struct error *err)
{
	const struct plan *plan = &show->study.plan;

	if (plan->parts & STAGE_FLOOR)
		set_add_floor(scene, &plan->floor, plan->size,
		              fmax(plan->size, show->follow.size / 2), err);
	if (plan->parts & STAGE_LIGHTS)
		show->sun = set_add_lights(scene, plan->size, err);
	if (plan->parts & STAGE_CAMERA)
		show->camera = set_add_camera(scene, show->follow.fov, show->follow.aspect, err);
	return !error_failed(err);
}

static bool
move_set(struct production *show, struct scene *scene, long index, struct error *err)
{
	const struct plan *plan = &show->study.plan;
	struct aim aim;

	if (show->sun)
		set_turn_sun(scene, show->sun, plan_back(plan, index), err);
	if (!show->camera || !follow_aim(&show->follow, index, &aim, err))
		return scene_settle(scene, err);
	if (plan->parts & STAGE_FLOOR &&
	    vec3_dot(aim.position, vec3_sub(plan->up, plan->floor.slope)) < plan->floor.height &&
	    !show->warned_of_floor) {
		error_warn(err, NOWHERE, "the camera is under the floor; try --without floor");
		show->warned_of_floor = true;
	}
	return set_aim_camera(scene, show->camera, &aim, err) && scene_settle(scene, err);
}

static bool
stage_frame(struct production *show, struct pass *pass, struct error *err)
{
	const bool apart = pass->scene->cut || pass->index <= show->study.survey.opening_frames;

	if (show->study.plan.parts & STAGE_BODY)
		pass_dress(pass, err);
	if (pass->index >= 0 && !error_failed(err))
		trails_extend(&show->trails, pass->scene, pass->scene, vec3(0, 0, 0), apart, err);
	return move_set(show, pass->scene, pass->index < 0 ? 0 : pass->index, err);
}

static bool
perform(struct production *show, struct scene_writer *writer, struct error *err)
{
	const struct survey *survey = &show->study.survey;
	const long made = show->study.plan.made_frames;
	struct pass pass;

	if (pass_open(&pass, &show->study, writer->plain, err) &&
	    (made > 0 || survey->frame_count > 1))
		scene_set_real(pass.scene, &pass.scene->clip, KEY_FRAMES,
		               (double)(survey->last_frame + (made > 0 ? made : 1)), err);
	if (!error_failed(err) && build_set(show, pass.scene, err))
		while (stage_frame(show, &pass, err) && scene_write(writer, pass.scene, err) &&
		       pass_next(&pass, err))
			continue;
	scene_write_trailer(writer, pass.scene, err);
	pass_close(&pass);
	return !error_failed(err);
}

static bool
make_strobe(struct production *show, const struct stage_params *params, struct scene_writer *writer,
            struct error *err)
{
	struct spotter spotter = {0};
	struct bounds seen = likely_box(&show->study);
	struct scene still;

	scene_init(&still);
	show->follow.params = (struct follow_params){.up = show->study.plan.up, .fixed = true};
	if (strobe_expose(&still, &show->study, params, &show->trails, err) &&
	    rehearse_frame(&show->follow, &spotter, &still, show->study.plan.back, &seen, err) &&
	    follow_plan(&show->follow, err) && build_set(show, &still, err) &&
	    move_set(show, &still, 0, err) && scene_write(writer, &still, err))
		scene_write(writer, &still, err); /* as its only frame */
	spotter_free(&spotter);
	scene_free(&still);
	return !error_failed(err);
}

static bool
produce(struct production *show, const struct stage_params *params, struct scene_writer *writer,
        struct error *err)
{
	const struct plan *plan = &show->study.plan;
	const double usual_time = params->strobe > 0 ? INFINITY : usual_trail_time;

	show->trails = (struct trails){
		params->trails, params->trail_count, 0.004 * plan->size * params->girth,
		.lifetime = isnan(params->trail_time) ? usual_time : params->trail_time};
	if (show->study.survey.has_unrun_keys && (plan->parts & STAGE_CAMERA || params->strobe > 0))
		error_warn(err, NOWHERE,
		           "the scene has keys or tracks that were never run; put animate before "
		           "stage");
	if (params->strobe > 0)
		return make_strobe(show, params, writer, err);
	return (!(plan->parts & STAGE_CAMERA) || rehearse(show, params->fixed, err)) &&
	       perform(show, writer, err);
}

bool
stage_run(const struct stage_params *params, const char *const *paths, struct scene_writer *writer,
          struct error *err)
{
	struct production show = {0};

	if (params->row ? row_study(&show.study, params, paths, err)
	                : study_scene(&show.study, params, paths, writer->plain, err))
		produce(&show, params, writer, err);
	trails_free(&show.trails);
	follow_free(&show.follow);
	study_free(&show.study);
	return !error_failed(err);
}

#include "stage/row.h"

#include "anim/animator.h"
#include "base/path.h"
#include "scene/mirror.h"
#include "scene/settle.h"
#include "stage/palette.h"

static const double usual_spacing = 0.55;

struct member {
	struct study study;
	struct pass pass;
	struct mirror mirror;
	char *prefix;
	bool has_ended;
};

/* `rate` is unknown for the first clip, which then sets it. */
static bool
study_member(struct study *study, const struct stage_params *wishes, const char *path,
             struct rate *rate, struct error *err)
{
	const struct timeline_params input = {.input.paths = (const char *const[]){path, NULL},
	                                      .fps = *rate};
	struct stage_params params = stage_defaults();
	struct animator animator = {0};
	struct timeline timeline;

	params.up = wishes->up;
	params.unit = wishes->unit;
	params.girth = wishes->girth;
	params.without = STAGE_CAMERA;
	if (timeline_open(&timeline, &input, err) && animator_open(&animator, &timeline, err) &&
	    study_begin(study, &params, timeline.scene, err)) {
		*rate = scene_rate(timeline.scene);
		while (timeline_next(&timeline, err) &&
		       animator_apply(&animator, timeline.scene, err) &&
		       study_watch(study, timeline.scene, err))
			continue;
		if (timeline_finish(&timeline, err))
			study_finish(study, &params, timeline.scene, err);
	}
	animator_free(&animator);
	timeline_close(&timeline);
	return !error_failed(err);
}

static struct thing *
add_paint(struct scene *scene, const char *clip, const char *side, struct vec3 color,
          struct error *err)
{
	struct thing *paint =
		scene_declare_print(scene, KIND_MATERIAL, err, "stage/%s%s", clip, side);

	scene_set_vector(scene, paint, KEY_COLOR, color, err);
	scene_set_real(scene, paint, KEY_ROUGHNESS, 0.42, err);
	return paint;
}

/* A clip's holder is named after its file. Its left side is paler, its right darker. */
static struct thing *
add_holder(struct scene *scene, const char *path, struct vec3 color, struct error *err)
{
	const char *base =
		path_is_dash(path) || path_is_descriptor(path) ? "clip" : path_base(path);

	struct thing *holder = scene_declare_print(scene, KIND_NODE, err, "%.*s",
	                                           (int)path_stem_length(base), base);

	if (!holder)
		return NULL;
	add_paint(scene, holder->name, "/left", vec3_mix(color, vec3(0.85, 0.85, 0.85), 0.3), err);
	add_paint(scene, holder->name, "/right", vec3_scale(color, 0.5), err);
	scene_set_target(scene, holder, KEY_MATERIAL,
	                 add_paint(scene, holder->name, "", color, err), err);
	return error_failed(err) ? NULL : holder;
}

/* Puts the floor under the clip's start at x, with its own front towards +z. */
static void
place_holder(struct scene *scene, struct thing *holder, const struct member *member, double x,
             struct error *err)
{
	const struct plan *plan = &member->study.plan;
	const double unit = 1 / scene_metre(member->pass.scene);
	const struct vec3 top = vec3_unit(vec3_sub(plan->up, plan->floor.slope), plan->up),
			  front = vec3_across(top, plan->front);
	const struct quat turn = quat_inverse(quat_from_axes(vec3_cross(top, front), top, front));
	const struct vec3 foot =
		vec3_step(vec3_reject(plan->start, plan->up), plan->up,
	                  plan->floor.height + vec3_dot(plan->start, plan->floor.slope));

	scene_set_vector(scene, holder, KEY_POS,
	                 vec3_step(vec3(x, 0, 0), quat_rotate(turn, foot), -unit), err);
	scene_set_quat(scene, holder, turn, err);
	scene_set_vector(scene, holder, KEY_SCALE, vec3(unit, unit, unit), err);
}

/* Opens the clip at its first real frame, and declares it so. */
static bool
join_row(struct scene *scene, struct member *member, const char *path, size_t index,
         struct error *err)
{
	const struct thing *holder = add_holder(scene, path, palette_color(index), err);

	if (!holder || !pass_open(&member->pass, &member->study, false, err))
		return false;
	while (member->pass.index < member->study.survey.opening_frames)
		if (!pass_next(&member->pass, err))
			return false;
	member->prefix = value_scoped_name(holder->name, "/", err);
	member->mirror = (struct mirror){member->prefix, holder->name, .shapes_only = true};
	return member->prefix && mirror_update(&member->mirror, scene, member->pass.scene, err);
}

static bool
line_up(struct scene *scene, struct member *members, const char *const *paths, double spacing,
        struct error *err)
{
	double size = 0, least = INFINITY;

	for (size_t i = 0; paths[i]; i++) {
		if (!join_row(scene, &members[i], paths[i], i, err))
			return false;
		const double own = members[i].study.plan.size / scene_metre(members[i].pass.scene);
		size = fmax(size, own);
		least = fmin(least, own);
	}
	if (size > 20 * least)
		error_warn(err, NOWHERE,
		           "the clips are from %.3g to %.3g m across; a world record can correct a "
		           "file's unit",
		           least, size);
	for (size_t i = 0; paths[i]; i++)
		place_holder(scene, scene_find(scene, members[i].mirror.holder), &members[i],
		             (double)i * spacing * size, err);
	return scene_settle(scene, err);
}

/* False once every clip has ended. Until then the shorter ones hold still. */
static bool
advance(struct scene *scene, struct member *members, size_t count, struct error *err)
{
	bool goes_on = !scene->framed;

	for (size_t i = 0; i < count && scene->framed; i++) {
		members[i].has_ended = members[i].has_ended || !pass_next(&members[i].pass, err);
		goes_on |= !members[i].has_ended;
	}
	if (!goes_on)
		return false;
	scene_begin_frame(scene, scene->framed ? scene->frame + 1 : 0, false);
	for (size_t i = 0; i < count; i++)
		mirror_update(&members[i].mirror, scene, members[i].pass.scene, err);
	return scene_settle(scene, err);
}

bool
row_study(struct study *study, const struct stage_params *params, const char *const *paths,
          struct error *err)
{
	struct stage_params together = *params;
	struct rate rate = {0};
	struct scene scene;
	size_t count = 0;
	bool moves = false;

	while (paths[count])
		count++;
	struct member *members = memory_new(count, sizeof *members, err);
	if (!members)
		return false;
	for (size_t i = 0;
	     i < count && study_member(&members[i].study, params, paths[i], &rate, err); i++)
		moves |= members[i].study.survey.frame_count > 1;
	together.up = UP_Y;
	together.unit = 1;
	together.floor = isnan(params->floor) ? 0 : params->floor;
	scene_init(&scene);
	if (scene_set_rate(&scene, rate, err) &&
	    line_up(&scene, members, paths,
	            isnan(params->spacing) ? usual_spacing : params->spacing, err) &&
	    study_begin(study, &together, &scene, err)) {
		while ((!moves || advance(&scene, members, count, err)) &&
		       study_watch(study, &scene, err) && moves)
			continue;
		study_finish(study, &together, &scene, err);
	}
	scene_free(&scene);
	for (size_t i = 0; i < count; i++) {
		pass_close(&members[i].pass);
		study_free(&members[i].study);
		free(members[i].prefix);
	}
	free(members);
	return !error_failed(err);
}

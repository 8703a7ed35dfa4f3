#include "stage/plan.h"

#include "anim/symmetry.h"
#include "base/limits.h"
#include "geom/framing.h"

static const double usual_turntable = 6; /* seconds */

/* Floors, lights and cameras are typed with y up in mind, unless the world says otherwise. */
static enum up_axis
find_up(const struct survey *survey, const struct scene *scene)
{
	if (thing_find(&scene->world, KEY_UP) || survey->has_plane || survey->has_light ||
	    survey->has_camera)
		return (enum up_axis)thing_int(&scene->world, KEY_UP);
	return skeleton_guess_up(&survey->skeleton);
}

static double
diagonal(struct bounds box)
{
	return bounds_empty(box) ? 0 : vec3_length(bounds_size(box));
}

/* A floor that is added alone is there for a simulation: level, and under what is to fall on it. */
static bool
find_floor(struct plan *plan, const struct survey *survey, bool is_alone, struct error *err)
{
	const bool has_shapes = !bounds_empty(survey->shapes);
	struct ground *floor = &plan->floor;

	/* A mesh may have a ground sheet of its own, and two faces in one place flicker. */
	const double gap = survey->has_mesh && !is_alone ? 1e-4 * plan->size : 0;

	if (!ground_find(floor, &plan->mannequin, plan->up, !is_alone && !has_shapes, err))
		return false;
	floor->height = fmin(floor->height, ground_under_skins(survey, plan->up, plan->size));
	if (!bounds_empty(survey->rigid))
		floor->height = fmin(floor->height, vec3_dot(survey->rigid.low, plan->up) - gap);
	if (!isfinite(floor->height) ||
	    (is_alone && survey->skeleton.size == 0 && floor->height > 0))
		floor->height = 0;
	return true;
}

static struct vec3
middle_in(const struct skeleton *skeleton, size_t pose)
{
	return bounds_centre(skeleton_bounds(skeleton, skeleton_pose(skeleton, pose)));
}

/* The box swept by the middle of the skeletons. */
static struct bounds
path_of(const struct skeleton *skeleton)
{
	struct bounds path = BOUNDS_EMPTY;

	for (size_t i = 0; i < skeleton->pose_count && skeleton->size > 0; i++)
		path = bounds_add(path, middle_in(skeleton, i));
	return path;
}

static void
choose_subject(struct plan *plan, const struct survey *survey, double metre)
{
	const struct skeleton *skeleton = &survey->skeleton;
	const double figures = skeleton->size > 0 ? fmax(skeleton->size, survey->largest_worn) : 0;
	const struct bounds path = path_of(skeleton);

	plan->has_figure = figures > 0;
	plan->start = plan->has_figure               ? middle_in(skeleton, 0)
	              : bounds_empty(survey->shapes) ? vec3(0, 0, 0)
	                                             : bounds_centre(survey->shapes);
	plan->travels = plan->has_figure ? diagonal(path) > 0.6 * figures
	                                 : diagonal(survey->shapes) > 2 * survey->largest;
	plan->figures_only = plan->has_figure && survey->moves && !bounds_empty(survey->scenery) &&
	                     diagonal(bounds_join(path, survey->scenery)) > 2.5 * figures;
	plan->size =
		plan->has_figure ? figures : fmin(diagonal(survey->shapes), 6 * survey->largest);
	if (!(plan->size > 0))
		plan->size = 2 * metre;
}

/* A stride shows best from the side, a gesture from the front, and an animal from its flank. */
static double
usual_azimuth(const struct plan *plan, const struct stage_params *params)
{
	if (!plan->has_front)
		return params->strobe > 0 ? 0 : 25;
	if (params->strobe > 0 && plan->travels)
		return params->row ? -55 : -80;
	if (params->row)
		return -25;
	if (!plan->mannequin.has_person)
		return -60;
	return plan->travels ? -52 : -25;
}

static struct vec3
choose_view(const struct plan *plan, const struct stage_params *params)
{
	const double usual_elevation = plan->has_front ? 11 : 18;

	return framing_bearing(plan->front, plan->up,
	                       isnan(params->azimuth) ? usual_azimuth(plan, params)
	                                              : params->azimuth,
	                       isnan(params->elevation) ? usual_elevation : params->elevation);
}

static bool
choose_turntable(struct plan *plan, const struct stage_params *params, const struct survey *survey,
                 const struct scene *scene, struct error *err)
{
	const double fps = rate_value(scene_rate(scene));
	const double stated =
		scene->framed ? (double)survey->frame_count
			      : thing_real_or(&scene->clip, KEY_FRAMES, usual_turntable * fps);
	const bool by_itself = !survey->moves && !survey->has_unrun_keys && !params->fixed;
	const double frames = round(!isnan(params->turntable) ? params->turntable * fps
	                            : by_itself               ? stated
	                                                      : 0);

	if (frames < 2 || !(plan->parts & STAGE_CAMERA))
		return true;
	if (frames > LIMIT_FRAMES)
		return error_set(err, "the turntable would have %.0f frames; the limit is %d",
		                 frames, LIMIT_FRAMES);
	plan->turn = 360 / frames;
	plan->made_frames = survey->frame_count > 1 || survey->has_unrun_keys ? 0 : (long)frames;
	return true;
}

/* Its build, its front and the way up show in a figure only until it falls in a heap. */
static bool
study_figures(struct plan *plan, const struct stage_params *params, struct survey *survey,
              const struct scene *scene, struct error *err)
{
	struct skeleton *skeleton = &survey->skeleton;
	const size_t all = skeleton->pose_count;

	skeleton->pose_count = survey->firm_poses;
	plan->up_axis = find_up(survey, scene);
	plan->up = vec3_axis(plan->up_axis == UP_Z ? 2 : 1);
	symmetry_find_sides(skeleton, plan->up);

	const struct vec3 facing = symmetry_facing(skeleton, plan->up);
	plan->has_front = vec3_length(facing) > 0;
	plan->front = vec3_unit(facing, framing_front(plan->up));
	mannequin_fit(&plan->mannequin, skeleton, plan->up, params->figure, params->girth, err);
	skeleton->pose_count = all;
	return !error_failed(err);
}

bool
plan_make(struct plan *plan, const struct stage_params *params, struct survey *survey,
          const struct scene *scene, struct error *err)
{
	const unsigned wanted = (params->only ? params->only : STAGE_ALL) & ~params->without;
	const unsigned missing =
		STAGE_BODY | params->replace | (survey->has_plane ? 0 : STAGE_FLOOR) |
		(survey->has_light ? 0 : STAGE_LIGHTS) | (survey->has_camera ? 0 : STAGE_CAMERA);

	if (!study_figures(plan, params, survey, scene, err))
		return false;
	choose_subject(plan, survey, scene_metre(scene));
	plan->parts = wanted & missing;
	plan->floor.height = params->floor;
	if (isnan(params->floor) && !find_floor(plan, survey, wanted == STAGE_FLOOR, err))
		return false;
	if ((wanted & ~missing & STAGE_FLOOR) && !isnan(params->floor) && !params->row)
		error_warn(err, NOWHERE,
		           "the scene has a plane, so --floor adds no floor; declare one, or use "
		           "--replace floor");
	plan->back = survey->has_camera ? survey->camera_back : choose_view(plan, params);
	if (survey->has_camera && (params->fixed || !isnan(params->azimuth) ||
	                           !isnan(params->elevation) || params->turntable > 0))
		error_warn(err, NOWHERE,
		           "the scene has a camera, so the options for one do nothing without "
		           "--replace camera");
	else if (survey->has_camera && params->strobe > 0 && !plan->travels && params->spacing != 0)
		error_warn(err, NOWHERE,
		           "the scene's own camera may miss the poses; try --replace camera");
	return params->strobe > 0 || choose_turntable(plan, params, survey, scene, err);
}

struct vec3
plan_back(const struct plan *plan, long index)
{
	return quat_rotate(quat_about(plan->up, -plan->turn * (double)index), plan->back);
}

void
plan_free(struct plan *plan)
{
	mannequin_free(&plan->mannequin);
}

#include "warp/course.h"

#include "geom/camera.h"

enum { SWEEP_FRAMES = 48, MOVE_FRAMES = 96 };

/* A move slides the nearest things over the farthest by this share of the width, either way. */
#define PARALLAX 0.025

/* A dolly goes this share of the way to the nearest things. */
#define APPROACH 0.22

bool
course_open(struct course *course, const struct reference *first, struct error *err)
{
	const struct warp_params *params = course->params;
	const long left = first->picture.tag.left;

	course->range = first->range;
	course->width = params->width > 0 ? params->width : first->projector.width;
	course->height = params->width > 0 ? params->height : first->projector.height;
	if (params->frames > 0)
		course->count = params->frames;
	else if (params->move != MOVE_NONE || params->from != params->to)
		course->count = left > 0 && !params->gathers ? left + 1
		                : params->move != MOVE_NONE  ? MOVE_FRAMES
		                                             : SWEEP_FRAMES;
	return !params->path ||
	       tour_open(&course->tour, params->path, params->camera, RANGE_ALL, err);
}

bool
course_advance(struct course *course, long index, struct image_tag *tag, struct error *err)
{
	struct tour *tour = &course->tour;

	if (course->params->path && (index == 0 || tour->reader.has_frames) &&
	    !tour_next(tour, (double)course->width / course->height, err))
		return false;
	if (tour->reader.has_frames) {
		tag->frame = tour->tag.frame;
		tag->left = tour->tag.left;
		tag->fps = tour->tag.fps;
	} else if (course->count > 0) {
		tag->frame = index;
		tag->left = course->count - 1 - index;
		tag->fps = rate_or_default(tag->fps);
	}
	return course->count == 0 || index < course->count;
}

static void
set_half_height(struct camera *camera, double tangent)
{
	camera->fov = clamp(fov_from_tangent(tangent), 1e-6, 179);
}

/* A lone picture has a supposed partner, a baseline to its right. */
static struct camera
camera_at(const struct reference *references, size_t count, double at, double baseline)
{
	const size_t first = count > 1 ? (size_t)clamp(at, 0, (double)count - 2) : 0;
	const double share = at - (double)first;
	struct camera camera = references[first].projector.camera;

	if (count == 1) {
		camera.position =
			vec3_step(camera.position, references->projector.right, share * baseline);
		return camera;
	}
	const struct camera *next = &references[first + 1].projector.camera;

	camera.position = vec3_mix(camera.position, next->position, share);
	camera.rotation = quat_slerp(camera.rotation, next->rotation, share);
	set_half_height(&camera,
	                mix(fov_tangent(camera.fov), fov_tangent(next->fov), clamp(share, 0, 1)));
	for (int axis = 0; axis < 2; axis++)
		camera.shift[axis] = mix(camera.shift[axis], next->shift[axis], share);
	return camera;
}

/*
 * Each is a loop. The picture is shifted, not turned, to hold the focus still, so that it keeps
 * its shape. Returns the zoom that hides what its borders would lack.
 */
static double
move(struct camera *camera, const struct course *course, double turns)
{
	const struct warp_params *params = course->params;
	const struct relief_range range = course->range;
	const double angle = 2 * M_PI * turns, half = fov_tangent(camera->fov),
		     across = half * course->width / course->height;
	const double spread = fmax(range.near - range.far, 0.25 * range.near) + 1e-12,
		     focus = params->focus > 0 ? 1 / params->focus : range.middle;

	if (params->move == MOVE_DOLLY) {
		camera->position =
			vec3_add(camera->position,
		                 quat_rotate(camera->rotation,
		                             vec3(0, 0,
		                                  params->amount * APPROACH * (cos(angle) - 1) / 2 /
		                                          (range.near + 1e-12))));
		return 1;
	}
	const double reach = params->amount * PARALLAX * 2 * across / spread,
		     rise = params->move == MOVE_ORBIT ? 0.5 * reach : 0;
	const struct vec3 way = {reach * sin(angle), rise * cos(angle), 0};
	const double lacking =
		fmax(range.near - focus, focus - range.far) * fmax(reach / across, rise / half);

	camera->position = vec3_add(camera->position, quat_rotate(camera->rotation, way));
	camera->shift[0] -= way.x * focus;
	camera->shift[1] -= way.y * focus;
	return 1 / (1 - fmin(lacking, 0.3));
}

bool
course_outlook(const struct course *course, long index, const struct reference *references,
               size_t count, struct outlook *outlook, struct error *err)
{
	const struct warp_params *params = course->params;
	const struct projector *first = &references->projector;
	struct camera camera;
	double zoom = 1;

	outlook->at = mix(params->from, params->to,
	                  course->count > 1 ? (double)index / (double)(course->count - 1) : 0);
	if (params->path) {
		camera = eye_projector(&course->tour.eye, course->width, course->height).camera;
		if (camera.projection != PROJECTION_PERSPECTIVE)
			return error_at(
				err, ((struct location){.file = params->path}),
				"its camera is %s, and warp makes only views in perspective",
				projection_names[camera.projection]);
	} else {
		camera = camera_at(references, count, outlook->at, params->baseline);
		set_half_height(&camera,
		                fov_tangent(camera.fov) *
		                        fmin((double)first->width * course->height /
		                                     ((double)first->height * course->width),
		                             1));
		zoom = params->move != MOVE_NONE
		               ? move(&camera, course, (double)index / (double)course->count)
		               : 1;
	}
	set_half_height(&camera,
	                fov_tangent(camera.fov) / (params->zoom > 0 ? params->zoom : zoom));
	outlook->projector = projector_make(&camera, course->width, course->height);
	return true;
}

void
course_close(struct course *course)
{
	tour_close(&course->tour);
}

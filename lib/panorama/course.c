#include "panorama/course.h"

#include "base/limits.h"
#include "base/number.h"

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, USUAL_FOV = 60, USUAL_CYLINDER_FOV = 90 };

static const char *
scan_numbers(const char *text, double *numbers, int count, double low, double high)
{
	for (int i = 0; text && i < count; i++) {
		text = i > 0 && *text++ != ',' ? NULL : number_scan(text, &numbers[i]);
		if (numbers[i] < low || numbers[i] > high)
			return NULL;
	}
	return text;
}

static bool
read_sweep(struct course *course, struct course_sweep *sweep, const char *name, const char *text,
           double low, double high, struct error *err)
{
	const int count = sweep == &course->at ? 3 : 1;

	if (!text)
		return true;
	const char *rest = scan_numbers(text, sweep->from, count, low, high);
	const bool moves = rest && *rest == ':';

	course->sweeps |= moves;
	rest = scan_numbers(moves ? rest + 1 : text, sweep->to, count, low, high);
	return (rest && !*rest) ||
	       error_misuse(err, "--%s wants %s from %g to %g, or FROM:TO, not \"%.40s\"", name,
	                    count > 1 ? "X,Y,Z, each" : "a number", low, high, text);
}

static double
aspect_of(const struct course_params *params)
{
	return params->width ? (double)params->width / params->height
	                     : (double)USUAL_WIDTH / USUAL_HEIGHT;
}

static bool
open_tour(struct course *course, struct error *err)
{
	const struct course_params *params = &course->params;

	if (!params->path)
		return !params->camera || error_misuse(err, "--camera needs a scene, from --path");
	if (params->at)
		return error_misuse(err, "--at and --path both place the eye; give one of them");
	if (!tour_open(&course->tour, params->path, params->camera, RANGE_ALL, err) ||
	    !tour_next(&course->tour, aspect_of(params), err))
		return false;
	course->is_toured = course->tour.reader.has_frames;
	return !course->is_toured || (!params->frames && !rate_known(params->fps)) ||
	       error_misuse(err, "%s has frames of its own, so --frames and --fps do not apply",
	                    params->path);
}

bool
course_open(struct course *course, const struct course_params *params, struct error *err)
{
	*course =
		(struct course){.params = *params,
	                        .selection.range = params->range.step ? params->range : RANGE_ALL};
	return read_sweep(course, &course->yaw, "yaw", params->yaw, -1e6, 1e6, err) &&
	       read_sweep(course, &course->pitch, "pitch", params->pitch, -360, 360, err) &&
	       read_sweep(course, &course->roll, "roll", params->roll, -1e6, 1e6, err) &&
	       read_sweep(course, &course->fov, "fov", params->fov, 0.001, 179, err) &&
	       read_sweep(course, &course->at, "at", params->at, -1e9, 1e9, err) &&
	       open_tour(course, err);
}

bool
course_next(struct course *course, const struct image_tag *input, struct error *err)
{
	const struct course_params *params = &course->params;
	struct image_tag *tag = &course->tag;

	*tag = *input;
	if (course->is_toured) {
		if (course->count > 0 && !tour_next(&course->tour, aspect_of(params), err))
			return false;
		*tag = course->tour.tag;
	} else if (params->frames > 0) {
		if (course->count == params->frames)
			return false;
		tag->frame = course->count;
		tag->left = params->frames - 1 - course->count;
		tag->fps = rate_known(input->fps) ? input->fps : RATE_DEFAULT;
	}
	if (rate_known(params->fps))
		tag->fps = params->fps;
	if (course->sweeps && !params->frames &&
	    (tag->left == TAG_UNKNOWN || tag->left + course->count == 0))
		return error_misuse(err, "FROM:TO needs the length of the clip; give --frames");
	course->share = course->sweeps && course->count > 0
	                        ? (double)course->count / (double)(course->count + tag->left)
	                        : 0;
	course->count++;
	if (tag->left == TAG_UNKNOWN || tag->left > course->selection.owed)
		course->selection.owed = 0; /* the readers see to clips that break off */
	const long left = tag->left;

	if (!selection_add(&course->selection, tag, err))
		return false;
	if (course_leads(course) && left != TAG_UNKNOWN)
		tag->left =
			range_count_after(course->selection.range, tag->frame, tag->frame + left);
	return true;
}

static double
swept(const struct course *course, const struct course_sweep *sweep, int index)
{
	return sweep->from[index] + (sweep->to[index] - sweep->from[index]) * course->share;
}

/* The degrees from top to bottom that a cylinder has, about its horizon. */
static double
cylinder_fov(const struct chart *chart)
{
	return atan((chart->projector.height / 2.0 - fabs(chart->horizon)) *
	            chart->projector.pixel) *
	       360 / M_PI;
}

static double
usual_fov(const struct chart *source, enum projection projection)
{
	const double own = source->projector.camera.projection == PROJECTION_CYLINDRICAL
	                           ? cylinder_fov(source)
	                           : 0;

	if (projection == PROJECTION_CYLINDRICAL)
		return own > 0 ? own : USUAL_CYLINDER_FOV;
	return own > 0 && own < USUAL_FOV ? own : USUAL_FOV;
}

/* A panorama keeps the source's count of pixels round the horizon, as far as the limits allow. */
static void
choose_size(const struct chart *source, const struct camera *camera, int *width, int *height)
{
	const struct projector *from = &source->projector;
	const double around = from->camera.projection == PROJECTION_CUBE
	                              ? 4.0 * from->width / CUBE_COLUMNS
	                              : 2 * M_PI / from->pixel;
	const double across = clamp(round(around * camera->span / 360), 1, LIMIT_IMAGE_SIDE);
	const int face = (int)clamp(round(around / 4), 1, LIMIT_IMAGE_SIDE);

	*width = (int)across;
	switch (camera->projection) {
	case PROJECTION_CYLINDRICAL:
		*height = (int)clamp(
			round(tan(radians(camera->fov) / 2) * across / radians(camera->span / 2)),
			1, 1e9);
		break;
	case PROJECTION_EQUIRECTANGULAR:
		*height = (int)clamp(round(across * 180 / camera->span), 1, 1e9);
		break;
	case PROJECTION_CUBE:
		*width = CUBE_COLUMNS * face;
		*height = CUBE_ROWS * face;
		break;
	default:
		*width = USUAL_WIDTH;
		*height = USUAL_HEIGHT;
	}
}

static struct camera
camera_of(const struct course *course, const struct chart *source)
{
	const struct course_params *params = &course->params;
	struct camera camera = {.position = source->projector.camera.position,
	                        .rotation = chart_front(source),
	                        .span = 360};

	if (params->path)
		camera = eye_projector(&course->tour.eye,
		                       params->width ? params->width : USUAL_WIDTH,
		                       params->width ? params->height : USUAL_HEIGHT)
		                 .camera;
	if (params->to >= 0)
		camera.projection = chart_projection(params->to);
	if (params->fov)
		camera.fov = swept(course, &course->fov, 0);
	else if (!params->path || camera.projection != PROJECTION_PERSPECTIVE)
		camera.fov = usual_fov(source, camera.projection);
	if (params->at)
		camera.position = vec3(swept(course, &course->at, 0), swept(course, &course->at, 1),
		                       swept(course, &course->at, 2));
	const double angles[] = {-swept(course, &course->roll, 0), swept(course, &course->pitch, 0),
	                         -swept(course, &course->yaw, 0)};

	camera.rotation = quat_mul(
		quat_mul(camera.rotation, quat_about(vec3_axis(1), angles[2])),
		quat_mul(quat_about(vec3_axis(0), angles[1]), quat_about(vec3_axis(2), angles[0])));
	return camera;
}

bool
course_chart(const struct course *course, const struct chart *source, struct chart *chart,
             struct error *err)
{
	const struct camera camera = camera_of(course, source);
	int width = course->params.width, height = course->params.height;

	if (camera.projection == PROJECTION_ORTHOGRAPHIC)
		return error_set(err,
		                 "%s: a panorama cannot be seen through an orthographic camera",
		                 course->params.path);
	if (course->params.fov && projection_is_panoramic(camera.projection) &&
	    (camera.projection != PROJECTION_CYLINDRICAL || width))
		return error_misuse(
			err, "--fov is for a perspective view, or a cylinder without --size");
	if (!width)
		choose_size(source, &camera, &width, &height);
	*chart = (struct chart){.projector = projector_make(&camera, width, height)};
	return chart_check_size(camera.projection, width, height, err);
}

void
course_label(const struct course *course, const struct chart *chart, struct image_tag *tag)
{
	tag->frame = course->tag.frame;
	tag->left = course->tag.left;
	tag->fps = course->tag.fps;
	chart_write(chart, tag);
}

bool
course_finish(struct course *course, struct error *err)
{
	while (course->params.path && course_is_over(course) && tour_next(&course->tour, 1, err))
		continue;
	course->selection.owed = 0;
	return !error_failed(err) && selection_finish(&course->selection, err);
}

void
course_close(struct course *course)
{
	tour_close(&course->tour);
}

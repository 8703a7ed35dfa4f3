#include "panorama/cruise.h"

#include <string.h>

#include "base/limits.h"
#include "base/number.h"
#include "geom/camera.h"

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, USUAL_FOV = 60, USUAL_CYLINDER_FOV = 90 };

static bool
read_sweep(struct cruise *cruise, struct cruise_sweep *sweep, const char *name, const char *text,
           double low, double high, struct error *err)
{
	const int count = sweep == &cruise->at ? 3 : 1;

	if (!text)
		return true;
	cruise->sweeps |= strchr(text, ':') != NULL;
	return number_parse_sweep(text, count, low, high, sweep->from, sweep->to) ||
	       error_misuse(err, "--%s wants %s from %g to %g, or FROM:TO, not \"%.40s\"", name,
	                    count > 1 ? "X,Y,Z, each" : "a number", low, high, text);
}

static double
aspect_of(const struct cruise_params *params)
{
	return params->width ? (double)params->width / params->height
	                     : (double)USUAL_WIDTH / USUAL_HEIGHT;
}

static bool
open_tour(struct cruise *cruise, struct error *err)
{
	const struct cruise_params *params = &cruise->params;

	if (!params->path)
		return !params->camera || error_misuse(err, "--camera needs a scene, from --path");
	if (params->at)
		return error_misuse(err, "--at and --path both place the eye; give one of them");
	if (!tour_open(&cruise->tour, params->path, params->camera, RANGE_ALL, err) ||
	    !tour_next(&cruise->tour, aspect_of(params), err))
		return false;
	cruise->is_toured = cruise->tour.reader.has_frames;
	return !cruise->is_toured || (!params->frames && !rate_known(params->fps)) ||
	       error_misuse(err, "%s has frames of its own, so --frames and --fps do not apply",
	                    params->path);
}

bool
cruise_open(struct cruise *cruise, const struct cruise_params *params, struct error *err)
{
	*cruise =
		(struct cruise){.params = *params,
	                        .selection.range = params->range.step ? params->range : RANGE_ALL};
	return read_sweep(cruise, &cruise->yaw, "yaw", params->yaw, -1e6, 1e6, err) &&
	       read_sweep(cruise, &cruise->pitch, "pitch", params->pitch, -360, 360, err) &&
	       read_sweep(cruise, &cruise->roll, "roll", params->roll, -1e6, 1e6, err) &&
	       read_sweep(cruise, &cruise->fov, "fov", params->fov, 0.001, 179, err) &&
	       read_sweep(cruise, &cruise->at, "at", params->at, -1e9, 1e9, err) &&
	       open_tour(cruise, err);
}

bool
cruise_next(struct cruise *cruise, const struct image_tag *input, struct error *err)
{
	const struct cruise_params *params = &cruise->params;
	struct image_tag *tag = &cruise->tag;

	*tag = *input;
	if (cruise->is_toured) {
		if (cruise->count > 0 && !tour_next(&cruise->tour, aspect_of(params), err))
			return false;
		*tag = cruise->tour.tag;
	} else if (params->frames > 0) {
		if (cruise->count == params->frames)
			return false;
		tag->frame = cruise->count;
		tag->left = params->frames - 1 - cruise->count;
		tag->fps = rate_or_default(input->fps);
	}
	if (rate_known(params->fps))
		tag->fps = params->fps;
	if (cruise->sweeps && !params->frames &&
	    (tag->left == TAG_UNKNOWN || tag->left + cruise->count == 0))
		return error_misuse(err, "FROM:TO needs the length of the clip; give --frames");
	cruise->share = cruise->sweeps && cruise->count > 0
	                        ? (double)cruise->count / (double)(cruise->count + tag->left)
	                        : 0;
	cruise->count++;
	if (tag->left == TAG_UNKNOWN || tag->left > cruise->selection.owed)
		cruise->selection.owed = 0; /* the readers see to clips that break off */
	const long left = tag->left;

	if (!selection_add(&cruise->selection, tag, err))
		return false;
	if (cruise_leads(cruise) && left != TAG_UNKNOWN)
		tag->left =
			range_count_after(cruise->selection.range, tag->frame, tag->frame + left);
	return true;
}

static double
swept(const struct cruise *cruise, const struct cruise_sweep *sweep, int index)
{
	return sweep->from[index] + (sweep->to[index] - sweep->from[index]) * cruise->share;
}

/* The degrees from top to bottom that a cylinder has, about its horizon. */
static double
cylinder_fov(const struct vista *vista)
{
	return fov_from_tangent((vista->projector.height / 2.0 - fabs(vista->horizon)) *
	                        vista->projector.pixel);
}

static double
usual_fov(const struct vista *source, enum projection projection)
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
choose_size(const struct vista *source, const struct camera *camera, int *width, int *height)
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
			round(fov_tangent(camera->fov) * across / radians(camera->span / 2)), 1,
			1e9);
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
camera_of(const struct cruise *cruise, const struct vista *source)
{
	const struct cruise_params *params = &cruise->params;
	struct camera camera = {.position = source->projector.camera.position,
	                        .rotation = vista_front(source),
	                        .span = 360};

	if (params->path)
		camera = eye_projector(&cruise->tour.eye,
		                       params->width ? params->width : USUAL_WIDTH,
		                       params->width ? params->height : USUAL_HEIGHT)
		                 .camera;
	if (params->to >= 0)
		camera.projection = vista_projection(params->to);
	if (params->fov)
		camera.fov = swept(cruise, &cruise->fov, 0);
	else if (!params->path || camera.projection != PROJECTION_PERSPECTIVE)
		camera.fov = usual_fov(source, camera.projection);
	if (params->at)
		camera.position = vec3(swept(cruise, &cruise->at, 0), swept(cruise, &cruise->at, 1),
		                       swept(cruise, &cruise->at, 2));
	const double angles[] = {-swept(cruise, &cruise->roll, 0), swept(cruise, &cruise->pitch, 0),
	                         -swept(cruise, &cruise->yaw, 0)};

	camera.rotation = quat_mul(
		quat_mul(camera.rotation, quat_about(vec3_axis(1), angles[2])),
		quat_mul(quat_about(vec3_axis(0), angles[1]), quat_about(vec3_axis(2), angles[0])));
	return camera;
}

bool
cruise_vista(const struct cruise *cruise, const struct vista *source, struct vista *vista,
             struct error *err)
{
	const struct camera camera = camera_of(cruise, source);
	int width = cruise->params.width, height = cruise->params.height;

	if (camera.projection == PROJECTION_ORTHOGRAPHIC)
		return error_set(err,
		                 "%s: a panorama cannot be seen through an orthographic camera",
		                 cruise->params.path);
	if (cruise->params.fov && projection_is_panoramic(camera.projection) &&
	    (camera.projection != PROJECTION_CYLINDRICAL || width))
		return error_misuse(
			err, "--fov is for a perspective view, or a cylinder without --size");
	if (!width)
		choose_size(source, &camera, &width, &height);
	*vista = (struct vista){.projector = projector_make(&camera, width, height)};
	return vista_check_size(camera.projection, width, height, err);
}

void
cruise_label(const struct cruise *cruise, const struct vista *vista, struct image_tag *tag)
{
	tag->frame = cruise->tag.frame;
	tag->left = cruise->tag.left;
	tag->fps = cruise->tag.fps;
	vista_write(vista, tag);
}

bool
cruise_finish(struct cruise *cruise, struct error *err)
{
	while (cruise->params.path && cruise_is_over(cruise) && tour_next(&cruise->tour, 1, err))
		continue;
	cruise->selection.owed = 0;
	return !error_failed(err) && selection_finish(&cruise->selection, err);
}

void
cruise_close(struct cruise *cruise)
{
	tour_close(&cruise->tour);
}

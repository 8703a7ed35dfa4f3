#include "panorama/vista.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "geom/camera.h"
#include "image/tag_camera.h"
#include "math/least.h"

#define FRONT " front="

const char *const vista_names[] = {"perspective", "cylinder",        "equirect", "cube",
                                   "cylindrical", "equirectangular", NULL};

enum projection
vista_projection(int name)
{
	static const enum projection named[] = {
		PROJECTION_PERSPECTIVE, PROJECTION_CYLINDRICAL, PROJECTION_EQUIRECTANGULAR,
		PROJECTION_CUBE,        PROJECTION_CYLINDRICAL, PROJECTION_EQUIRECTANGULAR};

	return named[name];
}

static bool
read_front(struct vista *vista, const struct image_tag *tag, struct error *err)
{
	const char *field = strstr(tag->others, FRONT);
	double x, y;

	if (!field || vista->projector.camera.projection != PROJECTION_CYLINDRICAL)
		return true;
	const char *rest = number_scan(field + strlen(FRONT), &x);

	if (!rest || *rest != ',' || !number_scan(rest + 1, &y) || fabs(x) > 1e6 || fabs(y) > 1e6)
		return error_set(err, "in the tag, front wants 2 numbers, such as 0.5,0.5");
	vista->heading = (x - 0.5) * vista->projector.camera.span;
	vista->horizon = (y - 0.5) * vista->projector.height;
	return true;
}

static bool
guess_projection(const struct image *image, enum projection *projection, struct error *err)
{
	const int excess = image->width - 2 * image->height;

	*projection = excess > 1 ? PROJECTION_CYLINDRICAL : PROJECTION_EQUIRECTANGULAR;
	return excess >= -1 ||
	       error_set(err,
	                 "neither its tag nor its size of %dx%d tells what kind of panorama it is; "
	                 "give --from cylinder, equirect or cube",
	                 image->width, image->height);
}

/* Other programs lay the faces in a strip or a cross, which would be cut up in the wrong places. */
static bool
check_faces(const struct image *image, struct error *err)
{
	const int longer = greater_int(image->width, image->height),
		  shorter = lesser_int(image->width, image->height);

	return (longer != 6 * shorter && 3 * longer != 4 * shorter) ||
	       error_set(err,
	                 "at %dx%d it looks like a %s of faces; lay them three across and two "
	                 "down, as in pegbar-camera(5)",
	                 image->width, image->height, longer == 6 * shorter ? "strip" : "cross");
}

bool
vista_read(struct vista *vista, const struct image *image, struct vista_hints hints,
           struct error *err)
{
	struct camera camera = {.rotation = QUAT_IDENTITY, .span = 360};
	const bool is_tagged = image_tag_camera(&image->tag, &camera, err);

	if (error_failed(err))
		return false;
	if (hints.name >= 0)
		camera.projection = vista_projection(hints.name);
	else if (!is_tagged && !guess_projection(image, &camera.projection, err))
		return false;
	if (camera.projection == PROJECTION_ORTHOGRAPHIC)
		return error_set(err, "is an orthographic picture, which has no point of view");
	if (camera.projection == PROJECTION_PERSPECTIVE && hints.span >= 180)
		return error_set(err, "a perspective picture has a --span under 180 degrees");
	if (hints.span > 0) {
		camera.span = hints.span;
		camera.fov =
			fov_from_tangent(fov_tangent(hints.span) * image->height / image->width);
	}
	if (camera.projection == PROJECTION_PERSPECTIVE && camera.fov == 0)
		return error_set(err,
		                 "its tag has no camera; give the degrees across it with --span");
	*vista = (struct vista){.projector = projector_make(&camera, image->width, image->height)};
	return vista_check_size(camera.projection, image->width, image->height, err) &&
	       (camera.projection != PROJECTION_CUBE || is_tagged || check_faces(image, err)) &&
	       read_front(vista, &image->tag, err);
}

void
vista_write(const struct vista *vista, struct image_tag *tag)
{
	const struct projector *projector = &vista->projector;

	image_tag_set_camera(tag, &projector->camera);
	if (vista->heading == 0 && vista->horizon == 0)
		return;
	const size_t length = strlen(tag->others);

	snprintf(tag->others + length, sizeof tag->others - length, FRONT "%.7g,%.7g",
	         0.5 + vista->heading / projector->camera.span,
	         0.5 + vista->horizon / projector->height);
}

bool
vista_check_size(enum projection projection, int width, int height, struct error *err)
{
	return projection != PROJECTION_CUBE ||
	       (width % CUBE_COLUMNS == 0 && height % CUBE_ROWS == 0) ||
	       error_set(err, "a cube has three faces across and two down, so it cannot be %dx%d",
	                 width, height);
}

bool
vista_wraps(const struct vista *vista)
{
	const struct camera *camera = &vista->projector.camera;

	return camera->span == 360 && (camera->projection == PROJECTION_CYLINDRICAL ||
	                               camera->projection == PROJECTION_EQUIRECTANGULAR);
}

struct quat
vista_front(const struct vista *vista)
{
	return quat_mul(vista->projector.camera.rotation,
	                quat_about(vec3_axis(1), -vista->heading));
}

bool
vista_equal(const struct vista *a, const struct vista *b)
{
	const struct projector *p = &a->projector, *q = &b->projector;

	return p->width == q->width && p->height == q->height && p->pixel == q->pixel &&
	       p->camera.projection == q->camera.projection &&
	       p->camera.shift[0] == q->camera.shift[0] &&
	       p->camera.shift[1] == q->camera.shift[1] && vec3_equal(p->right, q->right) &&
	       vec3_equal(p->up, q->up) && a->horizon == b->horizon &&
	       a->distortion == b->distortion;
}

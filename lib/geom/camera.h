/* How points of the world fall on a picture, and the ray that each point of a picture sees. */
#pragma once

#include "math/mat3.h"
#include "math/quat.h"

enum projection {
	PROJECTION_PERSPECTIVE,
	PROJECTION_ORTHOGRAPHIC,
	PROJECTION_CYLINDRICAL,
	PROJECTION_EQUIRECTANGULAR,
	PROJECTION_CUBE,
};

/* In the order of the enum, and ending with NULL. */
extern const char *const projection_names[];

static inline bool
projection_is_panoramic(enum projection projection)
{
	return projection > PROJECTION_ORTHOGRAPHIC;
}

/* As in pegbar-camera(5). It looks down its own -z, and suits a picture of any size. */
struct camera {
	struct vec3 position;
	struct quat rotation;
	enum projection projection;
	double fov;      /* perspective: degrees from top to bottom, before any shift */
	double height;   /* orthographic: the length from top to bottom */
	double shift[2]; /* both of those: tangents, right and up */
	double span;     /* cylindrical and equirectangular: degrees across */
};

/* How high a field of view of so many degrees reaches above its middle, at a depth of 1. */
static inline double
fov_tangent(double fov)
{
	return tan(radians(fov) / 2);
}

static inline double
fov_from_tangent(double tangent)
{
	return atan(tangent) * 360 / M_PI;
}

/* The faces of a cube lie three across and two down. */
enum { CUBE_COLUMNS = 3, CUBE_ROWS = 2, CUBE_FACES = CUBE_COLUMNS * CUBE_ROWS };

/* In the camera's space: the middle of a face, and the ways to its right and its lower edge. */
struct cube_face {
	struct vec3 ahead, across, down;
};

/* In reading order. */
extern const struct cube_face cube_faces[CUBE_FACES];

/* A camera fitted to a size of picture. Places are in pixels from its top left corner. */
struct projector {
	struct camera camera;
	int width, height;
	struct vec3 right, up, back; /* the camera's axes */
	double pixel; /* the width of the middle one: a tangent, a length, or radians */
};

struct projector projector_make(const struct camera *camera, int width, int height);

/*
 * Depth is measured along the camera's axis, or in a panorama along the ray. What a place shows at
 * some depth is at origin + depth × step.
 */
struct sightline {
	struct vec3 origin, step;
};

struct sightline projector_sightline(const struct projector *projector, double x, double y);

/* In perspective: from a place and 1 to its sightline's step. */
static inline struct mat3
projector_rays(const struct projector *projector)
{
	return mat3_from_columns(vec3_scale(projector->right, projector->pixel),
	                         vec3_scale(projector->up, -projector->pixel),
	                         projector_sightline(projector, 0, 0).step);
}

/* It may be outside the picture, but is finite. What is behind the camera has a depth below 0. */
struct projected {
	double x, y, depth;
};

struct projected projector_place(const struct projector *projector, struct vec3 point);

/* The same for what is endlessly far off in a direction. Not for an orthographic camera. */
struct projected projector_place_direction(const struct projector *projector,
                                           struct vec3 direction);

/* A point in the camera's own space. */
struct vec3 projector_localize(const struct projector *projector, struct vec3 point);

/* The shorter way to go so many pixels to the right, where the picture's two sides meet. */
double projector_wrap(const struct projector *projector, double pixels);

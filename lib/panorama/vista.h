/* Which way each pixel of a picture looks: a camera, and what a tag or the options add to it. */
#pragma once

#include "geom/camera.h"
#include "image/image.h"

/* What options call the projections, with the short names first. It ends with NULL. */
extern const char *const vista_names[];

/* The projection of a place in that list. */
enum projection vista_projection(int name);

/* A lens's distortion is followed out to this square of the distance, in half diagonals. */
#define VISTA_FIELD 1.3f

struct vista {
	struct projector projector;
	double heading; /* degrees right from the middle column to where yaw is 0 */
	double horizon; /* of a cylinder: pixels down from the middle */

	/* Of a perspective: what belongs r half diagonals from the middle is at r + this × r³. */
	double distortion;
};

/* What the options say of the input. */
struct vista_hints {
	int name;    /* a place in vista_names, or -1 */
	double span; /* degrees, or 0 */
};

/* The hints come first, then the tag, and then the picture's shape. */
bool vista_read(struct vista *vista, const struct image *image, struct vista_hints hints,
                struct error *err);

/* Replaces the tag's camera and front. */
void vista_write(const struct vista *vista, struct image_tag *tag);

/* Fails if a cube cannot have this size. */
bool vista_check_size(enum projection projection, int width, int height, struct error *err);

/* Whether its two sides meet. */
bool vista_wraps(const struct vista *vista);

/* The rotation of a camera at yaw 0 and pitch 0. */
struct quat vista_front(const struct vista *vista);

/* Whether the two put every direction at the same pixel. */
bool vista_equal(const struct vista *a, const struct vista *b);

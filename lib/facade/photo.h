/* A photograph, ready to be thrown back on to the shapes that it shows. */
#pragma once

#include "plane/plane.h"
#include "shot/view.h"

enum { PHOTO_LEVELS = 6 };

/* Empty when zeroed. All its planes are padded. */
struct photo {
	const char *name;                     /* of its camera */
	struct projector projector;           /* in the site's space */
	struct plane colors[PHOTO_LEVELS][3]; /* sRGB from 0 to 1; each level is half the last */
	struct plane nearness;                /* one over the depth of the shapes, or 0 */
	struct plane margins; /* pixels to the nearest outline of a shape, or to the border */
};

/* Gives it its colours and its projector. It is halved until no side is longer than `detail`. */
bool facade_photo_load(struct photo *photo, const struct thing *texture, const struct eye *eye,
                       int detail, int threads, struct error *err);

/* From its nearness. */
bool facade_photo_measure_margins(struct photo *photo, struct error *err);

void facade_photo_free(struct photo *photo);

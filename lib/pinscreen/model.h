/* The pins as a scene: a screen a metre wide that stands in the xy plane, and faces +z. */
#pragma once

#include "base/limits.h"
#include "base/series.h"
#include "image/tag.h"
#include "pinscreen/params.h"
#include "plane/plane.h"
#include "stream/array.h"

enum { PIN_MODEL_MOST_PINS = LIMIT_PLACEMENTS / 4 };

/* Start with {.series.path = the value of -o}. */
struct pin_model {
	struct series series;
	struct buffer text;
	struct array points;
	long count; /* of frames written */
};

/* Writes a frame, given how far in each pin is. The lights must have their lengths. */
bool pin_model_write(struct pin_model *model, const struct plane *depths,
                     const struct lattice *lattice, const struct pin_params *params,
                     const struct image_tag *tag, struct error *err);

/* Closes the seal and keeps the file, unless err holds an error. Safe on a zeroed struct. */
bool pin_model_close(struct pin_model *model, struct error *err);

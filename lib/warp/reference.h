/* A picture with depth, ready to be warped. */
#pragma once

#include "geom/camera.h"
#include "image/image.h"
#include "math/quartet.h"
#include "warp/relief.h"

/* Pixels of colour around each layer, for cubic sampling. */
enum { REFERENCE_BORDER = 3 };

/* Empty when zeroed. */
struct reference {
	struct image picture; /* as it came; layers lie one under another */
	const char *name;
	size_t operand;
	int layers;
	struct projector projector; /* of one layer, in perspective */
	bool has_camera;            /* of its own, rather than a supposed one */

	struct plane nearness, roughness; /* laid out as the picture */
	bool is_exact;                    /* or its edges may be blurred */
	struct relief_range range;
	float step; /* of nearness, which makes a cut */

	/* As stored, from 0 to 1, and times their alpha. Each layer has its own border. */
	LIST(quartet) colors;
	ptrdiff_t stride;
	LIST(struct relief_range) rows; /* the least and the most in each, through all layers */
};

/* Takes the nearness of a G-buffer. */
bool reference_take_geometry(struct reference *reference, struct error *err);

/* Given the picture, its projector and its nearness, makes the rest. `cut` scales the step. */
bool reference_prepare(struct reference *reference, double cut, int threads, struct error *err);

void reference_free(struct reference *reference);

/* The rows of colour from one layer to the next. */
static inline int
reference_layer_rows(const struct reference *reference)
{
	return reference->projector.height + 2 * REFERENCE_BORDER;
}

/* The first pixel of a row that is counted in that way. */
static inline quartet *
reference_row(const struct reference *reference, int y)
{
	return reference->colors.items + (y + REFERENCE_BORDER) * reference->stride +
	       REFERENCE_BORDER;
}

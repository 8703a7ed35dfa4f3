/* Ways to bring linear RGB into the unit cube, which is a device's gamut. */
#pragma once

#include <stddef.h>

#include "base/simd.h"
#include "color/space.h"

/* In the order of fit_method_names. */
enum fit_method {
	FIT_NONE = -1,
	FIT_HUE,
	FIT_CLAMP,
	FIT_ADD_WHITE,
	FIT_SCALE_IMAGE, /* the caller scales; this only adds white */
	FIT_SCALE_PIXEL,
	FIT_DESATURATE,
	FIT_KNEE,
	FIT_FILMIC,
};

extern const char *const fit_method_names[];

struct fit {
	enum fit_method method;
	float matrix[3][3]; /* into the device's RGB */
	float low, high;    /* a channel beyond these counts as outside */
	float slack;        /* and `low` is lower by this share of the largest channel */
	float knee;         /* the share of the way to the gamut's surface that is left alone */

	float luminance[3], to_cones[3][3], from_cones[3][3], mix[3][3];
};

/* `device` must be an RGB space, unless the method is FIT_NONE. */
struct fit fit_make(enum fit_method method, struct mat3 matrix, const struct color_space *device,
                    double knee);

enum { FIT_SPAN = 512 };

/* A fit holds channels to this, which is beyond any light and small enough to square in floats. */
#define FIT_BRIGHTEST 1e9f

/* Colours, a channel after another, with room for vectors to run over the end. */
struct fit_span {
	_Alignas(64) float channels[3][FIT_SPAN + 16];
	unsigned char is_outside[FIT_SPAN + 16];
	size_t count;
};

/* Applies the matrix, marks what is then outside, and fits. Returns how many were outside. */
SIMD_DECLARE(size_t, fit_apply, (const struct fit *fit, struct fit_span *span));

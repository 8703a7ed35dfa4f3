/* The ways of writing a colour as three numbers, other than as amounts of three lights. */
#pragma once

#include "math/bounds.h"
#include "math/mat3.h"

enum color_model {
	COLOR_RGB,
	/* Made from stored RGB */
	COLOR_HSV,
	COLOR_HSL,
	COLOR_YIQ,
	COLOR_YCBCR,
	/* Made from XYZ */
	COLOR_XYZ,
	COLOR_XYY,
	COLOR_LAB,
	COLOR_LCH,
	COLOR_LUV,
	COLOR_OKLAB,
};

static inline bool
color_model_is_of_rgb(enum color_model model)
{
	return model < COLOR_XYZ;
}

/* From that base and back. `white` is XYZ, with a Y of 1. Hues are degrees, and 0 for a grey. */
struct vec3 color_model_encode(enum color_model model, struct vec3 base, struct vec3 white);
struct vec3 color_model_decode(enum color_model model, struct vec3 values, struct vec3 white);

/* The values that the least and the greatest code of an integer image stand for. */
struct bounds color_model_range(enum color_model model, double maxval);

/* Oklab (Ottosson 2020): from XYZ under D65 to cone responses, and the mix of their cube roots. */
struct mat3 oklab_cones(void);
struct mat3 oklab_mix(void);

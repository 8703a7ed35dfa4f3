/* Scales of colours that stand for numbers. */
#pragma once

#include "math/vec3.h"

/* In the order of color_scale_names. The first four take even steps of CIELAB lightness. */
enum color_scale {
	SCALE_NONE = -1,
	SCALE_GREY,
	SCALE_HEAT,
	SCALE_OCEAN,
	SCALE_DIVERGING,
	SCALE_TERRAIN,
	SCALE_RAINBOW,
};

extern const char *const color_scale_names[];

/* Linear Rec. 709 within the unit cube, for a share of the way from 0 to 1. */
struct vec3 scale_color(enum color_scale scale, double share);

struct scale_map {
	enum color_scale scale;
	double low, high; /* the numbers at its start and end; either may be the greater */
	int bands;        /* 2 or more, or 0 for none */
};

/*
 * The share for any number but NaN. The ends hold beyond the limits. The first and last bands have
 * the shares 0 and 1, and a number on an edge belongs to the later band.
 */
double scale_share(const struct scale_map *map, double number);

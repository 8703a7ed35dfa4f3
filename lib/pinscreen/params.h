/* What users may say of a pin screen: see pegbar-pinscreen(1). */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/rate.h"
#include "pinscreen/lattice.h"

enum pin_shape { PIN_ROUND, PIN_SQUARE, PIN_POINTED };
enum pin_preset {
	PRESET_NONE = -1,
	PRESET_SAND,
	PRESET_BLOTTER,
	PRESET_DEVELOP,
	PRESET_WATER,
	PRESET_BLUR
};
enum pin_marker { MARKER_AUTO, MARKER_PICTURE, MARKER_DEPTH };

/* In the order of the enums, and ending with NULL. */
extern const char *const lattice_names[],
	*const pin_shape_names[], *const pin_preset_names[], *const pin_marker_names[];

/* In place of a number, leaves it to the preset or to the other numbers. */
enum { PIN_UNSAID = -1 };

enum { PIN_MOST_LIGHTS = 32, PIN_MOST_PINS = 1 << 26 };

/* The share of a pointed pin that is its point. */
#define PIN_TIP 0.35

/* In spacings. */
#define PIN_LONGEST_SHADOW 12.0

struct pin_light {
	double degrees; /* the way that its shadows fall, anticlockwise from the right */
	double length;  /* of the longest, in spacings; 0 for just enough to cover the plate */
	double power;
};

struct pin_params {
	int width, height; /* of the picture; 0 for the input's */
	int columns, rows; /* 0 to go by the spacing */
	double spacing;    /* in pixels */
	enum lattice_type lattice;
	enum pin_shape shape;
	double diameter, length; /* in spacings */
	double grain;
	struct pin_light lights[PIN_MOST_LIGHTS];
	int light_count;
	double zoom, centre[2];

	enum pin_marker marker;
	double near, far; /* the depths that press fully and least; equal to go by what is seen */
	const char *camera;
	bool keeps_tones;

	enum pin_preset preset;
	double remanence, mass, stiffness, viscosity, link_stiffness, link_viscosity, rest, develop;
	int links;
	struct rate fps;

	bool writes_heights, writes_scene;
	int threads;
	uint64_t seed;
};

struct pin_params pin_defaults(void);

/* The options that are more than one number, as typed. Each may be NULL. */
struct pin_texts {
	const char *const *lights;
	size_t light_count;
	const char *centre, *depth, *remanence;
};

/* Reads those, and checks that the options go together. Any fault is misuse. */
bool pin_params_complete(struct pin_params *params, const struct pin_texts *texts,
                         struct error *err);

static inline double
pin_or(double given, double usual)
{
	return given == PIN_UNSAID ? usual : given;
}

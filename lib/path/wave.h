/*
 * The paths of one square of the picture. For files named *_simd.c.
 *
 * They all take each step together, and those that live on are then packed close again. So lanes
 * stay full however paths end, and rays that start near each other stay together.
 */
#pragma once

#include "path/sources.h"
#include "path/tracer.h"

enum { WAVE_PIXELS = WAVE_SIDE * WAVE_SIDE, WAVE_PATHS = 2048 };

/* One path a lane. Every member is made of whole vectors. */
struct paths {
	struct lanes3 origin, direction;
	struct lanes3 beam; /* the share of the light found from here on that reaches the camera */
	floats density;     /* with which the direction was picked */
	floats travelled;
	floats width, spread; /* of its pixel, at the camera and for each unit travelled */
	floats wavelength;    /* 0 until dispersion has singled one out */
	ints pixel;           /* within the square */
	ints age;  /* in steps since the surface that the denoiser goes by; 0 until there is one */
	uints key; /* see sampler_key */
};

enum { PATHS_VECTORS = sizeof(struct paths) / sizeof(floats) };

union packet {
	struct paths paths;
	floats vectors[PATHS_VECTORS];
};

/* What a pixel's samples add up to. Colours are in the palette's channels. */
struct takings {
	double color[3], coverage;
	float albedo[3], normal[3], glow[3], relayed, depth;
};

/* What each step may draw a pair of random numbers for. */
enum draw {
	DRAW_PIXEL,
	DRAW_LENS,
	DRAW_LAMP,
	DRAW_EMITTER,
	DRAW_PANORAMA,
	DRAW_WAY,
	DRAW_GLASS,
	DRAW_FATE,
	DRAW_VEIL,
	DRAW_COLOR,
	DRAW_TEXEL,
	DRAW_COUNT
};

struct wave {
	const struct tracer *tracer;
	const struct shot *shot;
	int left, top;              /* of the square */
	uint64_t seed;              /* likewise */
	int depth;                  /* of this step: 0 for camera rays */
	uint64_t seeds[DRAW_COUNT]; /* of this step */
	bool saw_shape;

	struct takings takings[WAVE_PIXELS];
	float waiting[PATHS_VECTORS][WAVE_PATHS + LANES];
	int count; /* of those */
};

/*
 * Follows the active paths to the next surface, takes the light that they find, and scatters them.
 * Returns those that go on. `sight` is given for camera rays, and otherwise NULL.
 */
#define wave_step SIMD(wave_step)
ints wave_step(struct wave *wave, struct paths *paths, const ints *active,
               const struct sight *sight);

static inline struct pair
wave_random(const struct wave *wave, const struct paths *paths, enum draw draw)
{
	return sampler_pair(paths->key, wave->seeds[draw]);
}

static inline floats
wave_random_single(const struct wave *wave, const struct paths *paths, enum draw draw)
{
	return sampler_single(paths->key, wave->seeds[draw]);
}

/* The options of warp: see pegbar-warp(1). */
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "base/range.h"
#include "base/rate.h"

enum warp_method { WARP_3D, WARP_INTERPOLATE, WARP_MORPH };
enum warp_move { MOVE_NONE = -1, MOVE_ORBIT, MOVE_DOLLY, MOVE_SWAY };
enum warp_holes { HOLES_FILL, HOLES_MARK, HOLES_CLEAR };

/* In the order of the enums, and ending with NULL. */
extern const char *const warp_method_names[], *const warp_move_names[], *const warp_holes_names[];

/* A kind of map, and one file of it for each picture. */
struct warp_maps {
	const char *const *paths;
	size_t count;
	double scale;
};

/* A number that has not been given is 0. */
struct warp_params {
	const char *const *pictures; /* ends with NULL */
	struct warp_maps depths, disparities;
	const char *poses, *matches;
	double fov, baseline;
	bool gathers, partial;

	const char *at, *path, *camera;
	double from, to; /* as `at` says */
	enum warp_move move;
	double amount, focus, zoom;
	int frames;
	struct rate fps;
	struct range range;

	int width, height, layers;
	enum warp_method method;
	enum warp_holes holes;
	double cut;
	bool trusts_order;
	int threads;
};

struct warp_params warp_defaults(void);

/* Reads `at`, and checks what the options say together. */
bool warp_params_complete(struct warp_params *params, struct error *err);

/* Those that were given, if any were. */
static inline const struct warp_maps *
warp_maps_of(const struct warp_params *params)
{
	return params->depths.count > 0 ? &params->depths : &params->disparities;
}

static inline size_t
warp_operand_count(const struct warp_params *params)
{
	size_t count = 0;

	while (params->pictures[count])
		count++;
	return count;
}

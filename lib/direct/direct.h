/* Drawing without chance: the same rays in every pixel of every frame. */
#pragma once

#include "direct/beacon.h"
#include "direct/dome.h"
#include "direct/pattern.h"
#include "shot/shot.h"

enum direct_style { DIRECT_LIT, DIRECT_CEL, DIRECT_FLAT, DIRECT_WIREFRAME };

struct direct_params {
	enum direct_style style;
	int bounces;           /* through mirrors and glass */
	int bands;             /* of the cel style's light map, */
	const char *light_map; /* or its levels, joined by commas; may be NULL */
	double line_width;     /* in pixels; negative for one that suits the picture's size */
	double crease;         /* in degrees */
};

/* What lasts from one shot to the next. */
struct direct {
	struct direct_params params;
	struct scouts scouts;
	struct dome dome;
	void **rooms; /* one for each thread */
	int threads;

	/* Of the pass being made. */
	const struct shot *shot;
	beacons beacons;
};

/* It must be closed, even after failure. */
bool direct_open(struct direct *direct, const struct direct_params *params, int threads,
                 struct error *err);

/* Makes the shot's pass. Sets *saw_shape if any camera ray hits something. */
bool direct_draw(struct direct *direct, const struct shot *shot, bool *saw_shape,
                 struct error *err);

/* Safe on a zeroed struct. */
void direct_close(struct direct *direct);

/* How often a ray may be reflected or refracted. Each time takes room on the stack. */
static inline int
direct_depth(const struct direct *direct)
{
	return direct->params.bounces < 32 ? direct->params.bounces : 32;
}

/* The picture is drawn in squares of this many pixels, each on its own. */
enum { TILE_STRIDE = 60 };

/* The room that a thread needs, in bytes. It must start zeroed, and most is seldom touched. */
SIMD_DECLARE(size_t, tile_room, (void));

/* Draws the square whose top left pixel this is. True if a shape is in it. */
SIMD_DECLARE(bool, tile_draw, (void *room, const struct direct *direct, int left, int top));

/* Drawing without chance: the same rays in every pixel of every frame. */
#pragma once

#include "direct/beacon.h"
#include "direct/dome.h"
#include "direct/pattern.h"
#include "shot/tiling.h"

/* What lasts from one shot to the next. */
struct direct {
	int bounces; /* through mirrors and glass */
	struct scouts scouts;
	struct dome dome;
	struct tiling tiling;

	/* Of the pass being made. */
	const struct shot *shot;
	beacons beacons;
};

void direct_open(struct direct *direct, int bounces, int threads);

/* Makes the shot's pass. Sets *saw_shape if any camera ray hits something. */
bool direct_draw(struct direct *direct, const struct shot *shot, bool *saw_shape,
                 struct error *err);

/* Safe on a zeroed struct. */
void direct_close(struct direct *direct);

/* How often a ray may be reflected or refracted. Each time takes room on the stack. */
static inline int
direct_depth(const struct direct *direct)
{
	return direct->bounces < 32 ? direct->bounces : 32;
}

/* The picture is drawn in squares of this many pixels, each on its own. */
enum { TILE_STRIDE = 60 };

/* The room that a thread needs, in bytes. It must start zeroed, and most is seldom touched. */
SIMD_DECLARE(size_t, tile_room, (void));

/* Draws the square whose top left pixel this is. True if a shape is in it. */
SIMD_DECLARE(bool, tile_draw, (const void *direct, void *room, int left, int top));

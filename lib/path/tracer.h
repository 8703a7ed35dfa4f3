/* Path tracing (Kajiya 1986). */
#pragma once

#include "path/albedo.h"
#include "path/emitters.h"
#include "shot/tiling.h"

struct tracer_params {
	int bounces; /* 0 for direct light alone */
	int seed;
	double clamp; /* the most that bounced light may add to a sample at once; 0 for no limit */
};

/* What lasts from one shot to the next. */
struct tracer {
	struct tracer_params params;
	struct albedos *albedos;
	bool knows_glass;
	struct emitters emitters;
	struct tiling tiling;
	const struct shot *shot;
};

/* It must be closed, even after failure. */
bool tracer_open(struct tracer *tracer, const struct tracer_params *params, int threads,
                 struct error *err);

/* Makes the shot's pass. Sets *saw_shape if any camera ray hits something. */
bool tracer_draw(struct tracer *tracer, const struct shot *shot, bool *saw_shape,
                 struct error *err);

/* Safe on a zeroed struct. */
void tracer_close(struct tracer *tracer);

/* The picture is drawn in squares of this many pixels, each on its own. */
enum { WAVE_SIDE = 16 };

/* The room that a thread needs. */
SIMD_DECLARE(size_t, wave_size, (void));

/* Draws the square whose top left pixel this is. True if a shape is in it. */
SIMD_DECLARE(bool, wave_draw, (const void *tracer, void *wave, int left, int top));

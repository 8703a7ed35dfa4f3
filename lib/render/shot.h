/* All that the threads need to draw one frame. They change none of it but the pixels. */
#pragma once

#include "base/simd.h"
#include "ray/world.h"
#include "render/lighting.h"
#include "render/pattern.h"
#include "render/texture.h"

/* The look of one item. */
struct finish {
	float color[3], checker_color[3], emit[3];
	float checker; /* squares to a unit of length, or 0 */
	float specular, roughness, metallic;
	float fade; /* the inverse of a plane's `fade`, or 0 */

	const struct texture *texture; /* or NULL */
	struct mesh mesh;              /* zeroed for other shapes */
};

struct shot {
	struct view view;
	struct lighting lighting;
	struct patterns patterns;
	struct ray_world *world;
	LIST(struct finish) finishes; /* one for each of the world's items */

	int width, height;
	int samples;   /* camera rays a pixel; 0 to spend them where they are needed */
	float *pixels; /* linear RGB */
};

/* The picture is drawn in squares of this many pixels, each on its own. */
enum { TILE_STRIDE = 60 };

/* The room that a thread needs. */
struct tile;
SIMD_DECLARE(size_t, tile_size, (void));

/* Draws the square whose top left pixel this is. */
SIMD_DECLARE(void, tile_draw, (struct tile * tile, const struct shot *shot, int left, int top));

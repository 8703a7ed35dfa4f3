/* One new view, from the references that are nearest to it. */
#pragma once

#include "warp/params.h"
#include "warp/splat.h"

/* The most references that go into a view, and into a layered depth image. */
enum { CANVAS_USUAL_THROWS = 4, CANVAS_MOST_THROWS = 64 };

/* Where a view is taken from. */
struct outlook {
	struct projector projector;
	double at; /* along the row of references, for those that are interpolated */
};

/* Empty when zeroed. */
struct canvas {
	struct volley throws[CANVAS_MOST_THROWS]; /* the weightiest first */
	int throw_count;
	int fineness; /* its pixels along one of the view's */
	float step;   /* of nearness, between two surfaces */

	struct plane nearness; /* of the front; NEARNESS_NONE at a hole */
	LIST(quartet) colors;  /* as in a reference, row after row */
	struct plane weights;  /* in holes, while they are filled */
	struct plane ceiling;
	int threads;
};

/* Warps and blends. What is seen by no reference is left as holes. */
bool canvas_paint(struct canvas *canvas, const struct reference *references, size_t count,
                  const struct outlook *outlook, const struct warp_params *params,
                  struct error *err);

/* The same again, for what is next behind. */
bool canvas_peel(struct canvas *canvas, struct error *err);

/* The second half of a warp: sets the nearness and the colours from what has landed. */
SIMD_DECLARE(void, canvas_blend_throws, (const struct canvas *canvas));

/* Gives the holes colours, from their far side. They stay holes. */
SIMD_DECLARE(bool, canvas_fill, (struct canvas * canvas, struct error *err));

/* Writes so many rows down an image, which has its shape. Any geometry is written too. */
SIMD_DECLARE(void, canvas_develop,
             (const struct canvas *canvas, struct image *image, int top, enum warp_holes holes));

void canvas_free(struct canvas *canvas);

static inline quartet *
canvas_row(const struct canvas *canvas, int y)
{
	return canvas->colors.items + (size_t)y * (size_t)canvas->nearness.width;
}

/* How far a pixel moves from the first reference, across and down, for a unit of nearness. */
static inline void
canvas_parallax(const struct canvas *canvas, int x, int y, float way[2])
{
	const struct vec3 slide = vec3_scale(canvas->throws->transfer.slide, canvas->throws->share);

	way[0] = (float)(slide.x - x * slide.z);
	way[1] = (float)(slide.y - y * slide.z);
}

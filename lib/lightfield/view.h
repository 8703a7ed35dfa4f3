/* One view in memory: its colours, the depth level of each pixel, and what a viewer adds. */
#pragma once

#include "base/simd.h"
#include "lightfield/layout.h"

enum {
	LF_BORDER = 2, /* pixels round a picture, for the cubic filter */
	LF_SCALES = 6, /* the picture and its halvings */
	LF_STRATA_TIERS = 8,
};

struct lf_pixel {
	uint8_t color[4]; /* red, green, blue and 255 */
};

/* Empty when zeroed. Rows may be read and written to a whole number of 16 pixels. */
struct lf_view {
	int width, height, stride;
	struct lf_pixel *pixels;    /* with a border */
	uint16_t *levels;           /* with the same stride */
	int32_t origins[LF_SCALES]; /* of each halving, from `pixels` */

	uint64_t *strata[LF_STRATA_TIERS]; /* see strata.h */
	bool has_halvings, has_strata;

	void *memory;
};

/* How many bytes one takes. */
size_t lf_view_size(const struct lf_layout *layout);

/* Does nothing to a view that has its memory already. */
bool lf_view_create(struct lf_view *view, const struct lf_layout *layout, struct error *err);

void lf_view_free(struct lf_view *view);

/* Fills the border from the nearest pixels. */
void lf_view_pad(const struct lf_view *view);

void lf_view_halve(struct lf_view *view);

static inline struct lf_pixel *
lf_pixel_row(const struct lf_view *view, int y)
{
	return view->pixels + (ptrdiff_t)y * view->stride;
}

static inline uint16_t *
lf_level_row(const struct lf_view *view, int y)
{
	return view->levels + (ptrdiff_t)y * view->stride;
}

/* The bytes of the padded picture, which `memory` starts with, and those of the levels. */
static inline size_t
lf_colors_size(const struct lf_view *view)
{
	return (size_t)view->stride * (size_t)(view->height + 2 * LF_BORDER) * sizeof *view->pixels;
}

static inline size_t
lf_levels_size(const struct lf_view *view)
{
	return (size_t)view->stride * (size_t)view->height * sizeof *view->levels;
}

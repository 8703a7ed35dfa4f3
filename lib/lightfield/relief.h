/* A view's depth levels as a quadtree of tilted planes, which keeps their edges sharp. */
#pragma once

#include "lightfield/coder.h"
#include "lightfield/view.h"

enum { LF_RELIEF_ORDER = 6, LF_RELIEF_BLOCK = 1 << LF_RELIEF_ORDER, LF_COARSEST_RELIEF = 255 };

/* Its side is 2 to the order. */
struct lf_square {
	int x, y, order;
};

/* One node. Heights are in grains of so many levels. */
struct lf_facet {
	bool is_split;
	bool follows_above; /* rather than the pixel to its left */
	int tilt[2];        /* the rise across the square, and down it */
	int rise;           /* of its middle, from where that neighbour leads */
};

static inline struct lf_square
lf_quarter(struct lf_square square, int which)
{
	const int half = 1 << (square.order - 1);

	return (struct lf_square){square.x + which % 2 * half, square.y + which / 2 * half,
	                          square.order - 1};
}

static inline bool
lf_square_is_inside(const struct lf_view *view, struct lf_square square)
{
	return square.x < view->width && square.y < view->height;
}

/* The height of a facet's middle with no rise. */
int lf_facet_lead(const struct lf_view *view, struct lf_square square, const struct lf_facet *facet,
                  int grain);

void lf_facet_paint(const struct lf_view *view, struct lf_square square,
                    const struct lf_facet *facet, int grain);

/* Codes the trees and paints them. A writer gives their nodes in order; a reader gives NULL. */
void lf_relief_code(struct lf_coder *coder, const struct lf_view *view, int grain,
                    const struct lf_facet *facets);

/* Strokes of a pen or a pencil, and drawing them. */
#pragma once

#include "npr/subject.h"

/* Of parallel strokes, every fourth has the same rank. */
enum { PEN_RANKS = 4 };

struct pen_point {
	float x, y;
	float pressure; /* about 1 */
};

struct pen_stroke {
	uint32_t first, count; /* of points */
	uint32_t seed;
	int rank;
	float top, bottom;
};

struct pen_strokes {
	LIST(struct pen_point) points;
	LIST(struct pen_stroke) strokes;
};

struct nib {
	float width;  /* in pixels */
	float swell;  /* how many times that it gains in the darkest places */
	float chisel; /* the share that it loses going one way, and gains going across that */
	float fade;   /* 0 for ink, which is black at any pressure; 1 for graphite */
	float starts[PEN_RANKS]; /* the darkness at which each rank shows */
};

/* The share of the darkness's range over which a stroke comes to its full width. */
#define NIB_ONSET 0.07f

/* Adds a stroke of at least two points. */
bool pen_add(struct pen_strokes *all, const struct pen_point *points, size_t count, uint32_t seed,
             int rank, struct error *err);

/* Raises a band of the sheet to their coverage. With no darkness, all show at their usual width. */
SIMD_DECLARE(void, pen_draw,
             (const struct plane *sheet, const struct pen_strokes *all, const struct nib *nib,
              const struct plane *darkness, const struct subject *subject, int top, int bottom));

static inline void
pen_clear(struct pen_strokes *all)
{
	all->points.count = all->strokes.count = 0;
}

void pen_free(struct pen_strokes *all);

/*
 * The photographs on their cylinder. Where the seams run, and what hides them, is worked out on a
 * coarse grid of cells, so that only one photograph at a time is needed at its full size.
 */
#pragma once

#include "panorama/turn.h"

/* What becomes of a photograph in one cell. */
struct mosaic_cell {
	rgba color;  /* evenly exposed */
	rgba gain;   /* which made it so */
	rgba offset; /* added after that, to meet its neighbours */
	float cover; /* 0 outside, and rising from its edges to 1 a few cells in */
	float tent;  /* the same, but rising all the way to its middle */
	float share; /* of the result */
};

/* One photograph's part of the grid, at the grid's full height. */
struct mosaic_layer {
	size_t photo;
	double middle;   /* the column of its centre */
	int left, width; /* in a full circle, these may run past either side */
	struct mosaic_cell *cells;
};

/* Empty when zeroed. */
struct mosaic {
	const struct turn *turn; /* borrowed */
	struct vista vista;      /* of the finished picture */
	int columns, rows;
	LIST(struct mosaic_layer) layers; /* from left to right */
};

/* Chooses the cylinder, at so many times the photographs' scale, and gives the cells their covers.
 */
bool mosaic_lay(struct mosaic *mosaic, const struct turn *turn, double scale, struct error *err);

/* Runs a seam between each two neighbours where they differ least, and gives out the shares. */
bool mosaic_cut(struct mosaic *mosaic, struct error *err);

/* Finds the offsets. */
bool mosaic_blend(struct mosaic *mosaic, struct error *err);

/* Makes the picture and its tag. It has alpha if that is asked for, or a photograph has any. */
bool mosaic_paint(const struct mosaic *mosaic, struct image *picture, bool has_alpha, bool crops,
                  struct error *err);

void mosaic_free(struct mosaic *mosaic);

/* The grid's own number for a column, or -1 if it has none. */
static inline int
mosaic_column(const struct mosaic *mosaic, int column)
{
	if (vista_wraps(&mosaic->vista))
		return (column % mosaic->columns + mosaic->columns) % mosaic->columns;
	return column >= 0 && column < mosaic->columns ? column : -1;
}

/* By the layer's own columns, from 0 up to its width. */
static inline struct mosaic_cell *
mosaic_row(const struct mosaic_layer *layer, int row)
{
	return layer->cells + (ptrdiff_t)row * layer->width;
}

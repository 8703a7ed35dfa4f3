/*
 * Where pieces meet themselves and each other. Each knot is a ball, wide enough that no other can
 * slip between it and its neighbours.
 */
#pragma once

#include "cloth/piece.h"
#include "volume/point_grid.h"

struct fold {
	struct piece *pieces[2];
	uint32_t knots[2];
	float distance; /* that they must keep */
};

enum fold_column { FOLD_REST = 0, FOLD_VELOCITY = 3, FOLD_RADIUS = 6, FOLD_PIECE, FOLD_COLUMNS };

/* A knot of some piece. */
struct fold_knot {
	float place[3];
	uint32_t piece, knot;
};

/* Empty when zeroed. */
struct folds {
	LIST(struct fold) list;
	double leeway; /* how far knots may yet close on each other before some are missed */

	LIST(struct fold_knot) knots;
	struct point_grid grid;
	LIST(float) columns[FOLD_COLUMNS]; /* in the grid's order */
};

/* Sizes the balls of a piece. */
void folds_measure(struct piece *piece);

/* Lists the pairs that may meet within so many seconds. */
bool folds_find(struct folds *folds, struct piece *const *pieces, size_t count, double seconds,
                struct error *err);

/* The search itself, once the grid and the columns are filled in. */
SIMD_DECLARE(bool, folds_search,
             (struct folds * folds, struct piece *const *pieces, float seconds, struct error *err));

/* Parts them, with friction. All their pieces must be taking steps of one length. */
void folds_solve(const struct folds *folds);

void folds_free(struct folds *folds);

/*
 * The depth of a view from those along its row and column, by a sweep of planes and semi-global
 * matching (Hirschmüller 2008). The paths run along each row and down, so memory follows one row.
 */
#pragma once

#include "lightfield/stock.h"
#include "plane/plane.h"

enum { LF_SIDES = 4, LF_RINGS = 2, LF_LOOKS = 2, LF_MOST_LABELS = 128 };

/* Brightness, and a difference of colours, in codes. */
struct lf_witness {
	struct plane looks[LF_LOOKS];
	struct lf_shift shift; /* to it, from the view in question */
	bool is_present;
};

/* Scratch that lasts from view to view. Empty when zeroed. */
struct lf_stereo {
	struct lf_witness own, others[LF_SIDES][LF_RINGS]; /* left, right, up and down */
	int labels;         /* levels that are tried; a multiple of 16 */
	struct plane cells; /* the level of each 2 by 2 pixels */
	struct plane smooth;
};

/* Gives the view its colours and its levels. */
bool lf_stereo_find(struct lf_stereo *stereo, const struct lf_stock *stock,
                    const struct lf_layout *layout, int index, struct lf_view *view,
                    struct error *err);

/* Of the view last found: in codes, how ill a level suits a pixel. Hidden witnesses are ignored. */
float lf_stereo_misfit(const struct lf_stereo *stereo, int x, int y, int level);

/* Of the same: whether its neighbours look as if low levels hid high ones. */
bool lf_stereo_is_inverted(const struct lf_stereo *stereo, const struct lf_view *view,
                           struct error *err);

void lf_stereo_free(struct lf_stereo *stereo);

/* Fills the cells from the witnesses. */
SIMD_DECLARE(bool, lf_stereo_match, (struct lf_stereo * stereo, struct error *err));

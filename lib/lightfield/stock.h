/* The views that are to be packed, set aside on disk so that memory follows one view. */
#pragma once

#include "base/memory.h"
#include "lightfield/shelf.h"
#include "lightfield/view.h"

struct lf_exposure {
	struct camera camera;
	float far, near; /* of a G-buffer: the least and the greatest inverse depth */
	double brightness;
};

/* Empty when zeroed. */
struct lf_stock {
	LIST(struct lf_exposure) views;
	bool has_cameras, has_depths; /* every view has */
	const char *name;             /* of the last file */
	struct lf_shelf colors, depths;
};

/*
 * Reads one grid of views, or six. The layout comes with its grid and whether it is lossless, and
 * gets its sizes and colours.
 */
bool lf_stock_read(struct lf_stock *stock, struct lf_layout *layout, const char *const *paths,
                   int threads, struct error *err);

/* Gives a view its memory, if need be, and padded colours. */
bool lf_stock_colors(const struct lf_stock *stock, const struct lf_layout *layout, int index,
                     struct lf_view *view, struct error *err);

/* What gives a view the exposure of another. Views with cameras are taken to be even already. */
double lf_stock_gain(const struct lf_stock *stock, const struct lf_layout *layout, int index,
                     int other);

/* Gives a view the levels of its G-buffer. */
bool lf_stock_levels(const struct lf_stock *stock, const struct lf_layout *layout, int index,
                     const struct lf_view *view, struct error *err);

void lf_stock_free(struct lf_stock *stock);

/*
 * The imagery that is kept. A plate is a picture of part of the scene. It is drawn a tile at a
 * time, when a frame first shows that tile, so what stays hidden or out of view costs nothing.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "impostor/outline.h"
#include "math/quartet.h"

/* With the margin that the direct mode adds, one or two tiles fill its packets. */
enum { PLATE_TILE_WIDTH = 26, PLATE_TILE_HEIGHT = 13 };

/* Pixels on each side that are there only to be filtered; and the most along a side. */
enum { PLATE_RIM = 2, PLATE_MOST_SIDE = 8192 };

/* A glaring tile has light so far over white that a sharp filter would ring it with black. */
enum tile_state { TILE_BLANK, TILE_WANTED, TILE_CLEAR, TILE_DRAWN, TILE_GLARING };

/* What a plate shows of the things in its region. */
enum stock {
	STOCK_SCENERY,   /* all of them, but for movers if those have layers */
	STOCK_BACKDROP,  /* the same, before the sky */
	STOCK_OBJECT,    /* all but the ground */
	STOCK_MOVER,     /* only movers, */
	STOCK_MATTE,     /* and without highlights, */
	STOCK_HIGHLIGHT, /* or those alone */
	STOCK_SHADOW,    /* the share of the scenery's light that movers take away */
};

/* A flat stand-in for a box, as seen from somewhere. */
struct card {
	struct vec3 eye, back;
	double pixel; /* of the frame for which it was made */
	struct bounds box;
	/* Of the plane through the box's middle; zero if it serves one view only. */
	struct vec3 normal;
	double shine; /* as in a piece */
};

/* A point of a moving thing, or of its shadow, by which a layer is fitted and judged. */
struct mark {
	struct vec3 local, world;
	double x, y;            /* in the plate */
	struct vec3 light, eye; /* the ways to those, in the thing's own space */
	int32_t state;          /* 0 if nothing comes between it and them */
};

typedef LIST(struct mark) marks;

struct plate {
	uint64_t key;
	long born, used; /* counts of frames */

	struct projector projector;
	/* It shows what is in the one and not in the other, which may be empty. */
	struct bounds outer, inner;
	enum stock stock;

	struct card card;
	marks marks;
	uint64_t stamp; /* of a layer's shapes */
	bool is_cropped;

	int columns, rows;
	atomic_uchar *tiles; /* each an enum tile_state */
	atomic_bool is_wanted;
	quartet *pixels; /* linear RGB, times the coverage, and that */
};

#define PLATE_ALL ((struct outline){0, 0, INFINITY, INFINITY, true})

/* Gives that state to the tiles under an outline. */
void plate_mark(struct plate *plate, struct outline outline, enum tile_state state);

/* All the plates. Empty when zeroed. */
struct rack {
	LIST(struct plate *) plates;
	size_t sorted; /* those from before this frame, which are in order of their keys */
};

/* One from before this frame, or NULL. */
struct plate *rack_find(const struct rack *rack, uint64_t key);

/* A blank one, in place of any with that key. The window must hold the rim. NULL on error. */
struct plate *rack_take(struct rack *rack, uint64_t key, const struct projector *window, long frame,
                        struct error *err);

/* Has all that shows this part of the scenery drawn again. */
void rack_spoil(const struct rack *rack, struct bounds box);

/* Ends a frame, and frees those that were last used before this one. */
void rack_sweep(struct rack *rack, long oldest);

void rack_free(struct rack *rack);

static inline ptrdiff_t
plate_stride(const struct plate *plate)
{
	return (ptrdiff_t)plate->columns * PLATE_TILE_WIDTH;
}

/* The tiles under an outline: the first and the last each way. */
struct tile_span {
	int left, top, right, bottom;
};

static inline struct tile_span
plate_span(const struct plate *plate, struct outline outline)
{
	return (struct tile_span){
		(int)clamp(outline.left / PLATE_TILE_WIDTH, 0, plate->columns - 1),
		(int)clamp(outline.top / PLATE_TILE_HEIGHT, 0, plate->rows - 1),
		(int)clamp(outline.right / PLATE_TILE_WIDTH, 0, plate->columns - 1),
		(int)clamp(outline.bottom / PLATE_TILE_HEIGHT, 0, plate->rows - 1)};
}

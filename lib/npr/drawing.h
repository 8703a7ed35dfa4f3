/*
 * What ink and pencil share: outlines, and tone from a prioritised stroke texture (Winkenbach and
 * Salesin 1994). As it darkens, every fourth stroke of a family shows, then every second, then all,
 * and then the next family crosses them.
 */
#pragma once

#include "npr/grain.h"
#include "npr/hatch.h"
#include "npr/shading.h"
#include "npr/sketch.h"
#include "npr/style.h"

enum { DRAWING_FAMILIES = 3 };

struct drawing_style {
	struct lines_style lines;
	struct shading_style shading;
	struct hatch_style hatch;
	struct nib nib; /* but for its starts */
	struct habit habit;
	float reach;                   /* of an edge's hold on the strokes' way, in pixels */
	float turns[DRAWING_FAMILIES]; /* in degrees, from that way */
};

struct drawing {
	struct field field;
	struct lines lines;
	struct shading shading;
	struct plane ways[DRAWING_FAMILIES][2];
	struct hatch families[DRAWING_FAMILIES];
	struct nib nibs[DRAWING_FAMILIES];

	struct grain grain;
	struct sketch sketch; /* only a pencil's */
};

bool drawing_update(struct drawing *drawing, struct subject *subject,
                    const struct drawing_style *style, struct error *err);

void drawing_release(void *state);

struct finish {
	const struct drawing *drawing;
	const struct subject *subject;
	float lines, grain, color; /* how much of each */
};

/* Each paints the canvas. */
SIMD_DECLARE(void, drawing_ink, (const struct finish *finish));
SIMD_DECLARE(void, drawing_pencil, (const struct finish *finish));

/* The gamuts on a chromaticity diagram: their outlines, white points and key. */
#pragma once

#include "grade/graph.h"

enum { GAMUT_LABEL_LENGTH = 80 };

struct gamut {
	char label[GAMUT_LABEL_LENGTH];
	struct mat3 to_xyz; /* from its linear RGB */
};

struct gamuts {
	struct gamut *items;
	size_t count;
};

/* Each is SPACE or LABEL=SPACE, and none at all means sRGB. A space that is not RGB is misuse. */
bool gamuts_resolve(struct gamuts *gamuts, const char *const *wishes, size_t count,
                    struct error *err);

/* Fills what each can show at that luminance with those very colours. */
void gamuts_fill(const struct gamuts *gamuts, const struct graph *graph, double luminance);

/* Outlines the same, each in its own pen. At 0 these are the triangles. A weight of 1 is usual. */
void gamuts_outline(const struct gamuts *gamuts, const struct graph *graph, double luminance,
                    double weight);

void gamuts_mark_whites(const struct gamuts *gamuts, const struct graph *graph);

/* In the corner that the locus leaves free. */
void gamuts_draw_key(const struct gamuts *gamuts, const struct graph *graph, const char *title);

void gamuts_free(struct gamuts *gamuts);

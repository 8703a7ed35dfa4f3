/* The quick straight lines that a sketch is built on: along edges, and on past their ends. */
#pragma once

#include "npr/lines.h"
#include "npr/trail.h"

struct sketch_line {
	struct pen_point ends[2];
	uint32_t seed;
};

struct sketch {
	struct pen_strokes strokes;
	LIST(struct sketch_line) lines;
	struct trail taken;
	uint32_t births;
};

bool sketch_update(struct sketch *sketch, const struct subject *subject, const struct field *field,
                   const struct lines *lines, struct error *err);

void sketch_free(struct sketch *sketch);

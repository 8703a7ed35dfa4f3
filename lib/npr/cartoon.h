/* Flat colours, soft bands and lines, after Winnemöller, Olsen and Gooch (2006). */
#pragma once

#include "npr/lines.h"
#include "npr/style.h"

struct cartoon {
	struct field field;
	struct lines lines;
};

/* The width of its lines, in pixels. */
static inline float
cartoon_line_width(const struct easel *easel)
{
	return 2.3f * easel->subject.scale * npr_or(easel->params.lines, 1);
}

SIMD_DECLARE(bool, cartoon_draw,
             (struct cartoon * cartoon, struct easel *easel, struct error *err));

void cartoon_release(void *state);

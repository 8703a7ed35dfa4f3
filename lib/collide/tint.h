/* Gives colliding objects a red material, for one frame at a time. */
#pragma once

#include "scene/override.h"
#include "scene/placement.h"

struct tint {
	struct thing *red, *plain;
	struct overrides overrides;
	LIST(bool) marks; /* by place in the scene */
	placements before, after;
};

/* Declares the materials. */
bool tint_open(struct tint *tint, struct scene *scene, struct error *err);

/* Call it first in each frame. */
bool tint_begin(struct tint *tint, struct scene *scene, struct error *err);

static inline void
tint_mark(struct tint *tint, const struct thing *object)
{
	tint->marks.items[object->index] = true;
}

/* Tints the marked, and keeps the colour from whatever would inherit it. */
bool tint_apply(struct tint *tint, struct scene *scene, struct error *err);

/* Call it once the frame is written. */
bool tint_lift(struct tint *tint, struct scene *scene, struct error *err);

void tint_free(struct tint *tint);

/*
 * Numbers that a program puts in place of its input's, for one frame. Lifting them before the next
 * frame is read keeps the input's own in view, though a stream only tells what has changed.
 */
#pragma once

#include "scene/scene.h"

struct override {
	struct thing *thing;
	struct value given;
};

/* Empty when zeroed. */
struct overrides {
	LIST(struct override) made;
};

/* Call it first in a frame, so that the last frame's overrides end in the output too. */
void overrides_expire(struct overrides *overrides, struct scene *scene);

/* As scene_set_numbers. The key must have a default. */
bool overrides_set(struct overrides *overrides, struct scene *scene, struct thing *thing,
                   enum key key, const double *numbers, struct error *err);

/* Call it once the frame is written. */
bool overrides_lift(const struct overrides *overrides, struct scene *scene, struct error *err);

void overrides_free(struct overrides *overrides);

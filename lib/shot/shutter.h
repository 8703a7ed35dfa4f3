/* The frame before this one, and the instants between the two: for motion blur and for motion. */
#pragma once

#include "shot/view.h"

/* All that can be seen at one instant. The placements are formed. */
struct moment {
	const placements *placed;
	struct eye eye;
};

/* Empty when zeroed. */
struct shutter {
	long frame;
};

/* Keeps what is needed of this frame for the next. */
bool shutter_remember(struct shutter *shutter, const struct scene *scene, const struct moment *now,
                      struct error *err);

/*
 * How many instants, from 1 to `most`, blur this frame without visible steps. It is 1 if the
 * shutter is shut, nothing has moved, or the frame before was not remembered or is another shot.
 */
int shutter_count_moments(const struct shutter *shutter, const struct scene *scene,
                          const struct moment *now, int width, int height, int most);

/* The scene as it was this share of a frame ago. That lasts until the next call. */
bool shutter_rewind(struct shutter *shutter, const struct moment *now, double ago,
                    struct moment *then, struct error *err);

void shutter_free(struct shutter *shutter);

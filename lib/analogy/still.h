/* A film with its noise held still: each pixel stays as it was until it has really changed. */
#pragma once

#include "plane/plane.h"

/* Empty when zeroed. */
struct analogy_still {
	struct plane held[3]; /* as in luma.h */
	struct plane difference, blurred;
};

/*
 * Brings `held`, which has the frame's size, up to date. `stirred` becomes a padded plane that is
 * above 0 in and near what changed, and 0 elsewhere.
 */
bool analogy_still_update(struct analogy_still *still, const struct plane frame[3],
                          struct plane *stirred, int threads, struct error *err);

void analogy_still_free(struct analogy_still *still);

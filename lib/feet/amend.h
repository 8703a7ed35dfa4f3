/* Poses figures with the changes on their tapes, a frame at a time. */
#pragma once

#include "feet/walker.h"

/* A key as the input has it. */
struct original {
	const char *name;
	struct value value;
};

/* The keys that were changed in the last frame. Empty when zeroed. */
struct amendments {
	LIST(struct original) originals;
};

/* The scene must be posed, and is left so. Frames count from the first on the tapes. */
bool amend_walker(struct amendments *amendments, struct walker *walker, struct scene *scene,
                  long frame, struct error *err);

/* Once a frame is written, puts the input's values back, for the next frame to be read onto. */
bool amend_undo(const struct amendments *amendments, struct scene *scene, struct error *err);

/* Once that is read, has those keys written again, as the output still holds the changed ones. */
void amend_resume(struct amendments *amendments, struct scene *scene);

void amend_free(struct amendments *amendments);

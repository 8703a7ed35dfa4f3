/* One key of one thing, moved by a formula that is laid over its other motion. */
#pragma once

#include "math/formula.h"
#include "scene/motion.h"

/* Empty when zeroed. */
struct drive {
	char *name;
	enum kind kind;
	const struct key_spec *spec;
	struct location where;
	struct formula formula;
	struct formula_inputs seeds;
	double start, duration; /* which may be infinite */
	bool adds;

	/* These hold only numbers, and are zeroed if there is none. */
	struct value covered, shown; /* what it last replaced, and with what */
	struct value lifted;         /* what drive_uncover took off in this frame */
};

/* From motion->moved.values.items[which]. The drive must be freed even on failure. */
bool drive_create(struct drive *drive, const struct motion *motion, size_t which, uint64_t seed,
                  struct error *err);

/* Puts back what the drive replaced in the last frame, unless this frame has brought a new value.
 */
bool drive_uncover(struct drive *drive, struct scene *scene, struct error *err);

/* Sets the key, if the drive has started by this time and the scene has its thing. */
bool drive_apply(struct drive *drive, double time, struct scene *scene, struct error *err);

/* After all drives: a key that has come back to its value of the last frame has not changed. */
void drive_finish(const struct drive *drive, struct scene *scene);

void drive_free(struct drive *drive);

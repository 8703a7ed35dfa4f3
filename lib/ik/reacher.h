/* Runs a scene's goal records, frame after frame. */
#pragma once

#include "ik/solver.h"

/* A joint's setting as it came from upstream. */
struct given_setting {
	uint64_t id;
	struct setting setting;
};

/* Start with `seed` and `solver`, whose `roams` also makes each frame start from the given pose. */
struct reacher {
	uint64_t seed;
	struct solver solver;

	LIST(uint64_t) own;               /* the ids of the goals that came unsolved */
	LIST(const struct thing *) goals; /* those that count in this frame */
	LIST(struct given_setting) givens;
	struct rig rig;

	long frame_count, miss_count, worst_frame;
	struct residual worst;
};

/* Takes on the goals that have been declared since the last call, and marks them as solved. */
bool reacher_adopt(struct reacher *reacher, struct scene *scene, struct error *err);

/* Does that, and then moves the joints. */
bool reacher_apply(struct reacher *reacher, struct scene *scene, struct error *err);

/* Tells of the frames in which a goal was missed: by a warning, or if `is_strict` an error. */
bool reacher_report(const struct reacher *reacher, bool is_strict, struct error *err);

void reacher_free(struct reacher *reacher);

/* One stretch of motion for one key of one thing: a run of keys, a track or a path. */
#pragma once

#include "anim/curve.h"
#include "anim/route.h"

/* What one key record gives to one key. */
struct keyframe {
	double time;
	enum interp interp;
	const char *order; /* of the turns in a `rot` */
	struct value value;
};

/* Empty when zeroed. */
struct take {
	const struct key_spec *spec; /* of the values that it yields */
	struct location where;       /* of its track or first key */
	struct curve curve;
	struct value *steps; /* one a knot, for values that do not blend; otherwise NULL */
	struct route *route; /* in place of the curve, for a path or a steady run; or NULL */
	double *scratch;
};

/* The keyframes are in order of time, and hold one key, except that `rot` and `quat` may mix. */
bool take_from_keys(struct take *take, const struct keyframe *keys, size_t count,
                    struct error *err);

/* From the samples of motion->moved.values.items[which]. */
bool take_from_track(struct take *take, const struct motion *motion, size_t which,
                     struct error *err);

/* What a path does to KEY_POS, or to the KEY_QUAT of a posed node. The error is not located. */
bool take_from_path(struct take *take, const struct motion *path, enum key key,
                    const struct scene *scene, struct error *err);

/* Sets the thing's key to its value at this time. */
bool take_apply(struct take *take, double time, struct scene *scene, struct thing *thing,
                struct error *err);

void take_free(struct take *take);

/* Whether values of this key have anything between them. The others step. */
bool take_blends(const struct key_spec *spec);

/* Whether they blend as rotations, however they are written. */
static inline bool
take_is_rotation(const struct key_spec *spec)
{
	return spec->key == KEY_QUAT || spec->key == KEY_ROT;
}

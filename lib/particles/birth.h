/* Where each of an emitter's particles starts, how fast, and for how long. */
#pragma once

#include "particles/emitter.h"

/* One run of an emitter. Each triple is for its start, its middle and its end. */
struct birth {
	struct emitter *emitter;
	const struct setting *setting;
	double seconds;
	struct affine poses[3]; /* of its shape, or else of itself */
	struct vec3 dirs[3];
	double shares[3]; /* of the frame */
};

/* Particles that are born at even intervals, from so many seconds into the run. */
struct brood {
	double count, time, interval;
	const struct leg *leg; /* of their parent, or NULL */
};

/* The arguments are those of emitter_run. */
struct birth birth_begin(struct emitter *emitter, double seconds, bool is_still,
                         const struct setting *setting);

/* Adds so many particles to the emitter's swarm, for broods to fill. */
bool birth_make_room(const struct birth *birth, double count, struct error *err);

/* Fills in a brood, from this place in the swarm on. */
void birth_fill(const struct birth *birth, const struct brood *brood, size_t first);

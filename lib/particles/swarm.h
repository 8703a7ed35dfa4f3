/* The particles of one record: where they are, and how they behave. In SI units and world space. */
#pragma once

#include "particles/currents.h"
#include "particles/liquid.h"

/* The life of one that never dies. */
#define SWARM_FOR_EVER 1e30f

/* Vector loads and stores may run this far past the last particle. */
enum { SWARM_SPARE = 16 };

struct manner {
	struct vec3 gravity;
	double drag, cohesion, noise;
	enum particle_impact impact;
	double bounce, friction, clear, mass;
	bool is_liquid;
	double spacing, viscosity, tension;
	uint64_t seed;
};

/* Something that befell a particle, so many seconds into a slice. */
struct waypoint {
	float time, place[3], velocity[3];
};

/* What one particle did in the last slice, for those that it emits. */
struct leg {
	struct waypoint first, last; /* of its life within the slice */
	struct waypoint blow;        /* the first, with the velocity that it left with */
	float normal[3];             /* of what it struck */
	uint32_t id;
	bool has_lived, has_died, has_struck;
};

/* Empty when zeroed. The particles are in the order of their birth. */
struct swarm {
	struct thing *thing;
	struct manner manner;
	struct currents currents;
	struct liquid liquid;

	size_t count, capacity;
	float *place[3], *velocity[3];
	float *age;  /* in seconds; below 0 for one that is born later in the slice */
	float *life; /* one that has reached this age is dead, and stays until the next sweep */
	uint32_t *id;
	uint64_t next_id, steps;

	/* Of this slice's newborn: the velocity of the surface that each has come from. */
	size_t first_newborn;
	LIST(float) carried;

	bool is_source; /* of an emitter; only then are legs kept */
	LIST(struct leg) legs;

	double preroll;    /* the seconds that it has yet to run before its first frame */
	uint64_t given_at; /* the stamp of the points that were last read or written */
	bool is_due;       /* to step in this slice */
};

/* Reads its keys and the fields that act on it, and takes any `points` that the input has set. */
bool swarm_heed(struct swarm *swarm, struct setting *setting, struct error *err);

/* Adds so many particles with new ids, for the caller to fill in. Too many is an error. */
bool swarm_extend(struct swarm *swarm, double count, const struct setting *setting,
                  struct error *err);

/* Takes out the dead, keeping the order of the rest. */
SIMD_DECLARE(void, swarm_sweep, (struct swarm * swarm));

bool swarm_publish(struct swarm *swarm, const struct setting *setting, struct error *err);

void swarm_free(struct swarm *swarm);

/* At a place in three columns of floats, which may be pointers or the rows of an array. */
#define swarm_load(columns, i) vec3((columns)[0][i], (columns)[1][i], (columns)[2][i])

static inline void
swarm_store(float *const columns[3], size_t i, struct vec3 v)
{
	columns[0][i] = (float)v.x;
	columns[1][i] = (float)v.y;
	columns[2][i] = (float)v.z;
}

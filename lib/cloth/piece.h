/*
 * One cloth or rope in motion, in SI units. It is solved by positions, in many small steps with one
 * pass each (Macklin and others 2019), so no setting can make it unstable.
 */
#pragma once

#include "base/simd.h"
#include "cloth/fabric.h"
#include "cloth/weave.h"
#include "soft/setting.h"

/* No two in a batch share a knot, so all are solved at once. Spare lanes have a spare knot. */
enum { BATCH = 32, MOST_TETHERS = 4 };

#define NO_ITEM UINT32_MAX

/* What is in each lane of a run of batches, or NO_ITEM. */
typedef LIST(uint32_t) lane_list;

/* The place or the velocity of a knot. */
struct bead {
	float x, y, z;
	float lightness; /* in a place, 1 over the mass, or 0 where it is held fast; else 0 */
};

struct thread_batch {
	uint32_t ends[2][BATCH];
	float length[BATCH], slack[BATCH]; /* it may differ from its length by so much */
	float gain[BATCH];      /* the share of a smaller difference that a step takes out */
	float shares[2][BATCH]; /* of that at each end, and below 0 at the second */
};

struct crease_batch {
	uint32_t knots[4][BATCH];
	float weights[4][BATCH], pushes[4][BATCH];
	float rest[BATCH];
};

/* How far each of a run of knots may be from a pin (Kim, Chentanez and Müller 2012). */
struct tether_batch {
	uint32_t pins[BATCH];
	float reach[BATCH];
};

/* A knot that a node holds. */
struct hold {
	uint64_t holder; /* the id of a pin, or of the cloth itself */
	uint32_t knot;
	size_t anchor;
	struct vec3 was, local; /* in the node's space, as the frame begins and ends */
	bool gives;             /* a dynamic body carries the node */

	struct vec3 from,
		to; /* in the world as a round begins and ends, had nothing pushed that body */
	struct vec3 grip; /* where it really is as the round begins */
};

/* Two holds, of which one at least gives, and the length of cloth between them. */
struct stay {
	size_t holds[2];
	double reach;
};

/* A point of a face, and the plane of an obstacle that it must stay off through a round. */
struct rest_point {
	uint32_t knots[3];
	float weights[3];
	int count;
	struct vec3 normal, point, velocity; /* the point is measured from the origin */
	double friction;
	size_t body;
	double give; /* of that body, along the normal */
};

/* What a knot is to the others that it meets. */
struct ball {
	float rest[3], radius;
};

struct piece {
	struct weave weave;
	struct stuff stuff;
	double scale;    /* the metres in one of its own lengths, when it was cut */
	uint64_t cut_at; /* the scene's tick then */
	uint64_t heeded; /* and when its keys were last read */
	bool is_still;

	/* Places are measured from an origin that keeps near them. All run on to whole batches. */
	struct vec3 origin;
	size_t padded;
	struct bead *places, *velocities, *guesses; /* a guess is the place before any constraint */
	float *areas;
	uint32_t *around[4]; /* those of the knots */
	float *air[6];       /* scratch: the places by axes, and the wind there */
	uint64_t seed;
	struct vec3 drift; /* how far the air has gone past it */

	lane_list thread_order, crease_order;
	LIST(struct thread_batch) threads;
	LIST(struct crease_batch) creases;
	uint32_t *strained; /* scratch: batches of threads */
	double step;        /* the seconds that those are tuned for, or 0 */

	LIST(struct hold) holds;
	struct affine held_at; /* the pose of the first one's node in the last frame */
	bool is_tethered;      /* as its holds and stuff now have it */
	int tether_count;      /* for each knot */
	LIST(struct tether_batch) tethers;
	LIST(struct stay) stays;

	struct ball *balls;
	double widest_ball;
	LIST(struct rest_point) rests;
	struct nearness *nearness; /* for each knot */
};

static inline struct vec3
bead_vector(struct bead bead)
{
	return vec3(bead.x, bead.y, bead.z);
}

static inline void
bead_move(struct bead *bead, struct vec3 way, double factor)
{
	bead->x += (float)(way.x * factor);
	bead->y += (float)(way.y * factor);
	bead->z += (float)(way.z * factor);
}

static inline struct vec3
piece_place(const struct piece *piece, size_t knot)
{
	return vec3_add(piece->origin, bead_vector(piece->places[knot]));
}

static inline void
piece_put(struct piece *piece, size_t knot, struct vec3 place)
{
	const struct vec3 offset = vec3_sub(place, piece->origin);

	piece->places[knot] = (struct bead){(float)offset.x, (float)offset.y, (float)offset.z,
	                                    piece->places[knot].lightness};
}

/* How far a knot has gone in the step so far. */
static inline struct vec3
piece_way(const struct piece *piece, size_t knot)
{
	return vec3_step(
		vec3_sub(bead_vector(piece->places[knot]), bead_vector(piece->guesses[knot])),
		bead_vector(piece->velocities[knot]), piece->step);
}

/* Cuts it afresh from its record, and lays it where that has it, at rest. Start zeroed. */
bool piece_cut(struct piece *piece, const struct thing *thing, const struct setting *setting,
               struct error *err);

/* Lays it there again. */
bool piece_lay(struct piece *piece, const struct thing *thing, const struct setting *setting,
               struct error *err);

/* Hangs it from its holds, by Weil's method. */
bool piece_drape(struct piece *piece, const struct setting *setting, struct error *err);

bool piece_publish(const struct piece *piece, struct thing *thing, const struct setting *setting,
                   struct error *err);

/* Leaves it zeroed. */
void piece_free(struct piece *piece);

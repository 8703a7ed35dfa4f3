/* The state of one pane. All is in SI units, and points on it are measured from its centre. */
#pragma once

#include "geom/crack.h"
#include "soft/setting.h"

enum fate {
	FATE_HELD,
	FATE_PUNCHED, /* it has been struck out, and is a shard from the next frame on */
	FATE_GONE,
};

struct fragment {
	enum fate fate;
	double since;         /* when it was punched, or may fall; infinite until that is known */
	struct vec3 velocity; /* that a blow has given it, in the pane's axes */
};

struct glass {
	struct thing *thing;
	uint64_t seed;

	/* As of the last heed. */
	struct vec3 size;
	struct affine frame; /* its pose, without any scale */
	size_t part;         /* in the world, or NO_PART */
	struct affine local; /* the frame, in the space of that part's body */

	struct vec3 velocity, spin; /* about the frame's origin */

	struct cracks cracks;       /* empty while it is whole */
	struct fragment *fragments; /* beside its pieces */
	struct vec3 cracked_size;
	double run, run_time;  /* how far the first cracks had run, and when that was */
	bool has_had_its_time; /* `when` has come */
	bool is_doomed;        /* its pieces will fall once they are free, and `shatter` is 1 */
	bool is_holed;
};

/* What hits a pane, in the pane's space. */
struct blow {
	double time;
	struct vec3 point;
	struct vec3 velocity; /* of the striker there */
	double mass;          /* that is felt there; infinite if nothing slows it */
	struct vec3 from, to; /* the ends of the track that it needs through the pane */
	double radius;        /* of that track; 0 if nothing has to pass */
};

/* Starts the cracks, unless there are some already. */
bool glass_crack(struct glass *glass, const struct blow *blow, struct error *err);

/*
 * Throws the pieces of a cracked pane, and punches out those in the striker's way. Returns the
 * share of its speed through the pane that the striker keeps, or 1 if it met no piece.
 */
double glass_throw(struct glass *glass, const struct blow *blow);

/* Looks for bodies that have just hit it or will in the next slice, and has them break it. */
bool glass_await(struct glass *glass, struct setting *setting, bool is_step, struct error *err);

double glass_mass(const struct glass *glass, size_t piece);

/* Where a piece that leaves is at the frame's time, and how it moves. */
struct motion_state glass_launch(const struct glass *glass, size_t piece,
                                 const struct setting *setting);

/* Declares it as a body. */
bool glass_shed(const struct glass *glass, size_t piece, const struct setting *setting,
                struct error *err);

/* Writes the cracks so far, and what is left of it. */
bool glass_show(const struct glass *glass, struct scene *scene, struct error *err);

static inline bool
glass_is_cracked(const struct glass *glass)
{
	return glass->fragments != NULL;
}

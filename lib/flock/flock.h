/*
 * Flocks and herds (Reynolds 1987). All is in SI units and the world's axes.
 *
 * About twenty times a second each member decides how it wishes to accelerate. In every slice it
 * eases toward that wish, and moves on.
 */
#pragma once

#include "flock/crowd.h"
#include "soft/solver.h"

/* The cosine of the steepest slope that a herd walks on. Anything steeper is a wall. */
#define FLOCK_WALKABLE 0.75

/* How many members one thread takes at a time. */
enum { FLOCK_BATCH = 512 };

/* The keys of a flock, with its defaults worked out. */
struct habits {
	size_t count;
	uint64_t seed, shared_seed; /* its own, and that of its family */
	bool walks;
	struct vec3 up;
	double girth; /* the radius of the ball that keeps out of obstacles */
	double bulk;  /* that of the whole flock, with its kin, at ease */
	double spacing, sight, range, fear;
	double separation, alignment, cohesion, wander, pull, graze;
	double speed, least_speed, most_speed, agility;
	double bank; /* the tangent of its lean, for each unit of sideways acceleration */
	double drift;
};

/* What a member last sensed of those that are far off. */
struct outlook {
	double weight;
	struct vec3 offset, velocity;
};

/* A member. */
struct boid {
	struct vec3 place;   /* of its feet, if it walks */
	struct vec3 heading; /* of unit length, and level if it walks */
	double speed;
	struct vec3 current; /* the velocity of the air or the ground that carries it */
	struct vec3 flow; /* the wind that a flier last felt, or the jostling that a walker did */
	struct vec3 top;  /* where its back points */
	struct vec3 footing;      /* the ground's normal; zero if it stands on none */
	struct vec3 wish, effort; /* the acceleration that it wants, and that it has */
	struct vec3 whim;
	struct outlook outlook;
	double alarm; /* from 0 to 1 */
	double fall;  /* the speed at which a walker drops */
};

/* A node that a flock heeds. */
struct mark {
	const struct thing *node;
	const struct flock *flock; /* if it is one that is being run */
	size_t anchor;
	bool is_cloud;
	LIST(struct crowd_point) points; /* of any other cloud */
};

struct flock {
	struct habits habits;
	LIST(struct boid) boids;
	const struct thing *family; /* the same for all that are kin */

	size_t home; /* the anchor of its own node */
	struct mark goal;
	LIST(struct mark) predators;

	/* What it senses. Its own members come first among those that are `near`. */
	struct crowd near, far, threats;
	struct vec3 middle; /* of its family */
	struct vec3 home_place, goal_place;
	double goal_speed;

	double length; /* of a member, in the node's own space */
	double size;   /* the same in metres */
	uint64_t model_id, points_stamp;
	uint64_t slices, decisions, places_drawn;
};

static inline struct vec3
boid_velocity(const struct boid *boid)
{
	return vec3_step(boid->current, boid->heading, boid->speed);
}

/* The centre of the ball that stands for it. */
static inline struct vec3
boid_centre(const struct boid *boid, const struct habits *habits)
{
	const struct vec3 rise =
		vec3_dot(boid->footing, habits->up) > 0 ? boid->footing : habits->up;

	return vec3_step(boid->place, rise, habits->walks ? 1.2 * habits->girth : 0);
}

/* Its heading, laid along a slope if it walks. */
static inline struct vec3
boid_ahead(const struct boid *boid, const struct habits *habits, struct vec3 slope)
{
	const double level = vec3_dot(slope, habits->up);

	return habits->walks && level > 0 ? vec3_step(boid->heading, habits->up,
	                                              -vec3_dot(boid->heading, slope) / level)
	                                  : boid->heading;
}

/* Three numbers from -1 to 1. */
static inline struct vec3
flock_dice(uint64_t bits)
{
	const uint64_t mask = (1 << 21) - 1;

	return vec3((double)(bits & mask) * 0x1p-20 - 1, (double)(bits >> 21 & mask) * 0x1p-20 - 1,
	            (double)(bits >> 42 & mask) * 0x1p-20 - 1);
}

/* habits.c */

/* How many members its keys ask for. */
size_t flock_count(const struct thing *thing);

/* The flock that names its family. */
const struct thing *flock_family(const struct thing *thing);

/* `kindred` is the count of its whole family. */
bool flock_read_habits(struct flock *flock, struct thing *thing, size_t kindred,
                       const struct setting *setting, struct error *err);

/* start.c: adds members until it has its count, at its `points` if it has none yet. */
bool flock_fill(struct flock *flock, const struct thing *thing, const struct setting *setting,
                struct error *err);

/* senses.c */

/* In heed, once every flock has its members. */
bool flock_find_marks(struct flock *flock, struct thing *thing, const struct troupe *troupe,
                      struct setting *setting, struct error *err);

/* In step: takes in where the others are. */
bool flock_look(struct flock *flock, const struct troupe *troupe, const struct setting *setting,
                struct error *err);

void flock_free_senses(struct flock *flock);

/* steer.c: gives each member its wish, for so many seconds. */
void flock_steer(struct flock *flock, const struct setting *setting, double seconds);

/* avoid.c */

struct swerve {
	struct vec3 way; /* of about unit length where it is most urgent */
	double urgency;  /* from 0 to 1 */
};

/* How a member should turn, to miss what is ahead of it and keep off what is beside it. */
struct swerve flock_avoid(const struct boid *boid, const struct habits *habits,
                          const struct surroundings *surroundings);

/* move.c */

void flock_move(struct flock *flock, const struct setting *setting);

/* Puts a member out of whatever it is in. False if it was in nothing. */
bool flock_extricate(struct boid *boid, const struct habits *habits,
                     const struct surroundings *surroundings);

/* Whether the first thing under a point, within that depth, can be walked on. */
bool flock_find_ground(const struct surroundings *surroundings, struct vec3 from, struct vec3 up,
                       double depth, struct brush *ground);

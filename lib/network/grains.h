/*
 * The forces within one matter: between each point and whichever are its neighbours at the time.
 *
 * They are explicit, which is what lets a bond hold exactly up to its yield, and so each is held to
 * the most that a step can bear. They are worked out in units in which the spacing of the points,
 * the mass of one and the length of a step are all 1.
 */
#pragma once

#include "base/simd.h"
#include "network/mote.h"
#include "scene/schema.h"
#include "volume/point_grid.h"

enum { GRAIN_BLOCK = 16 };

/* Where the bonds and the pressure of clay and jelly end, and the cohesion of an agglomerate. */
#define GRAIN_REACH 1.5f
#define GRAIN_CLING 1.3f

/* In SI units. Infinity asks for as much as a step can bear. */
struct stuff {
	enum matter_type type;
	double spacing, density;
	double stiffness, yield, cohesion, viscosity, friction;
	double damping; /* a second, of each piece's motion other than as a rigid body */
};

/* The same in the units of a step, and for one pair of points. */
struct grain_law {
	enum matter_type type;
	float stiffness, damping;
	float yield; /* how far a bond stretches before it flows */
	float cohesion, friction;
	float bulk; /* the pressure from a unit of crowding */
};

/* One neighbour for each point of a block. A point with no more of them has itself. */
struct grain_row {
	int32_t other[GRAIN_BLOCK];
	float rest[GRAIN_BLOCK]; /* the length of the bond; in jelly, 0 if there is none */
};

/* Beside a row of an agglomerate: the stretch of what friction holds. */
struct grain_slips {
	float along[3][GRAIN_BLOCK];
};

struct grain_rows {
	LIST(struct grain_row) rows;
	LIST(struct grain_slips) slips;
	LIST(size_t) starts; /* of each block's rows, and their end */
};

/* Four floats, which are gathered at once. */
struct grain {
	float x, y, z;
	float more;
};

/* Every array is padded to whole blocks. */
struct grains {
	struct grain_law law;
	double spacing, seconds, damping;
	size_t count, block_count;

	struct vec3 origin;       /* which goes along with them, to spare the floats */
	struct grain *places;     /* and the pressure */
	struct grain *velocities; /* and how much its forces are eased, where it is too crowded */
	struct grain *listed;     /* the places when neighbours were last found */
	float *forces[3], *pressures;
	float *crowdings; /* at which there is no pressure */
	bool is_begun;    /* the bonds and those have been taken from the first places */

	struct grain_rows near, spare;
	struct point_grid grid;
	uint32_t *pieces; /* for each point, the first of those that it hangs together with */
	struct piece *sums;
};

/* NULL on error. */
struct grains *grains_create(size_t count, struct error *err);

/* Before the first step, and whenever anything but the type and the spacing changes. */
void grains_tune(struct grains *grains, const struct stuff *stuff, double seconds);

/* The speed of sound in them, in metres a second. */
double grains_sound(const struct grains *grains);

/* Adds what one step of the forces does to the velocities. An error is not located. */
bool grains_kick(struct grains *grains, struct mote *motes, int threads, struct error *err);

/* So many seconds of the damping, which keeps each piece's momentum and angular momentum. */
void grains_calm(struct grains *grains, struct mote *motes, double seconds);

/* Safe on NULL. */
void grains_destroy(struct grains *grains);

/* The rest is shared by the files that do this. */

struct piece {
	double count;
	struct vec3 centre, velocity, spin;
	struct vec3 squares, products; /* of the arms from the centre: xx, yy, zz and yz, zx, xy */
};

/* Lists the neighbours afresh, keeping the bonds of those that remain, and finds the pieces. */
bool grains_find_neighbours(struct grains *grains, struct error *err);

/* For the blocks from `first` up to `end`: the pressures, and then from all those the forces. */
SIMD_DECLARE(void, grains_press, (struct grains * grains, size_t first, size_t end));
SIMD_DECLARE(void, grains_pull, (struct grains * grains, size_t first, size_t end));

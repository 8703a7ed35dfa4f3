/* A rigid body, and the convex parts or the terrain that it collides with. */
#pragma once

#include "collide/terrain.h"
#include "physics/air.h"
#include "physics/state.h"

#define NO_PART SIZE_MAX

struct surface {
	double friction, bounce, rolling;
};

/* A solid that changes size through a frame. The part has the later size all along. */
struct swell {
	struct shape shapes[2];
	struct affine stretches[2];
};

/* How a part that is not dynamic changes shape through a frame. */
struct flex {
	double speed; /* of its fastest point; 0 while it does not */
	struct swell *swell;

	float *from, *to, *now; /* a terrain's vertices, in the part's space */
	struct mesh mesh;       /* which has `now` for its vertices, and borrows its faces */
	double share;           /* of its way that `now` is at, or NaN */
};

struct part {
	size_t body, next; /* of the same body, or NO_PART */
	struct convex convex;
	struct terrain *terrain; /* in place of that, or NULL */
	struct flex flex;
	struct surface surface;
	bool is_solid;
	struct affine local; /* to the body's space, whose origin is the centre of mass */

	struct affine pose;
	double margin;      /* see part_margin */
	struct bounds box;  /* all that it may touch in this step */
	struct bounds room; /* a wider one, for which pairs were last found */
};

struct body {
	struct motion_state state;
	bool is_dynamic; /* or else it keeps its velocity and spin, whatever happens */
	bool is_asleep;
	bool is_even;     /* its inertia is the same about every axis */
	bool is_restless; /* something drives it, so it may not sleep */
	double lag;       /* its velocity is that of so long ago: half of its last substep */
	double still_time;

	double mass;
	struct mat3 inertia, agility; /* of a kilogram of it, in its own space; and the inverse */
	double reach, thickness;      /* as those of a convex, but from its centre */
	size_t first_part;

	double drag, damping;
	struct vec3 thrust;
	double fuel, burn; /* the fuel is what is left */

	uint64_t family; /* the same for the bodies of one tree of nodes */
	bool is_jointed;
};

/* Brings the state's `lightness` and `agility` up to date with the mass and the turn. */
void body_weigh(struct body *body);

/* Gravity, thrust and drag, over so many seconds around this time. */
void body_kick(struct body *body, const struct part *parts, const struct air *air, double time,
               double seconds);

/* Moves it on, keeping its angular momentum. */
void body_drift(struct body *body, double seconds);

/* The speed of its fastest point. */
static inline double
body_speed(const struct body *body)
{
	return vec3_length(body->state.velocity) + vec3_length(body->state.spin) * body->reach;
}

/* Takes a flexing terrain this share of its way. */
bool part_bend(struct part *part, double share, struct error *err);

void part_free(struct part *part);

/* A plane, that is. */
static inline bool
part_is_endless(const struct part *part)
{
	return !part->terrain && part->convex.type == CONVEX_PLANE;
}

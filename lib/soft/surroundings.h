/*
 * The obstacles and rigid bodies, as points meet them during one slice of time. In SI units.
 *
 * The bodies have already made their way through the slice. What solvers do to them is kept as a
 * departure from that way, which contacts include at once and which the bodies take on at its end.
 */
#pragma once

#include "physics/world.h"
#include "volume/box_tree.h"

#define NO_BODY SIZE_MAX

/* The place on an obstacle that is nearest to a point, or where a moving point meets it. */
struct brush {
	struct vec3 point;
	struct vec3 normal;   /* of unit length, out of it; on a mesh, to the point's side */
	double gap;           /* from there to the point; below 0 inside a solid */
	struct vec3 velocity; /* of the surface there */
	struct surface surface;
	size_t part; /* tells obstacles apart until the next heed */
	size_t body; /* if it is dynamic, and else NO_BODY */
};

/* How a body moves through the slice. */
struct passage {
	struct motion_state start;  /* as the slice began */
	struct vec3 velocity, spin; /* its means, but for the solver that is stepping */
	struct vec3 hastening;      /* the change in its velocity over the slice, likewise */
	struct motion_state
		extra; /* the departure: `velocity` × time + `shift`, and the same for turning */
	struct motion_state now; /* as of the last seek */
	bool is_pushed;
	bool is_grounded; /* it touches something that gives way to nothing */
};

/* A solid part, as of the last seek. */
struct obstacle {
	size_t part;
	struct affine pose, inward;
	struct bounds box;
	double speed; /* of its fastest point */
};

struct surroundings {
	struct world *world;
	double seconds, share;         /* how long the slice is, and how much of it has gone by */
	double from, to;               /* its ends, as shares of the frame */
	LIST(struct passage) passages; /* beside the world's bodies */
	LIST(struct obstacle) obstacles;
	LIST(struct bounds) boxes; /* around all the way of each but the planes, which come last */
	struct box_tree tree;
};

/* Call the first before the bodies move through a slice, and the second after. */
bool surroundings_open(struct surroundings *surroundings, struct world *world, struct error *err);
bool surroundings_trace(struct surroundings *surroundings, double seconds, double from, double to,
                        struct error *err);

/* Has the bodies take on what a solver has done to them, and goes back to the slice's start. */
bool surroundings_settle(struct surroundings *surroundings, struct error *err);

void surroundings_free(struct surroundings *surroundings);

/*
 * Puts everything where it is at a share of the slice. A solver finds it at 0 when it steps, and in
 * heed at the frame's time. It costs as much as there are moving obstacles and triangles.
 */
bool surroundings_seek(struct surroundings *surroundings, double share, struct error *err);

/* These five change nothing, so several threads may call them at once. */

/* Where a body's centre is, and how it is turned, at any share of the slice. */
struct affine surroundings_pose(const struct surroundings *surroundings, size_t body, double share);

/* Whether any obstacle may be in a box during the slice: a quick way to pass over many points. */
bool surroundings_reach_into(const struct surroundings *surroundings, struct bounds box);

/*
 * The obstacles whose gaps from a point are under `reach`: up to `most`, nearest first, and one
 * brush for each. Returns how many.
 */
int surroundings_near(const struct surroundings *surroundings, struct vec3 point, double reach,
                      struct brush *brushes, int most);

/*
 * Where a ball first meets an obstacle as it goes its `way` in so many seconds, while they move on
 * too. Returns the share of the way, or INFINITY if it meets none. One that starts in touch is met
 * at 0, with a gap below the radius, unless the ball is clear of it by the end. With 0 seconds and
 * no radius this casts a ray. The brush is as of the meeting.
 */
double surroundings_sweep(const struct surroundings *surroundings, struct vec3 from,
                          struct vec3 way, double radius, double seconds, struct brush *brush);

/* The speed along a unit direction that a unit impulse at a point gives it there; 0 for NO_BODY. */
double surroundings_give(const struct surroundings *surroundings, size_t body, struct vec3 point,
                         struct vec3 direction);

/* An impulse on a body, at the time of the last seek. Call it from one thread, in a fixed order. */
void surroundings_push(struct surroundings *surroundings, size_t body, struct vec3 point,
                       struct vec3 impulse);

/* The same at any share of the slice, for solvers that take many steps between seeks. */
void surroundings_push_at(struct surroundings *surroundings, size_t body, struct vec3 point,
                          struct vec3 impulse, double share);

/*
 * For those too: how far the pushes so far will have taken a point of a body by a share of the
 * slice.
 */
struct vec3 surroundings_departure(const struct surroundings *surroundings, size_t body,
                                   struct vec3 point, double share);

/*
 * A patch of contact as a constraint, after Catto's soft step: in each substep it pushes as a
 * stiff, damped spring, and then takes back the speed that the spring added.
 */
#pragma once

#include "base/simd.h"
#include "convex/contact.h"
#include "physics/body.h"
#include "physics/softness.h"

struct spot {
	struct vec3 arm_a, arm_b;     /* from the centres */
	struct vec3 lever_a, lever_b; /* each arm across the normal */
	double gap;                   /* at the start of the step */
	double push;                  /* the impulse on b along the normal, in one substep */
	struct vec3 grip;             /* and across it */
	double mass, grip_mass;
	struct vec3 drift; /* the sliding that a unit of push causes */
};

/* A face that lies flat and does not slide, as one constraint with six freedoms: see
 * physics/seat.h. */
struct seat {
	bool is_possible;
	bool holds; /* so `force` and `moment` are the impulse, and the spots' own are out of date
	             */
	struct vec3 arm_a, arm_b;  /* to its middle */
	struct vec3 force, moment; /* on b, about there */
	double gap;                /* there, at the start of the step */
	struct vec3 tilt;          /* the turn of b by which the other gaps differ */
	struct mat3 mass, lead, inertia;
	struct mat3 softness;        /* the tilt for a moment, if each spot gave way by its push */
	double furthest, most_share; /* the greatest squares of those below */

	struct vec3 levers[PATCH_MOST_POINTS]; /* of the spots about the middle */
	struct vec3 shares[PATCH_MOST_POINTS]; /* of a tilting moment, that each spot bears */
	double rock[PATCH_MOST_POINTS];        /* pushes of four spots that cancel out */
	double radius;                         /* the root mean square of the levers */
};

struct touch {
	struct motion_state *a, *b;
	struct vec3 normal;
	struct vec3 flow; /* the velocity of a surface that changes shape, over that of its body */
	int count;
	bool is_ready;               /* the seat has been worked out */
	bool spots_are_ready;        /* and the spots' masses have */
	struct surface surface;      /* with the radius multiplied into `rolling` */
	double fastest_parting;      /* for what overlaps */
	double seconds;              /* that the impulses are for */
	struct vec3 roll;            /* the angular impulse of rolling resistance */
	struct vec3 slid, turned[2]; /* since the patch was found */
	struct seat seat;
	struct spot spots[PATCH_MOST_POINTS];

	/* For a body that is not dynamic, which many threads may be touching. */
	struct motion_state stand_in;
};

/* Takes a new patch, keeping the impulses of the points in `before` that are near; it may be NULL,
 * and its spots must be in use. */
void touch_renew(struct touch *touch, const struct touch *before, const struct contact_patch *patch,
                 const struct body *a, const struct body *b);

/* Call it before a step. */
void touch_prepare(struct touch *touch, struct body *a, struct body *b);

/* Call it after, to bring the gaps up to date. */
void touch_finish(struct touch *touch);

/* Whether the bodies have moved so little that it needs no new patch. `reach` is the smaller one's.
 */
bool touch_is_fresh(const struct touch *touch, double reach);

/* Makes the spots ready to be solved one by one. */
void touch_use_spots(struct touch *touch);

/* Gives the last impulses again, scaled to last so long. */
void touch_repeat(struct touch *touch, double seconds);

/* Before bodies move it pushes with its springs, and afterward it relaxes. True after a jolt. */
bool touch_solve(struct touch *touch, const struct softness *softness, bool relaxes);

/* The speed that a unit of push takes off what a spot's spring asks for. */
static inline double
touch_give(const struct touch *touch, const struct softness *softness)
{
	return PATCH_MOST_POINTS * softness->give * (touch->a->lightness + touch->b->lightness);
}

/*
 * The speed that a spot should have. One that is apart may close its gap and no more, so nothing
 * passes through. Every other has the same spring, in proportion to the mass of the pair, unless it
 * is relaxing.
 */
static inline double
touch_wish(const struct touch *touch, const struct softness *softness, bool relaxes, double gap,
           double push)
{
	if (gap > 0 || relaxes)
		return gap > 0 ? -gap * softness->inverse_step : 0;
	const double speed = -gap * softness->rate - touch_give(touch, softness) * push;

	return speed < touch->fastest_parting ? speed : touch->fastest_parting;
}

/* A point's gap by now. */
static inline double
spot_gap(const struct touch *touch, const struct spot *spot)
{
	return spot->gap + vec3_dot(vec3_sub(touch->b->shift, touch->a->shift), touch->normal) +
	       vec3_dot(touch->b->twirl, spot->lever_b) - vec3_dot(touch->a->twirl, spot->lever_a);
}

/* The velocity of b over a there. */
static inline struct vec3
spot_velocity(const struct touch *touch, const struct spot *spot)
{
	return vec3_sub(state_velocity_at(touch->b, spot->arm_b),
	                state_velocity_at(touch->a, spot->arm_a));
}

/*
 * Makes a spot's speed along the normal `wanted` if a push can, and stops its sliding if friction
 * can. Returns the jolt: about how much speed that took.
 */
ALWAYS_INLINE double
spot_settle(const struct touch *touch, struct spot *spot, double wanted)
{
	const struct vec3 velocity = spot_velocity(touch, spot), normal = touch->normal;
	const double speed = vec3_dot(velocity, normal);
	const double sum = spot->push + spot->mass * (wanted - speed);
	const double push = sum > 0 ? sum : 0, most = touch->surface.friction * push;
	const struct vec3 slide =
		vec3_step(vec3_step(velocity, normal, -speed), spot->drift, push - spot->push);
	struct vec3 grip = vec3_step(spot->grip, slide, -spot->grip_mass);

	if (vec3_dot(grip, grip) > most * most)
		grip = vec3_scale(grip, most / vec3_length(grip));
	const struct vec3 impulse =
		vec3_step(vec3_sub(grip, spot->grip), normal, push - spot->push);

	const double change = fabs(push - spot->push) * (touch->a->lightness + touch->b->lightness);

	spot->push = push;
	spot->grip = grip;
	state_push(touch->a, impulse, vec3_cross(spot->arm_a, impulse), -1);
	state_push(touch->b, impulse, vec3_cross(spot->arm_b, impulse), 1);
	return change;
}

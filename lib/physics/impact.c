#include "physics/impact.h"

/* A blow is faster than so many metres a second, and than its bodies' pull gives in so many
 * seconds. */
#define SLOWEST 0.005
#define SHORTEST_FALL 0.012

enum { ROUNDS = 30 };

/* When in the substep the first point lands, or infinity. Only those that land stay in the blow. */
static double
list_spots(const struct touch *touch, double slowest, double substep, struct touch *blow)
{
	double first = INFINITY;

	blow->count = 0;
	for (const struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		const double speed = -vec3_dot(spot_velocity(touch, spot), touch->normal),
			     gap = spot_gap(touch, spot);

		if (gap > fmax(speed, 0) * substep)
			continue;
		if (speed > slowest)
			first = fmin(first, fmax(gap, 0) / speed);
		blow->spots[blow->count] = *spot;
		blow->spots[blow->count].push = 0;
		blow->spots[blow->count++].grip = vec3(0, 0, 0);
	}
	return first;
}

static void
compress(struct touch *blow, double wanted)
{
	for (int round = 0; round < (blow->count > 1 || blow->surface.friction > 0 ? ROUNDS : 1);
	     round++)
		for (int i = 0; i < blow->count; i++)
			spot_settle(blow, &blow->spots[i], wanted);
}

/* With no mass along the normal, a point keeps its push and only its friction is solved. */
static void
rebound(struct touch *blow)
{
	for (struct spot *spot = blow->spots; spot < blow->spots + blow->count; spot++) {
		const double more = blow->surface.bounce * spot->push;
		const struct vec3 impulse = vec3_scale(blow->normal, more);

		state_push(blow->a, impulse, vec3_scale(spot->lever_a, more), -1);
		state_push(blow->b, impulse, vec3_scale(spot->lever_b, more), 1);
		spot->push += more;
		spot->mass = 0;
	}
	if (blow->surface.friction > 0)
		compress(blow, 0);
}

static void
hold_back(struct motion_state *state, const struct motion_state *before, double seconds)
{
	const struct vec3 velocity = state->velocity, spin = state->spin;

	state->velocity = vec3_sub(before->velocity, velocity);
	state->spin = vec3_sub(before->spin, spin);
	state_coast(state, seconds);
	state->velocity = velocity;
	state->spin = spin;
}

bool
impact_resolve(struct touch *touch, double substep)
{
	const double pull = vec3_dot(vec3_sub(touch->b->pull, touch->a->pull), touch->normal);
	struct touch blow;
	const double when = list_spots(touch, SLOWEST + SHORTEST_FALL * fabs(pull), substep, &blow);

	if (!isfinite(when))
		return false;
	touch_use_spots(touch);
	list_spots(touch, 0, substep, &blow);
	const struct motion_state a = *touch->a, b = *touch->b;

	blow.a = touch->a;
	blow.b = touch->b;
	blow.normal = touch->normal;
	blow.surface = touch->surface;

	/* Velocities are those of the substep's middle, and the blow stops that of its own moment.
	 */
	compress(&blow, pull * (substep / 2 - when));
	rebound(&blow);
	hold_back(touch->a, &a, when);
	hold_back(touch->b, &b, when);
	return true;
}

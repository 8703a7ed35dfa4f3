#include "physics/touch.h"

#include "base/simd.h"
#include "physics/seat.h"

/* What overlaps parts at no more than so many of its own thicknesses a second, within so many
 * metres. */
#define PARTING 2.0
#define SLOWEST_PARTING 0.02
#define FASTEST_PARTING 1.0

/* In metres a second. */
#define JOLT 0.03

enum { MOST_ROUNDS = 8 };

/* A patch is found again after so many radians, or a move of this share of the smaller body. */
#define STALE 1e-3

/* Each old point is used once, so that no impulse is doubled. */
static void
inherit(struct touch *touch, const struct touch *before, bool by_a, double near)
{
	bool is_taken[PATCH_MOST_POINTS] = {0};

	touch->roll = before->roll;
	touch->seconds = before->seconds;
	for (struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		double least = near * near;
		int best = -1;

		for (int i = 0; i < before->count; i++) {
			const struct spot *old = &before->spots[i];
			const struct vec3 off = by_a ? vec3_sub(old->arm_a, spot->arm_a)
			                             : vec3_sub(old->arm_b, spot->arm_b);

			if (!is_taken[i] && vec3_dot(off, off) < least) {
				least = vec3_dot(off, off);
				best = i;
			}
		}
		if (best < 0)
			continue;
		is_taken[best] = true;
		spot->push = before->spots[best].push;
		spot->grip = vec3_reject(before->spots[best].grip, touch->normal);
	}
}

void
touch_renew(struct touch *touch, const struct touch *before, const struct contact_patch *patch,
            const struct body *a, const struct body *b)
{
	const bool by_a = a->is_dynamic && (!b->is_dynamic || a->reach < b->reach);
	const struct body *smaller = by_a ? a : b;

	touch->normal = patch->normal;
	touch->count = patch->count;
	touch->flow = touch->roll = touch->slid = touch->turned[0] = touch->turned[1] =
		vec3(0, 0, 0);
	touch->is_ready = touch->spots_are_ready = touch->seat.holds = false;
	touch->seconds = 1;
	touch->fastest_parting =
		clamp(PARTING * smaller->thickness, SLOWEST_PARTING, FASTEST_PARTING);
	for (int i = 0; i < patch->count; i++) {
		struct spot *spot = &touch->spots[i];

		spot->arm_a = vec3_sub(patch->points[i].position, a->state.centre);
		spot->arm_b = vec3_sub(patch->points[i].position, b->state.centre);
		spot->lever_a = vec3_cross(spot->arm_a, touch->normal);
		spot->lever_b = vec3_cross(spot->arm_b, touch->normal);
		spot->gap = patch->points[i].gap;
		spot->push = 0;
		spot->grip = vec3(0, 0, 0);
	}
	if (before)
		inherit(touch, before, by_a, 0.5 * smaller->reach);
}

static struct motion_state *
state_for(struct touch *touch, struct body *body, struct vec3 flow)
{
	if (body->is_dynamic)
		return &body->state;
	touch->stand_in = body->state;
	touch->stand_in.velocity = vec3_add(body->state.velocity, flow);
	return &touch->stand_in;
}

ALWAYS_INLINE struct vec3
give(const struct touch *touch, const struct spot *spot, struct vec3 impulse)
{
	return vec3_add(state_give(touch->a, spot->arm_a, impulse),
	                state_give(touch->b, spot->arm_b, impulse));
}

/* Friction has one mass for every direction, so that it comes to oppose the sliding exactly. */
static void
weigh_spots(struct touch *touch)
{
	const struct vec3 normal = touch->normal, first = vec3_across(normal, vec3_axis(0)),
			  second = vec3_cross(normal, first);

	for (struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		const struct vec3 pushed = give(touch, spot, normal),
				  along = give(touch, spot, first);
		const double xx = vec3_dot(along, first), xy = vec3_dot(along, second);
		const double yy = vec3_dot(give(touch, spot, second), second);

		spot->mass = 1 / vec3_dot(pushed, normal);
		spot->drift = vec3_reject(pushed, normal);
		spot->grip_mass = 2 / (xx + yy + sqrt((xx - yy) * (xx - yy) + 4 * xy * xy));
	}
}

void
touch_use_spots(struct touch *touch)
{
	seat_release(touch);
	if (!touch->spots_are_ready)
		weigh_spots(touch);
	touch->spots_are_ready = true;
}

void
touch_prepare(struct touch *touch, struct body *a, struct body *b)
{
	touch->a = state_for(touch, a, touch->flow);
	touch->b = state_for(touch, b, touch->flow);
	if (!touch->is_ready)
		seat_prepare(touch);
	touch->is_ready = true;
}

void
touch_finish(struct touch *touch)
{
	for (struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++)
		spot->gap = spot_gap(touch, spot);
	if (touch->seat.is_possible)
		seat_finish(touch);
	touch->slid = vec3_add(touch->slid, vec3_sub(touch->b->shift, touch->a->shift));
	touch->turned[0] = vec3_add(touch->turned[0], touch->a->twirl);
	touch->turned[1] = vec3_add(touch->turned[1], touch->b->twirl);
}

bool
touch_is_fresh(const struct touch *touch, double reach)
{
	return vec3_dot(touch->slid, touch->slid) < STALE * STALE * reach * reach &&
	       vec3_dot(touch->turned[0], touch->turned[0]) +
	                       vec3_dot(touch->turned[1], touch->turned[1]) <
	               STALE * STALE;
}

void
touch_repeat(struct touch *touch, double seconds)
{
	const double factor = seconds / touch->seconds;
	struct vec3 sum = {0}, moment_a = touch->roll = vec3_scale(touch->roll, factor),
		    moment_b = moment_a;

	touch->seconds = seconds;
	if (touch->seat.holds) {
		seat_repeat(touch, factor);
		return;
	}
	for (struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		spot->push *= factor;
		spot->grip = vec3_scale(spot->grip, factor);
		const struct vec3 impulse = vec3_step(spot->grip, touch->normal, spot->push);

		sum = vec3_add(sum, impulse);
		moment_a = vec3_add(moment_a, vec3_cross(spot->arm_a, impulse));
		moment_b = vec3_add(moment_b, vec3_cross(spot->arm_b, impulse));
	}
	state_push(touch->a, sum, moment_a, -1);
	state_push(touch->b, sum, moment_b, 1);
}

static double
most_agility(const struct motion_state *state)
{
	const struct vec3 *rows = state->agility.rows;

	return fmax(rows[0].x, fmax(rows[1].y, rows[2].z));
}

static void
resist_rolling(struct touch *touch)
{
	const struct vec3 spin = vec3_sub(touch->b->spin, touch->a->spin);
	struct vec3 roll = vec3_step(touch->roll, spin,
	                             -1 / (most_agility(touch->a) + most_agility(touch->b)));
	double most = 0;

	for (int i = 0; i < touch->count; i++)
		most += touch->surface.rolling * touch->spots[i].push;
	if (vec3_length(roll) > most)
		roll = vec3_scale(roll, most / vec3_length(roll));
	state_push(touch->a, vec3(0, 0, 0), vec3_sub(roll, touch->roll), -1);
	state_push(touch->b, vec3(0, 0, 0), vec3_sub(roll, touch->roll), 1);
	touch->roll = roll;
}

/* A spot that has not been pushed is left, with its speed, for the next substep to bounce. */
static double
settle_spots(struct touch *touch, const struct softness *softness, bool relaxes)
{
	double change = 0;

	for (struct spot *spot = touch->spots; spot < touch->spots + touch->count; spot++) {
		const double gap = spot_gap(touch, spot);

		if (!relaxes || spot->push > 0 || (gap <= 0 && touch->surface.bounce == 0))
			change += spot_settle(
				touch, spot, touch_wish(touch, softness, relaxes, gap, spot->push));
	}
	return change;
}

/* After a jolt, the spots go round again, or the first of them would take it all and set the body
 * turning. */
bool
touch_solve(struct touch *touch, const struct softness *softness, bool relaxes)
{
	double jolt;

	if ((relaxes ? touch->seat.holds : touch->seat.is_possible) &&
	    seat_solve(touch, softness, relaxes, &jolt))
		return jolt > JOLT;
	touch_use_spots(touch);
	jolt = settle_spots(touch, softness, relaxes);
	for (int round = 1; round < MOST_ROUNDS && touch->count > 1 && jolt > JOLT; round++)
		if (settle_spots(touch, softness, relaxes) <= JOLT)
			break;
	if (touch->surface.rolling > 0 && !relaxes)
		resist_rolling(touch);
	return jolt > JOLT;
}

/*
 * Bodies that hit a pane. A dynamic one would bounce off before the pane heard of it, so its way
 * through the next slice is foreseen. Any other goes where it must, and is caught afterwards.
 */
#include "convex/distance.h"
#include "convex/solid.h"
#include "pane/glass.h"

enum { MOST_ADVANCES = 40 };

/* The joules that break it, over the square of its thickness: 2.5 for 5 mm. */
#define TOUGHNESS 1e5

/* The share of those that only cracks it. */
#define CRACKING 0.4

/* What is not dynamic counts as so many kilograms. */
#define HEFT 20.0

/* In metres a second: anything slower only leans on it. */
#define LEAST_SPEED 0.05

/* A part of a body and the pane, from a time on. */
struct approach {
	struct part *part;
	struct body *body;
	struct motion_state state; /* of that body */
	struct affine frame;
	double time, seconds;
};

static struct vec3
pane_velocity_at(const struct glass *glass, const struct affine *frame, struct vec3 point)
{
	return vec3_add(glass->velocity, vec3_cross(glass->spin, vec3_sub(point, frame->origin)));
}

static struct vec3
point_inward(const struct affine *frame, struct vec3 point)
{
	return affine_unturn(frame, vec3_sub(point, frame->origin));
}

static double
strength_of(const struct glass *glass)
{
	return thing_real_or(glass->thing, KEY_STRENGTH, TOUGHNESS * glass->size.z * glass->size.z);
}

/* Conservative advancement (Mirtich 1996), which takes the approach on to where the two touch. */
static bool
advance(const struct glass *glass, struct approach *approach, struct vec3 *point)
{
	const struct vec3 half = vec3_scale(glass->size, 0.5);
	const struct convex box = {CONVEX_BOX, .half_size = half, .thickness = half.z,
	                           .reach = vec3_length(half)};
	struct motion_state *state = &approach->state;
	const bool is_ball = approach->part->convex.type == CONVEX_SPHERE;
	const double turning =
		vec3_length(state->spin) *
		(is_ball ? vec3_length(approach->part->local.origin) : approach->body->reach);

	state->velocity =
		vec3_sub(state->velocity, pane_velocity_at(glass, &approach->frame, state->centre));
	const struct vec3 at = point_inward(&approach->frame, state->centre);
	const double reach =
		approach->body->reach + vec3_length(state->velocity) * approach->seconds;

	if (fabs(at.x) > half.x + reach || fabs(at.y) > half.y + reach ||
	    fabs(at.z) > half.z + reach)
		return false;
	for (int i = 0; i < MOST_ADVANCES; i++) {
		const struct affine body = state_pose(state),
				    pose = affine_mul(&body, &approach->part->local);
		const struct nearest nearest =
			convex_distance(&approach->part->convex, &pose, &box, &approach->frame);

		*point = nearest.on_b;
		if (nearest.distance < 0.2 * half.z)
			return true;
		const double closing =
			vec3_dot(state->velocity, vec3_sub(nearest.on_b, nearest.on_a)) /
				nearest.distance +
			turning;

		if (closing * approach->seconds < nearest.distance)
			return false;
		state_coast(state, nearest.distance / closing);
		approach->time += nearest.distance / closing;
		approach->seconds -= nearest.distance / closing;
	}
	return false;
}

/* The track is that of the ball around the part that strikes, for as long as it is in the pane. */
static struct blow
blow_of(const struct approach *approach, struct vec3 point)
{
	const struct motion_state *state = &approach->state;
	const struct affine *frame = &approach->frame, body = state_pose(state);
	const struct vec3 arm = vec3_sub(point, state->centre);
	const struct vec3 centre =
		point_inward(frame, affine_point(&body, approach->part->local.origin));
	struct blow blow = {
		.time = approach->time,
		.point = point_inward(frame, point),
		.velocity = affine_unturn(frame, state_velocity_at(state, arm)),
		.mass = approach->body->is_dynamic
	                        ? 1 / vec3_dot(frame->z, state_give(state, arm, frame->z))
	                        : INFINITY,
		.from = vec3(centre.x, centre.y, 0),
		.radius = approach->part->convex.reach,
	};
	const struct vec3 drift = affine_unturn(frame, state->velocity);

	blow.point.z = 0;
	blow.to = vec3_step(blow.from, vec3(drift.x, drift.y, 0),
	                    2.5 * blow.radius / fmax(fabs(blow.velocity.z), LEAST_SPEED));
	return blow;
}

/* It is slowed at once, and moved up by what that loses it on the way to the pane. */
static void
slow(const struct approach *approach, const struct blow *blow, double kept, double lead)
{
	struct motion_state *state = &approach->body->state;
	const struct vec3 arm =
		vec3_sub(affine_point(&approach->frame, blow->point), approach->state.centre);
	const struct vec3 impulse =
		vec3_scale(approach->frame.z, (kept - 1) * blow->velocity.z * blow->mass);

	state_push(state, impulse, vec3_cross(arm, impulse), 1);
	state->centre = vec3_step(state->centre, impulse, -lead * state->lightness);
}

static bool
has_punched(const struct glass *glass)
{
	for (size_t i = 0; i < glass->cracks.pieces.count; i++)
		if (glass->fragments[i].fate == FATE_PUNCHED)
			return true;
	return false;
}

static bool
meet(struct glass *glass, struct world *world, struct approach approach, struct error *err)
{
	const double start = approach.time;
	const double side = point_inward(&approach.frame, approach.state.centre).z;
	struct vec3 point;

	if (!advance(glass, &approach, &point))
		return true;
	const struct blow blow = blow_of(&approach, point);
	const double speed = side > 0 ? -blow.velocity.z : blow.velocity.z;
	const double energy = (approach.body->is_dynamic ? blow.mass : HEFT) * speed * speed / 2;

	if (speed < LEAST_SPEED || energy < CRACKING * strength_of(glass))
		return true;
	if (!glass_crack(glass, &blow, err))
		return false;
	if (energy < strength_of(glass))
		return true;
	glass->is_doomed = true;
	if (!thing_int(glass->thing, KEY_SHATTER))
		return true;
	const double kept = glass_throw(glass, &blow);

	if (approach.body->is_dynamic)
		slow(&approach, &blow, kept, blow.time - start);

	/* The world is built anew at the frame's end, with the hole. */
	if (has_punched(glass))
		world->parts.items[glass->part].is_solid = world->has_room = false;
	return true;
}

static struct affine
frame_on(const struct glass *glass, const struct motion_state *state)
{
	const struct affine pose = state_pose(state);

	return affine_mul(&pose, &glass->local);
}

bool
glass_await(struct glass *glass, struct setting *setting, bool is_step, struct error *err)
{
	struct world *world = setting->surroundings.world;

	if (glass->part == NO_PART)
		return true;
	const size_t own = world->parts.items[glass->part].body;
	const struct passage *passages = setting->surroundings.passages.items;
	const struct motion_state *carrier = &world->bodies.items[own].state;
	const struct affine now = frame_on(glass, carrier),
			    before = frame_on(glass, &passages[own].start);
	const bool looks_ahead = !is_step || setting->to < 1;

	/* In heed, what the input moves does not know its speed yet. */
	if (is_step || world->bodies.items[own].is_dynamic) {
		glass->velocity = state_velocity_at(carrier, vec3_sub(now.origin, carrier->centre));
		glass->spin = carrier->spin;
	}
	for (size_t i = 0; i < world->parts.count; i++) {
		struct part *part = &world->parts.items[i];
		struct body *body = &world->bodies.items[part->body];
		const struct approach ahead = {part,
		                               body,
		                               body->state,
		                               now,
		                               setting->time + (is_step ? setting->seconds : 0),
		                               1.1 * setting->seconds};
		const struct approach behind = {part,   body,          passages[part->body].start,
		                                before, setting->time, setting->seconds};
		const bool is_foreseen = body->is_dynamic || world->bodies.items[own].is_dynamic;

		if (part->body != own && part->is_solid && !part->terrain &&
		    part->convex.type != CONVEX_PLANE && (is_foreseen ? looks_ahead : is_step) &&
		    !meet(glass, world, is_foreseen ? ahead : behind, err))
			return false;
	}
	return true;
}

/*
 * Each contact moves only the end of the hop, and the whole way from the start is then tried again.
 * So whatever is kept has been seen to be clear, however the obstacles move.
 */
#include "particles/rebound.h"

enum { MOST_CONTACTS = 6 };

#define SOFTEST_BLOW 0.02 /* m/s */

struct contact {
	struct brush brush;
	struct surroundings *surroundings;
	double mass; /* 0 unless it pushes a body */
	double bounce, friction;
};

/* The share of a change in their relative speed that falls to the particle. */
static double
own_share(const struct contact *contact, struct vec3 direction)
{
	if (contact->mass == 0)
		return 1;
	return 1 /
	       (1 + contact->mass * surroundings_give(contact->surroundings, contact->brush.body,
	                                              contact->brush.point, direction));
}

/* The change in a velocity that adds so much to its speed off the surface, with its friction. */
static struct vec3
strike(const struct contact *contact, struct vec3 velocity, double speed)
{
	const struct brush *brush = &contact->brush;
	const struct vec3 slip = vec3_reject(vec3_sub(velocity, brush->velocity), brush->normal);
	const struct vec3 along = vec3_unit(slip, brush->normal);
	const double lift = speed * own_share(contact, brush->normal);
	const double grip =
		fmin(contact->friction * lift, vec3_length(slip) * own_share(contact, along));
	const struct vec3 change = vec3_step(vec3_scale(brush->normal, lift), along, -grip);

	if (contact->mass > 0)
		surroundings_push(contact->surroundings, brush->body, brush->point,
		                  vec3_scale(change, -contact->mass));
	return change;
}

static double
closing_speed(const struct hop *hop, const struct brush *brush)
{
	return vec3_dot(vec3_sub(brush->velocity, hop->velocity), brush->normal);
}

static void
note_blow(struct hop *hop, const struct brush *brush, double time_left, struct vec3 place,
          struct vec3 parting)
{
	if (hop->has_struck)
		return;
	hop->has_struck = true;
	hop->time_left = time_left;
	hop->place = place;
	hop->normal = brush->normal;
	hop->parting = parting;
}

/*
 * Follows the parabola back from the end, `depth` under the surface, to where it went in, so that a
 * bounce loses no energy to the length of a step. Returns the depth that is left.
 */
static double
bounce(struct hop *hop, const struct contact *contact, double depth, struct vec3 place)
{
	const struct brush *brush = &contact->brush;
	const double closing = closing_speed(hop, brush);
	const double pressing = -vec3_dot(hop->hastening, brush->normal);
	const double speed = sqrt(fmax(closing * closing - 2 * pressing * depth, 0));

	if (closing <= 0 || speed <= SOFTEST_BLOW + 2 * fmax(pressing, 0) * hop->seconds)
		return depth;
	const double time_left = fmin(2 * depth / (closing + speed), hop->seconds);
	const struct vec3 before = vec3_step(hop->velocity, hop->hastening, -time_left);
	const struct vec3 change = strike(contact, before, (1 + contact->bounce) * speed);

	note_blow(hop, brush, time_left, place, vec3_add(before, change));
	hop->end = vec3_step(hop->end, change, time_left);
	hop->velocity = vec3_add(hop->velocity, change);
	return depth - vec3_dot(change, brush->normal) * time_left;
}

/* Lifts the end onto the surface. Friction takes from the way as it does from the velocity. */
static void
support(struct hop *hop, const struct contact *contact, double depth)
{
	const struct brush *brush = &contact->brush;
	const struct vec3 slid = vec3_reject(
		vec3_step(vec3_sub(hop->end, hop->start), brush->velocity, -hop->seconds),
		brush->normal);
	const double closing = closing_speed(hop, brush), length = vec3_length(slid);

	hop->end = vec3_step(hop->end, brush->normal, depth);
	if (length > 0)
		hop->end = vec3_step(hop->end, slid, -fmin(contact->friction * depth / length, 1));
	if (closing > 0)
		hop->velocity = vec3_add(hop->velocity, strike(contact, hop->velocity, closing));
	hop->hastening = vec3_reject(hop->hastening, brush->normal);
}

/* Enough room that rounding a place to a float cannot put it back in touch. */
static double
skin_at(struct vec3 place, double clear)
{
	return 1e-3 * clear + 1e-6 + 3e-7 * (fabs(place.x) + fabs(place.y) + fabs(place.z));
}

static void
meet(struct hop *hop, const struct contact *contact, const struct manner *manner, double share,
     double passing)
{
	const struct brush *brush = &contact->brush;
	const double room = manner->clear + skin_at(brush->point, manner->clear);
	const struct vec3 place = vec3_step(brush->point, brush->normal, room);

	if (manner->impact == PARTICLES_DIE) {
		const double closing = fmax(closing_speed(hop, brush), 0);

		note_blow(hop, brush, (1 - share) * hop->seconds, place,
		          vec3_add(hop->velocity, strike(contact, hop->velocity, closing)));
		hop->end = place;
		return;
	}
	if (share == 0 && brush->gap < room) {
		hop->start = vec3_step(hop->start, brush->normal, room - brush->gap);
		hop->end = vec3_step(hop->end, brush->normal, room - brush->gap);
	}
	const struct vec3 surface = vec3_step(place, brush->velocity, (1 - share) * passing);
	double depth = vec3_dot(vec3_sub(surface, hop->end), brush->normal);

	if (depth > 0)
		depth = bounce(hop, contact, depth, place);
	if (depth > 0)
		support(hop, contact, depth);
}

bool
rebound_hop(struct hop *hop, const struct manner *manner, struct surroundings *surroundings,
            double passing)
{
	struct contact contact = {.surroundings = surroundings};
	struct brush *brush = &contact.brush;

	for (int i = 0; i < MOST_CONTACTS; i++) {
		const double share =
			surroundings_sweep(surroundings, hop->start, vec3_sub(hop->end, hop->start),
		                           manner->clear, passing, brush);

		if (share > 1)
			return i > 0;
		if (passing == 0)
			brush->velocity = vec3(0, 0, 0);
		contact.mass = passing > 0 && brush->body != NO_BODY ? manner->mass : 0;
		contact.bounce =
			fmax(manner->bounce, manner->is_liquid ? 0 : brush->surface.bounce);
		contact.friction = sqrt(manner->friction * brush->surface.friction);
		meet(hop, &contact, manner, share, passing);
		if (manner->impact == PARTICLES_DIE)
			return true;
	}
	/* It is wedged. */
	hop->end = vec3_step(hop->start, brush->velocity, passing);
	hop->velocity = brush->velocity;
	return true;
}

#include "physics/meeting.h"

#include <string.h>

#include "physics/seat.h"

/* Contacts are kept within this share of a body's thickness, in case a blow sets it going. */
#define SKIN 0.04

/* In a step: shares of its girth that a body may slide, or close in for a bounce; and radians it
 * may turn. */
#define STRIDE 0.3
#define BOUNCING_STRIDE 0.03
#define TURN 0.15

/* The share of a gap that may close in a step, while it is wider than those. */
#define APPROACH 0.8

/* Radians, or shares of a body's reach, in a step. */
#define CALM 2e-3

/* A ball's turning about its own centre changes no gap. */
static double
turning_speed(const struct body *body, const struct part *part)
{
	const bool is_ball = !part->terrain && part->convex.type == CONVEX_SPHERE;

	return vec3_length(body->state.spin) *
	       (is_ball ? vec3_length(part->local.origin) : body->reach);
}

double
part_margin(const struct world *world, const struct part *part, double seconds)
{
	const struct body *body = &world->bodies.items[part->body];
	const double fall = fmax(vec3_length(body->state.pull), vec3_length(world->air.gravity)) *
	                    seconds * seconds / 2;

	return fmin(turning_speed(body, part) * seconds, 2 * body->reach) +
	       part->flex.speed * seconds + (body->is_dynamic ? SKIN * body->thickness + fall : 0);
}

/* That of the nearest vertex. */
static struct vec3
flow_at(const struct part *part, struct vec3 place, double frame_seconds)
{
	const struct flex *flex = &part->flex;
	size_t best = 0;
	double least = INFINITY;

	for (size_t i = 0; i < 3 * flex->mesh.vertex_count; i += 3) {
		const struct vec3 off =
			vec3_sub(affine_point(&part->pose, vec3_load_floats(flex->now + i)), place);

		if (vec3_dot(off, off) < least) {
			least = vec3_dot(off, off);
			best = i;
		}
	}
	return vec3_scale(affine_vector(&part->pose, vec3_sub(vec3_load_floats(flex->to + best),
	                                                      vec3_load_floats(flex->from + best))),
	                  1 / frame_seconds);
}

/* How far a solid's surface comes out through the frame, along a direction. */
static double
growth_along(const struct part *part, struct vec3 direction)
{
	const struct swell *swell = part->flex.speed > 0 ? part->flex.swell : NULL;
	const struct vec3 own = affine_unturn(&part->pose, direction);

	return swell ? shape_reach(&swell->shapes[1], &swell->stretches[1], own) -
	                       shape_reach(&swell->shapes[0], &swell->stretches[0], own)
	             : 0;
}

static void
add_flow(const struct world *world, const struct pair *pair, struct touch *touch, struct vec3 place)
{
	const struct part *a = &world->parts.items[pair->a], *b = &world->parts.items[pair->b];
	const double growths[] = {growth_along(a, touch->normal),
	                          growth_along(b, vec3_scale(touch->normal, -1))};

	touch->flow = a->terrain ? flow_at(a, place, world->frame_seconds)
	                         : vec3_scale(touch->normal,
	                                      (growths[0] - growths[1]) / world->frame_seconds);
	for (int i = 0; i < touch->count; i++)
		touch->spots[i].gap += (growths[0] + growths[1]) * (1 - world->share);
}

static double
least_gap(const struct contact_patch *patches, int count)
{
	double least = INFINITY;

	for (int i = 0; i < count; i++)
		for (int j = 0; j < patches[i].count; j++)
			least = patches[i].points[j].gap < least ? patches[i].points[j].gap : least;
	return least;
}

/* A thin plate can slide much further than its thickness before anything is new. */
static double
girth_of(const struct body *body)
{
	return body->is_dynamic ? fmax(body->thickness, 0.2 * body->reach) : INFINITY;
}

/* A touch keeps its normal and its arms through a step, so the bodies must not get far. */
static double
find_pace(const struct world *world, const struct pair *pair, double gap)
{
	const struct part *a = &world->parts.items[pair->a], *b = &world->parts.items[pair->b];
	const struct body *first = &world->bodies.items[a->body],
			  *second = &world->bodies.items[b->body];
	const struct vec3 velocity = vec3_sub(second->state.velocity, first->state.velocity);
	const double girth = fmin(girth_of(first), girth_of(second)),
		     room = APPROACH * fmax(gap, 0);
	const double turning = turning_speed(first, a) + turning_speed(second, b);
	const double pace = fmax(room, TURN / 0.6 * girth) / turning;

	if (part_is_endless(a) || part_is_endless(b))
		return pace;
	const double closing = -vec3_dot(velocity, pair->touches->normal);
	const bool will_bounce =
		pair->touches->surface.bounce > 0 && closing > 0.05 * vec3_length(velocity);

	return fmin(pace, fmax(room, (will_bounce ? BOUNCING_STRIDE : STRIDE) * girth) /
	                          (vec3_length(velocity) + a->flex.speed + b->flex.speed));
}

/* The earlier touch that faces most nearly this way. `taken` has a bit for each that has been used.
 */
static const struct touch *
touch_like(const struct touch *touches, int count, struct vec3 normal, unsigned *taken)
{
	double most = 0.97;
	int best = -1;

	for (int i = 0; i < count; i++)
		if (!(*taken >> i & 1) && vec3_dot(touches[i].normal, normal) > most) {
			most = vec3_dot(touches[i].normal, normal);
			best = i;
		}
	*taken |= best < 0 ? 0 : 1U << best;
	return best < 0 ? NULL : &touches[best];
}

static void
renew_touches(const struct world *world, struct pair *pair, const struct contact_patch *patches,
              int count)
{
	const struct part *a = &world->parts.items[pair->a], *b = &world->parts.items[pair->b];
	const struct body *first = &world->bodies.items[a->body],
			  *second = &world->bodies.items[b->body];
	const double radius = fmin(first->is_dynamic ? a->convex.thickness : INFINITY,
	                           second->is_dynamic ? b->convex.thickness : INFINITY);
	const struct surface surface = {sqrt(a->surface.friction * b->surface.friction),
	                                fmax(a->surface.bounce, b->surface.bounce),
	                                fmax(a->surface.rolling, b->surface.rolling) * radius};
	struct touch before[TERRAIN_MOST_PATCHES];
	unsigned taken = 0;

	for (int i = 0; i < pair->count; i++) {
		seat_release(&pair->touches[i]);
		memcpy(&before[i], &pair->touches[i], offsetof(struct touch, stand_in));
	}
	for (int i = 0; i < count; i++) {
		struct touch *touch = &pair->touches[i];

		touch_renew(touch, touch_like(before, pair->count, patches[i].normal, &taken),
		            &patches[i], first, second);
		touch->surface = surface;
		if (pair->flows)
			add_flow(world, pair, touch, patches[i].points[0].position);
	}
}

static bool
is_moving(const struct body *body, const struct part *part)
{
	return body->is_dynamic ? !body->is_asleep : body_speed(body) > 0 || part->flex.speed > 0;
}

static int
find_patches(const struct world *world, struct pair *pair, double seconds,
             struct contact_patch *patches)
{
	const struct part *a = &world->parts.items[pair->a], *b = &world->parts.items[pair->b];
	const struct motion_state *first = &world->bodies.items[a->body].state,
				  *second = &world->bodies.items[b->body].state;

	if (!bounds_touch(a->box, b->box))
		return 0;
	const double margin =
		vec3_distance(first->velocity, second->velocity) * seconds + a->margin + b->margin;

	if (a->terrain)
		return terrain_contact(a->terrain, &a->pose, &b->convex, &b->pose, margin, patches);
	return convex_contact(&a->convex, &a->pose, &b->convex, &b->pose, margin, &pair->hint,
	                      patches);
}

void
pair_finish(const struct world *world, struct pair *pair, double seconds)
{
	const struct body *first = &world->bodies.items[pair->bodies[0]],
			  *second = &world->bodies.items[pair->bodies[1]];
	const double a = first->is_dynamic ? first->reach : INFINITY,
		     b = second->is_dynamic ? second->reach : INFINITY;
	const double reach = a < b ? a : b;
	const struct vec3 velocity = vec3_sub(first->state.velocity, second->state.velocity);
	const double spin = vec3_dot(first->state.spin, first->state.spin) +
	                    vec3_dot(second->state.spin, second->state.spin);

	for (int i = 0; i < pair->count; i++)
		touch_finish(&pair->touches[i]);
	pair->is_settled =
		pair->count == 1 && touch_is_fresh(pair->touches, reach) &&
		(vec3_dot(velocity, velocity) / (reach * reach) + spin) * seconds * seconds <
			CALM * CALM &&
		!pair->flows;
}

bool
pair_meet(const struct world *world, struct pair *pair, double seconds)
{
	const struct part *a = &world->parts.items[pair->a], *b = &world->parts.items[pair->b];
	const struct body *first = &world->bodies.items[pair->bodies[0]],
			  *second = &world->bodies.items[pair->bodies[1]];
	struct contact_patch patches[TERRAIN_MOST_PATCHES];

	pair->pace = INFINITY;
	if (pair->is_settled || (!is_moving(first, a) && !is_moving(second, b)))
		return true;
	int count = find_patches(world, pair, seconds, patches);
	const double gap = least_gap(patches, count);

	pair->is_excused =
		gap < 0 && (pair->is_excused || (pair->is_new && first->family == second->family &&
	                                         (first->is_jointed || second->is_jointed)));
	pair->is_new = false;
	pair->flows = a->flex.speed + b->flex.speed > 0;
	count = pair->is_excused ? 0 : count;
	if (count > 0 && !pair->touches &&
	    !(pair->touches =
	              malloc((a->terrain ? TERRAIN_MOST_PATCHES : 1) * sizeof *pair->touches)))
		return false;
	if (count > 0) {
		renew_touches(world, pair, patches, count);
		pair->pace = find_pace(world, pair, gap);
	}
	pair->count = count;
	return true;
}

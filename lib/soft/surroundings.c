/* Where the obstacles are through a slice, and what pushes do to bodies. */
#include "soft/surroundings.h"

/* A sleeping body ignores a force under this share of its weight. */
#define SLIGHT 0.1

/* As a share of its reach, how far a body may be pushed out of its way and still be found. */
#define LEEWAY 0.1

bool
surroundings_open(struct surroundings *surroundings, struct world *world, struct error *err)
{
	surroundings->world = world;
	if (!list_reserve(&surroundings->passages, world->bodies.count, err))
		return false;
	surroundings->passages.count = world->bodies.count;
	for (size_t i = 0; i < world->bodies.count; i++)
		surroundings->passages.items[i] =
			(struct passage){.start = world->bodies.items[i].state};
	return true;
}

/* With no time to go by, it goes on as it is. */
static void
trace_passage(struct passage *passage, const struct motion_state *end, double seconds)
{
	const struct motion_state *start = &passage->start;

	passage->velocity = seconds > 0
	                            ? vec3_scale(vec3_sub(end->centre, start->centre), 1 / seconds)
	                            : end->velocity;
	passage->spin =
		seconds > 0 ? vec3_scale(quat_spin(quat_mul(end->turn, quat_inverse(start->turn))),
	                                 1 / seconds)
			    : end->spin;
	passage->hastening = vec3_sub(end->velocity, start->velocity);
	passage->extra =
		(struct motion_state){.lightness = end->lightness, .agility = end->agility};
	passage->is_pushed = false;
}

static struct motion_state
state_at(const struct passage *passage, double share, double seconds)
{
	const struct motion_state *extra = &passage->extra;
	const double time = share * seconds;
	const struct vec3 mean = vec3_add(
		vec3_step(passage->velocity, passage->hastening, (share - 1) / 2), extra->velocity);
	struct motion_state now = *extra;

	now.velocity = vec3_step(mean, passage->hastening, share / 2);
	now.spin = vec3_add(passage->spin, extra->spin);
	now.centre = vec3_step(vec3_add(passage->start.centre, extra->shift), mean, time);
	now.turn = turned_by(passage->start.turn, vec3_step(extra->twirl, now.spin, time));
	return now;
}

struct affine
surroundings_pose(const struct surroundings *surroundings, size_t body, double share)
{
	const struct motion_state state =
		state_at(&surroundings->passages.items[body], share, surroundings->seconds);

	return state_pose(&state);
}

static bool
seek_obstacle(const struct surroundings *surroundings, struct obstacle *obstacle, struct error *err)
{
	struct part *part = &surroundings->world->parts.items[obstacle->part];
	const struct motion_state *now = &surroundings->passages.items[part->body].now;
	const struct affine pose = state_pose(now);
	const double share =
		surroundings->from + (surroundings->to - surroundings->from) * surroundings->share;

	if (part->terrain && part->flex.speed > 0 && !part_bend(part, share, err))
		return false;
	obstacle->pose = affine_mul(&pose, &part->local);
	if (!affine_invert(&obstacle->pose, &obstacle->inward))
		obstacle->inward = AFFINE_IDENTITY;
	obstacle->box = part->terrain ? bounds_map(terrain_bounds(part->terrain), &obstacle->pose)
	                              : convex_bounds(&part->convex, &obstacle->pose);
	obstacle->speed =
		vec3_length(now->velocity) + part->flex.speed +
		vec3_length(now->spin) * surroundings->world->bodies.items[part->body].reach;
	return true;
}

bool
surroundings_seek(struct surroundings *surroundings, double share, struct error *err)
{
	surroundings->share = share;
	for (size_t i = 0; i < surroundings->passages.count; i++)
		surroundings->passages.items[i].now =
			state_at(&surroundings->passages.items[i], share, surroundings->seconds);
	for (size_t i = 0; i < surroundings->obstacles.count; i++)
		if (!seek_obstacle(surroundings, &surroundings->obstacles.items[i], err))
			return false;
	return true;
}

static bool
list_obstacles(struct surroundings *surroundings, bool planes, struct error *err)
{
	const struct world *world = surroundings->world;

	for (size_t i = 0; i < world->parts.count; i++)
		if (world->parts.items[i].is_solid &&
		    part_is_endless(&world->parts.items[i]) == planes &&
		    !list_push(&surroundings->obstacles, (struct obstacle){.part = i}, err))
			return false;
	return true;
}

static struct bounds
box_around_way(const struct surroundings *surroundings, const struct obstacle *obstacle)
{
	const struct part *part = &surroundings->world->parts.items[obstacle->part];
	const struct body *body = &surroundings->world->bodies.items[part->body];
	const struct passage *passage = &surroundings->passages.items[part->body];
	const struct vec3 way = vec3_scale(passage->velocity, surroundings->seconds);
	const double stray = (vec3_length(passage->spin) * body->reach + part->flex.speed +
	                      vec3_length(passage->hastening) / 8) *
	                     surroundings->seconds;

	return bounds_widen(
		bounds_join(obstacle->box, (struct bounds){vec3_add(obstacle->box.low, way),
	                                                   vec3_add(obstacle->box.high, way)}),
		stray + (body->is_dynamic ? LEEWAY * body->reach : 0));
}

static bool
plant_tree(struct surroundings *surroundings, struct error *err)
{
	surroundings->obstacles.count = 0;
	if (!list_obstacles(surroundings, false, err))
		return false;
	const size_t count = surroundings->obstacles.count;

	if (!list_obstacles(surroundings, true, err) || !surroundings_seek(surroundings, 0, err) ||
	    !list_reserve(&surroundings->boxes, count, err))
		return false;
	surroundings->boxes.count = count;
	for (size_t i = 0; i < count; i++)
		surroundings->boxes.items[i] =
			box_around_way(surroundings, &surroundings->obstacles.items[i]);
	return count == 0 ||
	       box_tree_build(&surroundings->tree, surroundings->boxes.items, count, err);
}

bool
surroundings_trace(struct surroundings *surroundings, double seconds, double from, double to,
                   struct error *err)
{
	const struct world *world = surroundings->world;

	surroundings->seconds = seconds;
	surroundings->from = from;
	surroundings->to = to;
	for (size_t i = 0; i < world->bodies.count; i++)
		trace_passage(&surroundings->passages.items[i], &world->bodies.items[i].state,
		              seconds);
	for (size_t i = 0; i < 2 * world->pairs.count; i++) {
		const struct pair *pair = &world->pairs.items[i / 2];

		if (pair->count > 0 && !world->bodies.items[pair->bodies[1 - i % 2]].is_dynamic)
			surroundings->passages.items[pair->bodies[i % 2]].is_grounded = true;
	}
	return plant_tree(surroundings, err);
}

/*
 * One that is grounded takes only the speed, so that its contacts have their say before it moves.
 */
static void
depart(struct body *body, const struct passage *passage, double seconds, double gravity)
{
	const struct motion_state *extra = &passage->extra;
	struct motion_state *state = &body->state;

	if (body->is_asleep &&
	    vec3_length(extra->velocity) + vec3_length(extra->spin) * body->thickness <
	            SLIGHT * gravity * seconds)
		return;
	body->is_asleep = false;
	state->velocity = vec3_add(state->velocity, extra->velocity);
	state->spin = vec3_add(state->spin, extra->spin);
	if (passage->is_grounded)
		return;
	state->centre = vec3_add(state->centre, vec3_step(extra->shift, extra->velocity, seconds));
	state->turn = turned_by(state->turn, vec3_step(extra->twirl, extra->spin, seconds));
	body_weigh(body);
}

bool
surroundings_settle(struct surroundings *surroundings, struct error *err)
{
	struct world *world = surroundings->world;
	bool any = false;

	for (size_t i = 0; i < world->bodies.count; i++) {
		struct passage *passage = &surroundings->passages.items[i];

		if (!passage->is_pushed)
			continue;
		depart(&world->bodies.items[i], passage, surroundings->seconds,
		       vec3_length(world->air.gravity));
		trace_passage(passage, &world->bodies.items[i].state, surroundings->seconds);
		any = true;
	}
	return any ? plant_tree(surroundings, err)
	           : surroundings->share == 0 || surroundings_seek(surroundings, 0, err);
}

double
surroundings_give(const struct surroundings *surroundings, size_t body, struct vec3 point,
                  struct vec3 direction)
{
	if (body == NO_BODY)
		return 0;
	const struct motion_state *now = &surroundings->passages.items[body].now;

	return vec3_dot(state_give(now, vec3_sub(point, now->centre), direction), direction);
}

void
surroundings_push_at(struct surroundings *surroundings, size_t body, struct vec3 point,
                     struct vec3 impulse, double share)
{
	if (body == NO_BODY)
		return;
	struct passage *passage = &surroundings->passages.items[body];
	struct motion_state *now = &passage->now, *extra = &passage->extra;
	const double time = share * surroundings->seconds;
	const struct vec3 velocity = vec3_scale(impulse, now->lightness);
	const struct vec3 spin =
		mat3_apply(now->agility, vec3_cross(vec3_sub(point, now->centre), impulse));

	now->velocity = vec3_add(now->velocity, velocity);
	now->spin = vec3_add(now->spin, spin);
	extra->velocity = vec3_add(extra->velocity, velocity);
	extra->spin = vec3_add(extra->spin, spin);
	extra->shift = vec3_step(extra->shift, velocity, -time);
	extra->twirl = vec3_step(extra->twirl, spin, -time);
	passage->is_pushed = true;
}

void
surroundings_push(struct surroundings *surroundings, size_t body, struct vec3 point,
                  struct vec3 impulse)
{
	surroundings_push_at(surroundings, body, point, impulse, surroundings->share);
}

struct vec3
surroundings_departure(const struct surroundings *surroundings, size_t body, struct vec3 point,
                       double share)
{
	if (body == NO_BODY)
		return vec3(0, 0, 0);
	const struct passage *passage = &surroundings->passages.items[body];
	const struct motion_state *extra = &passage->extra;
	const double time = share * surroundings->seconds;

	return vec3_add(vec3_step(extra->shift, extra->velocity, time),
	                vec3_cross(vec3_step(extra->twirl, extra->spin, time),
	                           vec3_sub(point, passage->now.centre)));
}

void
surroundings_free(struct surroundings *surroundings)
{
	list_free(&surroundings->passages);
	list_free(&surroundings->obstacles);
	list_free(&surroundings->boxes);
	box_tree_free(&surroundings->tree);
}

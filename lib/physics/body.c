#include "physics/body.h"

void
body_weigh(struct body *body)
{
	const struct affine axes = affine_rigid(vec3(0, 0, 0), body->state.turn);
	const double lightness = body->state.lightness = 1 / body->mass;
	const struct mat3 outward =
		mat3_from_columns(vec3_scale(axes.x, lightness), vec3_scale(axes.y, lightness),
	                          vec3_scale(axes.z, lightness));

	body->state.agility =
		mat3_mul(outward, mat3_mul(body->agility, (struct mat3){{axes.x, axes.y, axes.z}}));
}

/* Tsiolkovsky's equation, for as much of the time as there is fuel. */
static struct vec3
burn_fuel(struct body *body, double seconds)
{
	const struct vec3 thrust = quat_rotate(body->state.turn, body->thrust);
	const double burnt = fmin(body->burn * seconds, body->fuel);

	if (body->burn == 0)
		return vec3_scale(thrust, seconds / body->mass);
	const double gain = -log1p(-burnt / body->mass) / body->burn;

	body->mass -= burnt;
	body->fuel -= burnt;
	body_weigh(body);
	return vec3_scale(thrust, gain);
}

static double
area_facing(const struct body *body, const struct part *parts, struct vec3 direction)
{
	const struct vec3 own = quat_rotate(quat_inverse(body->state.turn), direction);
	double area = 0;

	for (size_t i = body->first_part; i != NO_PART; i = parts[i].next) {
		const struct affine *local = &parts[i].local;

		area += convex_shadow(&parts[i].convex, affine_unturn(local, own));
	}
	return area;
}

static void
slow_down(struct body *body, const struct part *parts, const struct air *air, double time,
          double seconds)
{
	struct motion_state *state = &body->state;
	const struct vec3 wind = air_velocity(air, state->centre, time),
			  way = vec3_sub(state->velocity, wind);
	const double area =
		body->drag > 0 ? area_facing(body, parts, vec3_unit(way, vec3_axis(1))) : 0;
	const double linear = body->damping / body->mass,
		     quadratic = air->density * body->drag * area / (2 * body->mass);
	const double speed = vec3_length(way);

	state->velocity = vec3_step(wind, way, air_slowing(speed, linear, quadratic, seconds));
	state->spin = vec3_scale(state->spin, air_slowing(vec3_length(state->spin) * body->reach,
	                                                  linear + quadratic * speed / 2,
	                                                  quadratic / 2, seconds));
}

/* Drag comes between two halves of the rest, which makes the whole second order. */
void
body_kick(struct body *body, const struct part *parts, const struct air *air, double time,
          double seconds)
{
	struct motion_state *state = &body->state;
	struct vec3 gain = vec3_scale(air->gravity, seconds);

	if (vec3_dot(body->thrust, body->thrust) > 0)
		gain = vec3_add(gain, burn_fuel(body, seconds));
	state->pull = vec3_scale(gain, 1 / seconds);
	if (body->drag > 0 || body->damping > 0) {
		gain = vec3_scale(gain, 0.5);
		state->velocity = vec3_add(state->velocity, gain);
		slow_down(body, parts, air, time, seconds);
	}
	state->velocity = vec3_add(state->velocity, gain);
}

/*
 * The implicit midpoint rule on Euler's equations, which keeps both the energy and the size of the
 * momentum. Returns the mean spin, in the body's own space as `momentum` is.
 */
static struct vec3
tumble(const struct body *body, struct vec3 *momentum, double seconds)
{
	struct vec3 middle = *momentum, spin;

	for (int round = 0; round < 4; round++) {
		spin = mat3_apply(body->agility, middle);

		/* Solves middle + half x middle = momentum, which no spin is too fast for. */
		const struct vec3 half = vec3_scale(spin, seconds / 2);
		const struct vec3 sum = vec3_step(vec3_sub(*momentum, vec3_cross(half, *momentum)),
		                                  half, vec3_dot(half, *momentum));

		middle = vec3_scale(sum, 1 / (1 + vec3_dot(half, half)));
	}
	*momentum = vec3_sub(vec3_scale(middle, 2), *momentum);
	return spin;
}

void
body_drift(struct body *body, double seconds)
{
	struct motion_state *state = &body->state;

	if (body->is_even || vec3_dot(state->spin, state->spin) * seconds * seconds < 1e-14) {
		state_coast(state, seconds);
		return;
	}
	const struct vec3 own = quat_rotate(quat_inverse(state->turn), state->spin);
	struct vec3 momentum = mat3_apply(body->inertia, own);
	const struct vec3 whole = quat_rotate(state->turn, momentum);
	const double energy = vec3_dot(own, momentum);

	state->spin = quat_rotate(state->turn, tumble(body, &momentum, seconds));
	state_coast(state, seconds);

	/* What little the turn is out by shows in the direction of the momentum. */
	state->turn = quat_unit(
		quat_mul(quat_between(quat_rotate(state->turn, momentum), whole), state->turn));
	const struct vec3 after = mat3_apply(body->agility, momentum);

	state->spin = quat_rotate(
		state->turn, vec3_scale(after, sqrt(fmin(energy / vec3_dot(after, momentum), 1))));
	body_weigh(body);
}

bool
part_bend(struct part *part, double share, struct error *err)
{
	struct flex *flex = &part->flex;

	if (share == flex->share)
		return true;
	flex->share = share;
	for (size_t i = 0; i < 3 * flex->mesh.vertex_count; i++)
		flex->now[i] = flex->from[i] + (flex->to[i] - flex->from[i]) * (float)share;
	return terrain_refit(part->terrain, &flex->mesh, &AFFINE_IDENTITY, err);
}

void
part_free(struct part *part)
{
	convex_free(&part->convex);
	terrain_destroy(part->terrain);
	free(part->flex.swell);
	free(part->flex.from);
	free(part->flex.to);
	free(part->flex.now);
	*part = (struct part){0};
}

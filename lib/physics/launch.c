#include "physics/launch.h"

#include "physics/solver.h"

enum { MOST_ROUNDS = 30, MOST_HALVINGS = 10 };

/* No launch is faster, in metres a second. */
#define FASTEST 1e6

struct shot {
	const struct world *world;
	const struct body *body;
	struct vec3 target;
	double seconds;
};

/* Flies a copy of the body as the solver would, and returns what it misses by. */
static struct vec3
miss_of(const struct shot *shot, struct vec3 velocity)
{
	const long count =
		lround(ceil(shot->seconds / LONGEST_SUBSTEP * shot->world->params.quality - 1e-6));
	const double substep = shot->seconds / (double)count;
	struct body body = *shot->body;

	body.state.velocity = velocity;
	for (long i = 0; i < count; i++) {
		body_kick(&body, shot->world->parts.items, &shot->world->air,
		          shot->world->time + (double)i * substep, i == 0 ? substep / 2 : substep);
		body_drift(&body, substep);
	}
	return vec3_sub(body.state.centre, shot->target);
}

static struct vec3
newton_step(const struct shot *shot, struct vec3 velocity, struct vec3 miss)
{
	const double nudge = 1e-6 * (1 + vec3_length(velocity));
	struct vec3 slopes[3];

	for (int i = 0; i < 3; i++)
		slopes[i] = vec3_scale(
			vec3_sub(miss_of(shot, vec3_step(velocity, vec3_axis(i), nudge)), miss),
			1 / nudge);
	const struct mat3 matrix = mat3_from_columns(slopes[0], slopes[1], slopes[2]);

	return mat3_determinant(matrix) != 0
	               ? mat3_apply(mat3_inverse(matrix), vec3_scale(miss, -1))
	               : vec3(0, 0, 0);
}

bool
launch_aim(const struct world *world, struct body *body, struct vec3 target, double seconds)
{
	const struct shot shot = {world, body, target, seconds};
	const struct vec3 way = vec3_sub(target, body->state.centre);
	struct vec3 velocity =
		vec3_step(vec3_scale(way, 1 / seconds), world->air.gravity, -seconds / 2);
	struct vec3 miss = miss_of(&shot, velocity);

	for (int round = 0; !(vec3_length(miss) <= 1e-7 * (1 + vec3_length(way))); round++) {
		struct vec3 step = newton_step(&shot, velocity, miss),
			    next = miss_of(&shot, vec3_add(velocity, step));

		for (int i = 0; i < MOST_HALVINGS && !(vec3_length(next) < vec3_length(miss));
		     i++) {
			step = vec3_scale(step, 0.5);
			next = miss_of(&shot, vec3_add(velocity, step));
		}
		velocity = vec3_add(velocity, step);
		if (round == MOST_ROUNDS || !(vec3_length(next) < vec3_length(miss)) ||
		    vec3_length(velocity) > FASTEST)
			return false;
		miss = next;
	}
	body->state.velocity = velocity;
	body->lag = 0;
	return true;
}

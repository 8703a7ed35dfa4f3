/* Where members start. */
#include "flock/flock.h"
#include "math/noise.h"
#include "scene/pose.h"

/* How many places are tried for one that is clear. */
enum { TRIES = 24 };

#define NO_GROUND SIZE_MAX

struct cradle {
	const struct habits *habits;
	const struct surroundings *surroundings;
	struct affine pose, region; /* the second maps the unit ball, or for a herd a disc in it */
	struct vec3 front;
	size_t ground; /* the obstacle under the node */
};

/* From where it is, or else from above, in case it is inside a hill. Returns what it is on. */
static size_t
set_down(struct boid *boid, const struct cradle *cradle)
{
	const struct habits *habits = cradle->habits;
	const double far = 1000 * habits->bulk;
	struct brush ground;

	for (int i = 0; i < 2; i++) {
		const struct vec3 from =
			vec3_step(boid->place, habits->up, i ? far : habits->girth);

		if (flock_find_ground(cradle->surroundings, from, habits->up, 2 * far, &ground)) {
			boid->place = ground.point;
			boid->top = boid->footing = ground.normal;
			return ground.part;
		}
	}
	return NO_GROUND;
}

/*
 * The next point of the unit ball, or of a disc in it, by steps that are powers of the plastic
 * number or its like (Roberts 2018). No two of them fall close, and a little chance hides their
 * pattern.
 */
static struct vec3
next_in_unit_ball(const struct cradle *cradle, uint64_t *drawn)
{
	const struct habits *habits = cradle->habits;
	const struct vec3 steps = !habits->walks ? vec3(0.8191725134, 0.6710436067, 0.5497004779)
	                          : habits->up.y > 0 ? vec3(EVEN_STEP_X, 0, EVEN_STEP_Y)
	                                             : vec3(EVEN_STEP_X, EVEN_STEP_Y, 0);

	for (;;) {
		const struct vec3 sum =
			vec3_step(flock_dice(habits->seed), steps, (double)++*drawn);
		const struct vec3 even = {remainder(2 * sum.x, 2), remainder(2 * sum.y, 2),
		                          remainder(2 * sum.z, 2)};
		const struct vec3 point =
			vec3_step(even, flock_dice(noise_seed(habits->seed, ~*drawn)),
		                  (habits->walks ? 0.25 : 0.4) * habits->spacing / habits->bulk);
		const struct vec3 kept = habits->walks ? vec3_reject(point, habits->up) : point;

		if (vec3_dot(kept, kept) <= 1)
			return kept;
	}
}

/* A walker must not find itself on top of a boulder or a barn, so it keeps to the node's ground. */
static bool
is_well_placed(struct boid *boid, const struct cradle *cradle)
{
	if (cradle->habits->walks && set_down(boid, cradle) != cradle->ground)
		return false;
	return !flock_extricate(boid, cradle->habits, cradle->surroundings);
}

static struct boid
hatch(const struct cradle *cradle, uint64_t *drawn, uint64_t seed, const float *point,
      const float *velocity)
{
	const struct habits *habits = cradle->habits;
	const struct vec3 usual =
		vec3_step(cradle->front, flock_dice(seed), habits->walks ? 1.5 : 0.3);
	const struct vec3 way =
		velocity ? affine_vector(&cradle->pose, vec3_load_floats(velocity)) : usual;
	struct boid boid = {
		.heading = habits->walks ? vec3_across(habits->up, way)
	                                 : vec3_unit(way, vec3_unit(usual, cradle->front)),
		.speed = velocity ? vec3_length(way) : habits->speed * (1 - habits->graze),
		.top = habits->up};

	boid.speed = clamp(boid.speed, habits->least_speed, habits->most_speed);
	for (int try = 0; try < (point ? 1 : TRIES); try++) {
		boid.place =
			point ? affine_point(&cradle->pose, vec3_load_floats(point))
			      : affine_point(&cradle->region, next_in_unit_ball(cradle, drawn));
		if (is_well_placed(&boid, cradle))
			return boid;
	}
	(void)flock_extricate(&boid, habits, cradle->surroundings);
	return boid;
}

static struct cradle
cradle_of(const struct habits *habits, const struct thing *thing, const struct setting *setting)
{
	const struct vec3 up = habits->up, none = {0};
	const struct vec3 usual = vec3_step(vec3(1.3, 1.3, 1.3), up, -0.5);
	const struct affine pose = setting_pose(setting, thing);
	struct cradle cradle = {
		habits, &setting->surroundings, pose,
		affine_compose(pose.origin, QUAT_IDENTITY, vec3_scale(usual, habits->bulk)),
		.ground = NO_GROUND};
	const struct quat to_x = pose_facing(thing->kind, up, vec3(1, 0, 0), up);

	if (thing_find(thing, KEY_SIZE)) {
		const struct affine own = affine_compose(
			none, QUAT_IDENTITY, vec3_scale(thing_vector(thing, KEY_SIZE), 0.5));

		cradle.region = affine_mul(&pose, &own);
	}
	cradle.front = quat_rotate(quat_mul(thing->pose.turn, quat_inverse(to_x)), vec3(1, 0, 0));
	if (habits->walks)
		cradle.ground = set_down(&(struct boid){.place = pose.origin}, &cradle);
	return cradle;
}

bool
flock_fill(struct flock *flock, const struct thing *thing, const struct setting *setting,
           struct error *err)
{
	const struct habits *habits = &flock->habits;
	const struct cradle cradle = cradle_of(habits, thing, setting);
	const float *points = thing_reals(thing, KEY_POINTS);
	const float *velocities = thing_reals(thing, KEY_VELOCITIES);
	const size_t given =
		flock->boids.count == 0 ? thing_array(thing, KEY_POINTS)->count / 3 : 0;

	if (!list_reserve(&flock->boids, habits->count, err))
		return false;
	for (size_t i = flock->boids.count; i < habits->count; i++)
		flock->boids.items[i] =
			hatch(&cradle, &flock->places_drawn, noise_seed(~habits->seed, i),
		              points && i < given ? points + 3 * i : NULL,
		              velocities && i < given ? velocities + 3 * i : NULL);
	flock->boids.count = habits->count;
	return true;
}

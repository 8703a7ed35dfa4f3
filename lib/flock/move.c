/*
 * How members move through a slice: turning, banking, sliding along obstacles and keeping their
 * feet.
 */
#include "base/parallel.h"
#include "flock/flock.h"

enum { MOST_SLIDES = 4, MOST_SHOVES = 8 };

/* In seconds: how long it takes to act on a wish, to lean, and to be taken by a gust. */
#define REACTION 0.08
#define LEANING 0.15
#define CARRYING 0.3

/* The sine of the steepest climb or dive, and the tangent of the steepest bank. */
#define STEEPEST 0.9
#define MOST_BANK 2.5

/* In girths, how far from an obstacle it is put, so that it is not met again at once. */
#define CLEAR 1.001

struct stride {
	struct flock *flock;
	const struct surroundings *surroundings;
	double seconds, gravity;
	double reaction, leaning, carrying; /* the shares of each that a slice achieves */
};

/* One that has all but stopped does not spin on the spot. */
static struct vec3
turn(struct boid *boid, const struct habits *habits, double seconds)
{
	const double along = vec3_dot(boid->effort, boid->heading);
	const double pace = boid->speed > habits->speed ? boid->speed : habits->speed;
	const double grip = clamp(0.3 + 2 * boid->speed / habits->speed, 0, 1) / pace;
	const struct vec3 rate = vec3_scale(vec3_step(boid->effort, boid->heading, -along), grip);
	struct vec3 heading = vec3_unit(vec3_step(boid->heading, rate, seconds), boid->heading);
	const double climb = vec3_dot(heading, habits->up), most = habits->walks ? 0 : STEEPEST;

	if (fabs(climb) > most)
		heading = vec3_step(
			vec3_scale(vec3_across(habits->up, heading), sqrt(1 - most * most)),
			habits->up, copysign(most, climb));
	boid->heading = heading;
	boid->speed = clamp(boid->speed + along * seconds, habits->least_speed, habits->most_speed);
	return vec3_scale(rate, boid->speed);
}

static void
lean(struct boid *boid, const struct habits *habits, struct vec3 swerve, double share)
{
	const struct vec3 side = vec3_cross(habits->up, boid->heading);
	const struct vec3 upright =
		vec3_dot(boid->footing, habits->up) > 0 ? boid->footing : habits->up;
	const double bank = clamp(habits->bank * vec3_dot(swerve, side), -MOST_BANK, MOST_BANK);

	boid->top = vec3_mix(boid->top, vec3_step(upright, side, bank), share);
}

/* The shortest move that opens a gap by 1. A walker's is level, and is none for its ground. */
static struct vec3
way_out(const struct habits *habits, struct vec3 normal)
{
	const double rise = vec3_dot(normal, habits->up);

	if (!habits->walks)
		return normal;
	if (rise >= FLOCK_WALKABLE)
		return vec3(0, 0, 0);
	return vec3_scale(vec3_step(normal, habits->up, -rise), 1 / fmax(1 - rise * rise, 0.1));
}

bool
flock_extricate(struct boid *boid, const struct habits *habits,
                const struct surroundings *surroundings)
{
	for (int shove = 0; shove < MOST_SHOVES; shove++) {
		struct brush brushes[2];
		struct vec3 way = {0};
		const int count = surroundings_near(surroundings, boid_centre(boid, habits),
		                                    habits->girth, brushes, 2);

		for (int i = 0; i < count && vec3_dot(way, way) == 0; i++)
			way = vec3_scale(way_out(habits, brushes[i].normal),
			                 CLEAR * habits->girth - brushes[i].gap);
		if (vec3_dot(way, way) == 0)
			return shove > 0;
		boid->place = vec3_add(boid->place, way);
	}
	return true;
}

/* The way is bent until all of it is clear. In a crevice where none is, it goes with the wall. */
static struct vec3
slide(const struct boid *boid, const struct stride *stride, struct vec3 way)
{
	const struct habits *habits = &stride->flock->habits;
	const struct vec3 centre = boid_centre(boid, habits);
	const struct vec3 half = vec3_scale(way, 0.5);
	const struct vec3 reach = {fabs(half.x) + habits->girth, fabs(half.y) + habits->girth,
	                           fabs(half.z) + habits->girth};
	struct brush brush;

	if (stride->surroundings->obstacles.count == 0 ||
	    !surroundings_reach_into(stride->surroundings,
	                             bounds_around(vec3_add(centre, half), reach)))
		return way;
	for (int i = 0; i < MOST_SLIDES; i++) {
		const double share = surroundings_sweep(stride->surroundings, centre, way,
		                                        habits->girth, stride->seconds, &brush);

		if (share > 1)
			return way;
		const struct vec3 out = way_out(habits, brush.normal);
		const struct vec3 rest =
			vec3_scale(vec3_step(way, brush.velocity, -stride->seconds), 1 - share);

		if (vec3_dot(out, out) == 0)
			return way;
		way = vec3_step(way, out,
		                CLEAR * habits->girth - brush.gap - vec3_dot(rest, brush.normal));
	}
	return brush.gap < 0 ? way : vec3_scale(brush.velocity, stride->seconds);
}

bool
flock_find_ground(const struct surroundings *surroundings, struct vec3 from, struct vec3 up,
                  double depth, struct brush *ground)
{
	const double share =
		surroundings_sweep(surroundings, from, vec3_scale(up, -depth), 0, 0, ground);

	return share > 0 && share <= 1 && vec3_dot(ground->normal, up) >= FLOCK_WALKABLE;
}

/* The ground is found as the slice begins, and carries it on to the end. */
static bool
step_to(struct boid *boid, const struct stride *stride, struct vec3 way)
{
	const struct habits *habits = &stride->flock->habits;
	const struct vec3 own = vec3_step(way, boid->current, -stride->seconds);
	const double leeway = habits->girth + vec3_length(own);
	const struct vec3 from = vec3_step(vec3_add(boid->place, own), habits->up, leeway);
	struct brush ground;

	if (!flock_find_ground(stride->surroundings, from, habits->up, 2 * leeway, &ground))
		return false;
	boid->place = vec3_step(ground.point, ground.velocity, stride->seconds);
	boid->current = ground.velocity;
	boid->footing = ground.normal;
	boid->fall = 0;
	return true;
}

/* It will not step off a brink. It drops to any ground far below, and with none it walks level. */
static void
walk(struct boid *boid, const struct stride *stride, struct vec3 way)
{
	const struct habits *habits = &stride->flock->habits;
	const bool was_standing = vec3_dot(boid->footing, habits->up) > 0;
	struct brush below;

	if (step_to(boid, stride, way))
		return;
	if (was_standing && step_to(boid, stride, vec3_scale(boid->current, stride->seconds))) {
		boid->speed = habits->least_speed;
		return;
	}
	boid->place = vec3_add(boid->place, vec3_reject(way, habits->up));
	boid->footing = boid->current = vec3(0, 0, 0);
	if (!flock_find_ground(stride->surroundings, boid->place, habits->up, 1000 * habits->bulk,
	                       &below))
		return;
	boid->fall += stride->gravity * stride->seconds;
	boid->place = vec3_step(
		boid->place, habits->up,
		-fmin(boid->fall * stride->seconds, vec3_distance(boid->place, below.point)));
}

static void
advance(struct boid *boid, const struct stride *stride)
{
	const struct habits *habits = &stride->flock->habits;

	boid->effort = vec3_mix(boid->effort, boid->wish, stride->reaction);
	lean(boid, habits, turn(boid, habits, stride->seconds), stride->leaning);
	if (!habits->walks) {
		boid->current = vec3_mix(boid->current, boid->flow, stride->carrying);
		boid->footing = vec3(0, 0, 0);
	}
	const struct vec3 ahead = boid_ahead(boid, habits, boid->footing);
	const struct vec3 way =
		vec3_scale(vec3_step(boid->current, ahead, boid->speed), stride->seconds);

	if (habits->walks)
		walk(boid, stride,
		     slide(boid, stride, vec3_step(way, boid->flow, stride->seconds)));
	else
		boid->place = vec3_add(boid->place, slide(boid, stride, way));
}

static void
move_batch(void *context, size_t batch, int worker)
{
	const struct stride *stride = context;

	(void)worker;
	for (size_t i = batch * FLOCK_BATCH;
	     i < (batch + 1) * FLOCK_BATCH && i < stride->flock->boids.count; i++)
		advance(&stride->flock->boids.items[i], stride);
}

void
flock_move(struct flock *flock, const struct setting *setting)
{
	const double seconds = setting->seconds;
	struct stride stride = {flock,
	                        &setting->surroundings,
	                        seconds,
	                        vec3_length(setting->air->gravity),
	                        -expm1(-seconds / REACTION),
	                        -expm1(-seconds / LEANING),
	                        -expm1(-seconds / CARRYING)};

	parallel_for(setting->threads, (flock->boids.count + FLOCK_BATCH - 1) / FLOCK_BATCH,
	             move_batch, &stride);
}

#include "spacetime/plan.h"

#include "math/ease.h"
#include "scene/pose.h"
#include "spacetime/laws.h"

#define SLOWEST 2      /* times the usual duration; any more is spent at rest */
#define FURTHEST 100   /* times the figure's size */
#define SWIVELLING 0.6 /* the share of the push in which it turns to its goal */

static bool
check_free(const struct thing *top, struct error *err)
{
	static const enum key ties[] = {KEY_FOLLOW, KEY_WATCH, KEY_LOOK, KEY_ORBIT, KEY_UPRIGHT};

	for (size_t i = 0; i < COUNT_OF(ties); i++) {
		const struct value *value = thing_find(top, ties[i]);

		if (value && (value->target || value->numbers[0] != 0 || ties[i] == KEY_LOOK))
			return error_set(err, "its figure is not free to move; take away its %s=",
			                 value->spec->name);
	}
	return true;
}

/* It goes forward or backward, whichever needs the smaller turn. */
static void
aim(struct plan *plan, struct vec3 way)
{
	const struct figure *figure = &plan->figure;
	const double ahead = vec3_dot(way, figure->ahead), aside = vec3_dot(way, figure->side);

	const double sense = copysign(1, ahead);

	plan->swivel = fabs(aside) > 1e-7 * figure->length ? atan2(-aside * sense, fabs(ahead)) : 0;
	plan->leap.to = vec2_scale(vec2(sense * hypot(ahead, aside), vec3_dot(way, figure->up)),
	                           1 / figure->length);
}

static bool
choose_times(struct plan *plan, const struct thing *record, double *duration, struct error *err)
{
	struct leap *leap = &plan->leap;
	const double unit = plan->figure.time;

	leap->flight = thing_real_or(record, KEY_FLIGHT, 0) / unit;
	const double usual = leap_usual_duration(leap);
	*duration = thing_real_or(record, KEY_DURATION, ceil(usual * unit * 100) / 100);
	leap->duration = fmin(*duration / unit, SLOWEST * usual);
	return leap->flight < leap->duration ||
	       error_set(err, "its flight must be less than its duration");
}

bool
plan_prepare(struct plan *plan, const struct scene *scene, const struct thing *record,
             struct vec3 from, double *duration, struct error *err)
{
	struct thing *top = thing_target(record, KEY_FIGURE);
	const struct affine *outward = &pose_above(top)->world;

	if (!check_free(top, err) || !figure_read(&plan->figure, scene, top, err))
		return false;
	if (!affine_invert(outward, &plan->inward))
		return error_set(err, "its figure is scaled to nothing");
	plan->from = from;
	plan->to = thing_vector(record, KEY_TO);
	plan->rotation = thing_rotation(top);
	plan->start = top->pose.world.origin;
	plan->leap = (struct leap){
		.linkage = plan->figure.linkage,
		.clear = thing_real(record, KEY_CLEAR) / plan->figure.length,
	};
	aim(plan, affine_vector(outward, vec3_sub(plan->to, from)));
	if (!(hypot(plan->leap.to.x, plan->leap.to.y) + plan->leap.clear < FURTHEST))
		return error_set(err, "it is over %d times as long or high as its figure",
		                 FURTHEST);
	return choose_times(plan, record, duration, err);
}

/* Many a figure can only jump the way that it leans, so one that has to swivel anyway may turn
 * about. */
static bool
solve_either_way(struct plan *plan, struct error *err)
{
	if (plan->swivel == 0)
		return laws_solve(&plan->leap, plan->unknowns, err);
	if (laws_solve(&plan->leap, plan->unknowns, &(struct error){0}))
		return true;
	plan->leap.to.x = -plan->leap.to.x;
	plan->swivel -= copysign(M_PI, plan->swivel);
	return laws_solve(&plan->leap, plan->unknowns, err);
}

bool
plan_solve(struct plan *plan, double *flight, struct error *err)
{
	if (!solve_either_way(plan, err))
		return false;
	*flight = leap_length(&plan->leap, plan->unknowns, PHASE_FLIGHT) * plan->figure.time;
	return true;
}

/* How far the figure's node has moved in the world, but for the swivel. */
static struct vec3
travel_of(const struct plan *plan, const struct instant *instant)
{
	const struct figure *figure = &plan->figure;
	const struct vec3 arm = vec3_sub(plan->start, figure->origin);
	const struct quat pitch =
		quat_from_spin(vec3_scale(figure->side, instant->posture.angles[0]));
	const struct vec2 foot = vec2_scale(instant->foot.place, figure->length);

	return vec3_step(vec3_step(vec3_sub(quat_rotate(pitch, arm), arm), figure->ahead, foot.x),
	                 figure->up, foot.y);
}

/* A turn about an axis of the world, as the figure's parent sees it. */
static struct quat
turn_within(const struct plan *plan, struct vec3 axis, double angle)
{
	return quat_from_spin(vec3_scale(figure_map_axis(&plan->inward, axis), angle));
}

bool
plan_play(const struct plan *plan, struct scene *scene, struct thing *top, double seconds,
          struct error *err)
{
	const struct figure *figure = &plan->figure;
	const double time = seconds / figure->time;
	const double push = leap_length(&plan->leap, plan->unknowns, PHASE_PUSH);
	const double landing = leap_length(&plan->leap, plan->unknowns, PHASE_LANDING);
	struct instant instant;

	leap_at(&plan->leap, plan->unknowns, time, &instant);
	const struct quat swivel =
		turn_within(plan, figure->up, plan->swivel * ease(time / (SWIVELLING * push)));
	const struct quat pitch = turn_within(plan, figure->side, instant.posture.angles[0]);
	const struct vec3 travel =
		quat_rotate(swivel, affine_vector(&plan->inward, travel_of(plan, &instant)));

	scene_set_vector(scene, top, KEY_POS,
	                 time > plan->leap.duration - landing ? plan->to
	                                                      : vec3_add(plan->from, travel),
	                 err);
	scene_set_quat(scene, top, quat_mul(swivel, quat_mul(pitch, plan->rotation)), err);
	return figure_bend(figure, scene, &instant.posture, err);
}

#include "anim/leg.h"

#include "anim/posing.h"
#include "math/elbow.h"

#include "scene/pose.h"

/* A leg as seen along the axis of its knee, without the scale above its hip. */
struct knee {
	struct vec3 axis;
	double thigh, shin;
	double aside; /* from hip to ankle, along the axis */
	double bend;  /* radians from straight; below 0 if it is bent the wrong way */
};

static struct vec3
from_hip(const struct leg *leg, struct vec3 place)
{
	return posing_unscaled(leg->hip, vec3_sub(place, posing_place(leg->hip)));
}

/* A bent knee shows its plane. A straight one may show any, so the usual one takes over. */
static struct vec3
axis_of(const struct leg *leg, struct vec3 thigh, struct vec3 shin)
{
	const struct vec3 usual = quat_rotate(leg->hip->pose.turn, leg->bend_axis);

	if (posing_is_hinge(leg->knee)) {
		const struct vec3 axis = posing_hinge_axis(leg->knee);

		return vec3_scale(axis, copysign(1, vec3_dot(axis, usual)));
	}
	struct vec3 shown = vec3_cross(vec3_unit(thigh, usual), vec3_unit(shin, usual));
	if (vec3_dot(shown, usual) < 0)
		shown = vec3_reject(shown, usual);
	return vec3_unit(vec3_step(usual, shown, 20 * vec3_length(shown)), usual);
}

static struct knee
knee_of(const struct leg *leg)
{
	const struct vec3 thigh = from_hip(leg, posing_place(leg->knee));
	const struct vec3 whole = from_hip(leg, posing_place(leg->ankle));
	const struct vec3 shin = vec3_sub(whole, thigh), axis = axis_of(leg, thigh, shin);
	const struct vec3 upper = vec3_reject(thigh, axis), lower = vec3_reject(shin, axis);

	return (struct knee){
		axis, vec3_length(upper), vec3_length(lower), vec3_dot(whole, axis),
		atan2(vec3_dot(vec3_cross(upper, lower), axis), vec3_dot(upper, lower))};
}

static double
span_at(const struct knee *knee, double bend)
{
	return vec3_length(
		vec3(knee->thigh + knee->shin * cos(bend), knee->shin * sin(bend), knee->aside));
}

/* How far the knee can unbend before it meets a limit, in radians. */
static double
room_to_straighten(const struct leg *leg, const struct knee *knee)
{
	if (!posing_is_hinge(leg->knee))
		return INFINITY;
	const double angle = thing_real(leg->knee, KEY_ANGLE);
	const double room = vec3_dot(posing_hinge_axis(leg->knee), knee->axis) > 0
	                            ? angle - thing_real_or(leg->knee, KEY_MIN, -INFINITY)
	                            : thing_real_or(leg->knee, KEY_MAX, INFINITY) - angle;

	return radians(fmax(room, 0));
}

double
leg_stretch(const struct leg *leg)
{
	const struct knee knee = knee_of(leg);
	const double span = span_at(&knee, knee.bend);
	const double least = fmax(knee.bend - room_to_straighten(leg, &knee), 0);

	return span > 0 ? span_at(&knee, least) / span : 1;
}

/* A knee that is bent backward may stay so, but passes smoothly forward if it must bend more. */
static double
bend_for(const struct knee *knee, double span)
{
	const double bend = elbow_bend(knee->thigh, knee->shin,
	                               sqrt(fmax(span * span - knee->aside * knee->aside, 0)));

	if (knee->bend >= 0)
		return bend;
	return bend <= -knee->bend ? -bend : bend + 2 * pow(knee->bend, 3) / (bend * bend);
}

bool
leg_reach(struct scene *scene, const struct leg *leg, struct vec3 goal, struct error *err)
{
	const struct knee knee = knee_of(leg);

	if (knee.thigh * knee.shin > 0) {
		const double more = bend_for(&knee, vec3_length(from_hip(leg, goal))) - knee.bend;
		const struct quat arc = quat_about(knee.axis, in_degrees(more));

		if (!posing_turn(scene, leg->knee, quat_mul(arc, leg->knee->pose.turn), err))
			return false;
	}
	return posing_swing(scene, leg->hip, leg->ankle, goal, err);
}

#include "spacetime/leap.h"

#include <string.h>

#include "math/dense.h"
#include "math/vec3.h"

#define LEAST_LIFT 0.12  /* of the foot, which would otherwise scrape along the ground */
#define USUAL_STANCE 4.0 /* the time on the ground */
#define MOST_FLIGHT 0.9  /* as a share of the duration */
#define LEAST_PHASE 0.4  /* as a share of the time on the ground */

int
leap_control(const struct leap *leap, enum phase phase, int control, int link)
{
	return ((int)phase * LEAP_CONTROLS + control) * leap->linkage.count + link;
}

int
leap_extra(const struct leap *leap, enum leap_extra extra)
{
	return leap_control(leap, PHASE_COUNT, 0, 0) + (int)extra;
}

int
leap_span(double share)
{
	return (int)clamp(share * LEAP_SPANS, 0, LEAP_SPANS - 1);
}

double
leap_summit(const struct leap *leap)
{
	return fmax(leap->clear, fmax(leap->to.y, 0) + LEAST_LIFT);
}

double
leap_usual_flight(const struct leap *leap)
{
	const double peak = fmax(leap_summit(leap), (fabs(leap->to.x) / 2 + leap->to.y) / 2);

	return leap->flight > 0 ? leap->flight : sqrt(2 * peak) + sqrt(2 * (peak - leap->to.y));
}

double
leap_usual_duration(const struct leap *leap)
{
	return leap_usual_flight(leap) + USUAL_STANCE;
}

static double
logistic(double x)
{
	return 1 / (1 + exp(-x));
}

double
leap_length(const struct leap *leap, const double *unknowns, enum phase phase)
{
	const double *extras = unknowns + leap_extra(leap, 0);
	const double flight =
		leap->flight > 0 ? leap->flight
				 : leap->duration * MOST_FLIGHT * logistic(extras[EXTRA_FLIGHT]);

	if (phase == PHASE_FLIGHT)
		return flight;
	const double push = LEAST_PHASE + (1 - 2 * LEAST_PHASE) * logistic(extras[EXTRA_PUSH]);
	return (leap->duration - flight) * (phase == PHASE_PUSH ? push : 1 - push);
}

/* The hinges fold like a concertina, most in the middle of each stance. */
static void
guess_bends(const struct leap *leap, double bend, double *unknowns)
{
	double folds[MOST_LINKS] = {-bend};

	for (int i = 1; i < leap->linkage.count; i++) {
		const struct link *link = &leap->linkage.links[i];

		folds[i] = -folds[link->parent];
		const double most =
			clamp(folds[i] / (link->parent == 0 ? 2 : 1), link->low, link->high);
		for (int k = 3; k < LEAP_CONTROLS; k++) {
			const double angle = most * sin(M_PI * (k - 2) / (LEAP_CONTROLS - 4));

			unknowns[leap_control(leap, PHASE_PUSH, k, i)] = angle;
			unknowns[leap_control(leap, PHASE_LANDING, LEAP_CONTROLS - 1 - k, i)] =
				angle;
		}
	}
}

void
leap_guess(const struct leap *leap, double flight, double bend, double *unknowns)
{
	const double share = fmin(flight / (leap->duration * MOST_FLIGHT), 0.8);
	double *extras = unknowns + leap_extra(leap, 0);
	struct movement rest;

	memset(unknowns, 0, (size_t)leap_extra(leap, EXTRA_COUNT) * sizeof *unknowns);
	linkage_move(&leap->linkage, &(struct posture){0}, &rest);
	guess_bends(leap, rest.links[1].centre.place.x > rest.links[1].pivot.place.x ? -bend : bend,
	            unknowns);
	extras[EXTRA_FLIGHT] = log(share / (1 - share));
	const double time = leap_length(leap, unknowns, PHASE_FLIGHT);
	extras[EXTRA_PLACE_X] = rest.centre.place.x;
	extras[EXTRA_PLACE_Y] = rest.centre.place.y;
	extras[EXTRA_VELOCITY_X] = leap->to.x / time;
	extras[EXTRA_VELOCITY_Y] = leap->to.y / time + time / 2;
}

static void
sample_posture(const struct leap *leap, const double *controls, double share, double length,
               struct posture *posture)
{
	const int span = leap_span(share), count = leap->linkage.count;
	const double u = share * LEAP_SPANS - span, v = 1 - u, pace = LEAP_SPANS / length;
	const double values[] = {v * v * v, 4 - 3 * u * u * (1 + v), 4 - 3 * v * v * (1 + u),
	                         u * u * u};
	const double slopes[] = {-v * v, u * (3 * u - 4), v * (4 - 3 * v), u * u};
	const double bends[] = {v, 3 * u - 2, 3 * v - 2, u};

	for (int i = 0; i < count; i++) {
		double points[4];

		for (int k = 0; k < 4; k++)
			points[k] = controls[(span + k) * count + i];
		posture->angles[i] = dense_dot(values, points, 4) / 6;
		posture->rates[i] = dense_dot(slopes, points, 4) * pace / 2;
		posture->accelerations[i] = dense_dot(bends, points, 4) * pace * pace;
	}
}

/* The foot is wherever it must be for the centre of mass to be on its parabola. */
static struct point_motion
flying_foot(const double *extras, double time, const struct point_motion *centre)
{
	const struct vec2 gravity = vec2(0, -1);
	const struct vec2 start = vec2(extras[EXTRA_PLACE_X], extras[EXTRA_PLACE_Y]);
	const struct vec2 launch = vec2(extras[EXTRA_VELOCITY_X], extras[EXTRA_VELOCITY_Y]);

	return (struct point_motion){
		vec2_sub(vec2_step(start, vec2_step(launch, gravity, time / 2), time),
	                 centre->place),
		vec2_sub(vec2_step(launch, gravity, time), centre->velocity),
		vec2_sub(gravity, centre->acceleration),
	};
}

void
leap_sample(const struct leap *leap, const double *unknowns, enum phase phase, double share,
            struct instant *instant)
{
	const double length = leap_length(leap, unknowns, phase);

	sample_posture(leap, unknowns + leap_control(leap, phase, 0, 0), share, length,
	               &instant->posture);
	linkage_move(&leap->linkage, &instant->posture, &instant->movement);
	if (phase == PHASE_FLIGHT)
		instant->foot = flying_foot(unknowns + leap_extra(leap, 0), share * length,
		                            &instant->movement.centre);
	else
		instant->foot =
			(struct point_motion){.place = phase == PHASE_PUSH ? vec2(0, 0) : leap->to};
}

void
leap_at(const struct leap *leap, const double *unknowns, double time, struct instant *instant)
{
	enum phase phase = PHASE_PUSH;

	while (phase < PHASE_LANDING && time > leap_length(leap, unknowns, phase))
		time -= leap_length(leap, unknowns, phase++);
	leap_sample(leap, unknowns, phase, clamp(time / leap_length(leap, unknowns, phase), 0, 1),
	            instant);
}

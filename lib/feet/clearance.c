#include "feet/clearance.h"

#include "math/ease.h"

static const double lift_time = 0.05, crouch_time = 0.12; /* seconds */
static const double deepest_crouch = 0.25;                /* legs */

/* A knee snaps as it comes straight, so a leg may take up only this share of its slack. */
static const double usable_slack = 0.6;

/* Turns `need` into a smooth curve that is nowhere below it: the running peak, blurred. */
static void
cover_needs(struct tape *tape, struct span shot, long reach)
{
	for (long frame = shot.first; frame < shot.end; frame++) {
		const struct span near = span_around(shot, frame, reach);
		double peak = 0;

		for (long other = near.first; other < near.end; other++)
			peak = fmax(peak, tape_at(tape, other)->need);
		tape_at(tape, frame)->peak = peak;
	}
	for (long frame = shot.first; frame < shot.end; frame++) {
		const struct span near = span_around(shot, frame, reach);
		double sum = 0, weights = 0;

		for (long other = near.first; other < near.end; other++) {
			const double weight =
				1 - ease((double)labs(other - frame) / (double)(reach + 1));

			sum += weight * tape_at(tape, other)->peak;
			weights += weight;
		}
		tape_at(tape, frame)->need = sum / weights;
	}
}

static double
depth_of(const struct walker *walker, const struct footprint *print, enum point point)
{
	return fmax(walker->floor - vec3_dot(footprint_place(print, point), walker->up), 0);
}

static double
foot_depth(const struct walker *walker, const struct footprint *print)
{
	return fmax(depth_of(walker, print, POINT_ANKLE), depth_of(walker, print, POINT_TOE));
}

/* Pitches the link that leads to a point, so that this end rises by so much against the other. */
static void
pitch(struct footprint *print, enum point point, struct vec3 up, double rise)
{
	const struct vec3 link = footprint_link(print, point);
	const double length = vec3_length(link);
	const double height = clamp(vec3_dot(link, up) + rise, -length, length);
	const struct vec3 wanted = vec3_step(vec3_scale(up, height), vec3_across(up, link),
	                                     sqrt(length * length - height * height));

	if (rise != 0)
		print->changes[point] =
			vec3_sub(wanted, vec3_sub(print->points[point], print->points[point - 1]));
}

/* A foot in the air rises whole. One with an end on the ground turns about that. */
static void
lift_print(const struct walker *walker, struct footprint *print)
{
	struct vec3 *shift = &print->changes[POINT_ANKLE];

	if (print->is_held[POINT_ANKLE]) {
		pitch(print, POINT_TOE, walker->up, depth_of(walker, print, POINT_TOE));
	} else if (print->is_held[POINT_TOE]) {
		const struct vec3 toe = footprint_place(print, POINT_TOE);

		pitch(print, POINT_TOE, walker->up, -depth_of(walker, print, POINT_ANKLE));
		*shift = vec3_add(*shift, vec3_sub(toe, footprint_place(print, POINT_TOE)));
	} else {
		*shift = vec3_step(*shift, walker->up,
		                   fmax(foot_depth(walker, print), print->freedom * print->need));
	}
	pitch(print, POINT_TIP, walker->up, depth_of(walker, print, POINT_TIP));
}

void
clearance_lift_foot(const struct walker *walker, struct foot *foot, struct span shot)
{
	for (long frame = shot.first; frame < shot.end; frame++) {
		struct footprint *print = tape_at(&foot->tape, frame);

		print->need = foot_depth(walker, print);
	}
	cover_needs(&foot->tape, shot, walker_frames(walker, lift_time));
	for (long frame = shot.first; frame < shot.end; frame++)
		lift_print(walker, tape_at(&foot->tape, frame));
}

/* How far a hip must come down to reach its ankle. A leg that is held out asks for little. */
static double
shortfall(const struct walker *walker, const struct footprint *print)
{
	const double span = vec3_distance(print->hip, print->points[POINT_ANKLE]);
	const double reach = span + usable_slack * (print->longest - span);
	const struct vec3 leg = vec3_sub(print->hip, footprint_place(print, POINT_ANKLE));
	const double height = vec3_dot(leg, walker->up);
	const double aside = vec3_length(vec3_reject(leg, walker->up));
	const double drop = height - sqrt(fmax(reach * reach - aside * aside, 0));

	return clamp(drop, 0, deepest_crouch * walker->leg) * ease(2 * height / walker->leg);
}

void
clearance_lower_body(struct walker *walker, struct span shot)
{
	struct tape *first = &walker->feet.items[0].tape;

	for (long frame = shot.first; frame < shot.end; frame++) {
		double need = 0;

		for (size_t i = 0; i < walker->feet.count; i++)
			need = fmax(need,
			            shortfall(walker, tape_at(&walker->feet.items[i].tape, frame)));
		tape_at(first, frame)->need = need;
	}
	cover_needs(first, shot, walker_frames(walker, crouch_time));
	for (long frame = shot.first; frame < shot.end; frame++) {
		struct footprint *print = tape_at(first, frame);

		print->crouch = print->need;
	}
}

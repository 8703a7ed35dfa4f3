#include "feet/drift.h"

#include "feet/poll.h"

/* In legs a second. */
static const double level_speed = 0.25;  /* a point that rises or falls faster bears no weight */
static const double travel_speed = 0.15; /* slower hips tell nothing of the share */
static const double slowest_belt = 0.25;

static const double least_share = -0.6;  /* a foot that is dragged along more than this glides */
static const double jitter_time = 0.012; /* seconds */

/* The level velocities, in one frame, of the lowest point of all and of its hip. */
struct support {
	struct vec3 foot, hip;
};

struct supports {
	struct support items[POLL_SIZE];
	size_t count;
};

struct vec3
drift_place(const struct drift *drift, const struct footprint *print, enum point point)
{
	return vec3_step(print->points[point], print->hip, drift->share);
}

struct span
drift_window(const struct walker *walker, struct span shot, long frame)
{
	const long reach = (long)(jitter_time * walker->fps);

	return (struct span){span_around(shot, frame, reach).first,
	                     span_around(shot, frame + 1, reach).end};
}

static struct tape *
lowest_foot(struct walker *walker, long frame)
{
	struct tape *lowest = &walker->feet.items[0].tape;

	for (size_t i = 1; i < walker->feet.count; i++) {
		struct tape *tape = &walker->feet.items[i].tape;

		if (walker_sole(walker, tape_at(tape, frame)) <
		    walker_sole(walker, tape_at(lowest, frame)))
			lowest = tape;
	}
	return lowest;
}

static void
add_support(struct supports *supports, const struct walker *walker, struct tape *tape,
            struct span window)
{
	const struct footprint from = *tape_at(tape, window.first),
			       to = *tape_at(tape, window.end - 1);
	const double rate = walker->fps / (double)(span_length(window) - 1);
	const struct vec3 link = vec3_sub(from.points[POINT_TOE], from.points[POINT_ANKLE]);
	const enum point point = vec3_dot(link, walker->up) < 0 ? POINT_TOE : POINT_ANKLE;
	const struct vec3 foot = vec3_scale(vec3_sub(to.points[point], from.points[point]), rate);
	const struct vec3 hip = vec3_scale(vec3_sub(to.hip, from.hip), rate);

	if (fabs(vec3_dot(foot, walker->up)) < level_speed * walker->leg)
		supports->items[supports->count++] = (struct support){vec3_reject(foot, walker->up),
		                                                      vec3_reject(hip, walker->up)};
}

static struct support
median_support(const struct supports *supports)
{
	struct support median = {0};

	for (int axis = 0; axis < 3; axis++) {
		const struct vec3 along = vec3_axis(axis);
		struct poll feet = {0}, hips = {0};

		for (size_t i = 0; i < supports->count; i++) {
			poll_add(&feet, vec3_dot(supports->items[i].foot, along));
			poll_add(&hips, vec3_dot(supports->items[i].hip, along));
		}
		median.foot = vec3_step(median.foot, along, poll_quantile(&feet, 0.5));
		median.hip = vec3_step(median.hip, along, poll_quantile(&hips, 0.5));
	}
	return median;
}

static double
median_share(const struct supports *supports, double leg)
{
	struct poll shares = {0};

	for (size_t i = 0; i < supports->count; i++) {
		const struct support *own = &supports->items[i];

		if (vec3_length(own->hip) > travel_speed * leg)
			poll_add(&shares,
			         -vec3_dot(own->foot, own->hip) / vec3_dot(own->hip, own->hip));
	}
	return 10 * shares.count > supports->count ? fmax(poll_quantile(&shares, 0.5), least_share)
	                                           : 0;
}

static double
median_speed(const struct supports *supports, double share, struct vec3 belt)
{
	struct poll speeds = {0};

	for (size_t i = 0; i < supports->count; i++) {
		const struct support *own = &supports->items[i];

		poll_add(&speeds, vec3_distance(vec3_step(own->foot, own->hip, share), belt));
	}
	return poll_quantile(&speeds, 0.5);
}

static void
put_on_belt(struct tape *tape, struct span shot, struct vec3 belt)
{
	for (long frame = shot.first; frame < shot.end; frame++) {
		struct footprint *print = tape_at(tape, frame);
		const struct vec3 gone = vec3_scale(belt, (double)(frame - shot.first));

		print->belt = belt;
		print->hip = vec3_sub(print->hip, gone);
		for (enum point point = POINT_ANKLE; point < POINT_COUNT; point++)
			print->points[point] = vec3_sub(print->points[point], gone);
	}
}

struct drift
drift_study(struct walker *walker, struct span shot)
{
	struct supports supports = {0};
	struct poll soles = {0};

	for (long frame = shot.first; frame < shot.end; frame += poll_stride(span_length(shot))) {
		struct tape *tape = lowest_foot(walker, frame);

		poll_add(&soles, walker_sole(walker, tape_at(tape, frame)));
		if (frame + 1 < shot.end)
			add_support(&supports, walker, tape, drift_window(walker, shot, frame));
	}
	const struct support usual = median_support(&supports);
	const bool treads = vec3_length(usual.foot) >
	                    fmax(slowest_belt * walker->leg, 3 * vec3_length(usual.hip));
	const struct vec3 belt = treads ? usual.foot : vec3(0, 0, 0);
	const double share = treads ? 0 : median_share(&supports, walker->leg);

	walker->treads |= treads;
	for (size_t i = 0; treads && i < walker->feet.count; i++)
		put_on_belt(&walker->feet.items[i].tape, shot, vec3_scale(belt, 1 / walker->fps));
	return (struct drift){share, median_speed(&supports, 0, belt),
	                      median_speed(&supports, share, belt), poll_quantile(&soles, 0.1)};
}

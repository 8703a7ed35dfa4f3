#include "feet/contact.h"

#include "feet/drift.h"
#include "feet/poll.h"
#include "math/bounds.h"

static const double still_share = 0.07; /* of the speed of a swinging foot */
static const double least_still = 0.1, most_still = 0.22, fastest_contact = 1; /* legs a second */

/* In seconds. A foot hangs for an instant at the top of a jump, so a perch must last longer. */
static const double longest_lapse = 0.12, shortest_contact = 0.04, shortest_perch = 0.2;

/* In legs. */
static const double wobble = 0.03;       /* what a point may stray and yet not have left */
static const double perch_height = 0.12; /* above the ground: on a step, or held in the air */
static const double longest_slide = 0.8; /* any more, and the leg could not keep up */

static const double widest_twist = 0.4; /* radians; any more is a turn that was meant */

struct search {
	struct walker *walker;
	struct drift drift;
	struct span shot;
	struct tape *tape;
};

static struct vec3
place_at(const struct search *search, long frame, enum point point)
{
	return drift_place(&search->drift, tape_at(search->tape, frame), point);
}

static double
height_at(const struct search *search, long frame, enum point point)
{
	return vec3_dot(place_at(search, frame, point), search->walker->up);
}

/* From the first frame of a span to its last, in legs. */
static double
way_over(const struct search *search, struct span span, enum point point)
{
	return vec3_distance(place_at(search, span.first, point),
	                     place_at(search, span.end - 1, point)) /
	       search->walker->leg;
}

static void
mark(const struct search *search, struct span span, enum point point, bool is_held)
{
	for (long frame = span.first; frame < span.end; frame++)
		tape_at(search->tape, frame)->is_held[point] = is_held;
}

/* In legs a second, from one frame to the next. */
static double
speed_at(const struct search *search, long frame, enum point point)
{
	const struct span window = drift_window(search->walker, search->shot, frame);

	return way_over(search, window, point) * search->walker->fps /
	       (double)(span_length(window) - 1);
}

/*
 * What counts as still follows the pace of the steps. The worse a clip slides, the more is held,
 * but less so for a heel, which would have to hurry after the knee.
 */
static double
speed_limit(const struct search *search, enum point point)
{
	const struct span shot = search->shot;
	const double doubt =
		search->drift.noise + (point == POINT_ANKLE ? 0.5 : 1) * search->drift.speed;
	struct poll speeds = {0};

	for (long frame = shot.first; frame + 1 < shot.end; frame += poll_stride(span_length(shot)))
		poll_add(&speeds, speed_at(search, frame, point));
	const double still =
		clamp(still_share * poll_quantile(&speeds, 0.98), least_still, most_still);

	return fmin(still + doubt / search->walker->leg, fastest_contact);
}

static void
hold_slow(const struct search *search, enum point point)
{
	const double limit = speed_limit(search, point);

	for (long frame = search->shot.first; frame + 1 < search->shot.end; frame++)
		if (speed_at(search, frame, point) < limit)
			mark(search, (struct span){frame, frame + 2}, point, true);
}

static void
bridge_lapses(const struct search *search, enum point point)
{
	const long longest = walker_frames(search->walker, longest_lapse);
	long last = -1;

	for (struct span run = {0};
	     tape_next_run(search->tape, search->shot, footprint_holds, point, &run);
	     last = run.end - 1) {
		const struct span lapse = {last, run.first + 1};

		if (last >= 0 && run.first - last <= longest &&
		    way_over(search, lapse, point) < wobble)
			mark(search, lapse, point, true);
	}
}

/* The mean of the heights that are not above a ceiling. */
static double
mean_height(const struct search *search, struct span run, enum point point, double ceiling)
{
	double sum = 0, count = 0;

	for (long frame = run.first; frame < run.end; frame++) {
		const double height = height_at(search, frame, point);

		sum += height <= ceiling ? height : 0;
		count += height <= ceiling;
	}
	return count > 0 ? sum / count : ceiling;
}

/* However slowly a point rises, as onto tiptoe, it has left the ground. */
static void
release_risen(const struct search *search, struct span run, enum point point)
{
	const double level =
		mean_height(search, run, point, mean_height(search, run, point, INFINITY));

	for (long frame = run.first; frame < run.end; frame++)
		if (height_at(search, frame, point) > level + wobble * search->walker->leg)
			tape_at(search->tape, frame)->is_held[point] = false;
}

static void
release_unless_contact(const struct search *search, struct span run, enum point point)
{
	struct walker *walker = search->walker;
	struct bounds path = BOUNDS_EMPTY;
	double sole = INFINITY;

	for (long frame = run.first; frame < run.end; frame++) {
		const struct footprint *print = tape_at(search->tape, frame);

		path = bounds_add(path, print->points[point]);
		sole = fmin(sole, walker_sole(walker, print));
	}
	const double seconds = (double)span_length(run) / walker->fps;
	const bool is_at_edge = run.first == search->shot.first || run.end == search->shot.end;
	const bool is_firm =
		sole > search->drift.ground + perch_height * walker->leg
			? seconds >= shortest_perch && way_over(search, run, point) < 3 * wobble
			: seconds >= shortest_contact || is_at_edge;
	const bool glides = vec3_length(bounds_size(path)) > longest_slide * walker->leg;

	walker->glides += is_firm && glides;
	if (!is_firm || glides)
		mark(search, run, point, false);
}

static void
find_for_point(const struct search *search, enum point point)
{
	hold_slow(search, point);
	bridge_lapses(search, point);
	for (struct span run = {0};
	     tape_next_run(search->tape, search->shot, footprint_holds, point, &run);)
		release_risen(search, run, point);
	bridge_lapses(search, point);
	for (struct span run = {0};
	     tape_next_run(search->tape, search->shot, footprint_holds, point, &run);)
		release_unless_contact(search, run, point);
}

/* A foot that turns on its ball or its heel keeps only that, but for the frames that hand over. */
static void
release_if_turning(const struct search *search, struct span run, enum point point)
{
	const enum point before = (enum point)(point - 1);
	struct bounds headings = BOUNDS_EMPTY;

	for (long frame = run.first; frame < run.end; frame++) {
		const struct vec3 link = footprint_link(tape_at(search->tape, frame), point);

		headings = bounds_add(headings,
		                      vec3_reject(vec3_unit(link, link), search->walker->up));
	}
	if (vec3_length(bounds_size(headings)) < widest_twist)
		return;
	const bool on_heel = point == POINT_TIP ||
	                     2 * way_over(search, run, before) < way_over(search, run, point);
	mark(search, (struct span){run.first + 1, run.end - 1}, on_heel ? point : before, false);
}

void
contact_find(struct walker *walker, struct span shot)
{
	struct search search = {walker, drift_study(walker, shot), shot, NULL};

	for (size_t i = 0; i < walker->feet.count; i++) {
		struct foot *foot = &walker->feet.items[i];

		search.tape = &foot->tape;
		for (enum point point = POINT_ANKLE; point <= foot->last; point++)
			find_for_point(&search, point);
		for (enum point point = POINT_TOE; point <= foot->last; point++)
			for (struct span run = {0};
			     tape_next_run(search.tape, shot, footprint_holds_link, point, &run);)
				release_if_turning(&search, run, point);
	}
}

#include "feet/lock.h"

#include "math/ease.h"

/* In seconds. A change of height must be gone before the foot swings low past the other. */
static const double level_fade = 0.4, upward_fade = 0.15, coast_time = 0.12;
static const double shortest_step = 0.1; /* contacts that are closer are one stance */

static const double snap_height = 0.1; /* legs */

struct lock {
	const struct walker *walker;
	struct tape *tape;
	struct span shot;
};

/* A change at the edge of a contact, and how it was growing toward the outside, by the frame. */
struct edge {
	struct vec3 change, slope;
};

static bool
is_fixed(const struct footprint *print, enum point point)
{
	return print->is_fixed[point];
}

static bool
is_loose(const struct footprint *print, enum point point)
{
	return !print->is_fixed[point];
}

static struct edge
edge_at(const struct lock *lock, long frame, long inward, enum point point)
{
	const struct span near = span_around(lock->shot, frame, walker_frames(lock->walker, 0.015));
	long inner = frame;

	if (frame < lock->shot.first || frame >= lock->shot.end)
		return (struct edge){0};
	while (inner + inward >= near.first && inner + inward < near.end &&
	       is_fixed(tape_at(lock->tape, inner + inward), point))
		inner += inward;
	const struct vec3 change = tape_at(lock->tape, frame)->changes[point];
	const struct vec3 growth = vec3_sub(change, tape_at(lock->tape, inner)->changes[point]);

	return (struct edge){change, vec3_scale(growth, 1 / fmax((double)labs(inner - frame), 1))};
}

/* What is left of an edge's change so many frames away, with `room` frames to be gone in. */
static struct vec3
faded(const struct walker *walker, const struct edge *edge, double away, double room)
{
	const struct vec3 level = vec3_reject(edge->change, walker->up);
	const double coast = fmax(1 - away / fmin(room, coast_time * walker->fps), 0);
	struct vec3 change = vec3_scale(edge->slope, away * coast * coast);

	change = vec3_step(change, level, 1 - ease(away / fmin(room, level_fade * walker->fps)));
	return vec3_step(change, vec3_sub(edge->change, level),
	                 1 - ease(away / fmin(room, upward_fade * walker->fps)));
}

/* Matching the slopes too means that a point leaves its lock, and meets the next, at rest. */
static void
fade_across(const struct lock *lock, struct span gap, enum point point)
{
	const struct edge before = edge_at(lock, gap.first - 1, -1, point);
	const struct edge after = edge_at(lock, gap.end, 1, point);
	const bool is_open = gap.first == lock->shot.first || gap.end == lock->shot.end;
	const double room = is_open ? INFINITY : (double)span_length(gap) + 1;

	for (long frame = gap.first; frame < gap.end; frame++) {
		const double since = (double)(frame - gap.first + 1),
			     until = (double)(gap.end - frame);
		struct footprint *print = tape_at(lock->tape, frame);

		print->changes[point] = vec3_add(faded(lock->walker, &before, since, room),
		                                 faded(lock->walker, &after, until, room));
		if (point == POINT_ANKLE)
			print->freedom =
				ease(fmin(since, until) / (coast_time * lock->walker->fps));
	}
}

static void
fade(const struct lock *lock, enum point point)
{
	for (struct span gap = {0}; tape_next_run(lock->tape, lock->shot, is_loose, point, &gap);)
		fade_across(lock, gap, point);
}

/* A link with both ends down points one way. It may be rolling on or off at the ends of the run. */
static void
fix_link(const struct lock *lock, struct span run, enum point point)
{
	struct vec3 sum = {0};

	for (long frame = run.first; frame < run.end; frame++)
		sum = vec3_step(sum, footprint_link(tape_at(lock->tape, frame), point),
		                (double)(frame - run.first + 1) * (double)(run.end - frame));
	for (long frame = run.first; frame < run.end; frame++) {
		struct footprint *print = tape_at(lock->tape, frame);
		const struct vec3 link = footprint_link(print, point);

		print->changes[point] =
			vec3_sub(vec3_scale(vec3_unit(sum, link), vec3_length(link)), link);
		print->is_fixed[point] = true;
	}
}

/* Each frame keeps a point where the frame before had it, so the foot rolls from heel to toe. */
static void
chain(const struct lock *lock, struct span stance)
{
	for (long frame = stance.first + 1; frame < stance.end; frame++) {
		const struct footprint before = *tape_at(lock->tape, frame - 1);
		struct footprint *print = tape_at(lock->tape, frame);
		const enum point pivot = before.is_held[POINT_TOE] && print->is_held[POINT_TOE]
		                                 ? POINT_TOE
		                                 : POINT_ANKLE;

		print->changes[POINT_ANKLE] = before.is_held[pivot] && print->is_held[pivot]
		                                      ? vec3_sub(footprint_place(&before, pivot),
		                                                 footprint_place(print, pivot))
		                                      : before.changes[POINT_ANKLE];
	}
}

/* How far the point that bears the weight has been moved. */
static struct vec3
held_change(const struct footprint *print)
{
	const enum point point = print->is_held[POINT_TOE] ? POINT_TOE : POINT_ANKLE;

	return vec3_sub(footprint_place(print, point), print->points[point]);
}

/* The height of the lowest point that is held. */
static double
held_height(const struct footprint *print, struct vec3 up)
{
	double height = INFINITY;

	for (enum point point = POINT_ANKLE; point < POINT_COUNT; point++)
		if (point == POINT_TIP ? footprint_holds_link(print, point) : print->is_held[point])
			height = fmin(height, vec3_dot(footprint_place(print, point), up));
	return height;
}

/* The stance goes where it changes the clip least, but not under the floor. */
static void
fix_stance(const struct lock *lock, struct span stance, bool snaps)
{
	const struct walker *walker = lock->walker;
	struct vec3 move = {0};
	double lowest = INFINITY;

	chain(lock, stance);
	for (long frame = stance.first; frame < stance.end; frame++) {
		const struct footprint *print = tape_at(lock->tape, frame);

		move = vec3_step(move, held_change(print), -1 / (double)span_length(stance));
		lowest = fmin(lowest, held_height(print, walker->up));
	}
	const double above = lowest + vec3_dot(move, walker->up) - walker->floor;
	if (above < (snaps ? snap_height * walker->leg : 0))
		move = vec3_step(move, walker->up, -above);
	for (long frame = stance.first; frame < stance.end; frame++) {
		struct footprint *print = tape_at(lock->tape, frame);

		print->changes[POINT_ANKLE] = vec3_add(print->changes[POINT_ANKLE], move);
		print->is_fixed[POINT_ANKLE] = true;
	}
}

static bool
next_stance(const struct lock *lock, struct span *stance)
{
	if (!tape_next_run(lock->tape, lock->shot, footprint_stands, POINT_ANKLE, stance))
		return false;
	for (struct span next = *stance;
	     tape_next_run(lock->tape, lock->shot, footprint_stands, POINT_ANKLE, &next) &&
	     (double)(next.first - stance->end) < shortest_step * lock->walker->fps;)
		stance->end = next.end;
	return true;
}

void
lock_foot(const struct walker *walker, struct foot *foot, struct span shot, bool snaps)
{
	const struct lock lock = {walker, &foot->tape, shot};

	for (enum point point = POINT_TOE; point <= foot->last; point++) {
		for (struct span run = {0};
		     tape_next_run(lock.tape, shot, footprint_holds_link, point, &run);)
			fix_link(&lock, run, point);
		fade(&lock, point);
	}
	for (struct span stance = {0}; next_stance(&lock, &stance); foot->contacts++)
		fix_stance(&lock, stance, snaps);
	fade(&lock, POINT_ANKLE);
}

/*
 * The first moment of contact. Time is cut into windows in which the parts close by about the size
 * of a face. Every pair of faces that is so near at the start of one is then followed through it by
 * conservative advancement (Mirtich 1996), here with a bound on acceleration, not on speed.
 */
#include "collide/meeting.h"
#include "collide/mover.h"

enum { MOST_WINDOWS = 1024, MOST_STEPS = 100000, HALVINGS = 40, FINEST_CUT = 8 };

struct sweep {
	struct meeting *meeting;
	struct mover movers[2];
	double tolerance, weld;
	double speed;      /* the most at which their poses bring any two points together */
	double start, end; /* of the window */
	double rounding;
	double clearance, least_clearance; /* at the first moment, and the least worth knowing */
};

static double
gap_along(const struct sweep *sweep, const uint32_t faces[2], double share, struct vec3 way)
{
	return -mover_reach(&sweep->movers[1], faces[1], share, vec3_scale(way, -1)) -
	       mover_reach(&sweep->movers[0], faces[0], share, way);
}

static struct nearest
nearest_at(struct sweep *sweep, const uint32_t faces[2], double share)
{
	struct triangle triangles[2];

	for (int i = 0; i < 2; i++) {
		struct mover *mover = &sweep->movers[i];

		sweep->meeting->has_failed |= !mover_move(mover, share);
		if (mover->part->shell)
			triangles[i] = part_face(mover->part, faces[i], &mover->now.world, share);
	}
	return meeting_gap(&sweep->movers[0].now, &triangles[0], &sweep->movers[1].now,
	                   &triangles[1]);
}

/* The way across a gap. A plane is too wide for any but its own normal. */
static struct vec3
way_across(const struct sweep *sweep, struct nearest nearest)
{
	const struct vec3 way =
		vec3_scale(vec3_sub(nearest.on_b, nearest.on_a), 1 / nearest.distance);

	for (int i = 0; i < 2; i++)
		if (part_is_plane(sweep->movers[i].part)) {
			const struct affine *world = &sweep->movers[i].now.world;
			const struct vec3 normal = vec3_unit(vec3_cross(world->z, world->x), way);

			return vec3_scale(normal, vec3_dot(normal, way) < 0 ? -1 : 1);
		}
	return vec3_unit(way, way);
}

/*
 * How much of a step is sure to be clear, given the gap along one line at its two ends. Between
 * them the gap sags below the straight line by no more than the acceleration allows.
 */
static double
clear_part(double from, double to, double step, double acceleration)
{
	const double closing = (from - to) / step + acceleration * step / 2;
	const double square = closing * closing - 2 * acceleration * from;

	return closing <= 0 || square < 0 ? step : fmin(step, 2 * from / (closing + sqrt(square)));
}

/* When two faces or solids first touch in the window, or infinity. */
static double
advance(struct sweep *sweep, const uint32_t faces[2])
{
	const double acceleration = sweep->movers[0].acceleration + sweep->movers[1].acceleration;
	double share = sweep->start, step = sweep->end - share;

	for (int round = 0; round < MOST_STEPS; round++) {
		const struct nearest nearest = nearest_at(sweep, faces, share);

		if (nearest.distance <= sweep->tolerance)
			return share;
		if (share >= sweep->end)
			return INFINITY;

		const struct vec3 way = way_across(sweep, nearest);
		const double from = gap_along(sweep, faces, share, way);

		if (from <= sweep->tolerance / 2)
			return share;

		const double next = fmin(share + step, sweep->end);
		const double to = gap_along(sweep, faces, next, way);
		const double clear = clear_part(from, to, next - share, acceleration);
		const bool is_whole = clear >= next - share;

		if (is_whole && next == sweep->end && to > sweep->tolerance)
			return INFINITY;
		step = acceleration > 0 ? fmax(2 * clear, step / 4) : step;
		share = is_whole ? next : share + clear;
		if (!(share + step > share))
			break;
	}
	return share;
}

static enum kinship
kinship_at(const struct sweep *sweep, const uint32_t faces[2], double share)
{
	const struct part *part = sweep->movers[0].part;
	const struct triangle a = part_face(part, faces[0], &part->world, share),
			      b = part_face(part, faces[1], &part->world, share);
	struct vec3 where;

	return triangles_kinship(&a, &b, sweep->weld, sweep->tolerance, &where);
}

/* Neighbours always touch, so only a crossing that lasts to a frame is seen. */
static double
advance_within(struct sweep *sweep, const uint32_t faces[2])
{
	const enum kinship first = kinship_at(sweep, faces, 0);
	double clear = 0, crossed = 1;

	if (first == KIN_STRANGERS)
		return advance(sweep, faces);
	if (first == KIN_CROSSED)
		return 0;
	if (kinship_at(sweep, faces, 1) != KIN_CROSSED)
		return INFINITY;
	for (int i = 0; i < HALVINGS; i++) {
		const double middle = (clear + crossed) / 2;

		*(kinship_at(sweep, faces, middle) == KIN_CROSSED ? &crossed : &clear) = middle;
	}
	return crossed;
}

/* How near two faces must be at the start of the window to better the best so far. */
static double
limit_of(const struct sweep *sweep)
{
	return sweep->speed * (fmin(sweep->end, sweep->meeting->value) - sweep->start) +
	       2 * sweep->tolerance;
}

static bool
visit_faces(struct search *search, uint32_t face_a, uint32_t face_b)
{
	struct sweep *sweep = search->context;
	struct meeting *meeting = sweep->meeting;
	const bool is_within = sweep->movers[0].part == sweep->movers[1].part,
		   swaps = is_within && face_b < face_a;
	const uint32_t faces[2] = {swaps ? face_b : face_a, swaps ? face_a : face_b};

	meeting->triangle_tests++;
	meeting->value = fmin(meeting->value, (is_within ? advance_within : advance)(sweep, faces));
	search->limit = limit_of(sweep) + sweep->rounding;
	return meeting->value > sweep->start;
}

/* Leaves the least gap, if that is under the limit, in `clearance`. */
static bool
visit_gap(struct search *search, uint32_t face_a, uint32_t face_b)
{
	struct sweep *sweep = search->context;
	const double gap = nearest_at(sweep, (const uint32_t[]){face_a, face_b}, 0).distance;

	sweep->meeting->triangle_tests++;
	sweep->clearance = fmin(sweep->clearance, gap);
	search->limit = sweep->clearance + sweep->rounding;
	return sweep->clearance > sweep->least_clearance;
}

/* Visits the faces that are within `limit` at the start of the window. */
static void
search_window(struct sweep *sweep, double limit, bool (*visit)(struct search *, uint32_t, uint32_t))
{
	struct mover *a = &sweep->movers[0], *b = &sweep->movers[1];

	sweep->meeting->has_failed |= !mover_move(a, sweep->start);
	sweep->meeting->has_failed |= !mover_move(b, sweep->start);
	sweep->rounding = 0;

	const struct search_side side_a = part_side(&a->now, &b->now, &sweep->rounding),
				 side_b = part_side(&b->now, &a->now, &sweep->rounding);
	struct search search = {
		limit + sweep->rounding, true, sweep->meeting->level, visit, sweep, 0};

	search_faces(&search, &side_a, a->part == b->part ? &side_a : &side_b);
	sweep->meeting->volume_tests += search.tests;
}

static double
grain_of(const struct part *part)
{
	return part->shell ? part->shell->grain * obb_stretch(&part->world) : INFINITY;
}

/* Parts that start in a close fit get windows too short to close it, so that few faces are near. */
static int
count_windows(struct sweep *sweep)
{
	const struct part *a = sweep->movers[0].part, *b = sweep->movers[1].part;
	double travel = fmin(grain_of(a), grain_of(b)) + 1e-300;

	if (sweep->speed > travel && a->shell && b->shell) {
		sweep->clearance = travel;
		sweep->least_clearance = travel / FINEST_CUT;
		search_window(sweep, travel, visit_gap);
		if (sweep->clearance < travel)
			travel = 0.8 * fmax(sweep->clearance, sweep->least_clearance);
	}
	return (int)clamp(ceil(sweep->speed / travel), 1, MOST_WINDOWS);
}

void
meeting_add_sweep(struct meeting *meeting, const struct part *a, const struct part *b)
{
	struct sweep sweep = {meeting, .tolerance = part_tolerance(a, b),
	                      .weld = a == b ? part_weld(a) : 0, .end = 1};

	mover_start(&sweep.movers[0], a, b);
	mover_start(&sweep.movers[1], b, a);
	sweep.speed = movers_closing_speed(sweep.movers);
	if (a->shell || b->shell) {
		const int windows = count_windows(&sweep);

		for (int i = 0; i < windows && meeting->value > (double)i / windows; i++) {
			sweep.start = (double)i / windows;
			sweep.end = (double)(i + 1) / windows;
			search_window(&sweep, limit_of(&sweep), visit_faces);
		}
	} else {
		meeting->value = fmin(meeting->value, advance(&sweep, (const uint32_t[2]){0}));
	}
	for (int i = 0; i < 2; i++)
		mover_free(&sweep.movers[i]);
}

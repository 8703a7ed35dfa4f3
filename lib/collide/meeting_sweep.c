/*
 * The first moment of contact. Time is cut into windows in which the parts close by about the size
 * of a face. Every pair of faces that is so near at the start of one is then followed through it by
 * conservative advancement (Mirtich 1996), here with a bound on acceleration, not on speed.
 */
#include "collide/meeting.h"

enum { MOST_WINDOWS = 1024, MOST_STEPS = 100000, HALVINGS = 40, MOST_WARP = 2, FINEST_CUT = 8 };

/* A part, and a copy of it that can be put at any moment. */
struct mover {
	const struct part *part;
	struct part now;
	bool owns_convex;
	bool is_held;        /* a mesh's pose is nothing to its own faces */
	double acceleration; /* the most of any point */
	double reach;        /* in its own space */
	struct shape shape;  /* of a solid; a plane's is as much of it as the other can reach */
};

struct sweep {
	struct meeting *meeting;
	struct mover movers[2];
	double tolerance, weld;
	double speed;      /* the most at which their poses bring any two points together */
	double start, end; /* of the window */
	double rounding;
	double clearance, least_clearance; /* at the first moment, and the least worth knowing */
};

static struct affine
world_at(const struct mover *mover, double share)
{
	const struct part *part = mover->part;

	return mover->is_held || share >= 1 ? part->world
	                                    : glides_at(part->glides, part->glide_count, share);
}

/* A hull serves for a stretch that is much like its own, with the difference in its pose. */
static bool
warp_hull(struct part *now)
{
	struct affine back, unwarp;

	if (now->convex.type != CONVEX_HULL || !affine_invert(&now->stretch, &back))
		return false;

	const struct affine warp = affine_mul(&now->world, &back);

	if (!affine_invert(&warp, &unwarp) ||
	    fmax(obb_stretch(&warp), obb_stretch(&unwarp)) > MOST_WARP)
		return false;
	now->pose = warp;
	now->convex.reach = obb_stretch(&now->world) * part_reach(now);
	return true;
}

/* Any other solid whose stretch is changing needs a convex of its own. */
static void
move_to(struct sweep *sweep, struct mover *mover, double share)
{
	struct part *now = &mover->now;
	struct affine stretch;

	if (mover->is_held)
		return;
	now->world = world_at(mover, share);
	if (now->shell)
		return;
	now->pose = glide_pose(&now->world, &stretch);

	const struct affine change = glide_change(&now->stretch, &stretch);
	struct convex made = {0};

	if (obb_stretch(&change) <= 1e-9 * obb_stretch(&stretch) || warp_hull(now))
		return;

	struct error err = {0};

	if (!convex_make(&made, &now->shape, &stretch, &err)) {
		sweep->meeting->has_failed = true;
		return;
	}
	if (mover->owns_convex)
		convex_free(&now->convex);
	now->convex = made;
	now->stretch = stretch;
	mover->owns_convex = true;
}

static double
reach_at(const struct mover *mover, uint32_t face, double share, struct vec3 direction)
{
	struct affine world = world_at(mover, share);

	if (mover->part->shell) {
		const struct triangle triangle = part_face(mover->part, face, &world, share);

		return triangle_reach(&triangle, direction);
	}
	if (part_is_plane(mover->part))
		world.origin = vec3_step(world.origin, world.y, -mover->shape.half_size.y);
	return shape_reach(&mover->shape, &world, direction);
}

static double
gap_along(const struct sweep *sweep, const uint32_t faces[2], double share, struct vec3 way)
{
	return -reach_at(&sweep->movers[1], faces[1], share, vec3_scale(way, -1)) -
	       reach_at(&sweep->movers[0], faces[0], share, way);
}

static struct nearest
nearest_at(struct sweep *sweep, const uint32_t faces[2], double share)
{
	struct triangle triangles[2];

	for (int i = 0; i < 2; i++) {
		struct mover *mover = &sweep->movers[i];

		move_to(sweep, mover, share);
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

	move_to(sweep, a, sweep->start);
	move_to(sweep, b, sweep->start);
	sweep->rounding = 0;

	const struct search_side side_a = part_side(&a->now, &b->now, &sweep->rounding),
				 side_b = part_side(&b->now, &a->now, &sweep->rounding);
	struct search search = {
		limit + sweep->rounding, true, sweep->meeting->level, visit, sweep, 0};

	search_faces(&search, &side_a, a->part == b->part ? &side_a : &side_b);
	sweep->meeting->volume_tests += search.tests;
}

/* As much of a plane as the other part can reach. */
static void
bound_plane(struct mover *mover, const struct part *other)
{
	const struct part *plane = mover->part;
	const double swing = glides_sway(plane->glides, plane->glide_count, (struct sway){0}).speed;
	const double far = vec3_distance(plane->world.origin, bounds_centre(other->box)) +
	                   vec3_length(bounds_size(other->box)) + swing;
	double shrink = 0;
	struct affine back;

	if (affine_invert(&plane->start, &back))
		shrink = obb_stretch(&back);
	if (affine_invert(&plane->world, &back))
		shrink = fmax(shrink, obb_stretch(&back));

	const double half = far * (shrink > 0 ? shrink : 1);

	mover->shape = (struct shape){SHAPE_BOX, .half_size = {half, half, half}};
	mover->reach = 3 * half;
	mover->acceleration =
		glides_sway(plane->glides, plane->glide_count, (struct sway){.reach = mover->reach})
			.acceleration;
}

static void
start_mover(struct mover *mover, const struct part *part, const struct part *other)
{
	*mover = (struct mover){part, *part, .is_held = part == other || part->glide_count == 0,
	                        .shape = part->shape};
	if (part_is_plane(part)) {
		bound_plane(mover, other);
	} else {
		mover->reach = part_reach(part);
		mover->acceleration = mover->is_held ? 0 : part->acceleration;
	}
}

/*
 * A point's velocity is that along its chord, to within half its acceleration. That is
 * the closer bound for parts that travel together, and their own speeds for parts that turn far.
 */
static double
closing_speed(const struct mover movers[2])
{
	struct vec3 drift = {0};
	double speed = 0, own_speeds = 0;

	for (int i = 0; i < 2; i++) {
		const struct affine change =
			glide_change(&movers[i].part->start, &movers[i].part->world);

		if (movers[i].is_held)
			continue;
		drift = vec3_sub(change.origin, drift);
		speed += obb_stretch(&change) * movers[i].reach + movers[i].acceleration / 2;
		own_speeds += glides_sway(movers[i].part->glides, movers[i].part->glide_count,
		                          (struct sway){.reach = movers[i].reach})
		                      .speed;
	}
	return fmin(speed + vec3_length(drift), own_speeds);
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

	start_mover(&sweep.movers[0], a, b);
	start_mover(&sweep.movers[1], b, a);
	sweep.speed = closing_speed(sweep.movers);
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
		if (sweep.movers[i].owns_convex)
			convex_free(&sweep.movers[i].now.convex);
}

/*
 * Every crack runs until it meets another or the rim, as in Gilbert's tessellation (1967). Wherever
 * a spoke bends, a fork or a ring leaves the outside of the bend, so every piece is convex.
 */
#include "geom/crack.h"

#include "math/noise.h"

/* In radians. */
#define WANDER 0.11
#define SHARPEST_BEND 0.3

/* The least sine between a ring and its spoke, which must be above that of the sharpest bend. */
#define LEAST_CROSSING 0.55

/* A ring opens when the spokes have run this many times as far. */
#define RING_LAG 1.45

enum side { SIDE_LEFT, SIDE_RIGHT };

/* A place that a spoke has come to. */
struct joint {
	uint32_t point;
	int level;           /* 0 at the impact, and then that of the ring */
	struct vec3 heading; /* as it came */
	double run;          /* from the impact, along the spoke */
	double share;        /* of the whole turn, in radians */
	double bend;         /* to the left, as it goes on */
	bool is_end, is_on_rim;
	bool has_ring[2];
};

struct growth {
	struct cracks *cracks;
	const struct crack_params *params;
	LIST(struct joint) joints; /* by level */
	uint64_t draws;
};

struct landing {
	uint32_t point;
	double length;
	bool has_met, is_on_rim;
};

static double
draw(struct growth *growth, double low, double high)
{
	return low + (high - low) * noise_random(growth->params->seed, (double)growth->draws++);
}

static struct vec3
turned(struct vec3 v, double angle)
{
	return vec3(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle), 0);
}

static double
angle_between(struct vec3 from, struct vec3 to)
{
	return atan2(vec3_cross(from, to).z, vec3_dot(from, to));
}

static struct vec3
arm_of(const struct growth *growth, const struct joint *joint)
{
	return vec3_sub(growth->cracks->points.items[joint->point], growth->cracks->impact);
}

static double
radius_at(const struct growth *growth, double level)
{
	const double reach = growth->cracks->reach;
	const double first = clamp(growth->params->finest, reach / 36, reach / 4);
	const double share = (level + 0.7) / (growth->params->rings + 1.7);

	return first * fmin(level, 1) +
	       (reach - first) * share * share * share * (2.2 - 1.2 * share);
}

/* The first edge in a crack's way, or SIZE_MAX. Shortens the length to there. */
static size_t
first_met(const struct cracks *cracks, uint32_t from, struct vec3 heading, double *length)
{
	const struct vec3 *points = cracks->points.items;
	size_t met = SIZE_MAX;

	for (size_t i = 0; i < cracks->edges.count; i++) {
		const struct crack_edge *edge = &cracks->edges.items[i];
		const struct vec3 way = vec3_sub(points[edge->to], points[edge->from]);
		const struct vec3 gap = vec3_sub(points[edge->from], points[from]);
		const double turn = vec3_cross(heading, way).z;

		if (edge->from == from || edge->to == from || turn == 0)
			continue;
		const double ahead = vec3_cross(gap, way).z / turn;

		if (ahead > 0 && ahead < *length &&
		    fabs(vec3_cross(gap, heading).z / turn - 0.5) < 0.5 + 1e-9) {
			*length = ahead;
			met = i;
		}
	}
	return met;
}

/* Makes the newest point a joint in an edge, unless an end of that is there already. */
static bool
split(struct cracks *cracks, size_t place, uint32_t *point, struct error *err)
{
	const struct vec3 *points = cracks->points.items;
	struct crack_edge rest = cracks->edges.items[place];
	const double before = vec3_distance(points[rest.from], points[*point]);
	const double after = vec3_distance(points[rest.to], points[*point]);

	if (fmin(before, after) < 1e-7 * (before + after)) {
		*point = before < after ? rest.from : rest.to;
		cracks->points.count--;
		return true;
	}
	rest.from = cracks->edges.items[place].to = *point;
	rest.start += before;
	return list_push(&cracks->edges, rest, err);
}

static bool
run_crack(struct cracks *cracks, uint32_t from, struct vec3 heading, double start,
          struct landing *landing, struct error *err)
{
	const size_t met = first_met(cracks, from, heading, &landing->length);
	const struct vec3 end = vec3_step(cracks->points.items[from], heading, landing->length);

	landing->point = (uint32_t)cracks->points.count;
	landing->has_met = met != SIZE_MAX;
	landing->is_on_rim = landing->has_met && cracks->edges.items[met].is_rim;
	return list_push(&cracks->points, end, err) &&
	       (!landing->has_met || split(cracks, met, &landing->point, err)) &&
	       list_push(&cracks->edges,
	                 ((struct crack_edge){.from = from, .to = landing->point, .start = start}),
	                 err);
}

static bool
run_spoke(struct growth *growth, struct joint from, double bend, struct error *err)
{
	const int level = from.level + 1;
	const struct vec3 heading = turned(from.heading, bend);
	const double usual = radius_at(growth, level + draw(growth, -0.2, 0.2));
	const double bore = growth->params->bore;
	const double radius = level == 1 && bore > 0 ? fmin(usual, bore) : usual;
	struct landing landing = {
		.length =
			level > growth->params->rings
				? 2 * growth->cracks->reach
				: fmax(radius - vec3_length(arm_of(growth, &from)), 0.02 * radius)};

	if (!run_crack(growth->cracks, from.point, heading, from.run, &landing, err))
		return false;

	const struct joint next = {landing.point,
	                           level,
	                           heading,
	                           from.run + landing.length,
	                           from.share,
	                           .is_end = landing.has_met,
	                           .is_on_rim = landing.is_on_rim};

	return list_push(&growth->joints, next, err);
}

/* A spoke forks when it has drawn far from its neighbours. */
static bool
run_on(struct growth *growth, size_t place, struct error *err)
{
	struct joint joint = growth->joints.items[place];
	const struct vec3 arm = arm_of(growth, &joint);
	const double spacing = radius_at(growth, joint.level + 1) - radius_at(growth, joint.level);

	if (joint.share * vec3_length(arm) > draw(growth, 0.25, 1.1) * spacing) {
		joint.share /= 2;
		return run_spoke(growth, joint, draw(growth, 0.07, SHARPEST_BEND), err) &&
		       run_spoke(growth, joint, -draw(growth, 0.07, SHARPEST_BEND), err);
	}
	const double bend = 0.7 * angle_between(joint.heading, arm) + draw(growth, -WANDER, WANDER);

	growth->joints.items[place].bend = clamp(bend, -SHARPEST_BEND, SHARPEST_BEND);
	return run_spoke(growth, joint, growth->joints.items[place].bend, err);
}

static bool
run_spokes(struct growth *growth, uint32_t hub, struct error *err)
{
	const double share = 2 * M_PI / growth->params->spokes;
	const struct joint start = {.point = hub,
	                            .heading = turned(vec3(1, 0, 0), draw(growth, 0, share)),
	                            .share = share};

	for (int i = 0; i < growth->params->spokes; i++)
		if (!run_spoke(growth, start, share * (i + draw(growth, -0.3, 0.3)), err))
			return false;
	for (size_t i = 0; i < growth->joints.count; i++)
		if (!growth->joints.items[i].is_end && !run_on(growth, i, err))
			return false;
	return true;
}

/* The next joint of its level to one side, if a ring could join the two. */
static struct joint *
neighbour_of(const struct growth *growth, const struct joint *joint, double sign)
{
	const struct vec3 arm = arm_of(growth, joint);
	struct joint *best = NULL;
	double least = M_PI;

	for (size_t i = 0; i < growth->joints.count; i++) {
		struct joint *other = &growth->joints.items[i];
		const double angle = other->level == joint->level
		                             ? sign * angle_between(arm, arm_of(growth, other))
		                             : 0;

		if (other != joint && angle > 0 && angle < least) {
			least = angle;
			best = other;
		}
	}
	if (!best)
		return NULL;
	const struct vec3 way = vec3_unit(vec3_sub(arm_of(growth, best), arm), arm);

	return sign * vec3_cross(joint->heading, way).z > LEAST_CROSSING &&
	                       sign * vec3_cross(best->heading, way).z > LEAST_CROSSING
	               ? best
	               : NULL;
}

/* The first ring is whole, and those further out have gaps and steps. */
static bool
run_ring(struct growth *growth, struct joint *joint, enum side side, struct error *err)
{
	const double sign = side == SIDE_LEFT ? 1 : -1;
	const double outward = (joint->level - 1.0) / growth->params->rings;
	const bool is_needed = joint->level == 1 || sign * joint->bend < 0;

	if (joint->has_ring[side] || (!is_needed && draw(growth, 0, 1) < 0.5 + 0.7 * outward))
		return true;
	struct joint *next = neighbour_of(growth, joint, sign);
	const bool joins = next && !next->has_ring[1 - side] && draw(growth, 0, 1) > 0.9 * outward;
	const struct vec3 heading =
		joins ? vec3_unit(vec3_sub(arm_of(growth, next), arm_of(growth, joint)),
	                          joint->heading)
		      : turned(joint->heading, sign * (M_PI / 2 + draw(growth, -0.6, 0.7)));
	struct landing landing = {.length = 2 * growth->cracks->reach};

	joint->has_ring[side] = true;
	if (!run_crack(growth->cracks, joint->point, heading, RING_LAG * joint->run, &landing, err))
		return false;
	if (joins && landing.point == next->point)
		next->has_ring[1 - side] = true;
	return true;
}

/* A crack that comes back from the rim at a slant, and leaves a pointed tooth there. */
static bool
run_echo(struct growth *growth, const struct joint *joint, struct error *err)
{
	const struct vec3 at = growth->cracks->points.items[joint->point];
	const bool is_upright =
		fabs(at.x) / growth->params->width > fabs(at.y) / growth->params->height;
	const struct vec3 inward =
		is_upright ? vec3(-copysign(1, at.x), 0, 0) : vec3(0, -copysign(1, at.y), 0);
	const double back = angle_between(inward, vec3_negate(joint->heading));
	const double slant = -copysign(draw(growth, 0.45, 0.95), back);

	return run_crack(growth->cracks, joint->point, turned(inward, slant), joint->run,
	                 &(struct landing){.length = 2 * growth->cracks->reach}, err);
}

static bool
lay_rim(struct cracks *cracks, const struct crack_params *params, struct error *err)
{
	const double x = params->width / 2, y = params->height / 2;
	const struct vec3 corners[] = {{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}};

	cracks->impact = vec3(clamp(params->impact.x, -0.98 * x, 0.98 * x),
	                      clamp(params->impact.y, -0.98 * y, 0.98 * y), 0);
	cracks->reach = hypot(x + fabs(cracks->impact.x), y + fabs(cracks->impact.y));
	for (uint32_t i = 0; i < COUNT_OF(corners); i++) {
		const struct crack_edge edge = {.from = i, .to = (i + 1) % 4, .is_rim = true};

		if (!list_push(&cracks->points, corners[i], err) ||
		    !list_push(&cracks->edges, edge, err))
			return false;
	}
	return list_push(&cracks->points, cracks->impact, err);
}

bool
crack_spread(struct cracks *cracks, const struct crack_params *params, struct error *err)
{
	struct growth growth = {.cracks = cracks, .params = params};
	bool ok = lay_rim(cracks, params, err) &&
	          run_spokes(&growth, (uint32_t)cracks->points.count - 1, err);

	for (size_t i = 0; ok && i < growth.joints.count; i++) {
		struct joint *joint = &growth.joints.items[i];

		if (joint->is_on_rim)
			ok = run_echo(&growth, joint, err);
		else if (!joint->is_end)
			ok = run_ring(&growth, joint, SIDE_LEFT, err) &&
			     run_ring(&growth, joint, SIDE_RIGHT, err);
	}
	list_free(&growth.joints);
	return ok;
}

void
crack_free(struct cracks *cracks)
{
	list_free(&cracks->points);
	list_free(&cracks->corners);
	list_free(&cracks->edges);
	list_free(&cracks->pieces);
}

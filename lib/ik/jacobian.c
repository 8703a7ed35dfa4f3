#include "ik/jacobian.h"

#include <string.h>

#include "base/simd.h"
#include "math/dense.h"
#include "math/least.h"
#include "scene/pose.h"

/* Weighs the rig's reach against a radian. It gave the fewest steps on robot arms. */
#define POSITION_WEIGHT 4.0

/* The same for an elbow's way round to its pole. */
#define POLE_WEIGHT 2.0

static int
own_rows(const struct goal *goal)
{
	return goal->type == GOAL_POSE ? 6 : goal->type == GOAL_PLACE ? 3 : 2;
}

static bool
has_pole(const struct rig *rig, const struct goal *goal)
{
	return rig->uses_poles && goal->elbow != NO_LINK;
}

int
jacobian_rows(const struct rig *rig)
{
	int rows = 0;

	for (const struct goal *goal = rig->goals.items;
	     goal < rig->goals.items + rig->active_count; goal++)
		rows += own_rows(goal) + has_pole(rig, goal);
	return rows;
}

static struct vec3
origin_of(const struct rig *rig, int link)
{
	return rig->links.items[link].world.origin;
}

static void
add_to(double rows[3], struct vec3 v, double factor)
{
	rows[0] += v.x * factor;
	rows[1] += v.y * factor;
	rows[2] += v.z * factor;
}

/* Where an end looks, with two axes across that, and the way to what it should see. */
struct sight {
	struct vec3 ahead, across[2], way;
};

static struct sight
sight_of(const struct rig *rig, const struct goal *goal)
{
	const struct affine *end = &rig->links.items[goal->end].world;
	const struct vec3 ahead = vec3_unit(affine_vector(end, goal->aim), vec3_axis(2));
	const struct vec3 across = vec3_across(ahead, vec3_axis(1));

	return (struct sight){
		ahead, {across, vec3_cross(ahead, across)}, vec3_sub(goal->position, end->origin)};
}

/* Adds a goal's own errors to zeroed rows. */
ALWAYS_INLINE struct residual
add_errors(const struct rig *rig, const struct goal *goal, double *rows)
{
	const struct link *end = &rig->links.items[goal->end];
	const struct vec3 way = vec3_sub(goal->position, end->world.origin);
	struct vec3 spin = {0};

	if (goal->type == GOAL_AIM) {
		const struct sight sight = sight_of(rig, goal);

		spin = quat_spin(quat_between(sight.ahead, sight.way));
		for (int i = 0; i < 2; i++)
			rows[i] += vec3_dot(spin, sight.across[i]) * goal->force;
		return (struct residual){0, vec3_length(spin)};
	}
	add_to(rows, way, goal->force * POSITION_WEIGHT / rig->reach);
	if (goal->type == GOAL_POSE) {
		spin = quat_spin(quat_mul(goal->turn, quat_inverse(end->turn)));
		add_to(rows + 3, spin, goal->force);
	}
	return (struct residual){vec3_length(way) / rig->metre, vec3_length(spin)};
}

struct residual
goal_residual(const struct rig *rig, const struct goal *goal)
{
	return add_errors(rig, goal, (double[6]){0});
}

/* A point, seen from the line between a limb's shoulder and its end. */
struct bearing {
	double share; /* of the way along */
	double radius;
	struct vec3 out, round; /* unit vectors, or 0 on the line */
};

static struct bearing
bearing_of(const struct rig *rig, const struct goal *goal, struct vec3 point)
{
	const struct vec3 shoulder = origin_of(rig, goal->shoulder),
			  line = vec3_sub(origin_of(rig, goal->end), shoulder);
	const struct vec3 along = vec3_unit(line, vec3_axis(0)), way = vec3_sub(point, shoulder);
	const struct vec3 out = vec3_reject(way, along), unit = vec3_unit(out, vec3(0, 0, 0));

	return (struct bearing){vec3_dot(way, along) / fmax(vec3_length(line), 1e-6 * rig->reach),
	                        vec3_length(out), unit, vec3_cross(along, unit)};
}

double
goal_swivel(const struct rig *rig, const struct goal *goal)
{
	const struct bearing elbow = bearing_of(rig, goal, origin_of(rig, goal->elbow));
	const struct bearing pole = bearing_of(rig, goal, goal->pole);

	return pole.radius > 1e-9 * rig->reach
	               ? atan2(vec3_dot(pole.out, elbow.round), vec3_dot(pole.out, elbow.out))
	               : 0;
}

double
jacobian_errors(const struct rig *rig, double *errors, struct residual *worst)
{
	const int rows = jacobian_rows(rig);
	double *row = memset(errors, 0, (size_t)rows * sizeof *errors);

	*worst = (struct residual){0};
	for (const struct goal *goal = rig->goals.items;
	     goal < rig->goals.items + rig->active_count; goal++) {
		const struct residual left = add_errors(rig, goal, row);

		worst->metres = greater(left.metres, worst->metres);
		worst->radians = greater(left.radians, worst->radians);
		row += own_rows(goal);

		/* As an arc, and not an angle, it fades when the limb straightens and has no side.
		 */
		if (has_pole(rig, goal)) {
			const double arc =
				goal_swivel(rig, goal) *
				bearing_of(rig, goal, origin_of(rig, goal->elbow)).radius;

			worst->metres = fmax(worst->metres, fabs(arc) / rig->metre);
			*row++ = arc * POLE_WEIGHT / rig->reach;
		}
	}
	return dense_dot(errors, errors, rows);
}

/* What a step of a freedom does to a point: it moves, and the space around it turns. */
struct effect {
	struct vec3 shift, spin;
	struct vec3 turn; /* the spin of a node's `turn`, which a mirror does not reverse */
};

/* The link's own scale comes after its motion, and a mirror above it reverses its turns. */
static struct effect
stretched_effect(const struct link *link, struct vec3 own, struct vec3 point)
{
	const struct affine *world = &link->world;
	const struct vec3 scale = link->scale;
	const double handedness = affine_determinant(world) * scale.x * scale.y * scale.z;

	if (handedness == 0)
		return (struct effect){0};
	const struct affine outward = {vec3_scale(world->x, 1 / scale.x),
	                               vec3_scale(world->y, 1 / scale.y),
	                               vec3_scale(world->z, 1 / scale.z), world->origin};
	const struct vec3 along = affine_vector(&outward, own);

	if (link->type == JOINT_SLIDER)
		return (struct effect){.shift = along};
	return (struct effect){
		affine_vector(&outward, vec3_cross(own, link_inward(link, point))),
		vec3_scale(along, copysign(vec3_length(own), handedness) / vec3_length(along)),
		quat_rotate(link->turn, own)};
}

ALWAYS_INLINE struct effect
effect_of(const struct link *link, struct vec3 own, struct vec3 point)
{
	if (!link->is_rigid)
		return stretched_effect(link, own, point);
	const struct vec3 axis = affine_vector(&link->world, own);

	if (link->type == JOINT_SLIDER)
		return (struct effect){.shift = axis};
	return (struct effect){vec3_cross(axis, vec3_sub(point, link->world.origin)), axis, axis};
}

/* The rows that the motion of one link's origin goes into. */
struct gauge {
	int link;
	double *columns;
	int rows;

	enum goal_type type; /* an aim's rows are those below, and serve for a pole too */
	double shift_weight, turn_weight;
	int count;
	struct vec3 shifts[2], spins[2];
};

static inline void
add_effect(const struct gauge *gauge, int freedom, struct effect effect, double rate)
{
	double *column = gauge->columns + freedom * gauge->rows;

	if (gauge->type != GOAL_AIM)
		add_to(column, effect.shift, rate * gauge->shift_weight);
	if (gauge->type == GOAL_POSE)
		add_to(column + 3, effect.turn, rate * gauge->turn_weight);
	for (int i = 0; i < gauge->count; i++)
		column[i] += rate * (vec3_dot(effect.shift, gauge->shifts[i]) +
		                     vec3_dot(effect.spin, gauge->spins[i]));
}

/* How far a link moves, in radians or along its axis, for a step of its own freedom or its
 * leader's. */
static inline double
rate_of(const struct rig *rig, const struct link *link)
{
	const bool slides = link->type == JOINT_SLIDER;

	if (link->leader == NO_LINK)
		return slides ? link->ease * link->stride : link->ease;
	const struct link *leader = &rig->links.items[link->leader];
	const double wanted = leader->setting.value * link->ratio + link->offset;
	const double unit = link_value_unit(leader);

	return wanted < link->min || wanted > link->max
	               ? 0
	               : leader->ease * unit * link->ratio * (slides ? 1 : radians(1));
}

static void
add_travel(const struct rig *rig, const struct gauge *gauge, const struct link *link, double sign)
{
	const struct affine *above = link->parent == NO_LINK
	                                     ? &pose_above(link->node)->world
	                                     : &rig->links.items[link->parent].world;

	for (int i = 0; i < 3; i++)
		add_effect(gauge, link->freedom + link->own_freedoms + i,
		           (struct effect){.shift = affine_vector(above, vec3_axis(i))},
		           sign * link->ease * link->stride);
}

static void
add_links_above(const struct rig *rig, const struct gauge *gauge, int from, double sign)
{
	const struct vec3 point = origin_of(rig, gauge->link);

	for (int i = from; i != NO_LINK; i = rig->links.items[i].parent) {
		const struct link *link = &rig->links.items[i];
		struct vec3 axes[3];

		if (link->own_freedoms == 1) {
			add_effect(gauge, link->freedom, effect_of(link, link->axis, point),
			           sign * rate_of(rig, link));
		} else if (link->own_freedoms > 1) {
			link_axes(link, axes);
			for (int j = 0; j < link->own_freedoms; j++)
				add_effect(gauge, link->freedom + j,
				           effect_of(link, axes[j], point), sign * link->ease);
		}
		if (link->travels)
			add_travel(rig, gauge, link, sign);
	}
}

/* In a re-rooted rig, whatever would move the anchor moves all else the other way. */
static void
add_gauge(const struct rig *rig, const struct gauge *gauge)
{
	add_links_above(rig, gauge, gauge->link, 1);
	if (rig->anchor.holds)
		add_links_above(rig, gauge, rig->anchor.link, -1);
}

/* An end that moves sideways turns its line of sight, the more so when what it sees is near. */
static void
gauge_sight(const struct rig *rig, const struct goal *goal, struct gauge *gauge)
{
	const struct sight sight = sight_of(rig, goal);
	const double distance = fmax(vec3_length(sight.way), 1e-6 * rig->reach);

	gauge->count = 2;
	for (int i = 0; i < 2; i++) {
		gauge->spins[i] = vec3_scale(sight.across[i], goal->force);
		gauge->shifts[i] = vec3_scale(vec3_cross(gauge->spins[i], sight.way),
		                              1 / (distance * distance));
	}
}

/* The elbow goes round the line from shoulder to end, and so does the pole when that line moves. */
static void
add_pole(const struct rig *rig, const struct goal *goal, struct gauge gauge)
{
	const struct bearing elbow = bearing_of(rig, goal, origin_of(rig, goal->elbow));
	const struct bearing pole = bearing_of(rig, goal, goal->pole);
	const struct vec3 own = vec3_scale(elbow.round, POLE_WEIGHT / rig->reach);
	const struct vec3 far =
		vec3_scale(pole.round, POLE_WEIGHT / rig->reach * elbow.radius /
	                                       fmax(pole.radius, 1e-3 * rig->reach));
	const struct vec3 shifts[] = {
		own, vec3_step(vec3_scale(far, pole.share), own, -elbow.share),
		vec3_step(vec3_scale(far, 1 - pole.share), own, elbow.share - 1)};
	const int links[] = {goal->elbow, goal->end, goal->shoulder};

	for (size_t i = 0; i < COUNT_OF(links); i++) {
		gauge.link = links[i];
		gauge.shifts[0] = shifts[i];
		add_gauge(rig, &gauge);
	}
}

void
jacobian_fill(const struct rig *rig, double *columns, int rows)
{
	memset(columns, 0, (size_t)rows * (size_t)rig->freedom_count * sizeof *columns);
	for (const struct goal *goal = rig->goals.items;
	     goal < rig->goals.items + rig->active_count; goal++) {
		struct gauge gauge = {.link = goal->end,
		                      .columns = columns,
		                      .rows = rows,
		                      .type = goal->type,
		                      .shift_weight = goal->force * POSITION_WEIGHT / rig->reach,
		                      .turn_weight = goal->force};

		if (goal->type == GOAL_AIM)
			gauge_sight(rig, goal, &gauge);
		add_gauge(rig, &gauge);
		columns += own_rows(goal);
		if (has_pole(rig, goal))
			add_pole(rig, goal,
			         (struct gauge){.columns = columns++,
			                        .rows = rows,
			                        .type = GOAL_AIM,
			                        .count = 1});
	}
}

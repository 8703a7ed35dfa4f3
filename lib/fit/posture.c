/*
 * Gauss-Newton steps on the distances of the joints from their points, plus a faint pull of each
 * joint toward its rest and its last pose, which settles what the points leave free.
 */
#include "fit/posture.h"

#include <string.h>

enum { MOST_STEPS = 40 };

#define LONGEST_STEP 0.6   /* radians */
#define SHORTEST_STEP 1e-3 /* what is left after this is of the order of its square */
#define LOCKED 0.02        /* radians from straight */
#define UNLOCKED 0.3       /* radians */
#define BRIDGED_WEIGHT 60  /* for each share of the size that the noise is */
#define JUMP 0.08 /* as a share of the size: a mean change of the bones that is a new pose */

/* Nearly the axis times the angle, the short way round. */
static struct vec3
angles_of(struct quat q)
{
	return vec3_scale(vec3(q.x, q.y, q.z), q.w < 0 ? -2 : 2);
}

static struct quat
turn_by(struct vec3 angles)
{
	return quat_unit((struct quat){2, angles.x, angles.y, angles.z});
}

static bool
is_unseen(const struct strut *strut, const struct sighting *row)
{
	return strut->point == NO_POINT || row[strut->point].sight == SIGHT_MISSING;
}

/* A bridged point has just weight enough to outdo the pulls, and hardly moves those that are seen.
 */
static double
weight_of(const struct armature *armature, const struct strut *strut, const struct sighting *row)
{
	if (is_unseen(strut, row))
		return 0;
	if (row[strut->point].sight == SIGHT_BRIDGED)
		return fmin(BRIDGED_WEIGHT * armature->noise / armature->size, 0.2);
	return 1;
}

/* Whether a point is missing at a strut, or so few bones under it. */
static bool
is_near_gap(const struct armature *armature, int strut, const struct sighting *row, int bones)
{
	const struct strut *struts = armature->struts.items;

	for (int i = strut + 1; bones > 0 && i < struts[strut].end; i = struts[i].end)
		if (is_near_gap(armature, i, row, bones - (vec3_length(struts[i].offset) > 0)))
			return true;
	return struts[strut].point != NO_POINT && row[struts[strut].point].sight == SIGHT_MISSING;
}

/* What one sweep works with. */
struct sweep {
	const struct sighting *row;
	struct vec3 pivot;
	double variance; /* of a point, which sets the scale of the pulls */
	double inertia;  /* the weight of the last pose */
	double damping;
};

/* About axes that are turned half way, each angle changes one part of the bend alone. */
static void
free_ball(const struct posture *posture, int index, const struct sweep *sweep, struct vec3 arm)
{
	const struct strut *strut = &posture->armature->struts.items[index];
	const struct quat base = posture_base(posture, index);
	const struct quat bend = quat_near(posture->joints[index].bend, QUAT_IDENTITY);
	const struct quat half = quat_unit((struct quat){1 + bend.w, bend.x, bend.y, bend.z});
	const struct vec3 change =
		angles_of(quat_mul(bend, quat_inverse(posture->before[index].bend)));
	const bool holds = posture->holds && posture->has_past && strut->type == JOINT_BALL &&
	                   is_near_gap(posture->armature, index, sweep->row, 2);

	for (int i = 0; i < 3; i++) {
		const struct vec3 own = quat_rotate(half, strut->axes[i]);
		const struct vec3 axis = quat_rotate(base, own);
		const bool is_play = i == 2 && vec3_length(strut->hinge) > 0;
		const double spring = holds && !is_play ? 0 : sweep->variance * strut->stiffness[i];

		linkage_add_freedom(&posture->links[index], axis, vec3_cross(arm, axis),
		                    spring + sweep->inertia + sweep->damping,
		                    -spring * vec3_dot(angles_of(bend), strut->axes[i]) -
		                            sweep->inertia * vec3_dot(change, own));
	}
}

static void
free_joint(const struct posture *posture, int index, const struct sweep *sweep)
{
	const struct strut *strut = &posture->armature->struts.items[index];
	const struct posture_joint *joint = &posture->joints[index];
	struct linkage_link *link = &posture->links[index];
	const struct vec3 arm = vec3_sub(joint->place, sweep->pivot), none = {0};
	const double area = posture->armature->size * posture->armature->size;

	for (int i = 0; strut->roams && i < 3; i++)
		linkage_add_freedom(link, none, vec3_axis(i), sweep->damping / area, 0);
	if (strut->type == JOINT_BALL || strut->type == JOINT_SADDLE) {
		free_ball(posture, index, sweep, arm);
	} else if (strut->type != JOINT_FIXED && !joint->is_stopped) {
		const struct vec3 axis = quat_rotate(joint->turn, strut->axis);
		const bool slides = strut->type == JOINT_SLIDER;
		const double scale = slides ? 1 / area : 1;

		linkage_add_freedom(
			link, slides ? none : axis, slides ? axis : vec3_cross(arm, axis),
			scale * (sweep->inertia + sweep->damping),
			scale * sweep->inertia * (posture->before[index].value - joint->value));
	}
}

static void
build_links(const struct posture *posture, const struct sweep *sweep)
{
	for (int i = 0; i < (int)posture->armature->struts.count; i++) {
		const struct strut *strut = &posture->armature->struts.items[i];
		const struct vec3 place = posture->joints[i].place;
		const double weight = weight_of(posture->armature, strut, sweep->row);

		linkage_clear(&posture->links[i]);
		if (weight > 0)
			linkage_add_point(&posture->links[i], vec3_sub(place, sweep->pivot),
			                  vec3_sub(sweep->row[strut->point].place, place), weight);
		free_joint(posture, i, sweep);
	}
}

/* A ball takes its new turn in the world, so that a twist above it leaves it just where it was. */
static void
step_joint(struct posture *posture, int index, const struct sweep *sweep, double share)
{
	const struct strut *strut = &posture->armature->struts.items[index];
	struct posture_joint *joint = &posture->joints[index];
	struct linkage_link *link = &posture->links[index];
	const struct vec3 angles = vec3_scale(vec3_load(link->motion.at), share);

	if (strut->roams) {
		const struct vec3 swept = vec3_cross(angles, vec3_sub(joint->place, sweep->pivot));
		const struct posture_joint *above =
			strut->parent == NO_STRUT ? NULL : &posture->joints[strut->parent];

		joint->offset = vec3_step(vec3_add(joint->place, swept),
		                          vec3_load(link->motion.at + 3), share);
		if (above)
			joint->offset = quat_rotate(quat_inverse(above->turn),
			                            vec3_sub(joint->offset, above->place));
	}
	if (strut->type == JOINT_BALL || strut->type == JOINT_SADDLE) {
		joint->bend = quat_unit(quat_mul(quat_inverse(posture_base(posture, index)),
		                                 quat_mul(turn_by(angles), joint->turn)));
	} else if (strut->type != JOINT_FIXED && !joint->is_stopped) {
		const double wish =
			joint->value + share * link->freedoms[link->freedom_count - 1].amount;

		joint->value = clamp(wish, strut->least, strut->most);
		joint->is_stopped = wish < strut->least || wish > strut->most;
	}
	posture_place(posture, index);
}

/* Whether the bones are so far from where they were that the last pose is no help. */
static bool
has_jumped(const struct posture *posture, const struct sighting *row)
{
	const struct strut *struts = posture->armature->struts.items;
	struct vec3 last = {0};
	double sum = 0, count = 0;

	for (size_t i = 0; i < posture->armature->struts.count; i++) {
		if (is_unseen(&struts[i], row))
			continue;
		const struct vec3 move =
			vec3_sub(row[struts[i].point].place, posture->joints[i].place);

		if (struts[i].roams || count == 0)
			last = move;
		sum += vec3_distance(move, last);
		count++;
	}
	return sum > count * (JUMP * posture->armature->size + 4 * posture->armature->noise);
}

/* How far a knee is from straight, in about radians. */
static double
bend_about(const struct strut *strut, struct quat bend)
{
	const struct vec3 upper = quat_rotate(quat_inverse(strut->rest), strut->offset);
	const struct quat turn = quat_between(upper, quat_rotate(bend, strut->lead));

	return vec3_dot(angles_of(turn), strut->hinge);
}

/*
 * A knee that is not seen could leave the straight either way, so it starts out the right way. One
 * that was seen to bend well the other way is left to go on.
 */
static void
unlock_hinges(struct posture *posture, const struct sighting *row)
{
	for (int i = 0; i < (int)posture->armature->struts.count; i++) {
		const struct strut *strut = &posture->armature->struts.items[i];
		struct quat *bend = &posture->joints[i].bend;
		const bool is_blind = is_unseen(strut, row) && vec3_length(strut->hinge) > 0;
		const double angle = is_blind ? bend_about(strut, *bend) : UNLOCKED;

		if (angle < LOCKED && (strut->point == NO_POINT || angle > -UNLOCKED / 2))
			*bend = quat_mul(turn_by(vec3_scale(strut->hinge, UNLOCKED - angle)),
			                 *bend);
		posture_place(posture, i);
	}
}

void
posture_fit(struct posture *posture, const struct sighting *row)
{
	const int count = (int)posture->armature->struts.count;
	const double variance = posture->armature->noise * posture->armature->noise;

	posture->has_past = posture->has_past && (posture->holds || !has_jumped(posture, row));
	if (!posture->has_past)
		posture_guess(posture, row);
	memcpy(posture->before, posture->joints, (size_t)count * sizeof *posture->joints);
	unlock_hinges(posture, row);
	struct sweep sweep = {row, posture->joints[count - 1].place, variance,
	                      posture->has_past ? variance * posture->fps : 0, 0};
	for (int step = 0; step < MOST_STEPS; step++) {
		sweep.damping = variance * (1 + step * step);
		build_links(posture, &sweep);
		const double largest = linkage_solve(posture->links, posture->armature);
		for (int i = 0; i < count; i++)
			step_joint(posture, i, &sweep, LONGEST_STEP / fmax(largest, LONGEST_STEP));
		if (largest < SHORTEST_STEP)
			break;
	}
	for (int i = 0; i < count; i++)
		posture->joints[i].is_stopped = false;
	posture->has_past = true;
}

bool
posture_open(struct posture *posture, const struct armature *armature, double fps,
             struct error *err)
{
	const size_t count = armature->struts.count;

	*posture = (struct posture){.armature = armature,
	                            .joints = memory_new(count, sizeof *posture->joints, err),
	                            .before = memory_new(count, sizeof *posture->before, err),
	                            .links = memory_new(count, sizeof *posture->links, err),
	                            .fps = fps};
	return !error_failed(err);
}

void
posture_free(struct posture *posture)
{
	free(posture->joints);
	free(posture->before);
	free(posture->links);
	*posture = (struct posture){0};
}

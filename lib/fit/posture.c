/*
 * Gauss-Newton steps on the distances of the joints from their points, plus a faint pull of each
 * joint toward its rest and its last pose, which settles what the points leave free. The equations
 * have the shape of the tree, so they are solved in one sweep up it and one down, as articulated
 * bodies are (Featherstone 1983).
 */
#include "fit/posture.h"

#include <string.h>

enum { MOST_STEPS = 40 };

#define LONGEST_STEP 0.6   /* radians */
#define SHORTEST_STEP 1e-3 /* what is left after this is of the order of its square */
#define BRIDGED_WEIGHT 0.2
#define JUMP 0.08 /* as a share of the size: a mean change of the bones that is a new pose */

/* A small rigid motion in the world: a turn about the pivot, and then a shift. */
struct screw {
	double at[6];
};

/* One way in which a joint can move, by an amount that the sweep down works out. */
struct freedom {
	struct screw screw;
	double weight, pull; /* its own cost is weight * amount^2 / 2 - pull * amount */
	struct screw yield;  /* amount = alone - yield . the motion above it */
	double alone, amount;
};

/* The cost of a joint and all under it, if it moves by m, is m . mass m / 2 - force . m. */
struct posture_work {
	struct screw mass[6], force, motion;
	struct freedom freedoms[6]; /* first the three shifts of a joint that roams */
	int freedom_count;
	bool is_stopped; /* at a limit */
};

static struct screw
screw_of(struct vec3 turn, struct vec3 shift)
{
	return (struct screw){{turn.x, turn.y, turn.z, shift.x, shift.y, shift.z}};
}

static double
screw_dot(const struct screw *a, const struct screw *b)
{
	double sum = 0;

	for (int i = 0; i < 6; i++)
		sum += a->at[i] * b->at[i];
	return sum;
}

static void
screw_step(struct screw *restrict to, const struct screw *restrict by, double factor)
{
	for (int i = 0; i < 6; i++)
		to->at[i] += by->at[i] * factor;
}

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

static double
weight_of(const struct strut *strut, const struct sighting *row)
{
	if (strut->point == NO_POINT || row[strut->point].sight == SIGHT_MISSING)
		return 0;
	return row[strut->point].sight == SIGHT_BRIDGED ? BRIDGED_WEIGHT : 1;
}

static void
add_point(struct posture_work *work, struct vec3 arm, struct vec3 miss, double weight)
{
	const double misses[] = {miss.x, miss.y, miss.z};

	for (int axis = 0; axis < 3; axis++) {
		const struct screw rate =
			screw_of(vec3_cross(arm, vec3_axis(axis)), vec3_axis(axis));

		screw_step(&work->force, &rate, weight * misses[axis]);
		for (int i = 0; i < 6; i++)
			screw_step(&work->mass[i], &rate, weight * rate.at[i]);
	}
}

static void
add_freedom(struct posture_work *work, struct screw screw, double weight, double pull)
{
	struct freedom *freedom = &work->freedoms[work->freedom_count++];

	freedom->screw = screw;
	freedom->weight = weight;
	freedom->pull = pull;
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

		add_freedom(&posture->work[index], screw_of(axis, vec3_cross(arm, axis)),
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
	struct posture_work *work = &posture->work[index];
	const struct vec3 arm = vec3_sub(joint->place, sweep->pivot), none = {0};
	const double area = posture->armature->size * posture->armature->size;

	for (int i = 0; strut->roams && i < 3; i++)
		add_freedom(work, screw_of(none, vec3_axis(i)), sweep->damping / area, 0);
	if (strut->type == JOINT_BALL || strut->type == JOINT_SADDLE) {
		free_ball(posture, index, sweep, arm);
	} else if (strut->type != JOINT_FIXED && !work->is_stopped) {
		const struct vec3 axis = quat_rotate(joint->turn, strut->axis);
		const bool slides = strut->type == JOINT_SLIDER;
		const double scale = slides ? 1 / area : 1;

		add_freedom(work,
		            slides ? screw_of(none, axis) : screw_of(axis, vec3_cross(arm, axis)),
		            scale * (sweep->inertia + sweep->damping),
		            scale * sweep->inertia * (posture->before[index].value - joint->value));
	}
}

/* Lets a freedom take its best amount, whatever the motion above it, and keeps the cost of that. */
static void
eliminate(struct posture_work *work, struct freedom *freedom)
{
	struct screw push;

	for (int i = 0; i < 6; i++)
		push.at[i] = screw_dot(&work->mass[i], &freedom->screw);
	const double ease = 1 / (fmax(screw_dot(&push, &freedom->screw), 0) + freedom->weight);
	freedom->alone = (screw_dot(&work->force, &freedom->screw) + freedom->pull) * ease;
	screw_step(&work->force, &push, -freedom->alone);
	for (int i = 0; i < 6; i++) {
		freedom->yield.at[i] = push.at[i] * ease;
		screw_step(&work->mass[i], &push, -freedom->yield.at[i]);
	}
}

static void
sweep_up(const struct posture *posture, const struct sweep *sweep)
{
	const struct strut *struts = posture->armature->struts.items;
	const int count = (int)posture->armature->struts.count;

	for (int i = 0; i < count; i++) {
		memset(posture->work[i].mass, 0, sizeof posture->work[i].mass);
		posture->work[i].force = (struct screw){0};
		posture->work[i].freedom_count = 0;
	}
	for (int i = count; i-- > 0;) {
		struct posture_work *work = &posture->work[i];
		const struct vec3 place = posture->joints[i].place;
		const double weight = weight_of(&struts[i], sweep->row);

		if (weight > 0)
			add_point(work, vec3_sub(place, sweep->pivot),
			          vec3_sub(sweep->row[struts[i].point].place, place), weight);
		free_joint(posture, i, sweep);
		for (int j = work->freedom_count; j-- > 0;)
			eliminate(work, &work->freedoms[j]);
		if (struts[i].parent == NO_STRUT)
			continue;
		struct posture_work *above = &posture->work[struts[i].parent];
		screw_step(&above->force, &work->force, 1);
		for (int j = 0; j < 6; j++)
			screw_step(&above->mass[j], &work->mass[j], 1);
	}
}

/* Returns the largest turn of any joint. */
static double
sweep_down(const struct posture *posture)
{
	double largest = 0;

	for (size_t i = 0; i < posture->armature->struts.count; i++) {
		const int parent = posture->armature->struts.items[i].parent;
		struct posture_work *work = &posture->work[i];

		work->motion =
			parent == NO_STRUT ? (struct screw){0} : posture->work[parent].motion;
		for (int j = 0; j < work->freedom_count; j++) {
			struct freedom *freedom = &work->freedoms[j];

			freedom->amount =
				freedom->alone - screw_dot(&freedom->yield, &work->motion);
			screw_step(&work->motion, &freedom->screw, freedom->amount);
		}
		largest = fmax(largest, vec3_length(vec3_load(work->motion.at)));
	}
	return largest;
}

/* A ball takes its new turn in the world, so that a twist above it leaves it just where it was. */
static void
step_joint(struct posture *posture, int index, const struct sweep *sweep, double share)
{
	const struct strut *strut = &posture->armature->struts.items[index];
	struct posture_joint *joint = &posture->joints[index];
	struct posture_work *work = &posture->work[index];
	const struct vec3 angles = vec3_scale(vec3_load(work->motion.at), share);

	if (strut->roams) {
		const struct vec3 swept = vec3_cross(angles, vec3_sub(joint->place, sweep->pivot));
		const struct posture_joint *above =
			strut->parent == NO_STRUT ? NULL : &posture->joints[strut->parent];

		joint->offset = vec3_step(vec3_add(joint->place, swept),
		                          vec3_load(work->motion.at + 3), share);
		if (above)
			joint->offset = quat_rotate(quat_inverse(above->turn),
			                            vec3_sub(joint->offset, above->place));
	}
	if (strut->type == JOINT_BALL || strut->type == JOINT_SADDLE) {
		joint->bend = quat_unit(quat_mul(quat_inverse(posture_base(posture, index)),
		                                 quat_mul(turn_by(angles), joint->turn)));
	} else if (strut->type != JOINT_FIXED && !work->is_stopped) {
		const double wish =
			joint->value + share * work->freedoms[work->freedom_count - 1].amount;

		joint->value = clamp(wish, strut->least, strut->most);
		work->is_stopped = wish < strut->least || wish > strut->most;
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
		if (weight_of(&struts[i], row) == 0)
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

void
posture_fit(struct posture *posture, const struct sighting *row)
{
	const int count = (int)posture->armature->struts.count;
	const double variance = posture->armature->noise * posture->armature->noise;

	posture->has_past = posture->has_past && (posture->holds || !has_jumped(posture, row));
	if (!posture->has_past)
		posture_guess(posture, row);
	memcpy(posture->before, posture->joints, (size_t)count * sizeof *posture->joints);
	struct sweep sweep = {row, posture->joints[count - 1].place, variance,
	                      posture->has_past ? variance * posture->fps : 0, 0};
	for (int step = 0; step < MOST_STEPS; step++) {
		sweep.damping = variance * (1 + step * step);
		sweep_up(posture, &sweep);
		const double largest = sweep_down(posture);
		for (int i = 0; i < count; i++)
			step_joint(posture, i, &sweep, LONGEST_STEP / fmax(largest, LONGEST_STEP));
		if (largest < SHORTEST_STEP)
			break;
	}
	for (int i = 0; i < count; i++)
		posture->work[i].is_stopped = false;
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
	                            .work = memory_new(count, sizeof *posture->work, err),
	                            .fps = fps};
	return !error_failed(err);
}

void
posture_free(struct posture *posture)
{
	free(posture->joints);
	free(posture->before);
	free(posture->work);
	*posture = (struct posture){0};
}

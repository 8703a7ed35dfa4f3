/*
 * A declared pose that stands is the best guide to the bearings. Many files have none, with every
 * bone laid along one axis, and then they are learnt from the motion.
 */
#include "anim/person.h"

#include "anim/symmetry.h"
#include "math/order.h"

enum { SAMPLES = 96 };

/* The weighted sums, in a bone's own space, of where its bearing's y and x have pointed. */
struct tally {
	struct vec3 y, x;
};

struct vec3
person_centre(const struct person *person, const struct affine *pose)
{
	return limbs_middle(person->biped.legs, pose);
}

static struct vec3
spine_of(const struct person *person, const struct affine *pose)
{
	return vec3_unit(
		vec3_sub(limbs_middle(person->biped.arms, pose), person_centre(person, pose)),
		person->up);
}

static struct vec3
left_of(const struct limb pair[2], const struct affine *pose)
{
	return bones_direction(pose, pair[1].upper, pair[0].upper);
}

/* The cosine of the angle between this direction and the leg that is further from it. */
static double
legs_along(const struct person *person, const struct affine *pose, struct vec3 up)
{
	const struct limb *legs = person->biped.legs;

	return fmin(vec3_dot(bones_direction(pose, legs[0].end, legs[0].upper), up),
	            vec3_dot(bones_direction(pose, legs[1].end, legs[1].upper), up));
}

static struct quat
bearing_of(struct vec3 y, struct vec3 x)
{
	return biped_bearing(vec3_unit(y, vec3_axis(1)), vec3_unit(x, vec3_axis(0)));
}

static bool
is_leg(const struct person *person, const struct limb *limb)
{
	return limb == &person->biped.legs[0] || limb == &person->biped.legs[1];
}

/* The arm or leg that a bone is part of, or NULL. */
static const struct limb *
limb_of(const struct person *person, int bone)
{
	for (int i = 0; i < 4; i++) {
		const struct limb *limb = &(i < 2 ? person->biped.legs : person->biped.arms)[i % 2];

		if (skeleton_is_within(&person->skeleton, bone, limb->upper))
			return limb;
	}
	return NULL;
}

/* The hinge that a bent limb shows. Slight bends count for little, as they may go any way. */
static struct vec3
hinge_shown(const struct limb *limb, const struct affine *pose)
{
	const struct vec3 axis = vec3_cross(bones_direction(pose, limb->upper, limb->middle),
	                                    bones_direction(pose, limb->middle, limb->end));

	return vec3_scale(axis, vec3_dot(axis, axis));
}

/* The same, helped for a straight limb by the rule that elbows bend forward and knees back. */
static struct vec3
hinge_likely(const struct person *person, const struct limb *limb, const struct affine *pose)
{
	const struct vec3 left = left_of(person->biped.legs, pose);
	const struct vec3 forward = vec3_cross(left, spine_of(person, pose));
	const struct vec3 usual =
		is_leg(person, limb)
			? left
			: vec3_cross(bones_direction(pose, limb->upper, limb->middle), forward);

	return vec3_step(hinge_shown(limb, pose), usual, 0.02);
}

struct quat
person_turn(const struct person *person, const struct affine *pose, int bone)
{
	if (!person->only_points)
		return affine_rotation(&pose[bone]);
	const struct bone *own = &person->skeleton.bones.items[bone];
	const struct limb *limb = limb_of(person, bone);
	const struct vec3 along = own->heir != NO_BONE ? bones_direction(pose, bone, own->heir)
	                                               : bones_direction(pose, own->parent, bone);

	if (limb)
		return bearing_of(along, hinge_likely(person, limb, pose));
	if (own->side != SIDE_MIDDLE)
		return bearing_of(along, spine_of(person, pose));
	const bool is_high = skeleton_is_within(&person->skeleton, bone, person->biped.chest);
	const bool is_hub = bone == person->biped.chest ||
	                    skeleton_is_within(&person->skeleton, person->biped.pelvis, bone);
	return bearing_of(is_hub ? spine_of(person, pose) : along,
	                  left_of(is_high ? person->biped.arms : person->biped.legs, pose));
}

static void
count_in(struct tally *tally, struct quat turn, struct vec3 y, struct vec3 x, double weight)
{
	tally->y = vec3_step(tally->y, quat_rotate(quat_inverse(turn), y), weight);
	tally->x = vec3_step(tally->x, quat_rotate(quat_inverse(turn), x), weight);
}

/* Near 1 where a cosine is, and quickly less. */
static double
favour(double cosine)
{
	return pow(fmax(cosine, 0.1), 16);
}

static struct quat
trim_of_trunk(const struct person *person, int bone)
{
	const struct limb *legs = person->biped.legs;
	struct tally tally = {0};

	if (person->stands)
		count_in(&tally, person_turn(person, person->rest, bone), person->up,
		         left_of(legs, person->rest), 1);
	for (size_t i = 0; i < person->skeleton.pose_count && !person->stands; i++) {
		const struct affine *pose = skeleton_pose(&person->skeleton, i);
		const struct vec3 spine = spine_of(person, pose);

		count_in(&tally, person_turn(person, pose, bone), spine, left_of(legs, pose),
		         favour(legs_along(person, pose, spine)));
	}
	return bearing_of(tally.y, tally.x);
}

/* Feet on splayed legs may be rolled with them, so such a pose gives way to planted feet. */
static struct quat
trim_of_foot(const struct person *person, const struct limb *leg, int bone)
{
	const struct limb *legs = person->biped.legs;
	const bool is_flat = person->stands && legs_along(person, person->rest, person->up) > 0.97;
	struct tally tally = {0};

	count_in(&tally, person_turn(person, person->rest, bone), person->up,
	         left_of(legs, person->rest), person->stands ? 0.01 : 0);
	for (size_t i = 0; i < person->skeleton.pose_count && !is_flat; i++) {
		const struct affine *pose = skeleton_pose(&person->skeleton, i);
		const double lift =
			vec3_dot(pose[leg->end].origin, person->up) - person->ankle_height;

		count_in(
			&tally, person_turn(person, pose, bone), person->up, left_of(legs, pose),
			favour(vec3_dot(bones_direction(pose, leg->end, leg->middle), person->up)) /
				(1 + pow(lift / (0.015 * person->leg), 4)));
	}
	return bearing_of(tally.y, tally.x);
}

static struct quat
trim_of_upper(const struct person *person, const struct limb *limb)
{
	const double count = (double)person->skeleton.pose_count;
	struct tally tally = {0};

	count_in(&tally, person_turn(person, person->rest, limb->upper),
	         bones_direction(person->rest, limb->middle, limb->upper),
	         hinge_likely(person, limb, person->rest), person->stands);
	for (size_t i = 0; i < person->skeleton.pose_count; i++) {
		const struct affine *pose = skeleton_pose(&person->skeleton, i);

		count_in(&tally, person_turn(person, pose, limb->upper),
		         bones_direction(pose, limb->middle, limb->upper),
		         person->stands ? hinge_shown(limb, pose)
		                        : hinge_likely(person, limb, pose),
		         1 / count);
	}
	return bearing_of(tally.y, tally.x);
}

/* A shin, forearm or hand is untwisted when it shares the hinge of the bone above. */
static struct quat
trim_of_lower(const struct person *person, const struct limb *limb, int bone)
{
	const struct quat upper = trim_of_upper(person, limb);
	struct tally tally = {0};

	for (size_t i = 0; i < (person->stands ? 1 : person->skeleton.pose_count); i++) {
		const struct affine *pose =
			person->stands ? person->rest : skeleton_pose(&person->skeleton, i);
		const struct quat above = quat_mul(person_turn(person, pose, limb->upper), upper);

		count_in(&tally, person_turn(person, pose, bone),
		         bones_direction(pose, limb->end, limb->middle),
		         quat_rotate(above, vec3_axis(0)), 1);
	}
	return bearing_of(tally.y, tally.x);
}

struct quat
person_trim(const struct person *person, int bone)
{
	const struct limb *limb = limb_of(person, bone);

	if (!limb)
		return trim_of_trunk(person, bone);
	if (bone == limb->upper)
		return trim_of_upper(person, limb);
	return is_leg(person, limb) && bone != limb->middle ? trim_of_foot(person, limb, bone)
	                                                    : trim_of_lower(person, limb, bone);
}

struct quat
person_node_trim(const struct person *person, int bone)
{
	const struct quat bearing =
		quat_mul(person_turn(person, person->rest, bone), person_trim(person, bone));

	return quat_mul(quat_inverse(affine_rotation(&person->rest[bone])), bearing);
}

static double
lower_ankle(const struct person *person, const struct affine *pose)
{
	return fmin(vec3_dot(pose[person->biped.legs[0].end].origin, person->up),
	            vec3_dot(pose[person->biped.legs[1].end].origin, person->up));
}

/* Even a runner has a foot down for a quarter of the time. */
static void
measure_heights(struct person *person, bool moves)
{
	const size_t count = person->skeleton.pose_count;
	const struct bounds box = skeleton_bounds(&person->skeleton, person->rest);
	const double lowest = fmin(vec3_dot(box.low, person->up), vec3_dot(box.high, person->up));
	double heights[SAMPLES];

	for (size_t i = 0; i < count; i++)
		heights[i] = lower_ankle(person, skeleton_pose(&person->skeleton, i));
	qsort(heights, count, sizeof *heights, order_doubles);
	person->ankle_height = heights[count / 4];

	/* A skeleton that is declared with its hips at the origin does not show where the floor is.
	 */
	const bool is_sunk = lowest < -0.1 * person->leg;
	person->rest_height = lower_ankle(person, person->rest) - (is_sunk ? lowest : 0);
	if (moves && (is_sunk || !person->stands))
		person->rest_height = person->ankle_height;
}

static bool
ever_turns(const struct puppet *puppet)
{
	for (size_t i = 0; i < puppet->strings.count; i++) {
		const enum key key = puppet->strings.items[i].channel->spec->key;

		if (schema_is_orientation(key) || key == KEY_ANGLE)
			return true;
	}
	return false;
}

static void
recognise(struct person *person, const struct puppet *puppet)
{
	const struct bone *bones = person->skeleton.bones.items;
	const struct limb *legs = person->biped.legs;

	skeleton_measure(&person->skeleton);
	symmetry_find_sides(&person->skeleton, person->up);
	for (int top = 0; top < (int)person->skeleton.bones.count && !person->found; top++)
		person->found = bones[top].top == top && bones[top].reach > 0 &&
		                biped_find(&person->skeleton, top, person->up, &person->biped);
	if (!person->found)
		return;
	person->leg = (legs[0].upper_length + legs[0].lower_length + legs[1].upper_length +
	               legs[1].lower_length) /
	              2;
	person->only_points = puppet->strings.count > 0 && !ever_turns(puppet);
	person->stands = !person->only_points &&
	                 vec3_dot(spine_of(person, person->rest), person->up) > 0.95 &&
	                 legs_along(person, person->rest, person->up) > 0.85;
	measure_heights(person, puppet->strings.count > 0);
}

bool
person_study(struct person *person, struct puppet *puppet, struct error *err)
{
	struct skeleton *skeleton = &person->skeleton;

	person->up = puppet->up;
	if (!skeleton_find(skeleton, &puppet->scene, err))
		return false;
	person->rest = memory_new(skeleton->bones.count, sizeof *person->rest, err);
	person->pose = memory_new(skeleton->bones.count, sizeof *person->pose, err);
	if (error_failed(err))
		return false;
	skeleton_read_pose(skeleton, &puppet->scene, person->rest);
	for (int i = 0; i < (puppet->strings.count > 0 ? SAMPLES : 1); i++)
		if (!puppet_sample(puppet, i, SAMPLES, err) ||
		    !skeleton_watch(skeleton, &puppet->scene, err))
			return false;
	recognise(person, puppet);
	return true;
}

void
person_free(struct person *person)
{
	skeleton_free(&person->skeleton);
	free(person->rest);
	free(person->pose);
	*person = (struct person){0};
}

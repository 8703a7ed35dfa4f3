#include "anim/biped.h"

/* Thigh and shin together, as a share of a person's height (Drillis and Contini 1966). */
static const double leg_share = 0.49;

/* As a share of the longest chain in the body: anything shorter is an ear, a breast or the like. */
static const double least_limb = 0.3;

/* From hip to shoulder, as a share of the leg; a toddler's is about 0.9. */
static const double shortest_trunk = 0.35, longest_trunk = 1.1;

/* The next real joint down a limb's longest chain, and how far away it is. */
static int
next_joint(const struct bone *bones, int bone, double *length)
{
	*length = 0;
	do {
		bone = bones[bone].heir;
		*length += bone == NO_BONE ? 0 : bones[bone].length;
	} while (bone != NO_BONE && (bones[bone].part == PART_TWIST || *length == 0));
	return bone;
}

/*
 * Takes the two links that end in a hand or a foot or, failing such names, the two whose shorter
 * one is longest. A collar bone may outdo a forearm by a little, so later links are favoured.
 */
static bool
find_limb(const struct bone *bones, int start, struct limb *limb)
{
	double best = 0;

	for (int upper = start; upper != NO_BONE; upper = bones[upper].heir) {
		struct limb trial = {.upper = upper, .hub = bones[start].parent};

		trial.middle = next_joint(bones, upper, &trial.upper_length);
		if (trial.middle != NO_BONE)
			trial.end = next_joint(bones, trial.middle, &trial.lower_length);
		if (trial.middle == NO_BONE || trial.end == NO_BONE)
			break;
		const double shorter = fmin(trial.upper_length, trial.lower_length);
		const enum part end = bones[trial.end].part;
		const bool is_named = end == PART_HAND || end == PART_FOOT;

		if (bones[upper].part == PART_TWIST || bones[bones[upper].heir].length == 0 ||
		    shorter < (is_named ? 0.5 : 0.8) * best)
			continue;
		best = shorter;
		*limb = trial;
		if (is_named)
			break;
	}
	return best > 0;
}

static bool
ends_in_hand_or_foot(const struct bone *bones, const struct limb *limb)
{
	return bones[limb->end].part == PART_HAND || bones[limb->end].part == PART_FOOT;
}

/* Counts the sizeable limbs of one side, or only those with such an end, and keeps the first two.
 */
static int
list_limbs(const struct skeleton *skeleton, int top, enum side side, bool named,
           struct limb limbs[2])
{
	const struct bone *bones = skeleton->bones.items;
	int count = 0;

	for (int i = top + 1; i < (int)skeleton->bones.count; i++) {
		struct limb limb = {0};

		if (bones[i].top != top || bones[i].side != side ||
		    bones[bones[i].parent].side != SIDE_MIDDLE ||
		    bones[i].reach < least_limb * bones[top].reach || !find_limb(bones, i, &limb) ||
		    (named && !ends_in_hand_or_foot(bones, &limb)))
			continue;
		if (count < 2)
			limbs[count] = limb;
		count++;
	}
	return count;
}

/* The mean height of one bone above another. */
static double
mean_rise(const struct skeleton *skeleton, int from, int to, struct vec3 up)
{
	double sum = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++)
		sum += vec3_dot(up, bones_apart(skeleton_pose(skeleton, i), from, to));
	return sum / (double)skeleton->pose_count;
}

/* The first joint called a head on the way up from the chest, or else the one about as high. */
static int
find_head(const struct skeleton *skeleton, const struct biped *biped)
{
	const struct bone *bones = skeleton->bones.items;
	int head = biped->chest, neck = NO_BONE;

	for (int i = bones[head].first_child; i != NO_BONE; i = bones[i].next_sibling)
		if (bones[i].side == SIDE_MIDDLE &&
		    (neck == NO_BONE ||
		     bones[i].length + bones[i].reach > bones[neck].length + bones[neck].reach))
			neck = i;
	for (int i = neck; i != NO_BONE; i = bones[i].heir) {
		if (bones[i].part == PART_HEAD)
			return i;
		if (bones[i].heir != NO_BONE || head == biped->chest)
			head = i;
	}
	return head;
}

static bool
is_arm_of_pair(const struct skeleton *skeleton, const struct limb *limb, const struct limb *other,
               struct vec3 up)
{
	const enum part end = skeleton->bones.items[limb->end].part;

	if (end != skeleton->bones.items[other->end].part && (end == PART_HAND || end == PART_FOOT))
		return end == PART_HAND;
	return mean_rise(skeleton, other->upper, limb->upper, up) > 0;
}

/* A person is upright, or else is on all fours with hands and with arms shorter than the legs. */
static bool
looks_human(const struct skeleton *skeleton, const struct biped *biped, struct vec3 up)
{
	const struct bone *bones = skeleton->bones.items;
	const struct limb *leg = &biped->legs[0], *arm = &biped->arms[0];
	const double trunk = skeleton_mean_distance(skeleton, leg->upper, arm->upper);
	const bool named = bones[arm->end].part == PART_HAND && bones[leg->end].part == PART_FOOT;

	return trunk > shortest_trunk * limb_length(leg) &&
	       trunk < longest_trunk * limb_length(leg) &&
	       (mean_rise(skeleton, leg->upper, arm->upper, up) > 0.6 * trunk ||
	        (named && limb_length(arm) < 0.9 * limb_length(leg)));
}

bool
biped_find_limbs(const struct skeleton *skeleton, int top, struct vec3 up, struct biped *biped)
{
	for (int side = 0; side < 2; side++) {
		struct limb limbs[2];
		const enum side which = side == 0 ? SIDE_LEFT : SIDE_RIGHT;

		if (list_limbs(skeleton, top, which, true, limbs) != 2 &&
		    list_limbs(skeleton, top, which, false, limbs) != 2)
			return false;
		const bool arm_first = is_arm_of_pair(skeleton, &limbs[0], &limbs[1], up);
		biped->legs[side] = limbs[arm_first];
		biped->arms[side] = limbs[!arm_first];
	}
	biped->pelvis = biped->legs[0].hub;
	biped->chest = biped->arms[0].hub;
	biped->head = find_head(skeleton, biped);
	biped->stature =
		(limb_length(&biped->legs[0]) + limb_length(&biped->legs[1])) / 2 / leg_share;
	return true;
}

bool
biped_find(const struct skeleton *skeleton, int top, struct vec3 up, struct biped *biped)
{
	return biped_find_limbs(skeleton, top, up, biped) && looks_human(skeleton, biped, up);
}

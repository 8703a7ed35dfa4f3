/* The figure's proportions. Lengths are in metres, for a person 1.75 m tall. */
#include "anim/human.h"

struct sitting {
	const struct human *human;
	const struct skeleton *skeleton;
	const struct affine *pose;
	sketch *pieces;
};

static struct vec3
joint(const struct sitting *sitting, int bone)
{
	return sitting->pose[bone].origin;
}

/* A place and three axes, each a metre long, to lay out a head, a hand or a foot. */
static struct affine
layout_at(const struct sitting *sitting, struct vec3 origin, int bone, struct bearing bearing)
{
	const struct quat turn =
		human_frame(sitting->human, sitting->skeleton, sitting->pose, bone);
	const struct vec3 x = quat_rotate(turn, bearing.along),
			  y = quat_rotate(turn, bearing.across);
	const double metre = sitting->human->metre;

	return (struct affine){vec3_scale(x, metre), vec3_scale(y, metre),
	                       vec3_scale(vec3_cross(x, y), metre), origin};
}

static struct vec3
at(const struct affine *layout, double x, double y)
{
	return affine_point(layout, vec3(x, y, 0));
}

/* The piece's radii are in the figure's metres. */
static void
add(const struct sitting *sitting, struct piece piece)
{
	piece.from_radius *= sitting->human->metre;
	piece.to_radius *= sitting->human->metre;
	sketch_add(sitting->pieces, piece);
}

/* How far the middle of the spine stands off the line between its ends. */
static struct vec3
bow_of_spine(const struct sitting *sitting, struct vec3 shoulders)
{
	const struct bone *bones = sitting->skeleton->bones.items;
	const struct biped *form = &sitting->human->form;
	const struct vec3 base = joint(sitting, form->pelvis);
	const struct vec3 axis = vec3_unit(vec3_sub(shoulders, base), vec3_axis(1));
	const double half = vec3_distance(shoulders, base) / 2;
	struct vec3 above = vec3_sub(shoulders, base);

	for (int i = form->chest; i != NO_BONE; i = bones[i].parent) {
		const struct vec3 below = vec3_sub(joint(sitting, i), base);
		const double high = vec3_dot(above, axis), low = vec3_dot(below, axis);

		if (low < half)
			return vec3_reject(vec3_mix(below, above, (half - low) / (high - low)),
			                   axis);
		above = below;
	}
	return vec3(0, 0, 0);
}

/* The muscles from the chest and from the neck to each shoulder. */
static void
sketch_yoke(const struct sitting *sitting, struct vec3 chest, struct vec3 nape)
{
	static const char *const labels[2][2] = {{"left-flank", "left-nape"},
	                                         {"right-flank", "right-nape"}};
	const struct biped *form = &sitting->human->form;

	for (int side = 0; side < 2; side++) {
		const struct vec3 shoulder = joint(sitting, form->arms[side].upper);

		add(sitting, (struct piece){form->chest, labels[side][0], SIDE_MIDDLE, chest,
		                            shoulder, 0.112, 0.049, .wide = 1});
		add(sitting, (struct piece){form->chest, labels[side][1], SIDE_MIDDLE, nape,
		                            shoulder, 0.078, 0.047, .wide = 1});
	}
}

/* Two masses, as in a figure drawing, that pass the turn of the hips on to the shoulders. */
static void
sketch_trunk(const struct sitting *sitting)
{
	static const double shares[] = {0.08, 0.42, 0.84, 0.99}, waist = 0.09;
	const struct human *human = sitting->human;
	const struct biped *form = &human->form;
	const struct vec3 hips = limbs_middle(form->legs, sitting->pose);
	const struct vec3 shoulders = limbs_middle(form->arms, sitting->pose);
	const struct vec3 bow = bow_of_spine(sitting, shoulders);
	const double broad = clamp((human->shoulder_width / 2 - 0.012) / 0.115, 1.25, 1.48);
	const double hip = clamp((human->hip_width / 2 + 0.064) / broad, 0.098, 0.116);
	struct vec3 spine[4];

	for (int i = 0; i < 4; i++)
		spine[i] = vec3_step(vec3_mix(hips, shoulders, shares[i]), bow,
		                     4 * shares[i] * (1 - shares[i]));
	add(sitting, (struct piece){form->pelvis, "pelvis", SIDE_MIDDLE, spine[0], spine[1], hip,
	                            waist, limbs_apart(form->legs, sitting->pose), broad, 1});
	add(sitting, (struct piece){form->chest, "chest", SIDE_MIDDLE, spine[1], spine[2], waist,
	                            0.115, limbs_apart(form->arms, sitting->pose), broad, 1});
	sketch_yoke(sitting, spine[2], spine[3]);
}

static void
sketch_head(const struct sitting *sitting)
{
	const struct human *human = sitting->human;
	const int bone = human->form.head;
	struct affine head = layout_at(sitting, joint(sitting, bone), bone, human->head);

	head.origin = at(&head, human->head_rise / human->metre, 0.008);
	add(sitting, (struct piece){human->form.chest, "neck", SIDE_MIDDLE,
	                            limbs_middle(human->form.arms, sitting->pose),
	                            at(&head, -0.04, -0.016), 0.052, 0.043, .wide = 1});
	add(sitting, (struct piece){bone, "head", SIDE_MIDDLE, at(&head, -0.052, 0.03),
	                            at(&head, 0.02, 0), 0.058, 0.092, head.z, 0.86, 1});
	add(sitting, (struct piece){bone, "nose", SIDE_MIDDLE, at(&head, -0.024, 0.09),
	                            at(&head, 0.012, 0.084), 0.014, 0.008, .wide = 1});
}

/* The next bone in a walk through all those under the wrist, or NO_BONE. */
static int
next_in_hand(const struct bone *bones, int wrist, int bone)
{
	if (bones[bone].first_child != NO_BONE)
		return bones[bone].first_child;
	while (bones[bone].next_sibling == NO_BONE && bones[bone].parent != wrist)
		bone = bones[bone].parent;
	return bones[bone].next_sibling;
}

/* Each link of the fingers, where the rig has them. Those from the wrist make the palm. */
static void
sketch_fingers(const struct sitting *sitting, int wrist, enum side side)
{
	const struct bone *bones = sitting->skeleton->bones.items;
	const double tip = 0.007, swell = 0.008 / bones[wrist].reach;

	for (int i = bones[wrist].first_child; i != NO_BONE; i = next_in_hand(bones, wrist, i)) {
		const int above = bones[i].parent;
		const double end = tip + swell * bones[i].reach;
		const double start = above == wrist ? 0.022 : end + swell * bones[i].length;

		if (bones[i].length > 0)
			add(sitting,
			    (struct piece){above, bones[i].name, side, joint(sitting, above),
			                   joint(sitting, i), start, end, .wide = 1});
	}
}

static void
sketch_hand(const struct sitting *sitting, int index, enum side side)
{
	const int wrist = sitting->human->form.arms[index].end;
	const struct affine hand =
		layout_at(sitting, joint(sitting, wrist), wrist, sitting->human->hands[index]);

	if (sitting->human->has_fingers[index]) {
		sketch_fingers(sitting, wrist, side);
		return;
	}
	add(sitting, (struct piece){wrist, "palm", side, at(&hand, 0.015, 0), at(&hand, 0.075, 0),
	                            0.028, 0.041, hand.y, 1, 0.5});
	add(sitting, (struct piece){wrist, "fingers", side, at(&hand, 0.075, 0),
	                            at(&hand, 0.142, 0), 0.041, 0.03, hand.y, 1, 0.5});
	add(sitting, (struct piece){wrist, "thumb", side, at(&hand, 0.025, 0.016),
	                            at(&hand, 0.09, 0.058), 0.016, 0.01, .wide = 1});
}

static void
sketch_arm(const struct sitting *sitting, int index, enum side side)
{
	const struct limb *arm = &sitting->human->form.arms[index];
	const struct vec3 shoulder = joint(sitting, arm->upper),
			  elbow = joint(sitting, arm->middle);
	const struct vec3 wrist = joint(sitting, arm->end), muscle = vec3_mix(elbow, wrist, 0.25);

	add(sitting,
	    (struct piece){arm->upper, "arm", side, shoulder, elbow, 0.053, 0.036, .wide = 1});
	add(sitting,
	    (struct piece){arm->middle, "elbow", side, elbow, muscle, 0.036, 0.038, .wide = 1});
	add(sitting,
	    (struct piece){arm->middle, "forearm", side, muscle, wrist, 0.038, 0.024, .wide = 1});
	sketch_hand(sitting, index, side);
}

static void
sketch_foot(const struct sitting *sitting, int index, enum side side)
{
	static const double heel = 0.037, ball = 0.029, tip = 0.021, wide = 1.22;
	const struct foot *foot = &sitting->human->feet[index];
	const int ankle = sitting->human->form.legs[index].end;
	const struct affine sole = layout_at(sitting, joint(sitting, ankle), ankle, foot->sole);
	const double drop = foot->height / sitting->human->metre;
	const struct affine toes =
		layout_at(sitting, at(&sole, foot->length / sitting->human->metre, ball - drop),
	                  foot->ball, foot->toes);

	add(sitting, (struct piece){ankle, "heel", side, sole.origin,
	                            at(&sole, -0.016, heel - drop), 0.032, heel, .wide = 1});
	add(sitting, (struct piece){ankle, "instep", side, sole.origin, toes.origin, 0.032, ball,
	                            .wide = 1});
	add(sitting, (struct piece){ankle, "sole", side, at(&sole, -0.008, heel - drop),
	                            toes.origin, heel, ball, sole.z, wide, 1});
	add(sitting, (struct piece){foot->ball, "toes", side, toes.origin,
	                            at(&toes, 0.05, tip - ball), ball, tip, toes.z, wide, 1});
}

static void
sketch_leg(const struct sitting *sitting, int index, enum side side)
{
	const struct limb *leg = &sitting->human->form.legs[index];
	const struct vec3 hip = joint(sitting, leg->upper), knee = joint(sitting, leg->middle);
	const struct vec3 ankle = joint(sitting, leg->end), calf = vec3_mix(knee, ankle, 0.28);

	add(sitting, (struct piece){leg->upper, "thigh", side, hip, knee, 0.08, 0.051, .wide = 1});
	add(sitting,
	    (struct piece){leg->middle, "calf", side, knee, calf, 0.051, 0.054, .wide = 1});
	add(sitting,
	    (struct piece){leg->middle, "shin", side, calf, ankle, 0.054, 0.032, .wide = 1});
	sketch_foot(sitting, index, side);
}

void
human_sketch(const struct human *human, const struct skeleton *skeleton, const struct affine *pose,
             sketch *pieces)
{
	const struct sitting sitting = {human, skeleton, pose, pieces};

	sketch_trunk(&sitting);
	sketch_head(&sitting);
	for (int index = 0; index < 2; index++) {
		const enum side side = index == 0 ? SIDE_LEFT : SIDE_RIGHT;

		sketch_arm(&sitting, index, side);
		sketch_leg(&sitting, index, side);
	}
}

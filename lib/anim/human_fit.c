/* Rigs agree on where joints are, but not on their axes, so those are learnt from the motion. */
#include "anim/human.h"
#include "anim/symmetry.h"

struct study {
	struct human *human;
	const struct skeleton *skeleton;
	struct vec3 up;
	double handedness;
};

static struct quat
frame_along(struct vec3 x, struct vec3 wish)
{
	return affine_rotation(&(struct affine){.x = x, .y = wish});
}

struct quat
human_frame(const struct human *human, const struct skeleton *skeleton, const struct affine *pose,
            int bone)
{
	const struct bone *own = &skeleton->bones.items[bone];

	if (human->is_turned)
		return affine_rotation(&pose[bone]);
	const bool leads = own->reach > 0 || !own->is_linked;
	return frame_along(
		leads ? bones_direction(pose, bone, own->heir)
		      : bones_direction(pose, own->parent, bone),
		limbs_apart(own->side == SIDE_MIDDLE ? human->form.arms : human->form.legs, pose));
}

static struct vec3
seen_from(const struct study *study, const struct affine *pose, int bone, struct vec3 way)
{
	return quat_rotate(quat_inverse(human_frame(study->human, study->skeleton, pose, bone)),
	                   way);
}

/* Whether the thigh keeps its direction in the hip's own axes. */
static bool
has_rotations(const struct skeleton *skeleton, const struct limb *leg)
{
	struct vec3 sum = {0};

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i), *hip = &pose[leg->upper];

		sum = vec3_add(sum, quat_rotate(quat_inverse(affine_rotation(hip)),
		                                bones_direction(pose, leg->upper, leg->middle)));
	}
	return vec3_length(sum) > 0.9999 * (double)skeleton->pose_count;
}

/* A rig's axes mostly lie along the body's, so a mean direction near one of them is meant as it. */
static struct vec3
snapped(const struct human *human, struct vec3 mean)
{
	const struct vec3 unit = vec3_unit(mean, vec3_axis(1));

	for (int axis = 0; axis < 3 && human->is_turned; axis++) {
		const double share = vec3_dot(unit, vec3_axis(axis));

		if (fabs(share) > cos(radians(32)))
			return vec3_scale(vec3_axis(axis), share > 0 ? 1 : -1);
	}
	return unit;
}

static struct bearing
squared(struct vec3 along, struct vec3 across)
{
	return (struct bearing){along, vec3_across(along, across)};
}

static void
fit_head(const struct study *study)
{
	struct human *human = study->human;
	const struct biped *form = &human->form;
	struct vec3 top = {0}, face = {0};
	double height = 0;

	for (size_t i = 0; i < study->skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(study->skeleton, i);
		const struct vec3 shoulders = limbs_middle(form->arms, pose);
		const struct vec3 spine =
			vec3_unit(vec3_sub(shoulders, limbs_middle(form->legs, pose)), study->up);
		const struct vec3 front =
			vec3_unit(vec3_cross(limbs_apart(form->arms, pose), spine), spine);

		top = vec3_add(top, seen_from(study, pose, form->head, spine));
		face = vec3_add(face, seen_from(study, pose, form->head, front));
		height += vec3_dot(spine, vec3_sub(pose[form->head].origin, shoulders)) /
		          (double)study->skeleton->pose_count;
	}
	human->head =
		squared(snapped(human, top), snapped(human, vec3_scale(face, study->handedness)));
	human->head_rise = clamp(0.208 * human->metre - height, -0.02 * human->metre,
	                         form->head == form->chest ? INFINITY : 0.12 * human->metre);
}

static int
count_tips(const struct bone *bones, int bone)
{
	int count = bones[bone].child_count;

	for (int i = bones[bone].first_child; i != NO_BONE; i = bones[i].next_sibling)
		count += bones[i].child_count > 1 ? bones[i].child_count - 1 : 0;
	return count;
}

/* The first joint down the longest chain that lies at least this far on, or NO_BONE. */
static int
joint_beyond(const struct bone *bones, int bone, double distance)
{
	while (bone != NO_BONE && distance > 0) {
		bone = bones[bone].heir;
		distance -= bone == NO_BONE ? 0 : bones[bone].length;
	}
	return bone;
}

/* With no thumb to go by: when the elbow bends, a relaxed thumb points at the shoulder. */
static void
fit_hand(const struct study *study, int side)
{
	struct human *human = study->human;
	const struct bone *bones = study->skeleton->bones.items;
	const struct limb *arm = &human->form.arms[side];
	const int knuckle = joint_beyond(bones, arm->end, 0.02 * human->metre);
	int thumb = bones[arm->end].first_child;
	struct vec3 along = {0}, across = {0};

	while (thumb != NO_BONE && bones[thumb].part != PART_THUMB)
		thumb = bones[thumb].next_sibling;
	while (thumb != NO_BONE && bones[thumb].heir != NO_BONE)
		thumb = bones[thumb].heir;
	for (size_t i = 0; i < study->skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(study->skeleton, i);
		const struct vec3 way = knuckle == NO_BONE
		                                ? bones_direction(pose, arm->middle, arm->end)
		                                : bones_direction(pose, arm->end, knuckle);
		const struct vec3 edge =
			thumb == NO_BONE
				? vec3_reject(bones_direction(pose, arm->middle, arm->upper),
		                              bones_direction(pose, arm->middle, arm->end))
				: bones_direction(pose, arm->end, thumb);

		along = vec3_add(along, seen_from(study, pose, arm->end, way));
		across = vec3_add(across, seen_from(study, pose, arm->end, edge));
	}
	along = snapped(human, along);
	human->hands[side] = squared(along, snapped(human, vec3_across(along, across)));
	human->has_fingers[side] = count_tips(bones, arm->end) >= 3;
}

/* The height under which a bone spends the lowest third of its time. */
static double
low_level(const struct study *study, int bone)
{
	const struct skeleton *skeleton = study->skeleton;
	double level = INFINITY;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const double height = vec3_dot(study->up, skeleton_pose(skeleton, i)[bone].origin);
		size_t below = 0;

		for (size_t j = 0; j < skeleton->pose_count; j++)
			below += vec3_dot(study->up, skeleton_pose(skeleton, j)[bone].origin) <=
			         height;
		if (3 * below >= skeleton->pose_count)
			level = fmin(level, height);
	}
	return level;
}

/* Sums over the poses in which a foot is at its lowest, and so most likely flat on the ground. */
struct planting {
	double count, level;
	struct vec3 up, shin, front, ball; /* in the ankle's frame */
	struct vec3 toes_up, toes_front;   /* in the ball's */
};

static struct planting
study_planting(const struct study *study, const struct limb *leg, int ball)
{
	const double level = low_level(study, leg->end);
	struct planting sum = {0};

	for (size_t i = 0; i < study->skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(study->skeleton, i);
		const struct vec3 ankle = pose[leg->end].origin,
				  to_ball = vec3_sub(pose[ball].origin, ankle);
		const struct vec3 facing =
			vec3_cross(limbs_apart(study->human->form.legs, pose), study->up);
		const struct vec3 front = vec3_across(
			study->up, vec3_step(to_ball, facing, 1e-3 * study->handedness));

		if (vec3_dot(study->up, ankle) > level)
			continue;
		sum.count++;
		sum.level += vec3_dot(study->up, ankle);
		sum.up = vec3_add(sum.up, seen_from(study, pose, leg->end, study->up));
		sum.shin =
			vec3_add(sum.shin, seen_from(study, pose, leg->end,
		                                     bones_direction(pose, leg->end, leg->middle)));
		sum.front = vec3_add(sum.front, seen_from(study, pose, leg->end, front));
		sum.ball = vec3_add(sum.ball, seen_from(study, pose, leg->end, to_ball));
		sum.toes_up = vec3_add(sum.toes_up, seen_from(study, pose, ball, study->up));
		sum.toes_front = vec3_add(sum.toes_front, seen_from(study, pose, ball, front));
	}
	return sum;
}

/* Returns the height of the sole when the foot is planted. */
static double
fit_foot(const struct study *study, int side)
{
	const double metre = study->human->metre;
	const struct limb *leg = &study->human->form.legs[side];
	const int ball = joint_beyond(study->skeleton->bones.items, leg->end, 0.05 * metre);
	struct foot *foot = &study->human->feet[side];

	foot->ball = ball == NO_BONE ? leg->end : ball;
	const struct planting sum = study_planting(study, leg, foot->ball);
	const struct vec3 shin = vec3_unit(sum.shin, study->up), world = vec3_unit(sum.up, shin);
	const bool stands = vec3_dot(shin, world) > cos(radians(40)); /* and does not swim or lie */
	const struct vec3 top = stands ? world : shin;
	const struct vec3 to_ball = vec3_scale(sum.ball, 1 / sum.count);
	const struct vec3 front = vec3_across(top, ball == NO_BONE ? sum.front : to_ball);

	foot->sole = (struct bearing){front, top};
	foot->toes = squared(vec3_unit(sum.toes_front, front), sum.toes_up);
	if (!stands || !study->human->is_turned ||
	    study->skeleton->bones.items[foot->ball].reach == 0) {
		foot->toes = foot->sole;
		foot->ball = leg->end;
	}
	foot->length = ball == NO_BONE ? 0.13 * metre
	                               : clamp(vec3_dot(to_ball, front), 0.1 * metre, 0.16 * metre);
	foot->height = clamp(0.016 * metre - vec3_dot(to_ball, top), 0.068 * metre, 0.12 * metre);
	return sum.level / sum.count - foot->height;
}

/* Markers are never quite alike on the two feet, yet both soles must meet one floor. */
static void
fit_feet(const struct study *study)
{
	struct human *human = study->human;
	const double gap = fit_foot(study, 0) - fit_foot(study, 1);

	if (fabs(gap) < 0.03 * human->metre) {
		human->feet[0].height += gap / 2;
		human->feet[1].height -= gap / 2;
	}
}

static double
mean_width(const struct study *study, const struct limb pair[2])
{
	return skeleton_mean_distance(study->skeleton, pair[0].upper, pair[1].upper) /
	       study->human->metre;
}

void
human_fit(struct human *human, const struct skeleton *skeleton, const struct biped *form,
          struct vec3 up)
{
	const struct study study = {
		human, skeleton, up,
		symmetry_handedness(skeleton, skeleton->bones.items[form->pelvis].top)};

	*human = (struct human){.form = *form,
	                        .metre = form->stature / 1.75,
	                        .is_turned = has_rotations(skeleton, &form->legs[0])};
	human->hip_width = mean_width(&study, form->legs);
	human->shoulder_width = mean_width(&study, form->arms);
	fit_head(&study);
	fit_hand(&study, 0);
	fit_hand(&study, 1);
	fit_feet(&study);
}

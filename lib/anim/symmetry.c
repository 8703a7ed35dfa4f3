#include "anim/symmetry.h"

#include "geom/framing.h"

/* More branches than this at one joint are fingers, tentacles or twigs, not pairs. */
enum { MOST_BRANCHES = 6 };

static bool
names_sides(const struct skeleton *skeleton, int top)
{
	for (size_t i = (size_t)top; i < skeleton->bones.count; i++)
		if (skeleton->bones.items[i].top == top &&
		    skeleton->bones.items[i].side != SIDE_MIDDLE)
			return true;
	return false;
}

/* The joint at which a tree fans out into four or more chains, if it branches nowhere else. */
static int
find_fan(const struct skeleton *skeleton, int top)
{
	int fan = NO_BONE;

	for (int i = top; i < (int)skeleton->bones.count; i++) {
		const struct bone *bone = &skeleton->bones.items[i];

		if (bone->top != top || bone->child_count < 2)
			continue;
		if (fan != NO_BONE || bone->child_count < 4)
			return NO_BONE;
		fan = i;
	}
	return fan;
}

static bool
nearly_equal(double a, double b, double tolerance)
{
	return fabs(a - b) <= tolerance * fmax(a, b);
}

/* Whether the longest chains of two branches match, link for link. */
static bool
are_twins(const struct bone *bones, int a, int b)
{
	const double whole = bones[a].length + bones[a].reach;

	if (whole == 0 || !nearly_equal(bones[a].length + bones[a].carried,
	                                bones[b].length + bones[b].carried, 0.1))
		return false;
	for (; a != NO_BONE && b != NO_BONE; a = bones[a].heir, b = bones[b].heir)
		if (fabs(bones[a].length - bones[b].length) > 0.06 * whole)
			return false;
	return a == b;
}

/* Where a branch stands clear of its hub. Collar bones and their like may start on the spine. */
static struct vec3
base_of(const struct bone *bones, const struct affine *pose, int bone)
{
	while (bones[bone].length < 0.05 * bones[bone].reach)
		bone = bones[bone].heir;
	return pose[bone].origin;
}

static int
tip_of(const struct bone *bones, int bone)
{
	while (bones[bone].heir != NO_BONE && bones[bone].reach > 0)
		bone = bones[bone].heir;
	return bone;
}

/* The direction of the link above a bone; zero if it has none. */
static struct vec3
link_to(const struct bone *bones, const struct affine *pose, int bone)
{
	const int above = bones[bone].is_linked ? bones[bone].parent : bone;

	return bones_direction(pose, above, bone);
}

static struct vec3
last_link(const struct bone *bones, const struct affine *pose, int bone)
{
	return link_to(bones, pose, tip_of(bones, bone));
}

/* A foot bends forward from what is above it, so the axis of that bend points to the left. */
static struct vec3
last_bend(const struct bone *bones, const struct affine *pose, int bone)
{
	const int tip = tip_of(bones, bone);

	return vec3_cross(link_to(bones, pose, tip), link_to(bones, pose, bones[tip].parent));
}

/* Positive if branch a seems to be the left one of the pair. */
static double
votes_for_left(const struct skeleton *skeleton, int a, int b, struct vec3 up)
{
	const struct bone *bones = skeleton->bones.items;
	const int hub = bones[a].parent;
	double votes = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		const struct affine *before = skeleton_pose(skeleton, i > 0 ? i - 1 : 0);
		const struct vec3 apart =
			vec3_sub(base_of(bones, pose, a), base_of(bones, pose, b));
		const struct vec3 forward = vec3_unit(vec3_cross(apart, up), vec3(0, 0, 0));
		const struct vec3 toes =
			vec3_add(last_link(bones, pose, a), last_link(bones, pose, b));
		const struct vec3 bends =
			vec3_add(last_bend(bones, pose, a), last_bend(bones, pose, b));
		const struct vec3 way = vec3_sub(pose[hub].origin, before[hub].origin);
		const double posture =
			0.4 * vec3_dot(forward, vec3_step(toes, framing_front(up), 0.3)) +
			vec3_dot(vec3_unit(apart, up), bends);

		votes += posture / (double)skeleton->pose_count +
		         vec3_dot(forward, way) / skeleton->size;
	}
	return votes;
}

/* Positive if the first branches of two pairs lie to the same side of their twins. */
static double
agreement(const struct skeleton *skeleton, const int pair[2], const int other[2])
{
	const struct bone *bones = skeleton->bones.items;
	double sum = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);

		sum += vec3_dot(
			vec3_sub(base_of(bones, pose, pair[0]), base_of(bones, pose, pair[1])),
			vec3_sub(base_of(bones, pose, other[0]), base_of(bones, pose, other[1])));
	}
	return sum;
}

static int
twin_of(const struct bone *bones, int bone)
{
	if (bones[bones[bone].parent].child_count > MOST_BRANCHES)
		return NO_BONE;
	for (int other = bones[bone].next_sibling; other != NO_BONE;
	     other = bones[other].next_sibling)
		if (bones[other].side == SIDE_MIDDLE && are_twins(bones, bone, other))
			return other;
	return NO_BONE;
}

/* The first pair, which is the legs in most rigs, decides for the rest. */
static void
find_sides_under(struct skeleton *skeleton, int top, struct vec3 up)
{
	struct bone *bones = skeleton->bones.items;
	int first[2] = {NO_BONE, NO_BONE};

	for (int i = top + 1; i < (int)skeleton->bones.count; i++) {
		if (bones[i].top != top || bones[i].side != SIDE_MIDDLE)
			continue;
		bones[i].side = bones[bones[i].parent].side;

		const int pair[2] = {i, bones[i].side == SIDE_MIDDLE ? twin_of(bones, i) : NO_BONE};
		if (pair[1] == NO_BONE)
			continue;
		const bool swapped = first[0] == NO_BONE
		                             ? votes_for_left(skeleton, pair[0], pair[1], up) < 0
		                             : agreement(skeleton, pair, first) < 0;
		bones[pair[swapped]].side = SIDE_LEFT;
		bones[pair[!swapped]].side = SIDE_RIGHT;
		if (first[0] == NO_BONE) {
			first[0] = pair[swapped];
			first[1] = pair[!swapped];
		}
	}
}

/* Thumb, fingers and the way they curl are a right-handed set of axes on a right hand. */
static enum side
side_of_hand(const struct skeleton *skeleton, int wrist)
{
	const struct bone *bones = skeleton->bones.items;
	int thumb = bones[wrist].first_child;
	double volume = 0;

	for (int i = thumb; i != NO_BONE; i = bones[i].next_sibling)
		if (bones[thumb].part != PART_THUMB &&
		    (bones[i].part == PART_THUMB ||
		     bones[i].length + bones[i].reach < bones[thumb].length + bones[thumb].reach))
			thumb = i;
	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		const struct vec3 across =
			vec3_sub(base_of(bones, pose, thumb), pose[wrist].origin);
		const struct vec3 along =
			vec3_sub(base_of(bones, pose, bones[wrist].heir), pose[wrist].origin);

		volume += vec3_dot(vec3_unit(vec3_cross(across, along), vec3(0, 0, 0)),
		                   last_link(bones, pose, bones[wrist].heir));
	}
	if (bones[wrist].child_count != 5 || fabs(volume) < 0.1 * (double)skeleton->pose_count)
		return SIDE_MIDDLE;
	return volume > 0 ? SIDE_RIGHT : SIDE_LEFT;
}

void
symmetry_find_sides(struct skeleton *skeleton, struct vec3 up)
{
	struct bone *bones = skeleton->bones.items;
	const int count = (int)skeleton->bones.count;

	for (int top = 0; top < count && skeleton->size > 0; top++) {
		if (bones[top].top != top || bones[top].reach == 0 || names_sides(skeleton, top))
			continue;
		const int fan = find_fan(skeleton, top);
		if (fan == NO_BONE) {
			find_sides_under(skeleton, top, up);
			continue;
		}
		const enum side side = side_of_hand(skeleton, fan);
		for (int i = top; i < count; i++)
			if (bones[i].top == top)
				bones[i].side = side;
	}
}

/* Whether a limb of this side starts here. */
static bool
starts_side(const struct bone *bones, size_t index, enum side side)
{
	return bones[index].is_linked && bones[index].side == side &&
	       bones[bones[index].parent].side == SIDE_MIDDLE;
}

/* From the tops of the right limbs to those of the left; zero if either side has none. */
static struct vec3
leftward(const struct skeleton *skeleton, const struct affine *pose, int top)
{
	const struct bone *bones = skeleton->bones.items;
	struct vec3 sums[2] = {0};
	double counts[2] = {0};

	for (size_t i = (size_t)top; i < skeleton->bones.count; i++) {
		const bool is_right = starts_side(bones, i, SIDE_RIGHT);

		if (bones[i].top != top || !(is_right || starts_side(bones, i, SIDE_LEFT)))
			continue;
		sums[is_right] = vec3_add(sums[is_right], base_of(bones, pose, (int)i));
		counts[is_right]++;
	}
	if (counts[0] == 0 || counts[1] == 0)
		return vec3(0, 0, 0);
	return vec3_sub(vec3_scale(sums[0], 1 / counts[0]), vec3_scale(sums[1], 1 / counts[1]));
}

double
symmetry_handedness(const struct skeleton *skeleton, int top)
{
	const struct bone *bones = skeleton->bones.items;
	const struct affine *map = &skeleton_pose(skeleton, 0)[top];
	double votes = copysign(0.05, affine_determinant(map)) * (double)skeleton->pose_count;

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		const struct vec3 left = vec3_unit(leftward(skeleton, pose, top), vec3(0, 0, 0));

		for (int j = top + 1; j < (int)skeleton->bones.count; j++) {
			if (bones[j].top != top || bones[j].part != PART_FOOT ||
			    bones[j].heir == NO_BONE)
				continue;
			const struct vec3 shin = bones_apart(pose, j, bones[j].parent);
			const struct vec3 foot = bones_apart(pose, j, bones[j].heir);
			votes += vec3_dot(left,
			                  vec3_cross(vec3_unit(shin, left), vec3_unit(foot, left)));
		}
	}
	return votes < 0 ? -1 : 1;
}

struct vec3
symmetry_facing(const struct skeleton *skeleton, struct vec3 up)
{
	struct vec3 sum = {0};

	for (int top = 0; top < (int)skeleton->bones.count && vec3_length(sum) == 0; top++) {
		if (skeleton->bones.items[top].top != top || skeleton->bones.items[top].reach == 0)
			continue;
		for (size_t i = 0; i < skeleton->pose_count; i++) {
			const struct vec3 left =
				leftward(skeleton, skeleton_pose(skeleton, i), top);

			sum = vec3_add(sum, vec3_unit(vec3_cross(left, up), vec3(0, 0, 0)));
		}
		sum = vec3_scale(sum,
		                 symmetry_handedness(skeleton, top) / (double)skeleton->pose_count);
	}
	return sum;
}

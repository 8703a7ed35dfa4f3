#include "anim/skeleton.h"

#include <string.h>

#include "scene/pose.h"

enum { MOST_POSES = 256, FEWEST_POSES = 8, SAMPLE_BUDGET = 1 << 18 };

static void
move_pose(struct skeleton *skeleton, size_t to, size_t from)
{
	const size_t count = skeleton->bones.count;

	memmove(skeleton->samples.items + to * count, skeleton_pose(skeleton, from),
	        count * sizeof(struct affine));
}

static void
keep_every_other_pose(struct skeleton *skeleton)
{
	skeleton->pose_count = (skeleton->pose_count + 1) / 2;
	skeleton->halvings++;
	for (size_t i = 1; i < skeleton->pose_count; i++)
		move_pose(skeleton, i, 2 * i);
}

bool
skeleton_wants_pose(const struct skeleton *skeleton)
{
	return skeleton->bones.count > 0 && skeleton->watched % (1L << skeleton->halvings) == 0;
}

void
skeleton_read_pose(const struct skeleton *skeleton, struct scene *scene, struct affine *pose)
{
	scene_pose(scene);
	for (size_t i = 0; i < skeleton->bones.count; i++) {
		const struct thing *node = scene_find(scene, skeleton->bones.items[i].name);

		if (node && thing_is_node(node))
			pose[i] = node->pose.world;
	}
}

bool
skeleton_watch(struct skeleton *skeleton, struct scene *scene, struct error *err)
{
	const size_t count = skeleton->bones.count;
	const bool wanted = skeleton_wants_pose(skeleton);

	skeleton->watched++;
	if (!wanted)
		return true;
	if (!list_reserve(&skeleton->samples, (skeleton->pose_count + 1) * count, err))
		return false;

	struct affine *pose = skeleton->samples.items + skeleton->pose_count * count;
	for (size_t i = 0; i < count; i++)
		pose[i] = skeleton->pose_count > 0 ? (pose - count)[i] : AFFINE_IDENTITY;
	skeleton_read_pose(skeleton, scene, pose);
	if (++skeleton->pose_count > FEWEST_POSES &&
	    (skeleton->pose_count > MOST_POSES || skeleton->pose_count * count > SAMPLE_BUDGET))
		keep_every_other_pose(skeleton);
	return true;
}

void
skeleton_forget_opening(struct skeleton *skeleton, long frames)
{
	const long stride = 1L << skeleton->halvings;
	const size_t count = (size_t)((frames + stride - 1) / stride);

	if (count >= skeleton->pose_count)
		return;
	skeleton->pose_count -= count;
	for (size_t i = 0; i < skeleton->pose_count; i++)
		move_pose(skeleton, i, i + count);
}

int
skeleton_fork(const struct skeleton *skeleton, int a, int b)
{
	while (a != b)
		if (a > b)
			a = skeleton->bones.items[a].parent;
		else
			b = skeleton->bones.items[b].parent;
	return a;
}

bool
skeleton_is_within(const struct skeleton *skeleton, int bone, int ancestor)
{
	while (bone > ancestor)
		bone = skeleton->bones.items[bone].parent;
	return bone == ancestor;
}

double
skeleton_mean_distance(const struct skeleton *skeleton, int a, int b)
{
	double sum = 0;

	for (size_t i = 0; i < skeleton->pose_count; i++)
		sum += vec3_distance(skeleton_pose(skeleton, i)[a].origin,
		                     skeleton_pose(skeleton, i)[b].origin);
	return sum / (double)skeleton->pose_count;
}

struct bounds
skeleton_bounds(const struct skeleton *skeleton, const struct affine *pose)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < skeleton->bones.count; i++)
		if (skeleton->bones.items[i].is_body)
			box = bounds_add(box, pose[i].origin);
	return box;
}

/* Lists each bone's children that are part of the body, and counts the bones under it. */
static void
list_children(struct skeleton *skeleton)
{
	struct bone *bones = skeleton->bones.items;

	for (size_t i = 0; i < skeleton->bones.count; i++) {
		bones[i].heir = bones[i].first_child = bones[i].next_sibling = NO_BONE;
		bones[i].child_count = bones[i].descendants = 0;
	}
	for (int i = (int)skeleton->bones.count; i-- > 0;) {
		struct bone *above = bones[i].parent == NO_BONE ? NULL : &bones[bones[i].parent];

		if (!above || !bones[i].is_body || !above->is_body)
			continue;
		bones[i].next_sibling = above->first_child;
		above->first_child = i;
		above->child_count++;
		above->descendants += 1 + bones[i].descendants;
	}
}

struct spread {
	double least, mean, most;
};

static struct spread
link_lengths(const struct skeleton *skeleton, int index)
{
	struct spread lengths = {INFINITY, 0, 0};

	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		const double length = vec3_distance(
			pose[index].origin, pose[skeleton->bones.items[index].parent].origin);

		lengths.least = fmin(lengths.least, length);
		lengths.most = fmax(lengths.most, length);
		lengths.mean += length / (double)skeleton->pose_count;
	}
	return lengths;
}

/* Such as a camera or a centre of mass, which a rig may keep beside the body. */
static bool
is_accessory(const struct bone *bone)
{
	return bone->descendants < 3 && bone->side == SIDE_MIDDLE && bone->part != PART_TAIL;
}

/* Whether a whole body hangs from its parent by this link, as its name or its stretching shows. */
static bool
is_tether(const struct skeleton *skeleton, int index)
{
	const struct bone *bone = &skeleton->bones.items[index];
	const struct spread lengths = link_lengths(skeleton, index);
	const struct bone *above = &skeleton->bones.items[bone->parent];
	const bool under_root = above->part == PART_ROOT;
	const bool only_wraps = above->child_count == 1 && bone->child_count > 0 &&
	                        skeleton->pose_count > 0 && lengths.most == 0;

	return only_wraps || bone->part == PART_PELVIS ||
	       (under_root && (bone->child_count > 2 || bone->part == PART_ROOT)) ||
	       (bone->child_count > 1 && lengths.least < 0.7 * lengths.most);
}

static bool
is_mark(const struct skeleton *skeleton, int top)
{
	const struct bone *bones = skeleton->bones.items;
	bool holds_body = false;

	for (int i = bones[top].first_child; i != NO_BONE; i = bones[i].next_sibling) {
		if (is_tether(skeleton, i))
			holds_body = true;
		else if (!is_accessory(&bones[i]))
			return false;
	}
	return holds_body;
}

static void
set_aside(struct bone *bones, int first)
{
	bones[first].is_body = false;
	for (int i = bones[first].first_child; i != NO_BONE; i = bones[i].next_sibling) {
		bones[i].is_body = false;
		if (bones[i].first_child != NO_BONE) /* An accessory goes no deeper. */
			bones[bones[i].first_child].is_body = false;
	}
}

void
skeleton_set_marks_aside(struct skeleton *skeleton)
{
	struct bone *bones = skeleton->bones.items;

	list_children(skeleton);
	for (int top = 0; top < (int)skeleton->bones.count; top++) {
		if ((bones[top].parent != NO_BONE && bones[bones[top].parent].is_body) ||
		    !is_mark(skeleton, top))
			continue;
		bones[top].is_body = false;
		for (int i = bones[top].first_child; i != NO_BONE; i = bones[i].next_sibling)
			if (!is_tether(skeleton, i))
				set_aside(bones, i);
	}
	list_children(skeleton);
}

static void
measure_link(struct skeleton *skeleton, int index)
{
	struct bone *bone = &skeleton->bones.items[index];

	bone->is_linked = bone->is_body && bone->parent != NO_BONE &&
	                  skeleton->bones.items[bone->parent].is_body;
	bone->top = bone->is_linked ? skeleton->bones.items[bone->parent].top : index;
	bone->length = bone->is_linked ? link_lengths(skeleton, index).mean : 0;
}

/* Adds a bone, whose own sums are complete, to those of its parent. */
static void
hang_on_parent(struct bone *bones, int index)
{
	struct bone *bone = &bones[index], *above = &bones[bone->parent];

	above->carried += bone->length + bone->carried;
	if (bone->length + bone->reach >= above->reach) {
		above->reach = bone->length + bone->reach;
		above->heir = index;
	}
}

void
skeleton_measure(struct skeleton *skeleton)
{
	skeleton->size = 0;
	skeleton_set_marks_aside(skeleton);
	for (int i = 0; i < (int)skeleton->bones.count; i++)
		measure_link(skeleton, i);
	for (size_t i = skeleton->bones.count; i-- > 0;)
		if (skeleton->bones.items[i].is_linked)
			hang_on_parent(skeleton->bones.items, (int)i);
	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct bounds box = skeleton_bounds(skeleton, skeleton_pose(skeleton, i));

		if (!bounds_empty(box))
			skeleton->size +=
				vec3_length(bounds_size(box)) / (double)skeleton->pose_count;
	}
}

void
skeleton_free(struct skeleton *skeleton)
{
	for (size_t i = 0; i < skeleton->bones.count; i++)
		free(skeleton->bones.items[i].name);
	list_free(&skeleton->bones);
	list_free(&skeleton->samples);
}

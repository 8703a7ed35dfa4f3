#include "anim/skeleton.h"

#include <string.h>

#include "scene/pose.h"

enum { MOST_PROPS = 7 }; /* joints that may hold a shape in a skeleton that counts as bare */
enum { MOST_POSES = 256, FEWEST_POSES = 8, SAMPLE_BUDGET = 1 << 18 };

/* What lies at and under a node. */
struct census {
	size_t joints, clothed; /* how many of those joints hold a shape */
	bool holds_shape, holds_other;
	bool is_bare; /* of the whole tree */
	int bone;
};

static bool
is_shape(const struct thing *node)
{
	return schema_is_shape(node->kind) || node->kind == KIND_INSTANCE;
}

/* Children come after their parents, so going backwards sums each tree from its leaves. */
static void
take_census(const struct scene *scene, struct census *counts, struct census *total)
{
	for (size_t i = scene->nodes.count; i-- > 0;) {
		const struct thing *node = scene->nodes.items[i];
		struct census *own = &counts[node->index];
		struct census *above = node->parent ? &counts[node->parent->index] : total;
		const bool is_joint = node->kind == KIND_JOINT;

		own->holds_shape |= is_shape(node);
		own->holds_other |= !is_joint && node->kind != KIND_NODE;
		own->joints += is_joint;
		own->clothed += is_joint && own->holds_shape;
		above->joints += own->joints;
		above->clothed += own->clothed;
		above->holds_shape |= own->holds_shape && !is_joint;
		above->holds_other |= own->holds_other;
	}
}

static bool
add_bone(struct skeleton *skeleton, const struct thing *node, int parent, bool is_bare,
         struct error *err)
{
	const struct anatomy anatomy = anatomy_of(node->name);
	struct bone bone = {.name = memory_copy_text(node->name, err),
	                    .parent = parent,
	                    .side = anatomy.side,
	                    .part = anatomy.part,
	                    .is_body = anatomy.part != PART_HELPER,
	                    .is_bare = is_bare};

	if (parent != NO_BONE) {
		struct bone *above = &skeleton->bones.items[parent];

		bone.is_body &= above->is_body;
		above->child_count += bone.is_body;
		if (bone.side == SIDE_MIDDLE)
			bone.side = above->side;
	}
	if (bone.name && list_push(&skeleton->bones, bone, err))
		return true;
	free(bone.name);
	return false;
}

/* Many rigs hang the body from a joint that stays on the ground, or at the origin. */
static void
set_marks_aside(struct skeleton *skeleton)
{
	struct bone *bones = skeleton->bones.items;

	for (size_t i = 0; i < skeleton->bones.count; i++) {
		struct bone *above = bones[i].parent == NO_BONE ? NULL : &bones[bones[i].parent];

		if (!above || !bones[i].is_body || above->child_count != 1 ||
		    (above->parent != NO_BONE && bones[above->parent].is_body))
			continue;
		if (bones[i].part == PART_PELVIS ||
		    (above->part == PART_ROOT &&
		     (bones[i].child_count > 2 || bones[i].part == PART_ROOT)))
			above->is_body = false;
	}
}

bool
skeleton_find(struct skeleton *skeleton, const struct scene *scene, struct error *err)
{
	struct census *counts = memory_new(scene->things.count, sizeof *counts, err);
	struct census total = {0};

	if (!counts)
		return false;
	take_census(scene, counts, &total);
	const bool only_nodes = total.joints == 0 && !total.holds_shape;
	for (size_t i = 0; i < scene->nodes.count && !error_failed(err); i++) {
		const struct thing *node = scene->nodes.items[i];
		struct census *own = &counts[node->index];
		const struct census *above = node->parent ? &counts[node->parent->index] : NULL;
		const int parent = above ? above->bone : NO_BONE;
		bool belongs = false;

		own->is_bare = only_nodes || (above && above->is_bare);
		if (node->kind == KIND_JOINT) {
			if (!node->parent || node->parent->kind != KIND_JOINT)
				own->is_bare |= 4 * own->clothed < own->joints &&
				                own->clothed <= MOST_PROPS;
			belongs = true;
		} else if (node->kind == KIND_NODE) {
			belongs = parent != NO_BONE ? own->joints > 0 || !own->holds_other
			                            : only_nodes && !own->holds_other;
		}
		own->bone = belongs ? (int)skeleton->bones.count : NO_BONE;
		if (belongs)
			add_bone(skeleton, node, parent, own->is_bare, err);
	}
	free(counts);
	set_marks_aside(skeleton);
	return !error_failed(err);
}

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

struct bounds
skeleton_bounds(const struct skeleton *skeleton, const struct affine *pose)
{
	struct bounds box = BOUNDS_EMPTY;

	for (size_t i = 0; i < skeleton->bones.count; i++)
		if (skeleton->bones.items[i].is_body)
			box = bounds_add(box, pose[i].origin);
	return box;
}

static void
measure_link(struct skeleton *skeleton, size_t index)
{
	struct bone *bone = &skeleton->bones.items[index];
	double shortest = INFINITY, longest = 0, sum = 0;

	bone->top = (int)index;
	bone->heir = bone->first_child = bone->next_sibling = NO_BONE;
	if (bone->parent == NO_BONE || !bone->is_body ||
	    !skeleton->bones.items[bone->parent].is_body)
		return;
	for (size_t i = 0; i < skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(skeleton, i);
		const double length = vec3_distance(pose[index].origin, pose[bone->parent].origin);

		shortest = fmin(shortest, length);
		longest = fmax(longest, length);
		sum += length;
	}

	/* A top joint that its only child walks away from was a mark, whatever it is called. */
	struct bone *above = &skeleton->bones.items[bone->parent];
	if (!above->is_linked && above->child_count == 1 && bone->child_count > 1 &&
	    shortest < 0.7 * longest)
		above->is_body = false;
	if (!above->is_body)
		return;
	bone->is_linked = true;
	bone->length = sum / (double)skeleton->pose_count;
	bone->top = above->top;
}

/* Adds a bone, whose own sums are complete, to those of its parent. */
static void
hang_on_parent(struct bone *bones, int index)
{
	struct bone *bone = &bones[index], *above = &bones[bone->parent];

	bone->next_sibling = above->first_child;
	above->first_child = index;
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
	for (size_t i = 0; i < skeleton->bones.count && skeleton->pose_count > 0; i++)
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

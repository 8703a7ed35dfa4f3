/* Which nodes of a scene make up skeletons, and what their names say. */
#include <string.h>

#include "anim/skeleton.h"

enum { MOST_PROPS = 7 };     /* joints that may hold a shape in a skeleton that counts as bare */
enum { FEWEST_POINTS = 12 }; /* in a tree of empty nodes that is a skeleton among other things */

/* What lies at and under a node. */
struct census {
	size_t joints, clothed; /* how many of those joints hold a shape */
	size_t nodes;
	bool holds_shape, holds_other, is_skinned;
	bool is_pole;   /* of a goal, and so no part of a body */
	bool has_morph; /* under it; and later, anywhere in its whole tree */
	bool in_model;  /* a node above it holds shapes */
	bool is_bare;   /* of the whole tree */
	int bone;
};

static void
mark_skinned(const struct thing *skin, struct census *counts)
{
	size_t count;
	struct thing *const *joints = thing_targets(skin, KEY_JOINTS, &count);

	for (size_t i = 0; i < count; i++)
		counts[joints[i]->index].is_skinned = true;
}

/* Such as a rag doll's capsules, which clothe nothing. */
static bool
is_only_felt(const struct thing *node)
{
	return schema_is_shape(node->kind) && !thing_int(node, KEY_VISIBLE) &&
	       thing_real_or(node, KEY_SOLID, 0) != 0;
}

/* Children come after their parents, so going backwards sums each tree from its leaves. */
static void
take_census(const struct scene *scene, struct census *counts, struct census *total)
{
	for (size_t i = 0; i < scene->nodes.count; i++) {
		const struct thing *node = scene->nodes.items[i],
				   *pole = thing_target(node, KEY_POLE);

		if (node->kind == KIND_SKIN)
			mark_skinned(node, counts);
		if (pole && !pole->first_child)
			counts[pole->index].is_pole = true;
	}
	for (size_t i = scene->nodes.count; i-- > 0;) {
		const struct thing *node = scene->nodes.items[i];
		struct census *own = &counts[node->index];
		struct census *above = node->parent ? &counts[node->parent->index] : total;
		const bool is_joint = node->kind == KIND_JOINT;

		if (is_only_felt(node))
			continue;
		own->holds_shape |= schema_is_shape(node->kind) || node->kind == KIND_INSTANCE;
		own->holds_other |= !is_joint && node->kind != KIND_NODE;
		own->joints += is_joint;
		own->clothed += is_joint && own->holds_shape;
		above->nodes += ++own->nodes;
		above->joints += own->joints;
		above->clothed += own->clothed;
		above->holds_shape |= own->holds_shape && !is_joint;
		above->holds_other |= own->holds_other;
		above->is_skinned |= own->is_skinned;
		above->has_morph |= own->has_morph || node->kind == KIND_MORPH;
	}
}

/* Exporters bake a skin that they cannot express into morphs, and leave its joints beside them. */
static bool
looks_bare(const struct census *tree)
{
	const bool few_props = tree->joints == 0 ||
	                       (4 * tree->clothed < tree->joints && tree->clothed <= MOST_PROPS);

	return few_props && !tree->is_skinned && !tree->has_morph;
}

static bool
add_bone(struct skeleton *skeleton, const struct thing *node, int parent, bool is_bare,
         struct error *err)
{
	const struct bone bone = {.name = memory_copy_text(node->name, err),
	                          .parent = parent,
	                          .is_bare = is_bare,
	                          .top = parent == NO_BONE ? (int)skeleton->bones.count
	                                                   : skeleton->bones.items[parent].top};

	if (bone.name && list_push(&skeleton->bones, bone, err))
		return true;
	free(bone.name);
	return false;
}

/* How much of the name, up to a separator, nearly all of its tree share: "target_" or "Bip01 ". */
static size_t
shared_length(const struct skeleton *skeleton, int top, const char *name)
{
	for (size_t length = strlen(name); length-- > 1;) {
		size_t members = 0, sharers = 0;

		if (!strchr("_-. ", name[length - 1]))
			continue;
		for (size_t i = (size_t)top; i < skeleton->bones.count; i++) {
			const struct bone *bone = &skeleton->bones.items[i];

			members += bone->top == top;
			sharers += bone->top == top && strncmp(bone->name, name, length) == 0;
		}
		if (members >= 8 && sharers + 2 >= members)
			return length;
	}
	return 0;
}

static void
read_names(struct skeleton *skeleton, int top)
{
	struct bone *bones = skeleton->bones.items;
	size_t last = skeleton->bones.count - 1;

	while (bones[last].top != top)
		last--;
	const size_t shared = shared_length(skeleton, top, bones[last].name);
	for (size_t i = (size_t)top; i <= last; i++) {
		if (bones[i].top != top)
			continue;
		const bool shares = strncmp(bones[i].name, bones[last].name, shared) == 0;
		const struct anatomy anatomy = anatomy_of(bones[i].name + (shares ? shared : 0));
		const struct bone *above =
			bones[i].parent == NO_BONE ? NULL : &bones[bones[i].parent];

		bones[i].part = anatomy.part;
		bones[i].side = anatomy.side == SIDE_MIDDLE && above ? above->side : anatomy.side;
		bones[i].is_body = above ? above->is_body && anatomy.part != PART_HELPER
		                         : anatomy.part != PART_HELPER || last > i;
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

		own->in_model = above && (above->in_model || above->holds_shape);
		const bool is_points =
			!own->holds_other &&
			(only_nodes ||
		         (own->joints == 0 && own->nodes >= FEWEST_POINTS && !own->in_model));
		bool belongs = node->kind == KIND_JOINT;

		if (node->kind == KIND_NODE && !own->is_pole)
			belongs = parent != NO_BONE ? own->joints > 0 || !own->holds_other
			                            : is_points;
		own->has_morph |= above && above->has_morph;
		own->is_bare = parent != NO_BONE ? above->is_bare : looks_bare(own);
		own->bone = belongs ? (int)skeleton->bones.count : NO_BONE;
		if (belongs)
			add_bone(skeleton, node, parent, own->is_bare, err);
	}
	free(counts);
	for (int i = 0; i < (int)skeleton->bones.count; i++)
		if (skeleton->bones.items[i].parent == NO_BONE)
			read_names(skeleton, i);
	skeleton_set_marks_aside(skeleton);
	return !error_failed(err);
}

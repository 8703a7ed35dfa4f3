/* Which bones of a skeleton become bodies. */
#include "ragdoll/doll.h"

#include "anim/puppet.h"
#include "anim/symmetry.h"
#include "scene/joint.h"

/* As a share of a creature's longest chain: anything shorter is a toe, an ear or the like. */
static const double least_bone = 0.07;

int
doll_bone_over(const struct doll *doll, const struct thing *node)
{
	for (; node; node = node->parent)
		for (int i = 0; i < doll_size(doll); i++)
			if (doll->members[i].node == node)
				return i;
	return NO_BONE;
}

/* A limb is best understood as part of its whole skeleton, and apart from any other. */
static bool
find_skeleton(struct doll *doll, struct scene *scene, const struct thing *node, struct error *err)
{
	struct scene copy = {0};

	while (node->parent && node->parent->kind == KIND_JOINT)
		node = node->parent;
	if (puppet_copy(&copy, scene, node, err) && skeleton_find(&doll->skeleton, &copy, err) &&
	    skeleton_watch(&doll->skeleton, scene, err)) {
		skeleton_measure(&doll->skeleton);
		symmetry_find_sides(&doll->skeleton, scene_up(scene));
	}
	scene_free(&copy);
	return !error_failed(err);
}

/* A doll within a doll is left to itself. */
static bool
belongs_to(const struct thing *node, const struct thing *top)
{
	while (node && node != top && !thing_int(node, KEY_RAGDOLL))
		node = node->parent;
	return node == top;
}

static bool
is_free_ball(const struct thing *node)
{
	struct socket socket;

	return node->kind == KIND_JOINT && thing_int(node, KEY_TYPE) == JOINT_BALL &&
	       !joint_socket(node, thing_rotation(node), &socket);
}

/* The doll's own node has the mass of the whole. */
static double
mass_given(const struct thing *node, const struct thing *top)
{
	if (node->kind != KIND_JOINT)
		return 0;
	return node != top && thing_find(node, KEY_MASS) ? thing_real(node, KEY_MASS)
	                                                 : doll_mass_of_links(node);
}

static void
enrol(struct doll *doll, const struct scene *scene, const struct thing *top)
{
	for (int i = 0; i < doll_size(doll); i++) {
		struct bone *bone = &doll->skeleton.bones.items[i];
		struct thing *node = scene_find(scene, bone->name);

		doll->members[i] = (struct member){
			.node = node,
			.is_inside = belongs_to(node, top) && !thing_int(node, KEY_SIMULATED),
			.is_bare = bone->is_bare,
			.wants_limits = is_free_ball(node),
			.wants_friction =
				!thing_find(node, KEY_TORQUE) && !thing_find(node, KEY_MOTOR),
			.given_mass = mass_given(node, top)};
		bone->is_bare = true; /* so that the mannequin has a piece to offer for every one */
	}
}

/* The way up of a figure that is stretched out, which need not be standing. */
static struct vec3
own_up(const struct doll *doll, struct vec3 up)
{
	struct biped form;

	for (int i = 0; i < doll_size(doll); i++) {
		if (doll->skeleton.bones.items[i].top != i ||
		    !biped_find_limbs(&doll->skeleton, i, up, &form))
			continue;
		const struct vec3 hips = limbs_middle(form.legs, doll->pose);
		const struct vec3 ankles = vec3_mix(doll->pose[form.legs[0].end].origin,
		                                    doll->pose[form.legs[1].end].origin, 0.5);
		const struct vec3 spine =
			vec3_unit(vec3_sub(limbs_middle(form.arms, doll->pose), hips), up);

		if (vec3_dot(spine, vec3_unit(vec3_sub(hips, ankles), up)) > 0.85)
			return spine;
	}
	return up;
}

/* Only a joint that is free to move, and the doll's own, can be a body. */
static void
cast(struct doll *doll, int bone, enum role role)
{
	struct member *member = bone == NO_BONE ? NULL : &doll->members[bone];

	if (member && member->is_inside && member->node->kind == KIND_JOINT &&
	    thing_int(member->node, KEY_TYPE) != JOINT_FIXED &&
	    !thing_find(member->node, KEY_MIMIC))
		member->role = role;
}

/* Of the joints from `low` up to but not at `stop`, the one that is so far along from that. */
static int
joint_along(const struct bone *bones, int low, int stop, double share)
{
	double whole = 0, least = INFINITY;
	int best = NO_BONE;

	for (int i = low; i > stop; i = bones[i].parent)
		whole += bones[i].length;
	double along = whole;
	for (int i = low; i > stop; i = bones[i].parent) {
		if (fabs(along - share * whole) <= least) {
			least = fabs(along - share * whole);
			best = i;
		}
		along -= bones[i].length;
	}
	return best;
}

/* However many joints a rig has, a person bends at the waist, the neck and thrice in a limb. */
static void
cast_person(struct doll *doll, const struct human *human)
{
	const struct bone *bones = doll->skeleton.bones.items;
	const struct biped *form = &human->form;
	const int top = bones[form->pelvis].top;
	const int fork = skeleton_fork(&doll->skeleton, form->pelvis, form->chest);

	for (int i = top; i < doll_size(doll); i++)
		if (bones[i].top == top && bones[i].part != PART_TAIL)
			doll->members[i].human = human;
	cast(doll, top, ROLE_PELVIS);
	cast(doll, joint_along(bones, form->chest, fork, 0.5), ROLE_CHEST);
	cast(doll, joint_along(bones, form->head, form->chest, 0.65), ROLE_HEAD);
	for (int side = 0; side < 2; side++) {
		cast(doll, form->arms[side].upper, ROLE_ARM);
		cast(doll, form->arms[side].middle, ROLE_FOREARM);
		cast(doll, form->arms[side].end, ROLE_HAND);
		cast(doll, form->legs[side].upper, ROLE_THIGH);
		cast(doll, form->legs[side].middle, ROLE_SHIN);
		cast(doll, form->legs[side].end, ROLE_FOOT);
	}
}

/* The length of the links up to the body above. */
static double
distance_to_body(const struct doll *doll, int bone)
{
	const struct bone *bones = doll->skeleton.bones.items;
	double distance = 0;

	for (; bones[bone].is_linked && doll->members[bone].role == ROLE_NONE;
	     bone = bones[bone].parent)
		distance += bones[bone].length;
	return doll->members[bone].role == ROLE_NONE ? INFINITY : distance;
}

/* Every hinge and slider of a mechanism counts. Short bones in a row are taken several at a time.
 */
static bool
matters(const struct doll *doll, int index)
{
	const struct bone *bones = doll->skeleton.bones.items, *bone = &bones[index];
	const struct member *member = &doll->members[index];
	const double least = least_bone * bones[bone->top].reach;
	const double length =
		fmax(member->span, bone->heir == NO_BONE ? 0 : bones[bone->heir].length);

	if (member->node->kind != KIND_JOINT)
		return false;
	const int type = thing_int(member->node, KEY_TYPE);
	if (type == JOINT_HINGE || type == JOINT_SLIDER)
		return true;
	if (!bone->is_body || bone->part == PART_TWIST)
		return false;
	return !bone->is_linked || length >= least ||
	       (length > 0 && bone->reach >= least && distance_to_body(doll, index) >= least);
}

/* The top of a figure is loose, unless it is a mechanism's mount or has been told otherwise. */
static void
cut_loose(struct doll *doll, int top, const struct thing *node)
{
	const struct bone *bones = doll->skeleton.bones.items;
	struct member *member = &doll->members[top];

	member->is_loose = thing_real_or(member->node, KEY_LOOSE,
	                                 thing_real_or(node, KEY_LOOSE, member->wants_limits)) != 0;
	member->wants_limits = false;
	for (int i = bones[top].parent; i != NO_BONE && member->is_loose; i = bones[i].parent)
		doll->members[i].role = ROLE_NONE;
}

static bool
cast_all(struct doll *doll, const struct thing *node)
{
	const struct bone *bones = doll->skeleton.bones.items;
	bool has_body = false;

	for (size_t i = 0; i < doll->mannequin.humans.count; i++)
		cast_person(doll, &doll->mannequin.humans.items[i]);
	for (int i = 0; i < doll_size(doll); i++) {
		if (!doll->members[i].human && matters(doll, i))
			cast(doll, i, ROLE_OTHER);
		if (doll->members[i].role != ROLE_NONE && bones[i].is_body && !bones[i].is_linked)
			cut_loose(doll, i, node);
	}
	for (int i = 0; i < doll_size(doll); i++) {
		struct member *member = &doll->members[i];

		member->carrier = member->role != ROLE_NONE ? i : doll_body_above(doll, i);
		has_body |= member->role != ROLE_NONE;
	}
	return has_body;
}

static bool
refuse(const struct thing *node, struct error *err)
{
	return error_at(
		err, node->where,
		"\"%.60s\" cannot be a rag doll: no joint at or under it has a bone to move",
		node->name);
}

bool
doll_open(struct doll *doll, struct scene *scene, const struct thing *node, struct error *err)
{
	specks skin = {0};

	doll->id = node->id;
	doll->name = memory_copy_text(node->name, err);
	if (!doll->name || !find_skeleton(doll, scene, node, err))
		return false;
	if (doll_size(doll) == 0)
		return refuse(node, err);
	doll->members = memory_new(doll->skeleton.bones.count, sizeof *doll->members, err);
	doll->pose = memory_new(doll->skeleton.bones.count, sizeof *doll->pose, err);
	if (!doll->members || !doll->pose)
		return false;
	skeleton_read_pose(&doll->skeleton, scene, doll->pose);
	enrol(doll, scene, node);
	flesh_survey(doll, scene, &skin, err);
	list_free(&skin);
	return !error_failed(err) &&
	       mannequin_fit(&doll->mannequin, &doll->skeleton, own_up(doll, scene_up(scene)),
	                     FIGURE_UNKNOWN, 1, err) &&
	       (cast_all(doll, node) || refuse(node, err));
}

void
doll_learn(struct doll *doll, struct vec3 up)
{
	for (size_t i = 0; i < doll->mannequin.humans.count; i++) {
		struct human *human = &doll->mannequin.humans.items[i];
		const struct biped form = human->form;

		human_fit(human, &doll->skeleton, &form, up);
	}
}

void
doll_free(struct doll *doll)
{
	for (size_t i = 0; i < doll->pads.count; i++)
		free(doll->pads.items[i]);
	list_free(&doll->pads);
	mannequin_free(&doll->mannequin);
	skeleton_free(&doll->skeleton);
	free(doll->members);
	free(doll->pose);
	free(doll->name);
	*doll = (struct doll){0};
}

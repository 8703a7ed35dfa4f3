#include "feet/census.h"

#include <string.h>

#include "anim/biped.h"
#include "anim/posing.h"

struct census {
	walker_list *walkers;
	const struct skeleton *skeleton;
	const struct bone *bones;
	const struct scene *scene;
};

static const struct thing *
node_of(const struct census *census, int bone)
{
	return scene_find(census->scene, census->bones[bone].name);
}

static bool
can_turn(const struct census *census, int bone)
{
	const struct thing *node = node_of(census, bone);

	return node->kind != KIND_JOINT ||
	       (thing_int(node, KEY_TYPE) != JOINT_FIXED &&
	        thing_int(node, KEY_TYPE) != JOINT_SLIDER && !thing_target(node, KEY_MIMIC));
}

static double
distance(const struct census *census, int from, int to)
{
	return vec3_length(bones_apart(skeleton_pose(census->skeleton, 0), from, to));
}

/* The next joint up a leg that bends it, passing over twist bones and those that are very near. */
static int
joint_above(const struct census *census, int bone)
{
	const struct bone *bones = census->bones;

	for (int at = bone; at != NO_BONE && bones[at].is_linked;) {
		at = bones[at].parent;
		if (bones[at].part != PART_TWIST && can_turn(census, at) &&
		    distance(census, at, bone) > 0.03 * bones[bones[at].top].reach)
			return at;
	}
	return NO_BONE;
}

/* The next point along a foot, if turning this one can move it. */
static int
point_below(const struct census *census, int bone)
{
	int at = bone != NO_BONE && can_turn(census, bone) ? census->bones[bone].heir : NO_BONE;

	while (at != NO_BONE && census->bones[at].length < 1e-3 * census->bones[bone].reach)
		at = census->bones[at].heir;
	return at != NO_BONE && census->bones[at].length > 0 ? at : NO_BONE;
}

/* The way that a hinge's limits let it bend furthest, in the world; zero if they do not tell. */
static struct vec3
bend_allowed(const struct thing *knee, const struct affine *world)
{
	if (!posing_is_hinge(knee))
		return vec3(0, 0, 0);
	const double lean = thing_real_or(knee, KEY_MIN, -360) + thing_real_or(knee, KEY_MAX, 360);

	return vec3_unit(affine_vector(world, vec3_scale(thing_vector(knee, KEY_AXIS), lean)),
	                 vec3(0, 0, 0));
}

/* The motion shows how a knee bends. If it never does, limits tell, or it goes toward the toe. */
static struct vec3
learn_bend_axis(const struct census *census, const int joints[LEG_JOINT_COUNT])
{
	const int hip = joints[LEG_HIP], knee = joints[LEG_KNEE], ankle = joints[LEG_ANKLE];
	const struct vec3 none = {0}, ahead = vec3_cross(vec3_axis(0), scene_up(census->scene));
	struct vec3 sum = {0};
	struct affine in;

	for (size_t i = 0; i < census->skeleton->pose_count; i++) {
		const struct affine *pose = skeleton_pose(census->skeleton, i);

		if (!affine_invert(&pose[hip], &in))
			continue;
		const struct vec3 foot = joints[LEG_TOE] == NO_BONE
		                                 ? ahead
		                                 : bones_apart(pose, ankle, joints[LEG_TOE]);
		const struct vec3 thigh =
			vec3_unit(affine_vector(&in, bones_apart(pose, hip, knee)), none);
		const struct vec3 shin =
			vec3_unit(affine_vector(&in, bones_apart(pose, knee, ankle)), none);
		const struct vec3 shown = vec3_cross(thigh, shin);
		const struct vec3 allowed =
			affine_vector(&in, bend_allowed(node_of(census, knee), &pose[knee]));
		const struct vec3 likely = vec3_cross(affine_vector(&in, foot), thigh);

		sum = vec3_step(sum, shown, vec3_dot(shown, shown));
		sum = vec3_step(sum, vec3_unit(allowed, vec3_unit(likely, none)), 1e-3);
	}
	return vec3_unit(sum, vec3_axis(0));
}

/* Legs that hang straight from a shape have that for their body. */
static struct walker *
walker_for(const struct census *census, int hip, struct error *err)
{
	const int top = census->bones[hip].top;
	const struct thing *root = node_of(census, top);
	walker_list *walkers = census->walkers;

	if (census->bones[top].child_count < 2 && census->bones[top].side != SIDE_MIDDLE &&
	    root->parent)
		root = root->parent;
	for (size_t i = 0; i < walkers->count; i++)
		if (strcmp(walkers->items[i].root, root->name) == 0)
			return &walkers->items[i];
	const struct walker walker = {.up = scene_up(census->scene),
	                              .fps = rate_value(scene_rate(census->scene))};
	if (!list_push(walkers, walker, err))
		return NULL;
	struct walker *added = &walkers->items[walkers->count - 1];
	added->root = memory_copy_text(root->name, err);
	return added->root ? added : NULL;
}

/* Two feet cannot share a leg, or a part of one. */
static bool
is_taken(const struct walker *walker, const struct foot *foot)
{
	for (size_t i = 0; i < walker->feet.count; i++)
		for (int a = LEG_HIP; a <= LEG_ANKLE; a++)
			for (int b = LEG_HIP; b <= LEG_ANKLE; b++)
				if (walker->feet.items[i].names[a] == foot->names[b])
					return true;
	return false;
}

/* False if the bone has no leg above it, or on error. */
static bool
add_foot(const struct census *census, int ankle, struct error *err)
{
	const int knee = joint_above(census, ankle), hip = joint_above(census, knee);
	const int toe = point_below(census, ankle);
	const int joints[LEG_JOINT_COUNT] = {hip, knee, ankle, toe, point_below(census, toe)};
	struct walker *walker = hip == NO_BONE ? NULL : walker_for(census, hip, err);

	if (!walker)
		return false;
	struct foot foot = {.bend_axis = learn_bend_axis(census, joints), .tape.err = err};
	for (int i = 0; i < LEG_JOINT_COUNT && joints[i] != NO_BONE; i++) {
		foot.names[i] = census->bones[joints[i]].name;
		foot.last = i > LEG_ANKLE ? (enum point)(i - LEG_ANKLE) : POINT_ANKLE;
	}
	if (is_taken(walker, &foot))
		return true;
	walker->leg =
		fmax(walker->leg, distance(census, hip, knee) + distance(census, knee, ankle));
	return list_push(&walker->feet, foot, err);
}

static bool
add_asked(const struct census *census, const char *name, struct error *err)
{
	if (!scene_require(census->scene, name, err))
		return error_prefix(err, NOWHERE, "--foot: ");
	for (int i = 0; i < (int)census->skeleton->bones.count; i++)
		if (strcmp(census->bones[i].name, name) == 0 && add_foot(census, i, err))
			return true;
	return error_set(err, "--foot: \"%.60s\" is no ankle: it needs a knee and a hip above it",
	                 name);
}

static bool
is_under_foot(const struct bone *bones, int bone)
{
	while ((bone = bones[bone].parent) != NO_BONE)
		if (bones[bone].part == PART_FOOT)
			return true;
	return false;
}

/* The mean height of the far end of a limb. */
static double
end_height(const struct census *census, const struct limb *limb)
{
	int end = limb->end;
	double sum = 0;

	while (census->bones[end].heir != NO_BONE)
		end = census->bones[end].heir;
	for (size_t i = 0; i < census->skeleton->pose_count; i++)
		sum += vec3_dot(skeleton_pose(census->skeleton, i)[end].origin,
		                scene_up(census->scene));
	return sum / (double)census->skeleton->pose_count;
}

/* The legs of a body with four limbs, and the arms too of a beast that walks on them. */
static void
add_by_form(const struct census *census, int top, struct error *err)
{
	const struct vec3 up = scene_up(census->scene);
	struct biped body;
	const bool is_person = biped_find(census->skeleton, top, up, &body);

	if (!is_person && !biped_find_limbs(census->skeleton, top, up, &body))
		return;
	for (int side = 0; side < 2; side++) {
		const struct limb *leg = &body.legs[side], *arm = &body.arms[side];
		const double gap = end_height(census, arm) - end_height(census, leg);

		add_foot(census, leg->end, err);
		if (!is_person && gap < 0.3 * limb_length(leg))
			add_foot(census, arm->end, err);
	}
}

static void
add_found(const struct census *census, struct error *err)
{
	const struct bone *bones = census->bones;
	const int count = (int)census->skeleton->bones.count;

	for (int i = 0; i < count && !error_failed(err); i++)
		if (bones[i].is_body && bones[i].part == PART_FOOT && !is_under_foot(bones, i))
			add_foot(census, i, err);
	for (int i = 0; i < count && !error_failed(err); i++)
		if (bones[i].top == i && bones[i].reach > 0)
			add_by_form(census, i, err);
}

/* Whether the bones change their places among themselves, and yet none ever turns. */
static bool
is_mere_points(const struct skeleton *skeleton)
{
	bool moves = false;

	for (size_t i = 1; i < skeleton->pose_count; i++) {
		const struct affine *first = skeleton_pose(skeleton, 0);
		const struct affine *pose = skeleton_pose(skeleton, i);

		for (int j = 0; j < (int)skeleton->bones.count; j++) {
			const int parent = skeleton->bones.items[j].parent;
			const bool is_joined = skeleton->bones.items[j].is_linked;
			const int other = is_joined ? parent : 0;

			if (vec3_distance(pose[j].x, first[j].x) > 0 ||
			    vec3_distance(pose[j].y, first[j].y) > 0)
				return false;
			moves |=
				(is_joined || skeleton->bones.items[j].reach == 0) &&
				vec3_distance(bones_apart(pose, other, j),
			                      bones_apart(first, other, j)) > 1e-4 * skeleton->size;
		}
	}
	return moves;
}

bool
census_take(walker_list *walkers, const struct plant_params *params,
            const struct skeleton *skeleton, const struct scene *scene, struct error *err)
{
	const struct census census = {walkers, skeleton, skeleton->bones.items, scene};

	if (is_mere_points(skeleton))
		return error_set(err, "the clip has points that move but no joints that turn; "
		                      "pipe it through ik --fit first");
	for (size_t i = 0; i < params->foot_count; i++)
		if (!add_asked(&census, params->feet[i], err))
			return false;
	if (params->foot_count == 0)
		add_found(&census, err);
	if (walkers->count == 0)
		return error_set(err, "found no feet to plant; name each ankle with --foot");
	return !error_failed(err);
}

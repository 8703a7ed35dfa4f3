/* Which bone of one person stands for which of another, whatever their names and their number. */
#include "anim/matcher.h"

static size_t
target_index(const struct matcher *matcher, int bone)
{
	return matcher_node(matcher->job->trial, &matcher->target, bone)->index;
}

static void
match_bones(struct matcher *matcher, int from, int to)
{
	const struct person *source = &matcher->retarget->source;
	const struct match match = {
		.from = matcher_node(matcher->job->source_rest, source, from)->index,
		.to = target_index(matcher, to),
		.bone = from,
		.offset = quat_mul(person_trim(source, from),
	                           quat_inverse(person_node_trim(&matcher->target, to))),
	};

	matcher->plans[match.to] = (struct plan){match, PLAN_ANATOMY};
}

/* The bones from one down to another, and the length of the links between. */
struct chain {
	const struct bone *bones;
	int base, end;
	double length;
};

/* The chain to `end` from where it parts with the way to `other`. */
static struct chain
chain_of(const struct person *person, int other, int end)
{
	struct chain chain = {person->skeleton.bones.items,
	                      skeleton_fork(&person->skeleton, other, end), end, 0};

	for (int bone = end; bone != chain.base; bone = chain.bones[bone].parent)
		chain.length += chain.bones[bone].length;
	return chain;
}

/* The bone that turns the link which lies this share of the way back from the end. */
static int
bone_behind(const struct chain *chain, double share)
{
	int bone = chain->end;

	for (double left = share * chain->length; left >= 0 && bone != chain->base;) {
		left -= chain->bones[bone].length;
		bone = chain->bones[bone].parent;
	}
	return bone;
}

/* Spines and necks have any number of bones, so each goes by the place of its middle. */
static void
match_chains(struct matcher *matcher, struct chain from, struct chain to)
{
	double behind = 0;

	for (int bone = to.end; bone != to.base; bone = to.bones[bone].parent) {
		const double length = to.bones[bone].length;

		if (to.bones[bone].parent != to.base && to.length > 0)
			match_bones(matcher, bone_behind(&from, (behind + length / 2) / to.length),
			            to.bones[bone].parent);
		behind += length;
	}
	if (to.end != to.base)
		match_bones(matcher, from.end, to.end);
}

static void
match_limbs(struct matcher *matcher, const struct limb *from, const struct limb *to)
{
	match_bones(matcher, from->upper, to->upper);
	match_bones(matcher, from->middle, to->middle);
	match_bones(matcher, from->end, to->end);
}

static void
match_side(struct matcher *matcher, int side)
{
	const struct person *source = &matcher->retarget->source, *target = &matcher->target;
	const struct bone *from = source->skeleton.bones.items, *to = target->skeleton.bones.items;
	const struct limb *from_arm = &source->biped.arms[side], *arm = &target->biped.arms[side];
	const struct limb *from_leg = &source->biped.legs[side], *leg = &target->biped.legs[side];
	const int from_toe = from[from_leg->end].heir, toe = to[leg->end].heir;
	const bool has_toes = from_toe != NO_BONE && toe != NO_BONE;

	match_limbs(matcher, from_arm, arm);
	match_limbs(matcher, from_leg, leg);
	if (to[arm->upper].parent != arm->hub)
		match_bones(matcher, from[from_arm->upper].parent, to[arm->upper].parent);
	if (has_toes && matcher_node(matcher->job->trial, target, toe)->kind == KIND_JOINT)
		match_bones(matcher, from_toe, toe);
	matcher->retarget->feet[side] = (struct footing){
		.hip = target_index(matcher, leg->upper),
		.knee = target_index(matcher, leg->middle),
		.ankle = target_index(matcher, leg->end),
		.toe = target_index(matcher, has_toes ? toe : leg->end),
		.from_ankle = from_leg->end,
		.from_toe = has_toes ? from_toe : from_leg->end,
		.foot_trim = person_node_trim(target, leg->end),
		.thigh_trim = person_node_trim(target, leg->upper),
	};
}

void
matcher_plan_people(struct matcher *matcher)
{
	struct retarget *retarget = matcher->retarget;
	const struct person *source = &retarget->source, *target = &matcher->target;
	const struct biped *from = &source->biped, *to = &target->biped;
	const struct chain spine = chain_of(target, to->pelvis, to->chest);

	match_bones(matcher, from->pelvis, spine.base);
	match_bones(matcher, from->pelvis, to->pelvis);
	match_chains(matcher, chain_of(source, from->pelvis, from->chest), spine);
	match_chains(matcher, chain_of(source, from->chest, from->head),
	             chain_of(target, to->chest, to->head));
	match_side(matcher, 0);
	match_side(matcher, 1);
	retarget->root = matcher->plans[target_index(matcher, spine.base)].match;
	retarget->travels = true;
	retarget->scale = target->leg / source->leg;
	retarget->lift = vec3_scale(retarget->up,
	                            target->rest_height - retarget->scale * source->ankle_height);
}

/* Finding which node of the target stands for which of the source, and how their axes differ. */
#include "anim/retarget.h"
#include "scene/name_list.h"

enum { SAMPLES = 48 };

/* The tables are by index into the target's things. */
struct matcher {
	struct retarget *retarget;
	const struct retarget_job *job;
	struct person target;
	struct plan {
		struct match match;
		enum { PLAN_NONE, PLAN_ANATOMY, PLAN_PAIR } by;
	} * plans;
};

static const struct thing *
node_of(const struct scene *scene, const struct person *person, int bone)
{
	return scene_find(scene, person->skeleton.bones.items[bone].name);
}

/* People */

static size_t
target_index(const struct matcher *matcher, int bone)
{
	return node_of(matcher->job->trial, &matcher->target, bone)->index;
}

static void
match_bones(struct matcher *matcher, int from, int to)
{
	const struct person *source = &matcher->retarget->source;
	const struct match match = {
		.from = node_of(matcher->job->source_rest, source, from)->index,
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
	struct chain chain = {person->skeleton.bones.items, end, end, 0};

	while (chain.base != other) {
		if (chain.base > other) {
			chain.length += chain.bones[chain.base].length;
			chain.base = chain.bones[chain.base].parent;
		} else {
			other = chain.bones[other].parent;
		}
	}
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
	if (has_toes && node_of(matcher->job->trial, target, toe)->kind == KIND_JOINT)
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

static void
match_people(struct matcher *matcher)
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

/* Pairs */

static void
plan_pair(struct matcher *matcher, const struct thing *from, const struct thing *to)
{
	const struct match match = {from->index, to->index, NO_BONE, QUAT_IDENTITY};

	matcher->plans[to->index] = (struct plan){match, PLAN_PAIR};
}

static bool
plan_given_pairs(struct matcher *matcher, struct error *err)
{
	const struct scene *const scenes[] = {matcher->job->source_rest, matcher->job->trial};
	const struct thing *nodes[2];
	const char *rest = matcher->job->pairs;
	struct buffer name = {0};

	for (int i = 0; name_list_next(&rest, &name); i = !i) {
		nodes[i] = puppet_find(scenes[i], buffer_text(&name), err);
		if (nodes[i] && !thing_is_node(nodes[i]))
			error_set(err, "\"%.60s\" is not a node", nodes[i]->name);
		if (!nodes[i] || error_failed(err)) {
			error_prefix(err, NOWHERE, "pairs, in the %s: ", i ? "target" : "clip");
			break;
		}
		if (i == 1)
			plan_pair(matcher, nodes[0], nodes[1]);
	}
	buffer_free(&name);
	return !error_failed(err);
}

/* Two people have been matched already, all but their fingers. */
static void
plan_namesakes(struct matcher *matcher)
{
	const struct skeleton *skeleton = &matcher->target.skeleton;

	for (int i = 0; i < (int)skeleton->bones.count; i++) {
		const struct bone *bone = &skeleton->bones.items[i];
		const struct thing *to = node_of(matcher->job->trial, &matcher->target, i);
		const struct thing *from =
			puppet_namesake(matcher->job->trial, to, matcher->job->source_rest);
		const bool is_finger = bone->part == PART_FINGER || bone->part == PART_THUMB;

		if (from && thing_is_node(from) && bone->is_body &&
		    matcher->plans[to->index].by == PLAN_NONE &&
		    (is_finger || !matcher->retarget->has_legs))
			plan_pair(matcher, from, to);
	}
}

static const struct plan *
plan_above(const struct matcher *matcher, const struct thing *node)
{
	for (node = node->parent; node; node = node->parent)
		if (matcher->plans[node->index].by != PLAN_NONE)
			return &matcher->plans[node->index];
	return NULL;
}

/* From one match's node to another's, in the source at rest or in the target. */
static struct vec3
link_between(const struct matcher *matcher, const struct match *a, const struct match *b,
             bool in_source)
{
	struct thing *const *things =
		(in_source ? matcher->job->source_rest : matcher->job->trial)->things.items;
	const struct vec3 link = vec3_sub(things[in_source ? b->from : b->to]->pose.world.origin,
	                                  things[in_source ? a->from : a->to]->pose.world.origin);

	return in_source ? quat_rotate(matcher->retarget->tilt, link) : link;
}

/* The turn about up that best lays the target's paired nodes over the source's. */
static struct quat
best_heading(const struct matcher *matcher, const struct match *root)
{
	const struct vec3 up = matcher->retarget->up;
	double along = 0, across = 0;

	for (size_t i = 0; i < matcher->job->trial->things.count; i++) {
		const struct match *match = &matcher->plans[i].match;

		if (matcher->plans[i].by == PLAN_NONE)
			continue;
		const struct vec3 from = link_between(matcher, root, match, true);
		const struct vec3 to = vec3_reject(link_between(matcher, root, match, false), up);
		along += vec3_dot(to, from);
		across += vec3_dot(vec3_cross(to, from), up);
	}
	return quat_about(up, atan2(across, along) / radians(1));
}

/* The next match down from this one, or NULL if there are several or none. */
static const struct match *
only_next(const struct matcher *matcher, const struct plan *plan)
{
	const struct scene *trial = matcher->job->trial;
	const struct match *next = NULL;

	for (size_t i = 0; i < trial->things.count; i++) {
		if (matcher->plans[i].by == PLAN_NONE ||
		    plan_above(matcher, trial->things.items[i]) != plan)
			continue;
		if (next)
			return NULL;
		next = &matcher->plans[i].match;
	}
	return next;
}

/* A bone that leads to just one other is swung to lie as the source's does: a T becomes an A. */
static struct quat
best_swing(const struct matcher *matcher, const struct plan *plan)
{
	const struct match *next = only_next(matcher, plan);

	return next ? quat_between(link_between(matcher, &plan->match, next, false),
	                           link_between(matcher, &plan->match, next, true))
	            : QUAT_IDENTITY;
}

/* Poses a pair's node in the trial, by giving it this turn in the world besides the one that it
 * has. */
static bool
correct(const struct matcher *matcher, struct match *match, struct quat turn, struct error *err)
{
	const struct retarget_job *job = matcher->job;
	const struct quat from = quat_mul(matcher->retarget->tilt,
	                                  job->source_rest->things.items[match->from]->pose.turn);

	match->offset = quat_mul(quat_inverse(from),
	                         quat_mul(turn, job->trial->things.items[match->to]->pose.turn));
	return retarget_turn(matcher->retarget, match, job->source_rest, job->trial, err);
}

/* The trial is posed after the source at rest, from the top down. That shows each pair's offset. */
static bool
adopt_plan(struct matcher *matcher, const struct plan *plan, struct error *err)
{
	struct retarget *retarget = matcher->retarget;
	struct match match = plan->match;

	if (!retarget->has_legs && retarget->matches.count == 0) {
		retarget->root = match;
		correct(matcher, &match, best_heading(matcher, &match), err);
	}
	if (plan->by == PLAN_PAIR)
		correct(matcher, &match, best_swing(matcher, plan), err);
	else
		retarget_turn(retarget, &match, matcher->job->source_rest, matcher->job->trial,
		              err);
	return !error_failed(err) && list_push(&retarget->matches, match, err);
}

/* How a body that is no person meets the ground. */
struct ground {
	double height;              /* the least that any matched node has */
	const struct match *lowest; /* that node's */
	double roam;                /* how far the first match moves */
};

static bool
find_ground(const struct retarget *retarget, struct puppet *puppet, bool is_source,
            struct ground *ground, struct error *err)
{
	struct vec3 first = {0};

	*ground = (struct ground){.height = INFINITY, .lowest = retarget->matches.items};
	for (int sample = 0; sample < SAMPLES && puppet_sample(puppet, sample, SAMPLES, err);
	     sample++)
		for (size_t i = 0; i < retarget->matches.count; i++) {
			const struct match *match = &retarget->matches.items[i];
			const struct vec3 place =
				puppet->scene.things.items[is_source ? match->from : match->to]
					->pose.world.origin;

			if (i == 0 && sample == 0)
				first = place;
			if (i == 0)
				ground->roam = fmax(ground->roam, vec3_distance(first, place));
			if (vec3_dot(place, puppet->up) < ground->height) {
				ground->height = vec3_dot(place, puppet->up);
				ground->lowest = match;
			}
		}
	return !error_failed(err);
}

/* Travel is scaled by the limb that reaches the ground: its links below the one at the trunk. */
static bool
scale_travel(struct matcher *matcher, struct error *err)
{
	struct retarget *retarget = matcher->retarget;
	struct ground from, to;
	double lengths[2] = {0};

	if (!find_ground(retarget, matcher->job->source, true, &from, err) ||
	    !find_ground(retarget, matcher->job->target, false, &to, err))
		return false;
	for (const struct match *match = from.lowest;;) {
		const struct plan *above =
			plan_above(matcher, matcher->job->trial->things.items[match->to]);

		if (!above || (lengths[0] > 0 && !only_next(matcher, above)))
			break;
		lengths[0] += vec3_length(link_between(matcher, &above->match, match, true));
		lengths[1] += vec3_length(link_between(matcher, &above->match, match, false));
		match = &above->match;
	}
	retarget->travels = from.roam > 1e-6 * lengths[0];
	retarget->scale = lengths[0] > 0 ? lengths[1] / lengths[0] : 1;
	retarget->lift = vec3_scale(retarget->up, to.height - retarget->scale * from.height);
	return true;
}

static bool
match_all(struct matcher *matcher, struct error *err)
{
	struct retarget *retarget = matcher->retarget;
	const struct scene *trial = matcher->job->trial;

	retarget->has_legs = retarget->source.found && matcher->target.found;
	skeleton_read_pose(&retarget->source.skeleton, matcher->job->source_rest,
	                   retarget->source.pose);
	if (retarget->has_legs)
		match_people(matcher);
	if (retarget->has_legs || !*matcher->job->pairs)
		plan_namesakes(matcher);
	plan_given_pairs(matcher, err);
	for (size_t i = 0; i < trial->nodes.count && !error_failed(err); i++)
		if (matcher->plans[trial->nodes.items[i]->index].by != PLAN_NONE)
			adopt_plan(matcher, &matcher->plans[trial->nodes.items[i]->index], err);
	if (retarget->matches.count == 0)
		return error_set(err,
		                 "the %s is not a person, and the two share no joint's name; "
		                 "give pairs=FROM,TO,...",
		                 retarget->source.found ? "target" : "clip");
	return !error_failed(err) && (retarget->has_legs || scale_travel(matcher, err));
}

bool
retarget_match(struct retarget *retarget, const struct retarget_job *job, struct error *err)
{
	struct matcher matcher = {
		.retarget = retarget,
		.job = job,
		.plans = memory_new(job->trial->things.count, sizeof *matcher.plans, err),
	};

	retarget->up = job->target->up;
	retarget->tilt = quat_between(job->source->up, job->target->up);
	const bool matched = matcher.plans && person_study(&retarget->source, job->source, err) &&
	                     person_study(&matcher.target, job->target, err) &&
	                     match_all(&matcher, err);
	person_free(&matcher.target);
	free(matcher.plans);
	return matched;
}

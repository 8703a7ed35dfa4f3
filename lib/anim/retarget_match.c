/* Finding which node of the target stands for which of the source, and how their axes differ. */
#include "anim/matcher.h"
#include "scene/name_list.h"

enum { SAMPLES = 48 };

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
		const struct thing *to = matcher_node(matcher->job->trial, &matcher->target, i);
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
	return quat_about(up, in_degrees(atan2(across, along)));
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
		matcher_plan_people(matcher);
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

#include "ik/goals.h"

#include "anim/posing.h"
#include "scene/pose.h"

static void
measure_chain(const struct rig *rig, const struct chains *chains, const struct chain *chain,
              struct goal *goal)
{
	const struct thing *last = chain->end;

	goal->is_bounded = !chain->is_free && !chain->is_rerooted;
	for (size_t i = 0; i < chain->count; i++) {
		const struct thing *joint = chains->joints.items[chain->first + i];

		goal->reach += vec3_distance(posing_place(last), posing_place(joint));
		goal->is_bounded &= rig_link_of(rig, joint)->type != JOINT_SLIDER;
		last = joint;
	}
	goal->base = rig_place_of(rig, last);
}

/* The joint above a link whose distance from it, along the links, is nearest to this. */
static int
joint_near(const struct rig *rig, int from, int last, double distance)
{
	const struct link *links = rig->links.items;
	int best = NO_LINK;
	double along = 0, least = INFINITY;

	for (int i = from; i != last && links[i].parent != NO_LINK; i = links[i].parent) {
		const int above = links[i].parent;

		along +=
			vec3_distance(posing_place(links[i].node), posing_place(links[above].node));
		if (links[above].own_freedoms > 0 && along > 0 && fabs(along - distance) < least) {
			least = fabs(along - distance);
			best = above;
		}
	}
	return best;
}

static bool
is_above(const struct rig *rig, int link, int below)
{
	while (below != NO_LINK && rig->links.items[below].parent != link)
		below = rig->links.items[below].parent;
	return link != NO_LINK && below != NO_LINK;
}

static bool
find_limb(const struct rig *rig, const struct chain *chain, struct goal *goal, struct error *err)
{
	const struct thing *named = thing_target(chain->goal, KEY_ELBOW);
	const int last = chain->is_rerooted ? NO_LINK : goal->base;

	goal->pole = posing_place(thing_target(chain->goal, KEY_POLE));
	goal->elbow =
		named ? rig_place_of(rig, named)
		      : joint_near(rig, goal->end, last, chain->is_rerooted ? 0 : goal->reach / 2);
	if (is_above(rig, goal->elbow, goal->end))
		goal->shoulder =
			joint_near(rig, goal->elbow, last,
		                   vec3_distance(posing_place(rig->links.items[goal->elbow].node),
		                                 posing_place(chain->end)));
	return goal->shoulder != NO_LINK || error_at(err, chain->goal->where,
	                                             "goal \"%.60s\": its pole needs an elbow, a "
	                                             "joint between its base and its end",
	                                             chain->goal->name);
}

static bool
add_goal(struct rig *rig, const struct chains *chains, const struct chain *chain, struct error *err)
{
	const struct thing *node = chain->goal;
	struct goal goal = {.node = node,
	                    .type = thing_find(node, KEY_AIM) ? GOAL_AIM
	                            : goal_turns(node)        ? GOAL_POSE
	                                                      : GOAL_PLACE,
	                    .end = rig_place_of(rig, chain->end),
	                    .position = posing_place(node),
	                    .turn = node->pose.turn,
	                    .aim = thing_vector_or(node, KEY_AIM, vec3(0, 0, 0)),
	                    .weight = chain->weight,
	                    .force = sqrt(thing_real(node, KEY_PRIORITY)),
	                    .shoulder = NO_LINK,
	                    .elbow = NO_LINK};

	measure_chain(rig, chains, chain, &goal);
	rig->reach = fmax(rig->reach, goal.reach);
	rig->firm_count += goal.weight == 1;
	return (!thing_target(node, KEY_POLE) || find_limb(rig, chain, &goal, err)) &&
	       list_push(&rig->goals, goal, err);
}

/* Moves a goal to the mean of itself and its rivals. */
static void
meet_rivals(struct goal *goal, const struct chain *chain, const struct chain *team, size_t count)
{
	double sum = thing_real(chain->goal, KEY_WEIGHT) * thing_real(chain->goal, KEY_PRIORITY);

	for (const struct chain *other = team; other < team + count; other++) {
		if (!chains_are_rivals(chain, other))
			continue;
		const double pull =
			thing_real(other->goal, KEY_WEIGHT) * thing_real(other->goal, KEY_PRIORITY);

		sum += pull;
		goal->position = vec3_mix(goal->position, posing_place(other->goal), pull / sum);
		if (goal_turns(other->goal))
			goal->turn = quat_slerp(goal->turn, other->goal->pose.turn, pull / sum);
	}
}

/*
 * The least turn that faces something behind would tip an eye over. So the balls of an aim prefer
 * to share a turn about the vertical, unless it looks nearly up or down.
 */
static void
stay_level(struct rig *rig, const struct chains *chains, const struct chain *chain,
           const struct goal *goal, struct vec3 up)
{
	struct thing *const *joints = chains->joints.items + chain->first;
	const struct vec3 from =
		vec3_reject(vec3_unit(affine_vector(&chain->end->pose.world, goal->aim), up), up);
	const struct vec3 to =
		vec3_reject(vec3_unit(vec3_sub(goal->position, posing_place(chain->end)), up), up);
	const double turn = atan2(vec3_dot(up, vec3_cross(from, to)), vec3_dot(from, to)) *
	                    clamp(4 * fmin(vec3_length(from), vec3_length(to)) - 1, 0, 1);
	int balls = 0;

	for (size_t i = 0; i < chain->count; i++)
		balls += rig_link_of(rig, joints[i])->type == JOINT_BALL;
	for (size_t i = 0; i < chain->count; i++) {
		struct link *link = rig_link_of(rig, joints[i]);
		const struct vec3 axis =
			quat_rotate(quat_inverse(pose_above(link->node)->turn), up);

		if (link->type == JOINT_BALL)
			link->preferred.turn = quat_mul(
				quat_from_spin(vec3_scale(axis, turn / balls)), link->given.turn);
	}
}

bool
goals_add(struct rig *rig, const struct chains *chains, const struct chain *team, size_t count,
          struct vec3 up, struct error *err)
{
	for (size_t i = 0; i < count; i++) {
		if (!add_goal(rig, chains, &team[i], err))
			return false;
		meet_rivals(&rig->goals.items[i], &team[i], team, count);
		if (rig->goals.items[i].type == GOAL_AIM && !team[i].is_rerooted)
			stay_level(rig, chains, &team[i], &rig->goals.items[i], up);
	}
	return true;
}

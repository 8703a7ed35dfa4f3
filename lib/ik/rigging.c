#include "ik/rigging.h"

#include <string.h>

#include "scene/pose.h"

/* A free base moves this share of the rig's reach as readily as a joint turns a radian. */
#define STRIDE 0.5

static int
place_of(const struct rig *rig, const struct thing *node)
{
	return node ? rig->places.items[node->index] - 1 : NO_LINK;
}

static struct link *
link_of(const struct rig *rig, const struct thing *node)
{
	return &rig->links.items[place_of(rig, node)];
}

/* Adds the links that are missing between two nodes. */
static bool
add_links(struct rig *rig, const struct thing *top, struct thing *bottom, struct error *err)
{
	size_t count = 0;

	for (const struct thing *node = bottom;
	     node != top->parent && place_of(rig, node) == NO_LINK; node = node->parent)
		count++;
	if (!list_reserve(&rig->links, rig->links.count + count, err))
		return false;
	rig->links.count += count;
	for (size_t i = 0; i < count; i++, bottom = bottom->parent) {
		rig->links.items[rig->links.count - 1 - i].node = bottom;
		rig->places.items[bottom->index] = (int)(rig->links.count - i);
	}
	return true;
}

static size_t
depth_of(const struct thing *node)
{
	size_t depth = 0;

	for (; node; node = node->parent)
		depth++;
	return depth;
}

static void
fix(const struct rig *rig, struct link *link)
{
	const int parent = place_of(rig, link->node->parent);

	link_fix(link, link->node, parent != NO_LINK ? &rig->links.items[parent] : NULL);
	link->parent = parent;
}

/* Chains that share nodes all hang from the highest of their tops. */
static bool
list_links(struct rig *rig, const struct chain *team, size_t count, struct error *err)
{
	const struct thing *top = team->top;

	for (size_t i = 1; i < count; i++)
		if (depth_of(team[i].top) < depth_of(top))
			top = team[i].top;
	for (size_t i = 0; i < count; i++)
		if (!add_links(rig, top, team[i].end, err) ||
		    !add_links(rig, top, team[i].base, err))
			return false;
	for (size_t i = 0; i < rig->links.count; i++)
		fix(rig, &rig->links.items[i]);
	return true;
}

static bool
loosen(struct rig *rig, const struct chain *chain, const struct thing *node, struct recall *recall,
       struct error *err)
{
	struct link *link = link_of(rig, node);
	const double weight = thing_real(chain->goal, KEY_WEIGHT);

	if (!link->is_firm && link->part_weight == 0) {
		const struct past *past = recall_find(recall, node, err);

		if (!past)
			return false;
		link_loosen(link, past->declared.turn, rig->metre);
	}
	link->is_firm |= weight == 1;
	link->part_weight = fmax(link->part_weight, weight < 1 ? weight : 0);
	link->prefer = fmax(link->prefer, thing_find(chain->goal, KEY_AIM) != NULL);
	return true;
}

static bool
plant(struct rig *rig, const struct chain *chain, struct error *err)
{
	struct anchor *anchor = &rig->anchor;

	if (anchor->link != NO_LINK && anchor->link != place_of(rig, chain->base))
		return error_at(err, chain->goal->where,
		                "goal \"%.60s\": the skeleton is already re-rooted at \"%.60s\"; "
		                "hold \"%.60s\" with a goal of its own",
		                chain->goal->name, rig->links.items[anchor->link].node->name,
		                chain->base->name);
	anchor->link = place_of(rig, chain->base);
	anchor->top = place_of(rig, chain->top);
	anchor->weight = fmax(anchor->weight, thing_real(chain->goal, KEY_WEIGHT));
	rig->links.items[anchor->top].is_carried = true;
	rig->links.items[anchor->top].ease = 0;
	return true;
}

static bool
loosen_chain(struct rig *rig, const struct chains *chains, const struct chain *chain,
             struct recall *recall, struct error *err)
{
	for (size_t i = 0; i < chain->count; i++)
		if (!loosen(rig, chain, chains->joints.items[chain->first + i], recall, err))
			return false;
	if ((chain->is_free || chain->is_rerooted) && !loosen(rig, chain, chain->top, recall, err))
		return false;
	link_of(rig, chain->top)->travels |= chain->is_free;
	return !chain->is_rerooted || plant(rig, chain, err);
}

static const struct thing *
leader_of(const struct link *link)
{
	return link->own_freedoms == 1 ? thing_target(link->node, KEY_MIMIC) : NULL;
}

/* A mimic moves only with its leader, so one whose leader is out of the rig stays as it is. */
static void
number_freedoms(struct rig *rig)
{
	struct link *const links = rig->links.items, *const end = links + rig->links.count;

	rig->freedom_count = 0;
	for (struct link *link = links; link < end; link++) {
		link->freedom = rig->freedom_count;
		rig->freedom_count += leader_of(link) ? 0 : link_freedoms(link);
	}
	for (struct link *link = links; link < end; link++) {
		const int leader = place_of(rig, leader_of(link));

		if (leader != NO_LINK && links[leader].own_freedoms == 1) {
			link->leader = leader;
			link->travels = false;
			link->freedom = links[leader].freedom;
			link->ratio = thing_real(link->node, KEY_RATIO);
			link->offset = thing_real(link->node, KEY_OFFSET);
		} else if (leader_of(link)) {
			fix(rig, link);
		}
	}
}

static struct vec3
origin_of(const struct thing *node)
{
	return node->pose.world.origin;
}

static void
measure_chain(const struct rig *rig, const struct chains *chains, const struct chain *chain,
              struct goal *goal)
{
	const struct thing *last = chain->end;

	goal->is_bounded = !chain->is_free && !chain->is_rerooted;
	for (size_t i = 0; i < chain->count; i++) {
		const struct thing *joint = chains->joints.items[chain->first + i];

		goal->reach += vec3_distance(origin_of(last), origin_of(joint));
		goal->is_bounded &= link_of(rig, joint)->type != JOINT_SLIDER;
		last = joint;
	}
	goal->base = place_of(rig, last);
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

		along += vec3_distance(origin_of(links[i].node), origin_of(links[above].node));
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

	goal->pole = origin_of(thing_target(chain->goal, KEY_POLE));
	goal->elbow =
		named ? place_of(rig, named)
		      : joint_near(rig, goal->end, last, chain->is_rerooted ? 0 : goal->reach / 2);
	if (is_above(rig, goal->elbow, goal->end))
		goal->shoulder =
			joint_near(rig, goal->elbow, last,
		                   vec3_distance(origin_of(rig->links.items[goal->elbow].node),
		                                 origin_of(chain->end)));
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
	                    .end = place_of(rig, chain->end),
	                    .position = origin_of(node),
	                    .turn = node->pose.turn,
	                    .aim = thing_vector_or(node, KEY_AIM, vec3(0, 0, 0)),
	                    .weight = thing_real(node, KEY_WEIGHT),
	                    .force = sqrt(thing_real(node, KEY_PRIORITY)),
	                    .shoulder = NO_LINK,
	                    .elbow = NO_LINK};

	measure_chain(rig, chains, chain, &goal);
	rig->reach = fmax(rig->reach, goal.reach);
	rig->firm_count += goal.weight == 1;
	return (!thing_target(node, KEY_POLE) || find_limb(rig, chain, &goal, err)) &&
	       list_push(&rig->goals, goal, err);
}

/* Only the ratios of priorities matter, and lengths are measured by the longest chain. */
static void
choose_scales(struct rig *rig)
{
	double least = INFINITY;

	rig->reach = rig->reach > 1e-6 * rig->metre ? rig->reach : rig->metre;
	for (size_t i = 0; i < rig->goals.count; i++)
		least = fmin(least, rig->goals.items[i].force);
	for (size_t i = 0; i < rig->goals.count; i++)
		rig->goals.items[i].force /= least;
	for (struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++)
		if (link->travels || link->type == JOINT_SLIDER)
			link->stride = STRIDE * rig->reach /
			               fmax(vec3_length(pose_above(link->node)->world.x), 1e-12);
}

/* Between builds, every place is 0. */
static bool
make_places(struct rig *rig, size_t count, struct error *err)
{
	if (count <= rig->places.count)
		return true;
	if (!list_reserve(&rig->places, count, err))
		return false;
	memset(rig->places.items, 0, count * sizeof *rig->places.items);
	rig->places.count = count;
	return true;
}

bool
rig_build(struct rig *rig, const struct scene *scene, const struct chains *chains, size_t first,
          size_t count, struct recall *recall, struct error *err)
{
	const struct chain *team = chains->list.items + first;

	rig->links.count = rig->goals.count = rig->firm_count = 0;
	rig->anchor = (struct anchor){.link = NO_LINK};
	rig->metre = scene_metre(scene);
	rig->reach = 0;
	if (!make_places(rig, scene->things.count, err) || !list_links(rig, team, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!loosen_chain(rig, chains, &team[i], recall, err))
			return false;
	number_freedoms(rig);
	for (size_t i = 0; i < count; i++)
		if (!add_goal(rig, chains, &team[i], err))
			return false;
	choose_scales(rig);
	for (size_t i = 0; i < rig->links.count; i++)
		rig->places.items[rig->links.items[i].node->index] = 0;
	return true;
}

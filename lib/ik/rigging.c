#include "ik/rigging.h"

#include <string.h>

#include "ik/goals.h"
#include "scene/pose.h"

/* A free base moves this share of the rig's reach as readily as a joint turns a radian. */
#define STRIDE 0.5

/* Adds the links that are missing between two nodes. */
static bool
add_links(struct rig *rig, const struct thing *top, struct thing *bottom, struct error *err)
{
	size_t count = 0;

	for (const struct thing *node = bottom;
	     node != top->parent && rig_place_of(rig, node) == NO_LINK; node = node->parent)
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

/* The highest of the team's tops that is at or above this one. */
static const struct thing *
highest_top(const struct chain *team, size_t count, const struct thing *top)
{
	for (const struct thing *node = count > 1 ? top : NULL; node; node = node->parent)
		for (size_t i = 0; i < count; i++)
			top = team[i].top == node ? node : top;
	return top;
}

static void
fix(const struct rig *rig, struct link *link)
{
	const int parent = rig_place_of(rig, link->node->parent);

	link_fix(link, link->node, parent != NO_LINK ? &rig->links.items[parent] : NULL);
	link->parent = parent;
}

static bool
list_links(struct rig *rig, const struct chains *chains, const struct chain *team, size_t count,
           struct error *err)
{
	for (size_t i = 0; i < count; i++) {
		const struct thing *top = highest_top(team, count, team[i].top);

		if (!add_links(rig, top, team[i].end, err) ||
		    !add_links(rig, top, team[i].base, err))
			return false;
	}
	for (const struct chain *chain = team; chain < team + count; chain++)
		for (size_t i = 0; i < chain->leader_count; i++) {
			struct thing *leader =
				chains->joints.items[chain->first + chain->count + i];

			if (!add_links(rig, leader, leader, err))
				return false;
		}
	for (size_t i = 0; i < rig->links.count; i++)
		fix(rig, &rig->links.items[i]);
	return true;
}

static bool
loosen(struct rig *rig, const struct chain *chain, const struct thing *node, struct recall *recall,
       struct error *err)
{
	struct link *link = rig_link_of(rig, node);
	const double weight = chain->weight;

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

	if (anchor->link != NO_LINK && anchor->link != rig_place_of(rig, chain->base))
		return error_at(err, chain->goal->where,
		                "goal \"%.60s\": the skeleton is already re-rooted at \"%.60s\"; "
		                "hold \"%.60s\" with a goal of its own",
		                chain->goal->name, rig->links.items[anchor->link].node->name,
		                chain->base->name);
	anchor->link = rig_place_of(rig, chain->base);
	anchor->top = rig_place_of(rig, chain->top);
	anchor->weight = fmax(anchor->weight, chain->weight);
	rig->links.items[anchor->top].is_carried = true;
	rig->links.items[anchor->top].ease = 0;
	return true;
}

static bool
loosen_chain(struct rig *rig, const struct chains *chains, const struct chain *chain,
             struct recall *recall, struct error *err)
{
	for (size_t i = 0; i < chain->count + chain->leader_count; i++)
		if (!loosen(rig, chain, chains->joints.items[chain->first + i], recall, err))
			return false;
	if ((chain->is_free || chain->is_rerooted) && !loosen(rig, chain, chain->top, recall, err))
		return false;
	rig_link_of(rig, chain->top)->travels |= chain->is_free;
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
		const int leader = rig_place_of(rig, leader_of(link));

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
	if (!make_places(rig, scene->things.count, err) ||
	    !list_links(rig, chains, team, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!loosen_chain(rig, chains, &team[i], recall, err))
			return false;
	number_freedoms(rig);
	if (!goals_add(rig, chains, team, count, scene_up(scene), err))
		return false;
	choose_scales(rig);
	for (size_t i = 0; i < rig->links.count; i++)
		rig->places.items[rig->links.items[i].node->index] = 0;
	return recall_goals(recall, rig, err);
}

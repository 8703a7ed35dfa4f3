#include "ik/recall.h"

#include <string.h>

/* With this much slack, a limb is in no danger of passing through straight within a frame. */
#define WELL_BENT 0.03

/* A move of a goal, as a share of its reach or as half of a turn in radians. */
#define SLIGHT 0.3

/* Of the first past whose id is not below the node's. */
static size_t
place_of(const struct recall *recall, const struct thing *node)
{
	size_t low = 0, high = recall->pasts.count;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (recall->pasts.items[middle].id < node->id)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static struct past *
past_of(const struct recall *recall, const struct thing *node)
{
	const size_t place = place_of(recall, node);

	return place < recall->pasts.count && recall->pasts.items[place].id == node->id
	               ? &recall->pasts.items[place]
	               : NULL;
}

struct past *
recall_find(struct recall *recall, const struct thing *node, struct error *err)
{
	struct past *past = past_of(recall, node);

	if (past || !list_reserve(&recall->pasts, recall->pasts.count + 1, err))
		return past;
	const size_t place = place_of(recall, node);

	past = &recall->pasts.items[place];
	memmove(past + 1, past, (recall->pasts.count++ - place) * sizeof *past);
	*past = (struct past){.id = node->id, .declared = setting_of(node)};
	return past;
}

static void
forget(struct recall *recall, const struct thing *node)
{
	struct past *past = past_of(recall, node);

	if (past)
		memmove(past, past + 1,
		        (size_t)(recall->pasts.items + --recall->pasts.count - past) *
		                sizeof *past);
}

bool
recall_begin(struct recall *recall, const struct scene *scene, bool is_cold, struct error *err)
{
	recall->usable_tick = is_cold || scene->cut ? UINT64_MAX : scene->tick - 1;
	recall->tick = scene->tick;
	for (size_t i = 0; i < scene->dropped.count; i++)
		forget(recall, scene->dropped.items[i]);
	for (size_t i = 0; i < scene->things.count && recall->last_id != scene->last_id; i++)
		if (scene->things.items[i]->kind == KIND_JOINT &&
		    !recall_find(recall, scene->things.items[i], err))
			return false;
	recall->last_id = scene->last_id;
	return true;
}

static bool
is_moved(const struct link *link)
{
	return link->is_firm || link->part_weight > 0;
}

static bool
is_usable(const struct recall *recall, const struct past *past)
{
	return past->tick > 0 && past->tick == recall->usable_tick;
}

bool
recall_goals(struct recall *recall, struct rig *rig, struct error *err)
{
	rig->moved_slightly = true;
	rig->fading = 0;
	for (const struct goal *goal = rig->goals.items; goal < rig->goals.items + rig->goals.count;
	     goal++) {
		struct past *past = recall_find(recall, goal->node, err);

		if (!past)
			return false;
		const bool is_known = is_usable(recall, past);

		rig->moved_slightly &= is_known &&
		                       vec3_distance(past->footing.position, goal->position) <
		                               SLIGHT * rig->reach &&
		                       fabs(quat_dot(past->footing.turn, goal->turn)) > cos(SLIGHT);
		rig->fading = fmax(rig->fading, is_known ? 1 - goal->weight / past->weight : 0);
		past->tick = recall->tick;
		past->weight = goal->weight;
		past->footing = (struct footing){goal->position, goal->turn};
	}
	return true;
}

/* An earlier solution, moved by as much as the input has moved since. */
static struct setting
carry_over(const struct solution *then, const struct setting *given)
{
	if (setting_equal(&then->given, given))
		return then->found;
	return (struct setting){
		then->found.value + given->value - then->given.value,
		quat_unit(quat_mul(given->turn,
	                           quat_mul(quat_inverse(then->given.turn), then->found.turn))),
		vec3_add(then->found.position, vec3_sub(given->position, then->given.position))};
}

/* A limb that has straightened would bend again either way, so it starts as it was last bent. */
static bool
rebends(const struct rig *rig, int link, const struct past *past)
{
	const struct goal *goal = rig->goals.items;

	return rig->goals.count == 1 && goal->type != GOAL_AIM && goal->is_bounded &&
	       link != goal->base && link != goal->end && past->slack < past->bent_slack;
}

static void
find_footing(const struct recall *recall, struct rig *rig)
{
	struct anchor *anchor = &rig->anchor;
	const struct past *top = past_of(recall, rig->links.items[anchor->top].node);
	const bool stays =
		is_usable(recall, top) && top->planted == rig->links.items[anchor->link].node->id;

	anchor->footing = stays ? top->footing : rig_find_footing(rig);
}

enum lead
recall_start(const struct recall *recall, struct rig *rig, enum pass pass)
{
	enum lead lead = LEAD_NONE;

	for (int i = 0; i < (int)rig->links.count; i++) {
		struct link *link = &rig->links.items[i];
		struct past *past = is_moved(link) ? past_of(recall, link->node) : NULL;

		if (!past)
			continue;
		struct setting start = link->given;
		const enum lead own = !is_usable(recall, past) ? LEAD_NONE
		                      : past->has_missed       ? LEAD_MISSED
		                                               : LEAD_MET;

		past->is_animated |= link->own_freedoms == 1 && !link->travels
		                             ? link->given.value != clamp(past->declared.value,
		                                                          link->min, link->max)
		                             : !setting_equal(&link->given, &past->declared);
		if (own != LEAD_NONE && (pass != PASS_FIRM || link->is_firm))
			start = carry_over(rebends(rig, i, past) ? &past->bent
			                                         : &past->solutions[pass],
			                   &link->given);
		if (own != LEAD_NONE && pass == PASS_ALL)
			link->blended = past->blended;
		link_set(link, &start);
		link->prefer = thing_real_or(link->node, KEY_PREFER,
		                             fmax(link->prefer, past->is_animated));
		lead = own > lead ? own : lead;
	}
	if (rig->anchor.link != NO_LINK)
		find_footing(recall, rig);
	return lead;
}

void
recall_keep(const struct recall *recall, const struct rig *rig, enum pass pass)
{
	for (const struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++) {
		struct past *past = is_moved(link) ? past_of(recall, link->node) : NULL;

		if (!past)
			continue;
		past->solutions[pass] = (struct solution){link->given, link->setting};
		if (pass == PASS_MIXED)
			past->blended = link->blended;
	}
}

void
recall_close(const struct recall *recall, const struct rig *rig, bool has_missed)
{
	const double slack = rig_slack(rig, rig->goals.items);

	for (const struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++) {
		struct past *past = is_moved(link) ? past_of(recall, link->node) : NULL;

		if (!past)
			continue;
		if (!is_usable(recall, past) || slack >= fmin(past->bent_slack, WELL_BENT)) {
			past->bent = (struct solution){link->given, link->setting};
			past->bent_slack = slack;
		}
		past->slack = slack;
		past->tick = recall->tick;
		past->has_missed = has_missed;
		past->planted = link->is_carried ? rig->links.items[rig->anchor.link].node->id : 0;
		past->footing = rig->anchor.footing;
	}
}

void
recall_free(struct recall *recall)
{
	list_free(&recall->pasts);
}

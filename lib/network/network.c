/*
 * Networks of masses and interactions, after CORDIS-ANIMA (Cadoz, Luciani and Florens 1993).
 *
 * Every lump takes the same small steps, whatever the network holds, and nothing is ever decided
 * for all at once. So what is not acted on by some clothing moves the same without it, to the bit.
 */
#include "network/network.h"

#include "network/contact.h"

enum {
	STEPS_A_LOOK = 8, /* between one look for what may be met and the next */
	SWEEPS = 4,       /* over the stiff links in a step */
};

static void
forget_given(struct network *network)
{
	for (size_t i = 0; i < network->given.count; i++) {
		lump_free(network->given.items[i]);
		free(network->given.items[i]);
	}
	network->given.count = 0;
}

static bool
heed(struct troupe *troupe, struct setting *setting, struct error *err)
{
	if (!troupe->shared && !(troupe->shared = memory_new(1, sizeof(struct network), err)))
		return false;
	forget_given(troupe->shared);
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct member *member = &troupe->members.items[i];

		if (!member->state && !(member->state = memory_new(1, sizeof(struct lump), err)))
			return false;
		((struct lump *)member->state)->thing = member->thing;
		if (!lump_heed(member->state, setting, err))
			return false;
	}
	return network_wire(troupe->shared, troupe, setting, err);
}

/* The input places matter by its points, and a mass as it takes hold of it. */
static bool
is_placed(const struct thing *thing, const struct setting *setting)
{
	if (thing->kind == KIND_MATTER)
		return lump_has_news(thing, KEY_POINTS, setting);
	return thing->kind == KIND_MASS && !thing_int(thing, KEY_DYNAMIC) &&
	       lump_has_news(thing, KEY_POS, setting);
}

static bool
begin_slice(struct network *network, const struct setting *setting, double seconds,
            struct error *err)
{
	if (setting->from == 0 && setting->scene->cut && !network_leap(network, setting, err))
		return false;
	for (size_t i = 0; i < network->lumps.count; i++) {
		struct lump *lump = network->lumps.items[i];

		if (setting->from == 0)
			lump->is_placed = is_placed(lump->thing, setting);
		if (!lump->is_free)
			lump_follow(lump, setting);
		lump->load = 0;
	}
	for (size_t i = 0; i < network->links.count; i++)
		link_load(&network->links.items[i], seconds);
	for (size_t i = 0; i < network->links.count; i++)
		link_choose_blend(&network->links.items[i], setting);
	return true;
}

/* What acts slowly on matter does so only when the network looks ahead. */
static bool
kick(struct lump *lump, const struct moment *moment, struct error *err)
{
	const struct setting *setting = moment->setting;
	const double time = setting->time + moment->share * setting->seconds;
	const struct vec3 fall = vec3_scale(setting->air->gravity, moment->seconds);

	for (size_t i = 0; i < lump->motes.count; i++)
		lump->motes.items[i].velocity = vec3_add(lump->motes.items[i].velocity, fall);
	if (!lump->grains)
		return lump_blow(lump, setting, time, moment->seconds, moment->share == 0, err);
	if (!grains_kick(lump->grains, lump->motes.items, setting->threads, err))
		return error_prefix(err, lump->thing->where,
		                    "\"%.60s\" in frame %ld: ", lump->thing->name,
		                    setting->scene->frame);
	if (!moment->looks_ahead)
		return true;
	grains_calm(lump->grains, lump->motes.items, moment->horizon);
	return lump_blow(lump, setting, time, moment->horizon, true, err);
}

static void
solve_links(const struct network *network, const struct moment *moment)
{
	for (int sweep = 0; sweep < SWEEPS; sweep++)
		for (size_t i = 0; i < network->links.count; i++)
			if (sweep == 0 || network->links.items[i].blend > 0)
				link_solve(&network->links.items[i], moment);
}

static void
drift(struct lump *lump, double seconds)
{
	for (size_t i = 0; i < lump->motes.count; i++) {
		struct mote *mote = &lump->motes.items[i];

		mote->place = vec3_step(mote->place, mote->velocity, seconds);
	}
}

static bool
take_step(struct network *network, struct moment *moment, struct error *err)
{
	struct lump **lumps = network->lumps.items;

	for (size_t i = 0; i < network->links.count; i++)
		if (!link_begin(&network->links.items[i], moment, err))
			return false;
	for (size_t i = 0; i < network->lumps.count; i++)
		if (lumps[i]->is_free && !kick(lumps[i], moment, err))
			return false;
	solve_links(network, moment);
	if (moment->looks_ahead && !network_find_bumps(network, moment, err))
		return false;
	network_bump(network, moment);
	for (size_t i = 0; i < network->lumps.count; i++)
		if (lumps[i]->is_free && lumps[i]->is_solid &&
		    !contact_meet_obstacles(lumps[i], moment, err))
			return false;
	for (size_t i = 0; i < network->links.count; i++)
		link_finish(&network->links.items[i], moment);
	for (size_t i = 0; i < network->lumps.count; i++)
		drift(lumps[i], moment->seconds);
	return true;
}

static bool
pose_masses(const struct network *network, const struct setting *setting, struct error *err)
{
	for (size_t i = 0; i < network->parents_first.count; i++)
		if (!lump_publish(network->parents_first.items[i], setting, err))
			return false;
	return true;
}

static bool
step(struct troupe *troupe, struct setting *setting, struct error *err)
{
	struct network *network = troupe->shared;
	const int count = lump_step_count(setting);
	const double seconds = setting->seconds / count;

	if (!begin_slice(network, setting, seconds, err))
		return false;
	for (int i = 0; i < count; i++) {
		struct moment moment = {
			.setting = setting,
			.seconds = seconds,
			.share = (double)i / count,
			.looks_ahead = i % STEPS_A_LOOK == 0,
			.horizon = seconds * fmin(STEPS_A_LOOK - i % STEPS_A_LOOK, count - i),
		};

		if (!take_step(network, &moment, err))
			return false;
	}
	return pose_masses(network, setting, err);
}

/* Masses are posed once more, for the bodies that they may be under have only now been. */
static bool
publish(struct troupe *troupe, struct setting *setting, struct error *err)
{
	if (!pose_masses(troupe->shared, setting, err))
		return false;
	for (size_t i = 0; i < troupe->members.count; i++) {
		struct lump *lump = troupe->members.items[i].state;

		if (lump->is_free && lump->grains && !lump_publish(lump, setting, err))
			return false;
	}
	return true;
}

static void
free_state(void *state)
{
	if (state)
		lump_free(state);
	free(state);
}

static void
free_shared(void *shared)
{
	struct network *network = shared;

	if (!network)
		return;
	forget_given(network);
	list_free(&network->lumps);
	list_free(&network->given);
	list_free(&network->parents_first);
	list_free(&network->links);
	list_free(&network->old_links);
	list_free(&network->mates);
	list_free(&network->bumps);
	list_free(&network->items);
	list_free(&network->speeds);
	list_free(&network->places);
	list_free(&network->indices);
	broad_free(&network->broad);
	point_grid_free(&network->grid);
	free(network);
}

const struct solver network_solver = {
	{KIND_MASS, KIND_MATTER}, heed, step, publish, free_state, free_shared};

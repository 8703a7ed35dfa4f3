/* Which lumps hang together, and so share a layer, and leap as one at a cut. */
#include "base/sets.h"
#include "network/network.h"

/* One-way links that run in a ring would raise each other's layers for ever. */
enum { MOST_LAYERS = 32 };

/* For each lump, the first of the free ones that two-way links join it to. NULL on error. */
static uint32_t *
find_groups(const struct network *network, struct error *err)
{
	uint32_t *groups = memory_new(network->lumps.count, sizeof *groups, err);

	if (!groups)
		return NULL;
	sets_begin(groups, network->lumps.count);
	for (size_t i = 0; i < network->links.count; i++) {
		const struct link_end *ends = network->links.items[i].ends;

		if (ends[0].gives && ends[0].lump->is_free && ends[1].lump->is_free)
			sets_join(groups, (uint32_t)ends[0].lump->number,
			          (uint32_t)ends[1].lump->number);
	}
	sets_settle(groups, network->lumps.count);
	return groups;
}

static bool
raise_layers(const struct network *network, const uint32_t *groups)
{
	bool any = false;

	for (size_t i = 0; i < network->links.count; i++) {
		const struct link_end *ends = network->links.items[i].ends;
		const struct lump *driver = network->lumps.items[groups[ends[0].lump->number]];
		struct lump *driven = network->lumps.items[groups[ends[1].lump->number]];

		if (!ends[0].gives && driven->is_free && driven != driver &&
		    driven->layer <= driver->layer) {
			driven->layer = driver->layer + 1;
			any = true;
		}
	}
	return any;
}

bool
network_find_layers(struct network *network, struct error *err)
{
	struct lump **lumps = network->lumps.items;
	uint32_t *groups = find_groups(network, err);

	if (!groups)
		return false;
	for (size_t i = 0; i < network->lumps.count; i++)
		lumps[i]->layer = 0;
	for (int round = 0; round < MOST_LAYERS && raise_layers(network, groups);)
		round++;
	for (size_t i = 0; i < network->lumps.count; i++)
		lumps[i]->layer = lumps[groups[i]]->layer;
	free(groups);
	return true;
}

struct leap {
	bool is_known;
	struct affine map;
};

static struct leap
leap_of(const struct lump *given, const struct setting *setting)
{
	const struct affine *from = &given->heeded,
			    to = setting_anchor_pose(setting, given->anchor, 0);
	const struct quat turn =
		quat_mul(affine_rotation(&to), quat_inverse(affine_rotation(from)));

	return (struct leap){
		true, affine_rigid(vec3_sub(to.origin, quat_rotate(turn, from->origin)), turn)};
}

/* Each group takes the leap of the first thing that it is found to hang from. */
static bool
pass_leaps_on(const struct network *network, const uint32_t *groups, struct leap *leaps)
{
	bool any = false;

	for (size_t i = 0; i < 2 * network->links.count; i++) {
		const struct link_end *ends = network->links.items[i / 2].ends;
		const struct leap *from = &leaps[groups[ends[i % 2].lump->number]];
		struct leap *to = &leaps[groups[ends[1 - i % 2].lump->number]];

		if (from->is_known && !to->is_known && ends[1 - i % 2].gives) {
			*to = *from;
			any = true;
		}
	}
	return any;
}

static void
carry(struct lump *lump, const struct affine *map)
{
	for (size_t i = 0; i < lump->motes.count; i++) {
		struct mote *mote = &lump->motes.items[i];

		*mote = (struct mote){affine_point(map, mote->place),
		                      affine_vector(map, mote->velocity)};
	}
}

bool
network_leap(struct network *network, const struct setting *setting, struct error *err)
{
	struct lump **lumps = network->lumps.items;
	uint32_t *groups = find_groups(network, err);
	struct leap *leaps = memory_new(network->lumps.count, sizeof *leaps, err);
	const bool ok = groups && leaps;

	for (size_t i = 0; ok && i < network->lumps.count; i++)
		if (!lumps[i]->is_free)
			leaps[i] = leap_of(lumps[i], setting);
	for (bool any = ok; any;)
		any = pass_leaps_on(network, groups, leaps);
	for (size_t i = 0; ok && i < network->lumps.count; i++)
		if (lumps[i]->is_free && leaps[groups[i]].is_known)
			carry(lumps[i], &leaps[groups[i]].map);
	free(groups);
	free(leaps);
	return ok;
}

/* From the records of a scene to the lumps and links of its network. */
#include "network/network.h"

#include <assert.h>

#include "math/order.h"

/* The stiffness and damping of a link that gives none, by its type. */
static const struct {
	double stiffness, damping;
} usual[] = {
	[LINK_ELASTIC] = {100, 0}, [LINK_VISCOUS] = {0, 1},    [LINK_PLASTIC] = {1000, 1},
	[LINK_BUFFER] = {1e4, 0},  [LINK_COHESIVE] = {100, 1}, [LINK_THREAD] = {1e6, 1e4},
};

static int
compare_ids(const void *a, const void *b)
{
	struct lump *const *first = a, *const *second = b;

	return ORDER((*first)->thing->id, (*second)->thing->id);
}

/* Among the first so many lumps, which are in order. */
static struct lump *
lump_of(const struct network *network, size_t count, struct thing *node)
{
	const struct lump *key = &(struct lump){.thing = node};
	struct lump **found =
		bsearch(&key, network->lumps.items, count, sizeof(struct lump *), compare_ids);

	return found ? *found : NULL;
}

static struct lump *
add_given(struct network *network, struct thing *node, struct setting *setting, struct error *err)
{
	struct lump *lump = memory_new(1, sizeof *lump, err);

	if (!lump || !list_push(&network->given, lump, err)) {
		free(lump);
		return NULL;
	}
	lump->thing = node;
	lump->number = network->lumps.count;
	return list_push(&network->lumps, lump, err) && lump_heed_given(lump, setting, err) ? lump
	                                                                                    : NULL;
}

/* Masses and matter that an earlier pass has run are still there to be met. */
static bool
list_lumps(struct network *network, const struct troupe *troupe, struct setting *setting,
           struct error *err)
{
	const struct scene *scene = setting->scene;

	network->lumps.count = 0;
	for (size_t i = 0; i < troupe->members.count; i++)
		if (!list_push(&network->lumps, troupe->members.items[i].state, err))
			return false;
	qsort(network->lumps.items, network->lumps.count, sizeof(struct lump *), compare_ids);
	for (size_t i = 0; i < scene->things.count; i++) {
		struct thing *thing = scene->things.items[i];

		if ((thing->kind == KIND_MASS || thing->kind == KIND_MATTER) &&
		    !lump_of(network, troupe->members.count, thing) &&
		    !add_given(network, thing, setting, err))
			return false;
	}
	qsort(network->lumps.items, network->lumps.count, sizeof(struct lump *), compare_ids);
	for (size_t i = 0; i < network->lumps.count; i++)
		network->lumps.items[i]->number = i;
	return true;
}

struct wiring {
	struct network *network;
	struct setting *setting;
	size_t sorted; /* how many lumps are masses and matter; those of other nodes follow */
	size_t next_old;
};

/* A node under a free mass is pulled as that mass, unless a body lies between. */
static bool
find_lump(struct link_end *end, const struct wiring *wiring, struct thing *node, struct error *err)
{
	*end = (struct link_end){lump_of(wiring->network, wiring->sorted, node), .gives = true,
	                         .target = node->id};
	if (node->kind == KIND_MATTER) {
		assert(end->lump);
		return true;
	}
	for (struct thing *above = node; above; above = above->parent) {
		struct lump *lump = lump_of(wiring->network, wiring->sorted, above);

		if (thing_is_body(above) && thing_int(above, KEY_DYNAMIC))
			break;
		if (above->kind == KIND_MASS && lump && lump->is_free) {
			end->lump = lump;
			end->offset = vec3_scale(
				vec3_sub(node->pose.world.origin, above->pose.world.origin),
				wiring->setting->unit);
			return true;
		}
	}
	if (!end->lump)
		end->lump = add_given(wiring->network, node, wiring->setting, err);
	return end->lump != NULL;
}

static size_t
nearest_mote(const struct lump *lump, struct vec3 place)
{
	size_t best = 0;

	for (size_t i = 1; i < lump->motes.count; i++)
		if (vec3_distance(lump->motes.items[i].place, place) <
		    vec3_distance(lump->motes.items[best].place, place))
			best = i;
	return best;
}

static bool
has_same_ends(const struct link *old, const struct link *link, const struct thing *record,
              const struct setting *setting)
{
	for (int i = 0; i < 2; i++)
		if (old->ends[i].target != link->ends[i].target ||
		    old->ends[i].mote >= link->ends[i].lump->motes.count)
			return false;
	return !lump_has_news(record, KEY_FROM_POINT, setting) &&
	       !lump_has_news(record, KEY_TO_POINT, setting);
}

/* A point that is not given is the nearest to the other end, or to the middle of that. */
static bool
find_points(struct link *link, const struct thing *record, const struct setting *setting,
            struct error *err)
{
	static const enum key keys[] = {KEY_FROM_POINT, KEY_TO_POINT};

	for (int i = 0; i < 2; i++) {
		const struct lump *lump = link->ends[i].lump;
		const double point = thing_real_or(record, keys[i], 0);

		if (point >= (double)lump->motes.count)
			return setting_refuse(setting, record, err,
			                      "\"%.60s\" has no point %.0f, for it has %zu",
			                      lump->thing->name, point, lump->motes.count);
		link->ends[i].mote = (size_t)point;
	}
	for (int i = 0; i < 2; i++) {
		const struct link_end *other = &link->ends[1 - i];
		const bool is_open =
			i == 0 && !thing_find(record, keys[1]) && other->lump->motes.count > 1;

		if (!thing_find(record, keys[i]))
			link->ends[i].mote =
				nearest_mote(link->ends[i].lump,
			                     is_open ? bounds_centre(lump_bounds(other->lump))
			                             : link_end_place(other));
	}
	return true;
}

static void
read_law(struct link *link, const struct thing *record, const struct setting *setting)
{
	link->type = (enum link_type)thing_int(record, KEY_TYPE);
	link->stiffness = link->type == LINK_VISCOUS ? 0
	                                             : thing_real_or(record, KEY_STIFFNESS,
	                                                             usual[link->type].stiffness);
	link->damping =
		thing_real_or(record, KEY_DAMPING,
	                      thing_find(record, KEY_STIFFNESS) && link->type != LINK_VISCOUS
	                              ? 0
	                              : usual[link->type].damping);
	link->yield = thing_real(record, KEY_YIELD);
	link->reach =
		setting->unit * thing_real_or(record, KEY_REACH, 2 * link->length / setting->unit);
	link->ends[0].gives = !thing_int(record, KEY_ONEWAY);
}

/* What the link was in the last frame, or NULL. Both lists are in the order of their ids. */
static const struct link *
find_old(struct wiring *wiring, uint64_t id)
{
	const link_list *old = &wiring->network->old_links;

	while (wiring->next_old < old->count && old->items[wiring->next_old].id < id)
		wiring->next_old++;
	return wiring->next_old < old->count && old->items[wiring->next_old].id == id
	               ? &old->items[wiring->next_old]
	               : NULL;
}

static bool
add_link(struct wiring *wiring, const struct thing *record, struct error *err)
{
	const struct setting *setting = wiring->setting;
	const struct link *old = find_old(wiring, record->id);
	struct link link = {.id = record->id};

	if (!find_lump(&link.ends[0], wiring, thing_target(record, KEY_FROM), err) ||
	    !find_lump(&link.ends[1], wiring, thing_target(record, KEY_TO), err))
		return false;
	if (old && has_same_ends(old, &link, record, setting)) {
		link.ends[0].mote = old->ends[0].mote;
		link.ends[1].mote = old->ends[1].mote;
		link.length = old->length;
	} else if (find_points(&link, record, setting, err)) {
		link.length =
			vec3_distance(link_end_place(&link.ends[0]), link_end_place(&link.ends[1]));
		old = NULL;
	} else {
		return false;
	}
	if (thing_find(record, KEY_LENGTH) && (!old || lump_has_news(record, KEY_LENGTH, setting)))
		link.length = setting->unit * thing_real(record, KEY_LENGTH);
	read_law(&link, record, setting);
	return list_push(&wiring->network->links, link, err);
}

static bool
list_mates(struct network *network, struct error *err)
{
	network->mates.count = 0;
	for (size_t i = 0; i < network->links.count; i++) {
		const struct link *link = &network->links.items[i];
		const struct lump *a = link->ends[0].lump, *b = link->ends[1].lump;

		if (a->thing->kind == KIND_MASS && b->thing->kind == KIND_MASS &&
		    link->length < a->radius + b->radius &&
		    !list_push(&network->mates, network_mates(a, b), err))
			return false;
	}
	if (network->mates.count > 0)
		qsort(network->mates.items, network->mates.count, sizeof(uint64_t), order_ids);
	return true;
}

static bool
list_free_masses(const struct wiring *wiring, struct error *err)
{
	struct network *network = wiring->network;
	const struct scene *scene = wiring->setting->scene;

	network->parents_first.count = 0;
	for (size_t i = 0; i < scene->nodes.count; i++) {
		struct thing *node = scene->nodes.items[i];
		struct lump *lump =
			node->kind == KIND_MASS ? lump_of(network, wiring->sorted, node) : NULL;

		if (lump && lump->is_free && !list_push(&network->parents_first, lump, err))
			return false;
	}
	return true;
}

bool
network_wire(struct network *network, const struct troupe *troupe, struct setting *setting,
             struct error *err)
{
	const link_list old = network->links;

	network->links = network->old_links;
	network->old_links = old;
	network->links.count = 0;
	if (!list_lumps(network, troupe, setting, err))
		return false;
	struct wiring wiring = {network, setting, network->lumps.count, 0};

	for (size_t i = 0; i < setting->scene->things.count; i++) {
		const struct thing *thing = setting->scene->things.items[i];

		if (thing->kind == KIND_LINK && !add_link(&wiring, thing, err))
			return false;
	}
	return list_mates(network, err) && list_free_masses(&wiring, err) &&
	       network_find_layers(network, err);
}

#include "shot/throng.h"

#include <string.h>

struct throng *
throngs_find(const throngs *all, const struct thing *node)
{
	for (size_t i = 0; i < all->count && schema_is_cloud(node->kind); i++)
		if (all->items[i]->id == node->id)
			return all->items[i];
	return NULL;
}

static struct throng *
require(throngs *all, const struct thing *node, struct error *err)
{
	struct throng *throng = throngs_find(all, node);

	if (throng)
		return throng;
	if (!list_reserve(all, all->count + 1, err) ||
	    !(throng = memory_new(1, sizeof *throng, err)))
		return NULL;
	throng->id = node->id;
	return all->items[all->count++] = throng;
}

static bool
prepare_spheres(struct throng *throng, struct error *err)
{
	const struct motes *motes = &throng->motes;
	const size_t dye_count = motes_are_dyed(motes) ? motes->count : 0;

	if (!list_reserve(&throng->spheres, 4 * motes->count, err) ||
	    !list_reserve(&throng->dyes, dye_count, err))
		return false;
	throng->dyes.count = dye_count;
	for (size_t i = 0; i < dye_count; i++) {
		throng->dyes.items[i] = motes_dye(motes, i);
		throng->any_sheer |= throng->dyes.items[i].opacity < 1;
	}
	return true;
}

static bool
refresh(struct throng *throng, const struct placement *placement, int threads, struct error *err)
{
	const struct thing *node = placement->node;

	throng->in_use = true;
	throng->motes = motes_of(node);
	throng->spheres_ago = -1;
	if (throng->stamp == placement->shape_stamp)
		return true;
	throng->stamp = placement->shape_stamp;
	throng->dyes.count = 0;
	throng->any_sheer = false;
	if (throng->motes.drawing == DRAW_SPHERES)
		return prepare_spheres(throng, err);
	return throng->motes.drawing != DRAW_METABALLS ||
	       melt_make(&throng->melt, &throng->motes, threads, err) || thing_blame(node, err);
}

static void
destroy(struct throng *throng)
{
	list_free(&throng->kept_points);
	list_free(&throng->kept_ids);
	list_free(&throng->before);
	list_free(&throng->spheres);
	list_free(&throng->dyes);
	melt_free(&throng->melt);
	free(throng);
}

/* Frees those that are not in use, and unmarks the rest. */
static void
sweep(throngs *all)
{
	size_t kept = 0;

	for (size_t i = 0; i < all->count; i++)
		if (all->items[i]->in_use) {
			all->items[i]->in_use = false;
			all->items[kept++] = all->items[i];
		} else {
			destroy(all->items[i]);
		}
	all->count = kept;
}

bool
throngs_update(throngs *all, placements *placed, int threads, struct error *err)
{
	for (size_t i = 0; i < placed->count && !error_failed(err); i++) {
		struct placement *placement = &placed->items[i];

		if (!schema_is_cloud(placement->node->kind))
			continue;
		placement->form = NULL;
		if (cloud_drawing(placement->node) == DRAW_INSTANCES)
			continue;
		struct throng *throng = require(all, placement->node, err);
		if (throng && refresh(throng, placement, threads, err) &&
		    throng->motes.drawing == DRAW_METABALLS)
			placement->form = &throng->melt.form;
	}
	sweep(all);
	return !error_failed(err);
}

static bool
remember(struct throng *throng, struct error *err)
{
	const struct motes *motes = &throng->motes;

	if (!list_reserve(&throng->kept_points, 3 * motes->count, err) ||
	    !list_reserve(&throng->kept_ids, motes->count, err))
		return false;
	throng->kept_stamp = throng->stamp;
	throng->kept_ids.count = motes->count;
	if (motes->count > 0)
		memcpy(throng->kept_points.items, motes->points, 3 * motes->count * sizeof(float));
	for (size_t i = 0; i < motes->count; i++)
		throng->kept_ids.items[i] = motes_id(motes, i);
	return true;
}

bool
throngs_remember(throngs *all, struct error *err)
{
	for (size_t i = 0; i < all->count; i++)
		if (all->items[i]->kept_stamp != all->items[i]->stamp &&
		    !remember(all->items[i], err))
			return false;
	return true;
}

/* From ids to places among the kept points, counted from 1. At most half of the slots are used. */
struct roll {
	const uint32_t *ids;
	uint32_t *slots;
	size_t size; /* a power of two */
};

/* The slot that holds an id, or else the free one that would. */
static uint32_t *
slot_of(const struct roll *roll, uint32_t id)
{
	for (size_t at = (size_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> 32);; at++) {
		uint32_t *slot = &roll->slots[at & (roll->size - 1)];

		if (*slot == 0 || roll->ids[*slot - 1] == id)
			return slot;
	}
}

static bool
match(struct throng *throng, struct error *err)
{
	const struct motes *motes = &throng->motes;
	struct roll roll = {.ids = throng->kept_ids.items, .size = 2};

	while (roll.size < 2 * throng->kept_ids.count)
		roll.size *= 2;
	if (!list_reserve(&throng->before, 3 * motes->count, err) ||
	    !(roll.slots = memory_new(roll.size, sizeof *roll.slots, err)))
		return false;
	for (size_t i = 0; i < throng->kept_ids.count; i++)
		*slot_of(&roll, roll.ids[i]) = (uint32_t)i + 1;
	for (size_t i = 0; i < motes->count; i++) {
		const size_t place = *slot_of(&roll, motes_id(motes, i));
		const float *now = motes->points + 3 * i,
			    *then = place > 0 ? throng->kept_points.items + 3 * (place - 1) : now;

		memcpy(throng->before.items + 3 * i, then, 3 * sizeof(float));
		throng->has_moved |= then[0] != now[0] || then[1] != now[1] || then[2] != now[2];
	}
	free(roll.slots);
	return !throng->has_moved || motes->drawing != DRAW_METABALLS ||
	       melt_rewind(&throng->melt, motes, throng->before.items, err);
}

bool
throngs_compare(throngs *all, bool follows, struct error *err)
{
	for (size_t i = 0; i < all->count; i++) {
		struct throng *throng = all->items[i];

		throng->has_moved = false;
		if (follows && throng->kept_stamp != throng->stamp && !match(throng, err))
			return false;
	}
	return true;
}

void
throngs_free(throngs *all)
{
	for (size_t i = 0; i < all->count; i++)
		destroy(all->items[i]);
	list_free(all);
}

struct ray_balls
throng_balls(struct throng *throng, double ago)
{
	const struct motes *motes = &throng->motes;
	float(*spheres)[4] = (float(*)[4])throng->spheres.items;

	for (size_t i = 0; i < motes->count && throng->spheres_ago != ago; i++) {
		vec3_store_floats(spheres[i], throng_point(throng, i, ago));
		spheres[i][3] = fminf(motes->radius * motes_size(motes, i), (float)SCHEMA_LARGEST);
	}
	throng->spheres_ago = ago;
	return (struct ray_balls){(const float(*)[4])spheres, motes->count};
}

#include "volume/broad_parts.h"

#define FURTHEST 1e30

bool
broad_offer(const struct broad_job *job, uint32_t a, uint32_t b)
{
	const struct broad_item *x = &job->items[a], *y = &job->items[b];
	struct broad *broad = job->broad;

	if ((x->is_idle && y->is_idle) || !broad_touch(&x->box, &y->box))
		return true;
	if (broad->pairs.count == broad->pairs.capacity &&
	    !list_reserve(&broad->pairs, broad->pairs.count + 1, job->err))
		return false;
	broad->pairs.items[broad->pairs.count++] =
		(struct broad_pair){a < b ? a : b, a < b ? b : a};
	return true;
}

static bool
is_bounded(struct bounds box)
{
	return box.low.x > -FURTHEST && box.low.y > -FURTHEST && box.low.z > -FURTHEST &&
	       box.high.x < FURTHEST && box.high.y < FURTHEST && box.high.z < FURTHEST;
}

/* Leaves out the empty. The busy come before the idle. */
static bool
classify(const struct broad_job *job, size_t count)
{
	struct broad *broad = job->broad;

	broad->bounded.count = broad->endless.count = 0;
	if (!list_reserve(&broad->bounded, count, job->err) ||
	    !list_reserve(&broad->endless, count, job->err))
		return false;
	for (int idle = 0; idle < 2; idle++)
		for (uint32_t i = 0; i < count; i++) {
			const struct bounds box = job->items[i].box;

			if (job->items[i].is_idle != idle ||
			    !(box.low.x <= box.high.x && box.low.y <= box.high.y &&
			      box.low.z <= box.high.z))
				continue;

			broad_indices *list = is_bounded(box) ? &broad->bounded : &broad->endless;

			list->items[list->count++] = i;
		}
	return true;
}

static bool
pair_endless(const struct broad_job *job)
{
	const broad_indices *endless = &job->broad->endless, *bounded = &job->broad->bounded;

	for (size_t i = 0; i < endless->count; i++) {
		for (size_t j = 0; j < i; j++)
			if (!broad_offer(job, endless->items[i], endless->items[j]))
				return false;
		for (size_t j = 0; j < bounded->count; j++)
			if (!broad_offer(job, endless->items[i], bounded->items[j]))
				return false;
	}
	return true;
}

/* The items that two trees' own numbers stand for. */
struct numbering {
	const struct broad_job *job;
	const uint32_t *a, *b;
};

static bool
offer_numbered(void *context, uint32_t a, uint32_t b)
{
	const struct numbering *numbering = context;

	return broad_offer(numbering->job, numbering->a[a], numbering->b[b]);
}

/* The idle have a tree of their own, which is never searched against itself. */
static bool
by_tree(const struct broad_job *job)
{
	struct broad *broad = job->broad;
	const uint32_t *bounded = broad->bounded.items;
	const size_t count = broad->bounded.count;
	size_t busy = 0;

	if (!list_reserve(&broad->boxes, count, job->err))
		return false;
	for (size_t i = 0; i < count; i++) {
		broad->boxes.items[i] = job->items[bounded[i]].box;
		busy += !job->items[bounded[i]].is_idle;
	}
	return busy == 0 ||
	       (box_tree_build(&broad->busy, broad->boxes.items, busy, job->err) &&
	        box_tree_build(&broad->idle, broad->boxes.items + busy, count - busy, job->err) &&
	        box_tree_pairs(&broad->busy, &broad->busy, offer_numbered,
	                       &(struct numbering){job, bounded, bounded}) &&
	        box_tree_pairs(&broad->busy, &broad->idle, offer_numbered,
	                       &(struct numbering){job, bounded, bounded + busy}));
}

/* A counting sort, which keeps the order of equals. */
static void
sort_by(struct broad *broad, const struct broad_pair *from, struct broad_pair *to, size_t items,
        bool by_a)
{
	uint32_t *starts = broad->starts.items;

	for (size_t i = 0; i <= items; i++)
		starts[i] = 0;
	for (size_t i = 0; i < broad->pairs.count; i++)
		starts[(by_a ? from[i].a : from[i].b) + 1]++;
	for (size_t i = 1; i < items; i++)
		starts[i] += starts[i - 1];
	for (size_t i = 0; i < broad->pairs.count; i++)
		to[starts[by_a ? from[i].a : from[i].b]++] = from[i];
}

bool
broad_find(struct broad *broad, const struct broad_item *items, size_t count, struct error *err)
{
	static bool (*const methods[])(const struct broad_job *) = {[BROAD_TREE] = by_tree,
	                                                            [BROAD_GRID] = broad_by_grid,
	                                                            [BROAD_OCTREE] =
	                                                                    broad_by_octree};
	const struct broad_job job = {broad, items, err};

	broad->pairs.count = 0;
	if (!classify(&job, count) || !pair_endless(&job) ||
	    (broad->bounded.count > 1 && !methods[broad->method](&job)) ||
	    !list_reserve(&broad->spare, broad->pairs.count, err) ||
	    !list_reserve(&broad->starts, count + 1, err))
		return false;
	sort_by(broad, broad->pairs.items, broad->spare.items, count, false);
	sort_by(broad, broad->spare.items, broad->pairs.items, count, true);
	return true;
}

void
broad_free(struct broad *broad)
{
	list_free(&broad->pairs);
	list_free(&broad->spare);
	list_free(&broad->boxes);
	list_free(&broad->bounded);
	list_free(&broad->endless);
	list_free(&broad->starts);
	box_tree_free(&broad->busy);
	box_tree_free(&broad->idle);
}

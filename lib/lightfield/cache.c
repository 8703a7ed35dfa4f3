#include "lightfield/cache.h"

#include "lightfield/codec.h"
#include "lightfield/crew.h"
#include "lightfield/strata.h"

bool
lf_cache_open(struct lf_cache *cache, double bytes, struct error *err)
{
	const struct lf_layout *layout = &cache->file->layout;
	const int count = lf_view_count(layout);

	cache->capacity = greater_int((int)fmin(bytes / (double)lf_view_size(layout), count),
	                              lf_longest_lineage(layout));
	cache->holdings = memory_new((size_t)count, sizeof *cache->holdings, err);
	cache->wanted = memory_new((size_t)count, sizeof *cache->wanted, err);
	cache->missing = memory_new((size_t)count, sizeof *cache->missing, err);
	return !error_failed(err);
}

void
lf_cache_begin(struct lf_cache *cache)
{
	cache->round++;
	cache->wanted_count = 0;
}

bool
lf_cache_want(struct lf_cache *cache, int view)
{
	int lineage[LF_MOST_LINEAGE] = {view}, added = 0;
	const int count = cache->holdings[view].view.memory
	                          ? 1
	                          : lf_lineage(&cache->file->layout, view, lineage);

	for (int i = 0; i < count; i++)
		if (cache->holdings[lineage[i]].used != cache->round)
			lineage[added++] = lineage[i];
	if (cache->wanted_count + added > cache->capacity)
		return false;
	for (int i = 0; i < added; i++) {
		cache->holdings[lineage[i]].used = cache->round;
		cache->wanted[cache->wanted_count++] = lineage[i];
	}
	return true;
}

/* When the cache is full, a view takes the memory of the one that has gone unused longest. */
static bool
make_room(struct lf_cache *cache, struct lf_view *view, struct error *err)
{
	struct lf_holding *oldest = NULL;

	for (int i = 0; cache->held == cache->capacity && i < lf_view_count(&cache->file->layout);
	     i++)
		if (cache->holdings[i].view.memory &&
		    (!oldest || cache->holdings[i].used < oldest->used))
			oldest = &cache->holdings[i];
	if (!oldest) {
		cache->held++;
		return lf_view_create(view, &cache->file->layout, err);
	}
	*view = oldest->view;
	oldest->view = (struct lf_view){0};
	return true;
}

static bool
decode(void *context, int view, int worker, struct error *err)
{
	const struct lf_cache *cache = context;
	const struct lf_entry *entry = &cache->file->layout.entries[view];
	struct lf_subject subject = {
		.layout = &cache->file->layout, .index = view, .view = &cache->holdings[view].view};
	uint8_t *bytes = lf_file_read(cache->file, view, err);

	(void)worker;
	for (int i = 0; i < entry->reference_count; i++)
		subject.references[i] = &cache->holdings[entry->references[i]].view;
	if (bytes)
		lf_decode(&subject, bytes, entry->size, err);
	free(bytes);
	return !error_failed(err);
}

static bool
decode_tier(struct lf_cache *cache, int tier, struct error *err)
{
	int count = 0;

	for (int i = 0; i < cache->wanted_count; i++) {
		const int index = cache->wanted[i];
		struct lf_view *view = &cache->holdings[index].view;

		if (view->memory || cache->file->layout.entries[index].tier != tier)
			continue;
		if (!make_room(cache, view, err))
			return false;
		cache->missing[count++] = index;
	}
	return count == 0 || lf_each(cache->threads, cache->missing, count, decode, cache, err);
}

static bool
equip(void *context, int index, int worker, struct error *err)
{
	const struct lf_cache *cache = context;
	struct lf_view *view = &cache->holdings[index].view;

	(void)worker;
	(void)err;
	if (!view->has_strata)
		lf_strata_chart(view);
	if (cache->needs_halvings && !view->has_halvings)
		lf_view_halve(view);
	return true;
}

bool
lf_cache_fetch(struct lf_cache *cache, const int *views, int count, bool needs_halvings,
               struct error *err)
{
	for (int tier = 0; tier < LF_TIERS; tier++)
		if (!decode_tier(cache, tier, err))
			return false;
	cache->needs_halvings = needs_halvings;
	return lf_each(cache->threads, views, count, equip, cache, err);
}

void
lf_cache_close(struct lf_cache *cache)
{
	for (int i = 0; cache->holdings && i < lf_view_count(&cache->file->layout); i++)
		lf_view_free(&cache->holdings[i].view);
	free(cache->holdings);
	free(cache->wanted);
	free(cache->missing);
}

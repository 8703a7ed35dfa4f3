#include "lightfield/press.h"

#include "lightfield/crew.h"
#include "lightfield/order.h"

/* Beyond this span of parallax, in pixels, levels that are carried over have too many faults. */
#define LONGEST_CARRY 24.0
#define LONGEST_EXACT_CARRY 6.0

static bool
has_levels(const struct lf_layout *layout, int view)
{
	return layout->entries[view].tier < LF_FIRST_BETWEEN ||
	       lf_slab_span(&layout->slabs[lf_spot_of(layout, view).slab]) >
	               (layout->is_lossless ? LONGEST_EXACT_CARRY : LONGEST_CARRY);
}

static bool
find_levels(void *context, int view, int worker, struct error *err)
{
	const struct lf_press *press = context;
	struct lf_bench *bench = &press->benches[worker];

	return !has_levels(press->layout, view) ||
	       (lf_view_create(&bench->source, press->layout, err) &&
	        (press->stock->has_depths
	                 ? lf_stock_levels(press->stock, press->layout, view, &bench->source, err)
	                 : lf_stereo_find(&bench->stereo, press->stock, press->layout, view,
	                                  &bench->source, err)) &&
	        lf_shelf_put(&press->found, view, bench->source.levels, err));
}

bool
lf_press_open(struct lf_press *press, struct error *err)
{
	const struct lf_layout *layout = press->layout;
	const int count = lf_view_count(layout);

	press->threads = lesser_int(press->threads, LF_BATCH);
	press->order = memory_new((size_t)count, sizeof *press->order, err);
	press->worth = memory_new((size_t)count, sizeof *press->worth, err);
	press->benches = memory_new((size_t)press->threads, sizeof *press->benches, err);
	if (error_failed(err) || !lf_view_create(&press->benches->source, layout, err))
		return false;
	lf_order_views(layout);
	lf_order_worth(layout, press->worth);
	for (int tier = 0, next = 0; tier < LF_TIERS; tier++)
		for (int i = 0; i < count; i++)
			if (layout->entries[i].tier == tier)
				press->order[next++] = i;

	const struct lf_view *shape = &press->benches->source;

	if (lf_shelf_open(&press->found, lf_levels_size(shape), err) &&
	    lf_shelf_open(&press->levels, lf_levels_size(shape), err) &&
	    lf_shelf_open(&press->colors, lf_colors_size(shape), err))
		lf_each(press->threads, press->order, count, find_levels, press, err);
	for (int i = 0; i < press->threads; i++)
		lf_stereo_free(&press->benches[i].stereo);
	return !error_failed(err);
}

static bool
load_references(struct lf_subject *subject, const struct lf_press *press, struct lf_bench *bench,
                struct error *err)
{
	const struct lf_entry *entry = &press->layout->entries[subject->index];

	for (int i = 0; i < entry->reference_count; i++) {
		struct lf_view *view = &bench->references[i];

		subject->references[i] = view;
		if (!lf_view_create(view, press->layout, err) ||
		    !lf_shelf_get(&press->colors, entry->references[i], view->memory, err) ||
		    !lf_shelf_get(&press->levels, entry->references[i], view->levels, err))
			return false;
	}
	return true;
}

static bool
encode_view(void *context, int place, int worker, struct error *err)
{
	struct lf_press *press = context;
	struct lf_bench *bench = &press->benches[worker];
	const int view = press->batch[place];
	struct lf_subject subject = {
		.layout = press->layout, .index = view, .view = &bench->result};
	const struct lf_encoding encoding = {&bench->source, has_levels(press->layout, view),
	                                     press->step / sqrt(press->worth[view]),
	                                     &bench->facets};
	const bool is_reference = press->worth[view] > 1;

	return lf_stock_colors(press->stock, press->layout, view, &bench->source, err) &&
	       (!encoding.has_levels ||
	        lf_shelf_get(&press->found, view, bench->source.levels, err)) &&
	       load_references(&subject, press, bench, err) &&
	       lf_view_create(&bench->result, press->layout, err) &&
	       lf_encode(&subject, &encoding, &press->fresh[place], err) &&
	       (!is_reference || (lf_shelf_put(&press->colors, view, bench->result.memory, err) &&
	                          lf_shelf_put(&press->levels, view, bench->result.levels, err)));
}

static bool
encode_batch(struct lf_press *press, const int *views, int count, struct error *err)
{
	int places[LF_BATCH];

	for (int i = 0; i < LF_BATCH; i++)
		places[i] = i;
	press->batch = views;
	if (!lf_each(press->threads, places, count, encode_view, press, err))
		return false;
	for (int i = 0; i < count; i++) {
		struct lf_entry *entry = &press->layout->entries[views[i]];
		const struct buffer *bytes = &press->fresh[i];

		entry->offset = spool_size(&press->bytes);
		entry->size = (uint32_t)bytes->length;
		entry->checksum = lf_checksum(bytes->bytes, bytes->length);
		if (!spool_add(&press->bytes, bytes->bytes, bytes->length, err))
			return false;
	}
	return true;
}

int
lf_press_batch(const struct lf_press *press, const int *views, int count, int most)
{
	const struct lf_entry *entries = press->layout->entries;
	int size = 1;

	while (size < lesser_int(count, most) &&
	       entries[views[size]].tier == entries[views[0]].tier)
		size++;
	return size;
}

bool
lf_press_encode(struct lf_press *press, const int *views, int count, double step, struct error *err)
{
	press->step = step;
	for (int done = 0, size; done < count; done += size) {
		size = lf_press_batch(press, views + done, count - done, LF_BATCH);
		if (!encode_batch(press, views + done, size, err))
			return false;
	}
	return true;
}

void
lf_press_close(struct lf_press *press)
{
	for (int i = 0; press->benches && i < press->threads; i++) {
		struct lf_bench *bench = &press->benches[i];

		lf_view_free(&bench->source);
		lf_view_free(&bench->result);
		for (int j = 0; j < LF_MOST_REFERENCES; j++)
			lf_view_free(&bench->references[j]);
		list_free(&bench->facets);
	}
	for (int i = 0; i < LF_BATCH; i++)
		buffer_free(&press->fresh[i]);
	free(press->benches);
	free(press->order);
	free(press->worth);
	lf_shelf_close(&press->found);
	lf_shelf_close(&press->colors);
	lf_shelf_close(&press->levels);
	spool_free(&press->bytes);
}

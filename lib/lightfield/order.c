#include "lightfield/order.h"

/* The most steps from one anchor to the next. */
enum { LONGEST_GAP = 4 };

/* The share of its references' error that a view keeps. */
#define HEREDITY 0.7

/* A place along one axis: how many halvings of a gap reach it, and the two that it lies between. */
struct rung {
	int depth, low, high;
};

static struct rung
rung_of(int place, int count)
{
	const int middle = (count - 1) / 2, start = place < middle ? 0 : middle;
	const int length = place < middle ? middle : count - 1 - middle,
		  gaps = (length + LONGEST_GAP - 1) / LONGEST_GAP;
	struct rung rung = {0, start, start};

	for (int gap = 1; rung.high < place; gap++)
		rung = (struct rung){0, rung.high, start + gap * length / gaps};
	if (place == rung.low || place == rung.high)
		return (struct rung){0, place, place};
	for (rung.depth = 1; place != (rung.low + rung.high) / 2; rung.depth++)
		*(place < (rung.low + rung.high) / 2 ? &rung.high : &rung.low) =
			(rung.low + rung.high) / 2;
	return rung;
}

static void
refer(struct lf_entry *entry, const struct lf_layout *layout, int slab, int column, int row)
{
	const int view = lf_view_at(layout, (struct lf_spot){slab, column, row});

	for (int i = 0; i < entry->reference_count; i++)
		if (entry->references[i] == view)
			return;
	entry->references[entry->reference_count++] = view;
}

static void
order_anchor(struct lf_entry *entry, const struct lf_layout *layout, struct lf_spot spot)
{
	const struct lf_spot middle = lf_middle_spot(layout, spot.slab);

	entry->tier = (spot.column != middle.column) + (spot.row != middle.row);
	if (entry->tier == 2) {
		refer(entry, layout, spot.slab, spot.column, middle.row);
		refer(entry, layout, spot.slab, middle.column, spot.row);
	}
	if (entry->tier > 0)
		refer(entry, layout, spot.slab, middle.column, middle.row);
}

/* The first two references are opposite each other, as the levels come from those. */
static void
order_view(struct lf_entry *entry, const struct lf_layout *layout, struct lf_spot spot)
{
	struct rung x = rung_of(spot.column, layout->columns), y = rung_of(spot.row, layout->rows);
	const int depth = greater_int(x.depth, y.depth);

	if (depth == 0) {
		order_anchor(entry, layout, spot);
		return;
	}
	entry->tier = LF_FIRST_BETWEEN + depth - 1;
	if (x.depth < depth)
		x.low = x.high = spot.column;
	if (y.depth < depth)
		y.low = y.high = spot.row;
	refer(entry, layout, spot.slab, x.low, y.low);
	refer(entry, layout, spot.slab, x.high, y.high);
	refer(entry, layout, spot.slab, x.high, y.low);
	refer(entry, layout, spot.slab, x.low, y.high);
}

void
lf_order_views(const struct lf_layout *layout)
{
	for (int i = 0; i < lf_view_count(layout); i++)
		order_view(&layout->entries[i], layout, lf_spot_of(layout, i));
}

void
lf_order_worth(const struct lf_layout *layout, double *worth)
{
	for (int i = 0; i < lf_view_count(layout); i++)
		worth[i] = 1;
	for (int tier = LF_TIERS - 1; tier > 0; tier--)
		for (int i = 0; i < lf_view_count(layout); i++) {
			const struct lf_entry *entry = &layout->entries[i];

			for (int j = 0; entry->tier == tier && j < entry->reference_count; j++)
				worth[entry->references[j]] +=
					HEREDITY * worth[i] / entry->reference_count;
		}
}

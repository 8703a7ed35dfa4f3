#include "lightfield/strata.h"

#include <string.h>

/* A mask of the first tier covers a square of 2 to this power, and each tier doubles that. */
enum { FIRST_ORDER = 3, STRATUM_ORDER = 6 };

/* A search takes a coarser tier rather than read many more masks than this. */
enum { MOST_MASKS = 20 };

_Static_assert(LF_STRATA << STRATUM_ORDER == LF_LEVELS, "the strata share out the levels");

static size_t
cells(int size, int tier)
{
	return (size_t)((size - 1) >> (FIRST_ORDER + tier)) + 1;
}

size_t
lf_strata_count(int width, int height)
{
	size_t count = 0;

	for (int tier = 0; tier < LF_STRATA_TIERS; tier++)
		count += cells(width, tier) * cells(height, tier);
	return count;
}

static uint64_t
mask_of(const uint16_t *levels, int count)
{
	uint64_t mask = 0;

	for (int i = 0; i < count; i++)
		mask |= UINT64_C(1) << (levels[i] >> STRATUM_ORDER);
	return mask;
}

/* Most runs of eight lie in one stratum, which two words show at once. */
static void
chart_row(uint64_t *masks, const uint16_t *levels, int width)
{
	const uint64_t each = 0x0001000100010001;
	int x = 0;

	for (; x + 8 <= width; x += 8) {
		const uint64_t first = levels[x] * each;
		uint64_t words[2];

		memcpy(words, levels + x, sizeof words);
		*masks++ |=
			((words[0] ^ first) | (words[1] ^ first)) & (LF_LEVELS - LF_STRATA) * each
				? mask_of(levels + x, 8)
				: mask_of(levels + x, 1);
	}
	if (x < width)
		*masks |= mask_of(levels + x, width - x);
}

void
lf_strata_chart(struct lf_view *view)
{
	uint64_t **tiers = view->strata;

	memset(tiers[0], 0, lf_strata_count(view->width, view->height) * sizeof **tiers);
	for (int y = 0; y < view->height; y++)
		chart_row(tiers[0] + (size_t)(y >> FIRST_ORDER) * cells(view->width, 0),
		          lf_level_row(view, y), view->width);
	for (int tier = 1; tier < LF_STRATA_TIERS; tier++) {
		const size_t columns = cells(view->width, tier - 1),
			     rows = cells(view->height, tier - 1);

		tiers[tier] = tiers[tier - 1] + columns * rows;
		for (size_t y = 0; y < rows; y++)
			for (size_t x = 0; x < columns; x++)
				tiers[tier][y / 2 * cells(view->width, tier) + x / 2] |=
					tiers[tier - 1][y * columns + x];
	}
	view->has_strata = true;
}

uint64_t
lf_strata_within(const struct lf_view *view, const int low[2], const int high[2])
{
	const int area = (high[0] - low[0] + 1) * (high[1] - low[1] + 1);
	uint64_t mask = 0;
	int tier = 0;

	while (tier < LF_STRATA_TIERS - 1 && area >> 2 * (FIRST_ORDER + tier) > MOST_MASKS)
		tier++;
	const int order = FIRST_ORDER + tier;

	for (int y = low[1] >> order; y <= high[1] >> order; y++) {
		const uint64_t *row = view->strata[tier] + (size_t)y * cells(view->width, tier);

		for (int x = low[0] >> order; x <= high[0] >> order; x++)
			mask |= row[x];
	}
	return mask;
}

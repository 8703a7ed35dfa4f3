#include "lightfield/relief.h"

enum { STEEPEST = 4096 };

struct walk {
	struct lf_coder *coder;
	const struct lf_view *view;
	int grain;
	const struct lf_facet *next;
	struct {
		struct lf_odds split, above, tilted;
		struct lf_count_odds tilt[2], rise[2];
	} odds[LF_RELIEF_ORDER + 1];
};

int
lf_facet_lead(const struct lf_view *view, struct lf_square square, const struct lf_facet *facet,
              int grain)
{
	const int half = 1 << square.order >> 1;
	const int x =
		facet->follows_above ? lesser_int(square.x + half, view->width - 1) : square.x - 1;
	const int y =
		facet->follows_above ? square.y - 1 : lesser_int(square.y + half, view->height - 1);
	const int level = x < 0 || y < 0 ? 0 : lf_level_row(view, y)[x];

	return (level + grain / 2) / grain + facet->tilt[facet->follows_above] / 2;
}

void
lf_facet_paint(const struct lf_view *view, struct lf_square square, const struct lf_facet *facet,
               int grain)
{
	const int side = 1 << square.order;
	const int width = lesser_int(side, view->width - square.x),
		  height = lesser_int(side, view->height - square.y);
	const int middle = grain * (lf_facet_lead(view, square, facet, grain) + facet->rise);
	const int across = grain * facet->tilt[0], down = grain * facet->tilt[1];

	for (int y = 0; y < height; y++) {
		uint16_t *row = lf_level_row(view, square.y + y) + square.x;
		int lift = across * (1 - side) + down * (2 * y + 1 - side) + side;

		for (int x = 0; x < width; x++, lift += 2 * across)
			row[x] = (uint16_t)clamp_int(middle + (lift >> (square.order + 1)), 0,
			                             LF_LEVELS - 1);
	}
}

static void
code_square(struct walk *walk, struct lf_square square)
{
	struct lf_coder *coder = walk->coder;
	struct lf_facet facet = walk->next ? *walk->next++ : (struct lf_facet){0};
	const int order = square.order;

	if (order > 0 && lf_code_bit(coder, &walk->odds[order].split, facet.is_split)) {
		for (int i = 0; i < 4; i++)
			if (lf_square_is_inside(walk->view, lf_quarter(square, i)))
				code_square(walk, lf_quarter(square, i));
		return;
	}
	const bool is_tilted = order > 1 && lf_code_bit(coder, &walk->odds[order].tilted,
	                                                facet.tilt[0] || facet.tilt[1]);

	for (int i = 0; i < 2 && is_tilted; i++)
		facet.tilt[i] =
			clamp_int(lf_code_signed(coder, &walk->odds[order].tilt[i], facet.tilt[i]),
		                  -STEEPEST, STEEPEST);
	facet.follows_above = lf_code_bit(coder, &walk->odds[order].above, facet.follows_above);
	facet.rise = lf_code_signed(coder, &walk->odds[order].rise[is_tilted], facet.rise);
	lf_facet_paint(walk->view, square, &facet, walk->grain);
}

void
lf_relief_code(struct lf_coder *coder, const struct lf_view *view, int grain,
               const struct lf_facet *facets)
{
	struct walk walk = {.coder = coder, .view = view, .grain = grain, .next = facets};

	for (int y = 0; y < view->height; y += LF_RELIEF_BLOCK)
		for (int x = 0; x < view->width; x += LF_RELIEF_BLOCK)
			code_square(&walk, (struct lf_square){x, y, LF_RELIEF_ORDER});
}

#include "lightfield/stereo.h"

#include "plane/filter.h"

/* The furthest witnesses see the nearest level move about this far against the furthest. */
#define BEST_SPAN 32.0

enum { LONGEST_STRIDE = 8 };

static bool
load_witness(struct lf_witness *witness, const struct lf_stock *stock,
             const struct lf_layout *layout, int own, int index, struct lf_view *view,
             struct error *err)
{
	const float gain = (float)lf_stock_gain(stock, layout, index, own);

	if (!lf_stock_colors(stock, layout, index, view, err) ||
	    !planes_resize(witness->looks, LF_LOOKS, view->width, view->height, err))
		return false;
	for (int y = 0; y < view->height; y++) {
		const struct lf_pixel *row = lf_pixel_row(view, y);
		float *grey = plane_row(&witness->looks[0], y),
		      *hue = plane_row(&witness->looks[1], y);

		for (int x = 0; x < view->width; x++) {
			const uint8_t *color = row[x].color;

			grey[x] = gain / 4 * (float)(color[0] + 2 * color[1] + color[2]);
			hue[x] = gain / 8 * (float)(3 * color[0] - color[1] - 2 * color[2]);
		}
	}
	for (int i = 0; i < LF_LOOKS; i++)
		plane_pad(&witness->looks[i]);
	witness->shift = lf_shift_between(layout, own, index);
	return true;
}

static bool
load_witnesses(struct lf_stereo *stereo, const struct lf_stock *stock,
               const struct lf_layout *layout, int index, struct lf_view *view, struct error *err)
{
	const struct lf_spot spot = lf_spot_of(layout, index);
	const double span = lf_slab_span(&layout->slabs[spot.slab]);
	const int stride = (int)clamp(round(BEST_SPAN / span), 1, LONGEST_STRIDE);
	const int room[LF_SIDES] = {spot.column, layout->columns - 1 - spot.column, spot.row,
	                            layout->rows - 1 - spot.row};
	int furthest = 0;

	for (int side = 0; side < LF_SIDES; side++)
		for (int ring = 0; ring < LF_RINGS; ring++) {
			const int outer = lesser_int(stride, room[side]), steps = outer >> ring;
			const int other = index + (side % 2 ? steps : -steps) *
			                                  (side < 2 ? 1 : layout->columns);
			struct lf_witness *witness = &stereo->others[side][ring];

			furthest = greater_int(furthest, steps);
			witness->is_present = steps > 0;
			if (steps > 0 &&
			    !load_witness(witness, stock, layout, index, other, view, err))
				return false;
		}
	stereo->labels =
		16 * (int)clamp(ceil(1.5 * span * furthest / 16), 1, LF_MOST_LABELS / 16.0);
	return load_witness(&stereo->own, stock, layout, index, index, view, err);
}

static float
mismatch(const struct lf_stereo *stereo, const struct lf_witness *witness, int x, int y, int level)
{
	if (!witness->is_present)
		return INFINITY;
	const float u = (float)x + 0.5f + (float)lf_shift_at(&witness->shift, 0, level) / 64,
		    v = (float)y + 0.5f + (float)lf_shift_at(&witness->shift, 1, level) / 64;

	return fabsf(plane_row(stereo->own.looks, y)[x] - plane_sample(witness->looks, u, v));
}

float
lf_stereo_misfit(const struct lf_stereo *stereo, int x, int y, int level)
{
	float sum = 0;

	for (int side = 0; side < LF_SIDES; side += 2) {
		const float better =
			lesser(mismatch(stereo, stereo->others[side], x, y, level),
		               mismatch(stereo, stereo->others[side + 1], x, y, level));

		sum += better < INFINITY ? better : 0;
	}
	return sum;
}

/* A pixel at an edge of depth takes the side that suits it, if that is clearly the other. */
static void
enlarge(const struct lf_stereo *stereo, const struct lf_view *view)
{
	const float edge = 3.0f * LF_LEVELS / (float)stereo->labels;

	for (int y = 0; y < view->height; y++)
		for (int x = 0; x < view->width; x++) {
			const float *own = plane_row(&stereo->smooth, y / 2) + x / 2;
			const float beside = own[x % 2 * 2 - 1],
				    over = own[(y % 2 * 2 - 1) * stereo->smooth.stride];
			const float other =
				fabsf(beside - *own) > fabsf(over - *own) ? beside : over;
			float level = *own;

			if (fabsf(other - level) <= edge)
				level = (2 * level + beside + over) / 4;
			else if (lf_stereo_misfit(stereo, x, y, (int)other) + 6 <
			         lf_stereo_misfit(stereo, x, y, (int)level))
				level = other;
			lf_level_row(view, y)[x] = (uint16_t)clampf(level + 0.5f, 0, LF_LEVELS - 1);
		}
}

bool
lf_stereo_find(struct lf_stereo *stereo, const struct lf_stock *stock,
               const struct lf_layout *layout, int index, struct lf_view *view, struct error *err)
{
	const int width = (layout->width + 1) / 2, height = (layout->height + 1) / 2;

	if (!load_witnesses(stereo, stock, layout, index, view, err) ||
	    !planes_resize(&stereo->cells, 1, width, height, err) ||
	    !planes_resize(&stereo->smooth, 1, width, height, err) ||
	    !SIMD_PICK(lf_stereo_match)(stereo, err))
		return false;
	plane_pad(&stereo->cells);
	plane_median(&stereo->smooth, &stereo->cells);
	enlarge(stereo, view);
	return true;
}

/* What first landed on a pixel of a witness. */
struct claim {
	int level; /* one more than it; 0 for nothing */
	float error;
};

/* Where two far-apart levels land on one pixel, adds how much better the higher one matches. */
static double
poll_witness(const struct lf_stereo *stereo, const struct lf_witness *witness,
             const struct lf_view *view, struct claim *claims)
{
	const int apart = 2 * 64 * LF_LEVELS /
	                  (abs(witness->shift.span[0]) + abs(witness->shift.span[1]) + 1);
	double sum = 0;

	for (int y = 0; y < view->height; y++)
		for (int x = 0; x < view->width; x++) {
			const int level = lf_level_row(view, y)[x];
			const int u = x + ((lf_shift_at(&witness->shift, 0, level) + 32) >> 6),
				  v = y + ((lf_shift_at(&witness->shift, 1, level) + 32) >> 6);

			if (u < 0 || v < 0 || u >= view->width || v >= view->height)
				continue;
			const struct claim own = {level + 1,
			                          lesser(fabsf(plane_row(stereo->own.looks, y)[x] -
			                                       plane_row(witness->looks, v)[u]),
			                                 30.0f)};
			struct claim *claim = &claims[v * view->width + u];

			if (claim->level > 0 && abs(own.level - claim->level) > apart)
				sum += own.level > claim->level ? claim->error - own.error
				                                : own.error - claim->error;
			*claim = own;
		}
	return sum;
}

bool
lf_stereo_is_inverted(const struct lf_stereo *stereo, const struct lf_view *view, struct error *err)
{
	double sum = 0;

	for (int side = 0; side < LF_SIDES; side++) {
		struct claim *claims =
			memory_new((size_t)view->width * (size_t)view->height, sizeof *claims, err);

		if (claims && stereo->others[side]->is_present)
			sum += poll_witness(stereo, stereo->others[side], view, claims);
		free(claims);
	}
	return sum < 0;
}

void
lf_stereo_free(struct lf_stereo *stereo)
{
	planes_free(stereo->own.looks, LF_LOOKS);
	for (int i = 0; i < LF_SIDES * LF_RINGS; i++)
		planes_free(stereo->others[i / LF_RINGS][i % LF_RINGS].looks, LF_LOOKS);
	planes_free(&stereo->cells, 1);
	planes_free(&stereo->smooth, 1);
}

#include "lightfield/stereo.h"
#include "math/lanes.h"

/* In codes: the most that a mismatch costs, and what a point beyond a witness's edge does. */
#define WORST 24.0f
#define UNSEEN 8.0f

/* The weight of the worse of two opposite witnesses, from which the point may be hidden. */
#define DOUBT 0.15f

/* What a path pays to change by one label, and by more where the picture is even. */
#define SLOPE 8.0f
#define JUMP 120.0f

#define ENDLESS 1e9f

/* Each list has a row of labels for each cell, between margins that are ENDLESS. */
struct lists {
	int cells, labels;
	ptrdiff_t pitch;
	float *costs, *down, *totals, *along;
	float *sides[LF_SIDES]; /* these are rows of pixels */
};

/* Adds the mismatch of one row at one level. */
static void
compare(float *restrict sums, const struct lf_witness *own, const struct lf_witness *other, int y,
        int level, float weight)
{
	const int shift_x = lf_shift_at(&other->shift, 0, level),
		  shift_y = lf_shift_at(&other->shift, 1, level);
	const int width = own->looks->width, row = y + (shift_y >> 6), offset = shift_x >> 6;
	const float right = (float)(shift_x & 63) / 64, down = (float)(shift_y & 63) / 64;
	const bool is_inside = row >= 0 && row < own->looks->height;
	const ptrdiff_t stride = own->looks->stride, next = down == 0 ? 1 : stride;
	const float share = down == 0 ? right : down;
	const float *mine[LF_LOOKS], *theirs[LF_LOOKS];

	for (int i = 0; i < LF_LOOKS; i++) {
		mine[i] = plane_row(&own->looks[i], y);
		theirs[i] = plane_row(&other->looks[i], is_inside ? row : 0);
	}
	for (int x = 0; x < width; x += LANES) {
		floats cost = {0};

		if (!is_inside || x + offset < -LANES / 2 || x + offset >= width - LANES / 2) {
			lanes_store(sums + x, lanes_load(sums + x) + weight * UNSEEN);
			continue;
		}
#pragma GCC unroll 2
		for (int i = 0; i < LF_LOOKS; i++) {
			const float *at = theirs[i] + x + offset;
			floats first = lanes_load(at), second = lanes_load(at + next);

			if (down != 0 && right != 0) {
				first += right * (lanes_load(at + 1) - first);
				second += right * (lanes_load(at + stride + 1) - second);
			}
			cost += lanes_abs(first + share * (second - first) -
			                  lanes_load(mine[i] + x));
		}
		lanes_store(sums + x,
		            lanes_load(sums + x) + weight * lanes_min(cost, lanes_of(WORST)));
	}
}

static inline floats
better_of(const float *a, const float *b)
{
	return lanes_min(lanes_load(a), lanes_load(b)) +
	       DOUBT * lanes_max(lanes_load(a), lanes_load(b));
}

static float
level_of(float label, int labels)
{
	return label * (LF_LEVELS - 1) / (float)(labels - 1);
}

static void
cost_label(const struct lists *lists, const struct lf_stereo *stereo, int cell_row, int label)
{
	const int level = (int)(level_of((float)label, lists->labels) + 0.5f),
		  width = 2 * lists->cells;
	const float *sides[LF_SIDES];

	for (int side = 0; side < LF_SIDES; side++) {
		const struct lf_witness *rings = stereo->others[side];

		sides[side] = lists->sides[rings[0].is_present ? side : side ^ 1];
		memset(lists->sides[side], 0, (size_t)(width + LANES) * sizeof(float));
		for (int i = 0; i < 2 * LF_RINGS; i++)
			if (rings[i / 2].is_present)
				compare(lists->sides[side], &stereo->own, &rings[i / 2],
				        lesser_int(2 * cell_row + i % 2,
				                   stereo->own.looks->height - 1),
				        level, rings[1].is_present ? 0.5f : 1);
	}
	for (int x = 0; x < width; x += LANES)
		lanes_store(lists->sides[0] + x, better_of(sides[0] + x, sides[1] + x) +
		                                         better_of(sides[2] + x, sides[3] + x));
	for (ptrdiff_t cell = 0; cell < lists->cells; cell++)
		lists->costs[cell * lists->pitch + label] =
			lists->sides[0][2 * cell] + lists->sides[0][2 * cell + 1];
}

static inline float
least_of(const float *row, int labels)
{
	floats least = lanes_load(row);
	float result = ENDLESS;

	for (int i = LANES; i < labels; i += LANES)
		least = lanes_min(least, lanes_load(row + i));
	for (int i = 0; i < LANES; i++)
		result = lesser(least[i], result);
	return result;
}

/* Takes a path on by one cell, across this much change of brightness. */
static inline void
advance(float *path, float *totals, const float *costs, int labels, float contrast)
{
	const float least = least_of(path, labels);
	const floats jump = lanes_of(least + 2 * SLOPE + JUMP / (1 + fabsf(contrast) / 8));
	floats next[LF_MOST_LABELS / LANES];

	for (int i = 0; i < labels; i += LANES) {
		const floats sloped =
			lanes_min(lanes_load(path + i - 1), lanes_load(path + i + 1)) + SLOPE;

		next[i / LANES] = lanes_load(costs + i) - least +
		                  lanes_min(lanes_min(lanes_load(path + i), sloped), jump);
	}
	for (int i = 0; i < labels; i += LANES) {
		lanes_store(path + i, next[i / LANES]);
		lanes_store(totals + i, lanes_load(totals + i) + next[i / LANES]);
	}
}

/* Between labels by a parabola through the costs, which the paths would pull to whole ones. */
static float
best_label(const float *totals, const float *costs, int labels)
{
	const float least = least_of(totals, labels);
	int best = 0;

	while (best + LANES < labels && !lanes_any(lanes_load(totals + best) == least))
		best += LANES;
	best += lanes_first(lanes_load(totals + best) == least);
	if (best == 0 || best == labels - 1)
		return (float)best;
	const float before = costs[best - 1] - costs[best], after = costs[best + 1] - costs[best];

	return (float)best +
	       clampf((before - after) / (2 * greater(before + after, 0.0f) + 2), -0.5f, 0.5f);
}

static void
match_row(const struct lists *lists, const struct lf_stereo *stereo, int y)
{
	const float *grey = plane_row(stereo->own.looks, 2 * y),
		    *above = plane_row(stereo->own.looks, 2 * y - 2);
	const size_t size = (size_t)lists->labels * sizeof(float);

	for (int label = 0; label < lists->labels; label++)
		cost_label(lists, stereo, y, label);
	memset(lists->along, 0, size);
	for (ptrdiff_t x = 0; x < lists->cells; x++) {
		const ptrdiff_t at = x * lists->pitch;

		memset(lists->totals + at, 0, size);
		advance(lists->down + at, lists->totals + at, lists->costs + at, lists->labels,
		        grey[2 * x] - above[2 * x]);
		advance(lists->along, lists->totals + at, lists->costs + at, lists->labels,
		        grey[2 * x] - grey[2 * x - 2]);
	}
	memset(lists->along, 0, size);
	for (ptrdiff_t x = lists->cells - 1; x >= 0; x--) {
		const ptrdiff_t at = x * lists->pitch;

		advance(lists->along, lists->totals + at, lists->costs + at, lists->labels,
		        grey[2 * x] - grey[2 * x + 2]);
		plane_row(&stereo->cells, y)[x] =
			level_of(best_label(lists->totals + at, lists->costs + at, lists->labels),
		                 lists->labels);
	}
}

bool
SIMD(lf_stereo_match)(struct lf_stereo *stereo, struct error *err)
{
	struct lists lists = {.cells = stereo->cells.width,
	                      .labels = stereo->labels,
	                      .pitch = stereo->labels + LANES};
	const ptrdiff_t list = lists.cells * lists.pitch, rows = 3 * lists.cells + 2,
			line = (2 * (ptrdiff_t)lists.cells / LANES + 2) * LANES;
	float *memory = memory_new_aligned((size_t)(rows * lists.pitch + LF_SIDES * line),
	                                   sizeof *memory, err);

	if (!memory)
		return false;
	for (ptrdiff_t row = 0; row < rows; row++)
		lanes_store(memory + row * lists.pitch, lanes_of(ENDLESS));
	lists.costs = memory + LANES;
	lists.down = lists.costs + list;
	lists.totals = lists.down + list;
	lists.along = lists.totals + list;
	for (int i = 0; i < LF_SIDES; i++)
		lists.sides[i] = memory + rows * lists.pitch + i * line;
	for (int y = 0; y < stereo->cells.height; y++)
		match_row(&lists, stereo, y);
	free(memory);
	return true;
}

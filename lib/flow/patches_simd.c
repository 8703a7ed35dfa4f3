#include "flow/patches.h"

#include "plane/sample.h"

enum { WIDE = 16, HIGH = 12, AREA = WIDE * HIGH, ROUNDS = 3 };

/* Gradients weaker than this, for each pixel, hardly move a patch. */
#define FAINT 0.002f

/* The share of a change in brightness that is forgiven. */
#define FORGIVEN 0.95f

struct search {
	const struct flow *flow;
	int level;
	const struct drift *drift;
};

struct patch {
	const struct plane *now, *before;
	int left, top;
	float across[AREA], down[AREA]; /* gradients */
	float means[2], xx, xy, yy;
};

struct match {
	float x, y, misfit, pull[2];
};

static void
place_patch(struct patch *patch, const struct search *search, int column, int row)
{
	patch->now = &search->flow->now[search->level];
	patch->before = &search->flow->before[search->level];
	patch->left = FLOW_CELL * column + (FLOW_CELL - WIDE) / 2;
	patch->top = FLOW_CELL * row + (FLOW_CELL - HIGH) / 2;
}

static void
study_patch(struct patch *patch)
{
	const ptrdiff_t stride = patch->now->stride;
	floats x = {0}, y = {0}, xx = {0}, xy = {0}, yy = {0};

	for (int i = 0; i < AREA; i += LANES) {
		const float *at =
			plane_row(patch->now, patch->top + i / WIDE) + patch->left + i % WIDE;
		const floats across = (lanes_load(at + 1) - lanes_load(at - 1)) / 2,
			     down = (lanes_load(at + stride) - lanes_load(at - stride)) / 2;

		lanes_store(patch->across + i, across);
		lanes_store(patch->down + i, down);
		x += across;
		y += down;
		xx += across * across;
		xy += across * down;
		yy += down * down;
	}
	patch->means[0] = lanes_sum(x) / AREA;
	patch->means[1] = lanes_sum(y) / AREA;
	patch->xx =
		lanes_sum(xx) / AREA - FORGIVEN * patch->means[0] * patch->means[0] + FAINT * FAINT;
	patch->xy = lanes_sum(xy) / AREA - FORGIVEN * patch->means[0] * patch->means[1];
	patch->yy =
		lanes_sum(yy) / AREA - FORGIVEN * patch->means[1] * patch->means[1] + FAINT * FAINT;
}

static inline struct match
compare(const struct patch *patch, float x, float y, bool wants_pull)
{
	const struct plane *before = patch->before;
	const float left = clampf((float)(patch->left + PLANE_BORDER) + x, 0,
	                          (float)(before->width + PLANE_BORDER - 1)),
		    top = clampf((float)(patch->top + PLANE_BORDER) + y, 0,
	                         (float)(before->height + PLANE_BORDER - 1));
	const floats right = lanes_of(left - (float)(int)left),
		     down = lanes_of(top - (float)(int)top);
	const float *from = plane_row(before, (int)top - PLANE_BORDER) + (int)left - PLANE_BORDER;
	const float *own = plane_row(patch->now, patch->top) + patch->left;
	floats sum = {0}, square = {0}, pull[2] = {{0}};

	for (int column = 0; column < WIDE; column += LANES) {
		const float *at = from + column;
		floats upper = lanes_mix(lanes_load(at), lanes_load(at + 1), right);

		for (int row = 0; row < HIGH; row++) {
			at += before->stride;
			const floats lower = lanes_mix(lanes_load(at), lanes_load(at + 1), right);
			const floats error = lanes_mix(upper, lower, down) -
			                     lanes_load(own + row * before->stride + column);

			upper = lower;
			sum += error;
			square += error * error;
			if (wants_pull) {
				pull[0] += error * lanes_load(patch->across + row * WIDE + column);
				pull[1] += error * lanes_load(patch->down + row * WIDE + column);
			}
		}
	}
	const float mean = lanes_sum(sum) / AREA;
	struct match match = {x, y, lanes_sum(square) / AREA - FORGIVEN * mean * mean, {0}};

	for (int axis = 0; axis < 2 && wants_pull; axis++)
		match.pull[axis] =
			lanes_sum(pull[axis]) / AREA - FORGIVEN * mean * patch->means[axis];
	return match;
}

static void
offer(struct match *best, const struct patch *patch, float x, float y)
{
	if (fabsf(x - best->x) + fabsf(y - best->y) < 0.5f)
		return;
	const struct match match = compare(patch, x, y, true);

	if (match.misfit < 0.85f * best->misfit)
		*best = match;
}

/* The coarser cell that holds this one, and those further off, which help at a moving edge. */
static struct match
first_guess(const struct patch *patch, const struct search *search, int column, int row)
{
	static const int around[][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
	const struct plane *back = search->flow->back;

	if (search->level + 1 == search->flow->levels)
		return compare(patch, 0, 0, true);
	const struct tap tap = plane_tap(back, ((float)column + 0.5f) / 2, ((float)row + 0.5f) / 2);
	struct match best =
		compare(patch, 2 * plane_read(&back[0], tap), 2 * plane_read(&back[1], tap), true);

	for (size_t i = 0; i < COUNT_OF(around); i++) {
		const int x = column / 2 + around[i][0], y = row / 2 + around[i][1];

		offer(&best, patch, 2 * plane_row(&back[0], y)[x], 2 * plane_row(&back[1], y)[x]);
	}
	return best;
}

/* Gauss and Newton's method, for as long as it gains. */
static struct match
refine(const struct patch *patch, struct match best, int rounds)
{
	const float determinant = patch->xx * patch->yy - patch->xy * patch->xy;

	for (int round = 0; round < rounds; round++) {
		const float x = clampf((patch->yy * best.pull[0] - patch->xy * best.pull[1]) /
		                               determinant,
		                       -2, 2),
			    y = clampf((patch->xx * best.pull[1] - patch->xy * best.pull[0]) /
		                               determinant,
		                       -2, 2);

		if (fabsf(x) + fabsf(y) < 0.02f)
			return (struct match){best.x - x, best.y - y, best.misfit, {0}};
		const struct match next = compare(patch, best.x - x, best.y - y, true);

		if (!(next.misfit < best.misfit))
			break;
		best = next;
	}
	return best;
}

static void
search_row(const void *context, int row)
{
	const struct search *search = context;
	const struct flow *flow = search->flow;
	struct patch patch;
	struct match last = {0};

	for (int column = 0; column < flow->misfit.width; column++) {
		place_patch(&patch, search, column, row);
		study_patch(&patch);
		struct match best = first_guess(&patch, search, column, row);

		offer(&best, &patch, last.x, last.y);
		last = refine(&patch, best, search->level == 0 ? ROUNDS : 2 * ROUNDS);
		plane_row(&flow->found[0], row)[column] = last.x;
		plane_row(&flow->found[1], row)[column] = last.y;
		plane_row(&flow->misfit, row)[column] = last.misfit;
		plane_row(&flow->firmness[0], row)[column] = patch.xx - FAINT * FAINT;
		plane_row(&flow->firmness[1], row)[column] = patch.xy;
		plane_row(&flow->firmness[2], row)[column] = patch.yy - FAINT * FAINT;
	}
}

void
SIMD(flow_search)(const struct flow *flow, int level)
{
	each_row(flow->threads, flow->misfit.height, search_row,
	         &(struct search){flow, level, NULL});
}

/* A patch that has come in over the edge has nothing to match, so the drift is as good as any. */
static void
try_row(const void *context, int row)
{
	const struct search *search = context;
	const struct flow *flow = search->flow;
	struct patch patch;

	for (int column = 0; column < flow->misfit.width; column++) {
		const float x = drift_at(search->drift, 0, column, row),
			    y = drift_at(search->drift, 1, column, row);
		const float own = plane_row(&flow->misfit, row)[column];

		place_patch(&patch, search, column, row);
		const float left = (float)patch.left + x, top = (float)patch.top + y;
		const bool is_new = (x < -1 && left < 0) || (y < -1 && top < 0) ||
		                    (x > 1 && left + WIDE > (float)patch.now->width) ||
		                    (y > 1 && top + HIGH > (float)patch.now->height);

		plane_row(&flow->spare, row)[column] =
			is_new ? 0
			       : compare(&patch, x, y, false).misfit - 1.5f * own -
					 FAINT * FAINT / 4;
	}
}

void
SIMD(flow_try_drift)(const struct flow *flow, const struct drift *drift)
{
	each_row(flow->threads, flow->misfit.height, try_row, &(struct search){flow, 0, drift});
}

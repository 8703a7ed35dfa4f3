#include "stereo/sums.h"

#include <math.h>
#include <string.h>

/* In bits of a census: a place that cannot be compared, a step of one disparity, and a jump. */
enum { BLANK = 22, STEP = 10, JUMP = 130, NEVER = 8000 };

/* The difference of brightness across which a jump costs half as much. */
#define EDGE 0.03f

typedef int16_t shorts __attribute__((vector_size(2 * STEREO_RUN), aligned(2), may_alias));

#define SHORTS_LESSER(a, b) (((a) & ((a) < (b))) | ((b) & ((a) >= (b))))

static void
find_costs(int16_t *costs, const struct stereo_sums *job, int y)
{
	const uint64_t *own = job->own + (size_t)y * (size_t)job->width,
		       *other = job->other + (size_t)y * (size_t)job->width;

	for (int x = 0; x < job->width; x++)
		for (int d = 0; d < job->count; d++) {
			const int there = x + job->sign * (job->least + d);

			*costs++ = (int16_t)(there < 0 || there >= job->width ||
			                                     (own[x] | other[there]) >> 63
			                             ? BLANK
			                             : __builtin_popcountll(own[x] ^ other[there]));
		}
}

static void
copy_costs(int16_t *costs, const struct stereo_sums *job, int y)
{
	const size_t row = (size_t)job->width * (size_t)job->count;

	for (size_t i = 0; i < row; i++)
		costs[i] = job->costs[(size_t)y * row + i];
}

/* A way is its costs less their least, with one more on either side that is never taken. */
static inline void
extend(int16_t *way, const int16_t *from, const int16_t *costs, int16_t *sums, int count,
       float contrast)
{
	const shorts jump =
		(shorts){0} +
		(int16_t)(STEP + (JUMP - STEP) / (1 + lesser(fabsf(contrast), 1) / EDGE));
	shorts lowest = (shorts){0} + NEVER;
	int16_t least = NEVER;

	for (int d = 0; d < count; d += STEREO_RUN) {
		const shorts same = *(const shorts *)(from + d),
			     below = *(const shorts *)(from + d - 1),
			     above = *(const shorts *)(from + d + 1);
		const shorts stepped = SHORTS_LESSER(below, above) + STEP,
			     kept = SHORTS_LESSER(same, jump);
		const shorts cost = *(const shorts *)(costs + d) + SHORTS_LESSER(stepped, kept);

		*(shorts *)(way + d) = cost;
		*(shorts *)(sums + d) += cost;
		lowest = SHORTS_LESSER(lowest, cost);
	}
	for (int i = 0; i < STEREO_RUN; i++)
		least = (int16_t)(lowest[i] < least ? lowest[i] : least);
	for (int d = 0; d < count; d += STEREO_RUN)
		*(shorts *)(way + d) -= least;
	way[-1] = way[count] = NEVER;
}

/* Downward and to the right, or the reverse. `ways` holds three kinds for two rows, and their ends.
 */
static void
sweep(const struct stereo_sums *job, int way, int16_t *ways, int16_t *costs)
{
	const ptrdiff_t each = job->count + 2, row = each * (job->width + 2);

	memset(ways, 0, 6 * (size_t)row * sizeof *ways);
	for (int y = way > 0 ? 0 : job->height - 1; y >= 0 && y < job->height; y += way) {
		int16_t *now = ways + y % 2 * 3 * row + each + 1;
		const int16_t *last = ways + (y + 1) % 2 * 3 * row + each + 1;
		const float *light = plane_row(job->picture, y),
			    *light_last = plane_row(job->picture, y - way);

		(job->costs ? copy_costs : find_costs)(costs, job, y);
		for (int x = way > 0 ? 0 : job->width - 1; x >= 0 && x < job->width; x += way) {
			const int16_t *own = costs + (ptrdiff_t)x * job->count;
			int16_t *sums = job->sums + ((ptrdiff_t)y * job->width + x) * job->count;

			extend(now + x * each, now + (x - way) * each, own, sums, job->count,
			       light[x] - light[x - way]);
			extend(now + row + x * each, last + row + x * each, own, sums, job->count,
			       light[x] - light_last[x]);
			extend(now + 2 * row + x * each, last + 2 * row + (x - job->sign) * each,
			       own, sums, job->count, light[x] - light_last[x - job->sign]);
		}
	}
}

bool
SIMD(stereo_add_paths)(const struct stereo_sums *job, struct error *err)
{
	const size_t row = (size_t)(job->count + 2) * (size_t)(job->width + 2);
	int16_t *memory = memory_new(7 * row, sizeof *memory, err);

	if (!memory)
		return false;
	memset(job->sums, 0,
	       (size_t)job->width * (size_t)job->height * (size_t)job->count * sizeof *job->sums);
	sweep(job, 1, memory, memory + 6 * row);
	sweep(job, -1, memory, memory + 6 * row);
	free(memory);
	return true;
}

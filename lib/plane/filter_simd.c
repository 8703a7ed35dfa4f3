/* Rows are filtered down into a short run on the stack, and from there across. */
#include "plane/filter.h"
#include "plane/sample.h"

enum { RUN = 512 };

struct filtering {
	const struct plane *to, *from;
	const float *weights;
	int reach, halvings;
};

/* A border's width at a time, so that the sums do not wait for each other. */
static inline void
weigh(const struct filtering *job, float *to, const float *middle, ptrdiff_t apart)
{
	enum { PARTS = PLANE_BORDER / LANES };
	floats sums[PARTS];

#pragma GCC unroll 4
	for (int part = 0; part < PARTS; part++)
		sums[part] = lanes_load(middle + part * LANES) * job->weights[0];
	for (int i = 1; i <= job->reach; i++) {
#pragma GCC unroll 4
		for (int part = 0; part < PARTS; part++)
			sums[part] += (lanes_load(middle + part * LANES - i * apart) +
			               lanes_load(middle + part * LANES + i * apart)) *
			              job->weights[i];
	}
#pragma GCC unroll 4
	for (int part = 0; part < PARTS; part++)
		lanes_store(to + part * LANES, sums[part]);
}

static void
convolve_row(const void *context, int y)
{
	const struct filtering job = *(const struct filtering *)context;
	float run[RUN + 2 * PLANE_BORDER], *line = run + PLANE_BORDER;

	for (int left = 0; left < job.to->width; left += RUN) {
		const int count = lesser_int(job.to->width - left, RUN);
		const float *from = plane_row(job.from, y) + left;
		float *to = plane_row(job.to, y) + left;

		for (int x = -PLANE_BORDER; x < count + PLANE_BORDER; x += PLANE_BORDER)
			weigh(&job, line + x, from + x, job.from->stride);
		for (int x = 0; x < count; x += PLANE_BORDER)
			weigh(&job, to + x, line + x, 1);
	}
}

static bool
run_filter(struct plane *to, int width, int height, row_task *task, const struct filtering *job,
           int threads, struct error *err)
{
	if (!planes_resize(to, 1, width, height, err))
		return false;
	each_row(threads, height, task, job);
	plane_pad(to);
	return true;
}

bool
SIMD(plane_convolve)(struct plane *to, const struct plane *from, const float *weights, int reach,
                     int threads, struct error *err)
{
	return run_filter(to, from->width, from->height, convolve_row,
	                  &(struct filtering){to, from, weights, reach, 0}, threads, err);
}

static inline floats
tent(const float *second, ptrdiff_t apart)
{
	return (lanes_load(second - apart) + lanes_load(second + 2 * apart)) * 0.125f +
	       (lanes_load(second) + lanes_load(second + apart)) * 0.375f;
}

static void
halve_row(const void *context, int y)
{
	const struct filtering *job = context;
	const ints evens = 2 * lanes_index() & (LANES - 1), is_first = lanes_index() < LANES / 2;
	float run[RUN + 2 * PLANE_BORDER] = {0}, *line = run + PLANE_BORDER;

	for (int left = 0; left < job->from->width; left += RUN) {
		const int count = lesser_int(job->from->width - left, RUN);
		const float *from = plane_row(job->from, 2 * y) + left;

		for (int x = -LANES; x < count + 2; x += LANES)
			lanes_store(line + x, tent(from + x, job->from->stride));
		for (int x = 0; x < count; x += 2 * LANES)
			plane_store(job->to, (left + x) / 2, y,
			            lanes_select(is_first, lanes_permute(tent(line + x, 1), evens),
			                         lanes_permute(tent(line + x + LANES, 1), evens)));
	}
}

bool
SIMD(plane_halve)(struct plane *to, const struct plane *from, int threads, struct error *err)
{
	return run_filter(to, (from->width + 1) / 2, (from->height + 1) / 2, halve_row,
	                  &(struct filtering){.to = to, .from = from}, threads, err);
}

static void
enlarge_row(const void *context, int y)
{
	const struct filtering job = *(const struct filtering *)context;

	for (int x = 0; x < job.to->width; x += LANES)
		plane_store(job.to, x, y, plane_magnify(job.from, job.halvings, x, y));
}

bool
SIMD(plane_enlarge)(struct plane *to, const struct plane *from, int halvings, int width, int height,
                    int threads, struct error *err)
{
	return run_filter(to, width, height, enlarge_row,
	                  &(struct filtering){.to = to, .from = from, .halvings = halvings},
	                  threads, err);
}

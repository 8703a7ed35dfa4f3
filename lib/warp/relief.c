#include "warp/relief.h"

#include <math.h>

#include "math/order.h"

enum { SAMPLES = 96 };

#define STRAYS 0.02

/* In steps: the most that any slope is. As a share of the longer side: the widest blurred edge. */
#define STEEPEST 12
#define WIDEST_EDGE 0.025

/* A contrast too low to tell. */
#define FAINT 0.01f

/* The nearest is that of the things in view, however much of the picture is sky. */
struct relief_range
relief_measure(const struct plane *nearness)
{
	float values[SAMPLES * SAMPLES];
	size_t count = 0, sky = 0;

	for (int i = 0; i < SAMPLES * SAMPLES; i++) {
		const int row = i / SAMPLES;

		values[count] = plane_pick(
			nearness, ((float)(i % SAMPLES) + 0.5f) * (float)nearness->width / SAMPLES,
			((float)row + 0.5f) * (float)nearness->height / SAMPLES);
		sky += values[count] == 0;
		count += isfinite(values[count]) != 0;
	}
	if (count == sky)
		return (struct relief_range){0};
	qsort(values, count, sizeof *values, order_floats);
	return (struct relief_range){values[(size_t)(STRAYS * (double)count)],
	                             values[(sky + count) / 2],
	                             values[count - 1 - (size_t)(STRAYS * (double)(count - sky))]};
}

/* A row or a column. */
struct line {
	float *values;
	ptrdiff_t apart;
	int count;
};

static struct line
line_of(const struct plane *plane, bool is_column, int index)
{
	return is_column ? (struct line){plane->pixels + index, plane->stride, plane->height}
	                 : (struct line){plane_row(plane, index), 1, plane->width};
}

static inline float *
at(struct line line, int index)
{
	return line.values + index * line.apart;
}

/* A gap is likelier to be something hidden from another view than something in front. */
static void
complete_line(struct line line)
{
	for (int first = 0, end; first < line.count; first = end + 1) {
		for (end = first; end < line.count && isnan(*at(line, end));)
			end++;
		const float farther = fminf(first > 0 ? *at(line, first - 1) : NAN,
		                            end < line.count ? *at(line, end) : NAN);

		while (first < end)
			*at(line, first++) = farther;
	}
}

bool
relief_complete(const struct plane *nearness)
{
	for (int y = 0; y < nearness->height; y++)
		complete_line(line_of(nearness, false, y));
	for (int x = 0; x < nearness->width; x++)
		complete_line(line_of(nearness, true, x));
	return !isnan(*nearness->pixels);
}

struct lining {
	const struct plane *nearness, *roughness;
	const struct relief_colors *colors;
	float step;
	bool is_column, marks_cuts;
};

static void
each_line(row_task *task, struct lining job, int threads)
{
	each_row(threads, job.nearness->height, task, &job);
	job.is_column = true;
	each_row(threads, job.nearness->width, task, &job);
}

static void
sharpen_line(const void *context, int index)
{
	const struct lining *job = context;
	const struct line line = line_of(job->nearness, job->is_column, index);
	const int widest =
		3 + (int)(WIDEST_EDGE * fmax(job->nearness->width, job->nearness->height));

	for (int first = 0, last; first + 1 < line.count; first = greater_int(last, first + 1)) {
		const float sign = *at(line, first + 1) > *at(line, first) ? 1 : -1;

		for (last = first; last + 1 < line.count &&
		                   sign * (*at(line, last + 1) - *at(line, last)) > job->step;)
			last++;
		for (int i = first + 1; i < last && last - first <= widest; i++)
			*at(line, i) = *at(line, sign > 0 ? last : first);
	}
}

void
relief_sharpen(const struct plane *nearness, float step, int threads)
{
	each_line(sharpen_line, (struct lining){.nearness = nearness, .step = step}, threads);
}

/* Between a pixel and the next, given the rises before, between and after them. */
static inline bool
is_joined(const float rises[3], float step)
{
	return fabsf(rises[1]) <= step ||
	       (fabsf(rises[1]) <= STEEPEST * step &&
	        lesser(fabsf(rises[1] - rises[0]), fabsf(rises[1] - rises[2])) <= step / 2);
}

/* Moves the three rises on to those around the gap after this pixel. */
static inline void
move_on(float rises[3], struct line line, int index)
{
	rises[0] = rises[1];
	rises[1] = rises[2];
	rises[2] = index + 2 < line.count ? *at(line, index + 2) - *at(line, index + 1) : 0;
}

/* The pixel before the next cut after this one, or else the last. */
static inline int
next_cut(struct line line, int index, float rises[3], float step)
{
	while (++index + 1 < line.count) {
		move_on(rises, line, index);
		if (!is_joined(rises, step))
			break;
	}
	return index;
}

static float
color_dot(quartet a, quartet b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/*
 * `edge` is the near side's last colour, and those `apart` from there lead across the cut. It may
 * be mostly the far side's already, and then the one before stands for it.
 */
static bool
is_tinged(const quartet *edge, ptrdiff_t apart, float tinge)
{
	const quartet far = edge[2 * apart], last = *edge - far, inner = edge[-apart] - far,
		      way = 4 * color_dot(last, last) < color_dot(inner, inner) ? inner : last;

	return color_dot(edge[apart] - far, way) >=
	       tinge * color_dot(way, way) - FAINT * sqrtf(color_dot(way, way));
}

static void
widen_line(const void *context, int index)
{
	const struct lining *job = context;
	const struct relief_colors *colors = job->colors;
	const struct line line = line_of(job->nearness, job->is_column, index);
	const ptrdiff_t apart = job->is_column ? colors->stride : 1;
	const quartet *first = colors->first + index * (job->is_column ? 1 : colors->stride);
	float rises[3] = {0};

	move_on(rises, line, -1);
	for (int last = -1, cut = next_cut(line, -1, rises, job->step), next; cut + 1 < line.count;
	     last = cut, cut = next) {
		next = next_cut(line, cut, rises, job->step);
		const int way = *at(line, cut) > *at(line, cut + 1) ? 1 : -1,
			  edge = way > 0 ? cut : cut + 1;

		if ((way > 0 ? next - cut : cut - last) > 1 &&
		    is_tinged(first + edge * apart, way * apart, colors->tinge))
			*at(line, edge + way) = *at(line, edge);
	}
}

void
relief_widen(const struct plane *nearness, const struct relief_colors *colors, float step,
             int threads)
{
	each_line(widen_line, (struct lining){.nearness = nearness, .colors = colors, .step = step},
	          threads);
}

static void
roughen_line(const void *context, int index)
{
	const struct lining *job = context;
	const struct line line = line_of(job->nearness, job->is_column, index),
			  out = line_of(job->roughness, job->is_column, index);
	float rises[3] = {0}, before = 0;
	bool was_joined = true;

	move_on(rises, line, -1);
	for (int i = 0; i < line.count; i++) {
		move_on(rises, line, i);
		const bool joins = is_joined(rises, job->step),
			   is_behind = (!joins && rises[1] > 0) || (!was_joined && rises[0] < 0);
		const float after = joins ? fabsf(rises[1]) : 0,
			    across = job->is_column ? *at(out, i) : 0;

		*at(out, i) = copysignf(
			fabsf(across) + greater(before, after),
			is_behind || (job->marks_cuts && !(joins && was_joined)) ? -1 : across);
		before = after;
		was_joined = joins;
	}
}

void
relief_roughness(const struct plane *roughness, const struct plane *nearness, float step,
                 bool marks_cuts, int threads)
{
	each_line(roughen_line,
	          (struct lining){.nearness = nearness,
	                          .roughness = roughness,
	                          .step = step,
	                          .marks_cuts = marks_cuts},
	          threads);
}

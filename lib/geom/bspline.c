/*
 * Each point has a knot, or at degree 2 lies between two. An open end goes on as its own image
 * through the last point, which pins the spline there and leaves it without bend. Knots are spaced
 * by the roots of the chords (Lee 1989), so that unevenly spaced points make no loops.
 */
#include "geom/bspline.h"

/* A ring is solved as a line that goes on so far each way, by when its ends are forgotten. */
enum { RING_OVERLAP = 32 };

/* One of the two directions of a spline. */
struct axis {
	long count;
	size_t stride; /* from one of its points to the next */
	int degree;
	bool closed;
	double *gaps;
};

/* How much each of four points in a row counts, and how fast that changes. */
struct blend {
	long first;
	double weights[4], slopes[4];
};

static struct axis
along_rows(const struct bspline *spline)
{
	return (struct axis){(long)spline->columns, 1, spline->degree, spline->closed,
	                     spline->column_gaps};
}

static struct axis
along_columns(const struct bspline *spline)
{
	return (struct axis){(long)spline->rows, spline->columns, spline->degree, false,
	                     spline->row_gaps};
}

static long
span_count(const struct axis *axis)
{
	return axis->count - !axis->closed;
}

static size_t
index_of(const struct axis *axis, long point)
{
	if (point >= 0 && point < axis->count)
		return (size_t)point;
	if (axis->closed)
		return (size_t)((point % axis->count + axis->count) % axis->count);
	return point < 0 ? 0 : (size_t)axis->count - 1;
}

static double
gap_after(const struct axis *axis, long point)
{
	const long spans = span_count(axis);

	while (!axis->closed && (point < 0 || point >= spans))
		point = point < 0 ? -1 - point : 2 * spans - 1 - point;
	return axis->gaps[index_of(axis, point)];
}

/* The recurrence of Cox and de Boor, for an x between knots[0] and knots[1]. */
static void
raise_basis(const double *knots, int degree, double x, double *weights, double *slopes)
{
	weights[0] = 1;
	for (int order = 1; order <= degree; order++) {
		double carried = 0, rise = 0;

		for (int i = 0; i < order; i++) {
			const double low = knots[i + 1 - order], high = knots[i + 1];
			const double share = weights[i] / (high - low);

			weights[i] = carried + (high - x) * share;
			slopes[i] = order * (rise - share);
			carried = (x - low) * share;
			rise = share;
		}
		weights[order] = carried;
		slopes[order] = order * rise;
	}
}

/* Hands the weight of a point beyond an end to the two of which it is the image. */
static void
fold(double weights[4], int beyond, int inward)
{
	weights[beyond + inward] += 2 * weights[beyond];
	weights[beyond + 2 * inward] -= weights[beyond];
	weights[beyond] = 0;
}

static struct blend
blend_in_span(const struct axis *axis, long span, double share)
{
	struct blend blend = {.first = span - 1};
	double knots[6] = {0};

	for (int i = 0; i < 5; i++)
		knots[i + 1] = knots[i] + gap_after(axis, span - 2 + i);
	const double x = knots[2] + share * (knots[3] - knots[2]);
	const int skipped = axis->degree == 1 || (axis->degree == 2 && share >= 0.5);
	for (int i = 0; i < 5 && axis->degree == 2; i++)
		knots[i] = (knots[i] + knots[i + 1]) / 2;
	raise_basis(knots + 2 - (axis->degree == 2 && !skipped), axis->degree, x,
	            blend.weights + skipped, blend.slopes + skipped);
	if (!axis->closed && span == 0) {
		fold(blend.weights, 0, 1);
		fold(blend.slopes, 0, 1);
	}
	if (!axis->closed && span + 2 == axis->count) {
		fold(blend.weights, 3, -1);
		fold(blend.slopes, 3, -1);
	}
	return blend;
}

static struct blend
blend_at(const struct axis *axis, double place)
{
	const double spans = (double)span_count(axis);

	if (axis->count == 1)
		return (struct blend){.weights = {1}};
	place = axis->closed && place == spans ? 0 : clamp(place, 0, spans);
	const double span = fmin(floor(place), spans - 1);
	return blend_in_span(axis, (long)span, place - span);
}

/* `other` is the axis across it, along which the chords are summed. */
static void
space_knots(const struct axis *axis, const struct axis *other, const struct vec3 *points,
            bool is_even)
{
	double longest = 0;

	for (long i = 0; i < span_count(axis) && !is_even; i++) {
		const struct vec3 *from = points + index_of(axis, i) * axis->stride,
				  *to = points + index_of(axis, i + 1) * axis->stride;

		for (size_t j = 0; j < (size_t)other->count; j++)
			axis->gaps[i] +=
				vec3_distance(from[j * other->stride], to[j * other->stride]);
		longest = fmax(longest, axis->gaps[i]);
	}
	for (long i = 0; i < axis->count; i++)
		axis->gaps[i] = longest > 0 ? sqrt(axis->gaps[i] / longest + 1e-3) : 1;
}

/* One row of the tridiagonal system, once the row before has been taken from it. */
struct equation {
	double next; /* how much the next control counts */
	struct vec3 rest;
};

/* Replaces a line of points with the controls of the spline through them. */
static void
solve_line(const struct axis *axis, struct vec3 *points, struct equation *rows)
{
	const long extra = axis->closed ? RING_OVERLAP : 0, last = axis->count - 1 + 2 * extra;

	for (long i = 0; i <= last; i++) {
		rows[i] = (struct equation){0, points[index_of(axis, i - extra) * axis->stride]};
		if (i == 0 || i == last)
			continue;
		const struct blend blend = blend_in_span(axis, i - extra, 0);
		const double pivot = blend.weights[1] - blend.weights[0] * rows[i - 1].next;
		rows[i].next = blend.weights[2] / pivot;
		rows[i].rest = vec3_scale(
			vec3_step(rows[i].rest, rows[i - 1].rest, -blend.weights[0]), 1 / pivot);
	}
	for (long i = last - 1; i >= extra; i--)
		rows[i].rest = vec3_step(rows[i].rest, rows[i + 1].rest, -rows[i].next);
	for (long i = 0; i < axis->count; i++)
		points[(size_t)i * axis->stride] = rows[i + extra].rest;
}

static bool
solve(const struct axis *axis, const struct axis *other, struct vec3 *points, struct error *err)
{
	struct equation *rows =
		memory_new((size_t)axis->count + 2 * (size_t)RING_OVERLAP, sizeof *rows, err);

	if (!rows)
		return false;
	for (size_t line = 0; line < (size_t)other->count; line++)
		solve_line(axis, points + line * other->stride, rows);
	free(rows);
	return true;
}

bool
bspline_fit(struct bspline *spline, const float *points, struct error *err)
{
	const size_t count = spline->columns * spline->rows;

	spline->controls = memory_new(count, sizeof *spline->controls, err);
	spline->column_gaps = memory_new(spline->columns, sizeof *spline->column_gaps, err);
	spline->row_gaps = memory_new(spline->rows, sizeof *spline->row_gaps, err);
	if (!spline->controls || !spline->column_gaps || !spline->row_gaps)
		return false;
	for (size_t i = 0; i < count; i++)
		spline->controls[i] = vec3_load_floats(points + 3 * i);

	const struct axis row = along_rows(spline), column = along_columns(spline);
	space_knots(&row, &column, spline->controls, !spline->interpolates);
	space_knots(&column, &row, spline->controls, !spline->interpolates);
	return !spline->interpolates || (solve(&row, &column, spline->controls, err) &&
	                                 solve(&column, &row, spline->controls, err));
}

struct bspline_place
bspline_at(const struct bspline *spline, double column, double row)
{
	const struct axis right = along_rows(spline), onward = along_columns(spline);
	const struct blend a = blend_at(&right, column), b = blend_at(&onward, row);
	struct bspline_place place = {0};

	for (int j = 0; j < (spline->rows > 1 ? 4 : 1); j++) {
		const struct vec3 *line =
			spline->controls + index_of(&onward, b.first + j) * onward.stride;
		struct vec3 point = {0}, along = {0};

		for (int i = 0; i < 4; i++) {
			const struct vec3 control = line[index_of(&right, a.first + i)];

			point = vec3_step(point, control, a.weights[i]);
			along = vec3_step(along, control, a.slopes[i]);
		}
		place.point = vec3_step(place.point, point, b.weights[j]);
		place.along = vec3_step(place.along, along, b.weights[j]);
		place.across = vec3_step(place.across, point, b.slopes[j]);
	}
	return place;
}

size_t
bspline_spans(const struct bspline *spline)
{
	return spline->columns - !spline->closed;
}

void
bspline_free(struct bspline *spline)
{
	free(spline->controls);
	free(spline->column_gaps);
	free(spline->row_gaps);
	*spline = (struct bspline){0};
}

/*
 * The cubic spline over chord lengths, with no bend at open ends. Watt (2000, 17.2.2) finds a
 * distance in a table of summed chords; here the table holds Gaussian integrals, and Newton's
 * method finishes the search (Guenter and Parent 1990).
 */
#include "geom/spline.h"

#include <string.h>

#include "math/dense.h"
#include "math/vec3.h"

enum { MARKS_PER_SPAN = 32, SWEEPS = 56, NEWTON_STEPS = 60 };

struct spline_knot {
	double point[SPLINE_WIDTH], bend[SPLINE_WIDTH];
	double chord; /* to the next */
};

/* A point, with its derivatives by the share of its span. */
struct jet {
	double point[SPLINE_WIDTH], velocity[SPLINE_WIDTH], acceleration[SPLINE_WIDTH];
};

static double
dot(const double *a, const double *b)
{
	return dense_dot(a, b, SPLINE_WIDTH);
}

static struct jet
jet_at(const struct spline *spline, size_t span, double share)
{
	const struct spline_knot *from = &spline->knots[span], *to = from + 1;
	const double rest = 1 - share, square = from->chord * from->chord;
	struct jet jet;

	for (int i = 0; i < SPLINE_WIDTH; i++) {
		const double a = from->bend[i] * square, b = to->bend[i] * square;

		jet.point[i] = from->point[i] * rest + to->point[i] * share -
		               share * rest * (a * (1 + rest) + b * (1 + share)) / 6;
		jet.velocity[i] = to->point[i] - from->point[i] +
		                  (b * (3 * share * share - 1) - a * (3 * rest * rest - 1)) / 6;
		jet.acceleration[i] = a * rest + b * share;
	}
	return jet;
}

static double
speed_at(const struct spline *spline, size_t span, double share)
{
	const struct jet jet = jet_at(spline, span, share);
	const double square = dot(jet.velocity, jet.velocity);

	if (!spline->is_rotation)
		return sqrt(square);
	const double size = dot(jet.point, jet.point), outward = dot(jet.point, jet.velocity);
	return sqrt(fmax(square * size - outward * outward, 0)) / size;
}

/* By the three-point rule of Gauss and Legendre. */
static double
length_between(const struct spline *spline, size_t span, double from, double to)
{
	const double middle = (from + to) / 2, reach = sqrt(0.6) * (to - from) / 2;

	return (5 * speed_at(spline, span, middle - reach) + 8 * speed_at(spline, span, middle) +
	        5 * speed_at(spline, span, middle + reach)) *
	       (to - from) / 18;
}

static void
add_knot(struct spline *spline, const double *point, size_t width)
{
	struct spline_knot *last = &spline->knots[spline->span_count];
	double step[SPLINE_WIDTH] = {0};

	for (size_t i = 0; i < width; i++)
		step[i] = point[i] - last->point[i];
	last->chord = sqrt(dot(step, step));
	if (last->chord > 1e-9 * sqrt(dot(last->point, last->point)) + 1e-30)
		memcpy(spline->knots[++spline->span_count].point, point, width * sizeof *point);
}

/*
 * The diagonal of the system is twice the rest of its row, so each sweep of Gauss and Seidel at
 * least halves the error, whether the curve is open or closed.
 */
static void
sweep_bends(struct spline *spline)
{
	struct spline_knot *knots = spline->knots;

	for (size_t at = 1; at < spline->span_count + spline->closed; at++) {
		const struct spline_knot *before = &knots[at - 1];
		const struct spline_knot *same = &knots[at % spline->span_count], *after = same + 1;
		const double a = before->chord, b = same->chord;

		for (int i = 0; i < SPLINE_WIDTH; i++) {
			const double turn = (after->point[i] - same->point[i]) / b -
			                    (same->point[i] - before->point[i]) / a;

			knots[at].bend[i] = (6 * turn - a * before->bend[i] - b * after->bend[i]) /
			                    (2 * (a + b));
		}
	}
	if (spline->closed)
		memcpy(knots[0].bend, knots[spline->span_count].bend, sizeof knots[0].bend);
}

static double
share_at_mark(size_t mark)
{
	return (double)(mark % MARKS_PER_SPAN) / MARKS_PER_SPAN;
}

bool
spline_fit(struct spline *spline, const double *points, size_t count, size_t width,
           struct error *err)
{
	spline->knots = memory_new(count + 1, sizeof *spline->knots, err);
	if (!spline->knots)
		return false;
	memcpy(spline->knots[0].point, points, width * sizeof *points);
	for (size_t i = 1; i < count + spline->closed; i++)
		add_knot(spline, points + i % count * width, width);
	for (int i = 0; i < SWEEPS && !spline->straight && spline->span_count > 1; i++)
		sweep_bends(spline);

	spline->mark_count = spline->span_count * MARKS_PER_SPAN + 1;
	spline->marks = memory_new(spline->mark_count, sizeof *spline->marks, err);
	for (size_t i = 0; spline->marks && i + 1 < spline->mark_count; i++) {
		spline->length += length_between(spline, i / MARKS_PER_SPAN, share_at_mark(i),
		                                 share_at_mark(i) + 1.0 / MARKS_PER_SPAN);
		spline->marks[i + 1] = spline->length;
	}
	return spline->marks != NULL;
}

static size_t
mark_before(const struct spline *spline, double distance)
{
	size_t low = 0, high = spline->mark_count - 1;

	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		if (spline->marks[middle] <= distance)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* The share of its span at which the curve is so far past a mark. Cusps need the bisection. */
static double
share_past(const struct spline *spline, size_t mark, double distance)
{
	const size_t span = mark / MARKS_PER_SPAN;
	const double start = share_at_mark(mark);
	const double gap = spline->marks[mark + 1] - spline->marks[mark];
	double low = start, high = start + 1.0 / MARKS_PER_SPAN;
	double share = start + (gap > 0 ? distance / gap / MARKS_PER_SPAN : 0);

	for (int i = 0; i < NEWTON_STEPS; i++) {
		const double excess = length_between(spline, span, start, share) - distance;

		if (fabs(excess) <= 1e-10 * gap)
			break;
		*(excess > 0 ? &high : &low) = share;
		share -= excess / speed_at(spline, span, share);
		if (!(share > low && share < high))
			share = (low + high) / 2;
	}
	return share;
}

struct spline_place
spline_at(const struct spline *spline, double distance)
{
	struct spline_place place = {0};

	memcpy(place.point, spline->knots[0].point, sizeof place.point);
	if (spline->span_count == 0)
		return place;
	distance = clamp(distance, 0, spline->length);
	const size_t mark = mark_before(spline, distance), span = mark / MARKS_PER_SPAN;
	const double share = share_past(spline, mark, distance - spline->marks[mark]);
	const struct jet jet = jet_at(spline, span, share);
	const double square = dot(jet.velocity, jet.velocity);

	memcpy(place.point, jet.point, sizeof place.point);
	place.mark = ((double)span + share) * MARKS_PER_SPAN;
	for (int i = 0; i < SPLINE_WIDTH && square > 0; i++) {
		const double along = dot(jet.acceleration, jet.velocity) / square;

		place.tangent[i] = jet.velocity[i] / sqrt(square);
		place.curvature[i] = (jet.acceleration[i] - along * jet.velocity[i]) / square;
	}
	return place;
}

void
spline_free(struct spline *spline)
{
	free(spline->knots);
	free(spline->marks);
	*spline = (struct spline){0};
}

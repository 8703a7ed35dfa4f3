/*
 * A smooth span is the quintic with given value, slope and bend at each end. Neighbours share
 * those, so the curve is C2 whatever they are. They are taken from the classical cubic spline, and
 * then overruled where the curve must rest or would leave its range.
 */
#include "anim/curve.h"

#include <string.h>

#include "base/memory.h"
#include "math/ease.h"
#include "math/quat.h"

bool
curve_create(struct curve *curve, size_t count, size_t width, struct error *err)
{
	*curve = (struct curve){
		.count = count,
		.width = width,
		.times = memory_new(count, sizeof *curve->times, err),
		.values = memory_new(count, width * sizeof *curve->values, err),
		.interps = memory_new(count, sizeof *curve->interps, err),
		.min = -INFINITY,
		.max = INFINITY,
	};
	return !error_failed(err);
}

static double *
values_at(const struct curve *curve, size_t knot)
{
	return curve->values + knot * curve->width;
}

static double
duration(const struct curve *curve, size_t span)
{
	return curve->times[span + 1] - curve->times[span];
}

/* The mean slope of one of the numbers across a span. */
static double
chord(const struct curve *curve, size_t span, size_t part)
{
	return (values_at(curve, span + 1)[part] - values_at(curve, span)[part]) /
	       duration(curve, span);
}

/* The parts of a quaternion mean nothing apart, so they rest only together. */
static bool
is_still(const struct curve *curve, size_t span, size_t part)
{
	if (curve->interps[span] == INTERP_STEP)
		return true;
	if (!curve->is_rotation)
		return chord(curve, span, part) == 0;
	return quat_dot(quat_load(values_at(curve, span)), quat_load(values_at(curve, span + 1))) >
	       1 - 1e-15;
}

/* How far across a straight span the value is, after this share of its time. */
static double
eased(enum interp interp, double share)
{
	return interp == INTERP_EASE       ? ease(share)
	       : interp == INTERP_EASE_IN  ? share * share
	       : interp == INTERP_EASE_OUT ? share * (2 - share)
	                                   : share;
}

/* The speed of a straight span at its start or its end, over its mean speed. */
static double
edge_speed(enum interp interp, bool at_end)
{
	if (interp == INTERP_EASE_IN || interp == INTERP_EASE_OUT)
		return at_end == (interp == INTERP_EASE_IN) ? 2 : 0;
	return interp != INTERP_STEP && interp != INTERP_EASE;
}

/* Whether the spans beside a knot dictate its slope, and if so what it is. */
static bool
forced_slope(const struct curve *curve, size_t knot, size_t part, double *slope)
{
	const bool first = knot == 0, last = knot + 1 == curve->count;

	*slope = 0;
	for (size_t span = knot - !first; span < knot + !last; span++)
		if (curve->interps[span] == INTERP_SMOOTH && is_still(curve, span, part))
			return true;
	for (size_t span = knot - !first; span < knot + !last; span++) {
		const double speed = edge_speed(curve->interps[span], span < knot);

		if (curve->interps[span] == INTERP_SMOOTH)
			continue;
		*slope = speed > 0 ? speed * chord(curve, span, part) : 0;
		return true;
	}
	return (first || last) && !curve->in_motion;
}

/* The cubic spline's tridiagonal system, by Thomas's algorithm. `upper` is scratch. */
static void
solve_slopes(struct curve *curve, size_t part, double *upper)
{
	const size_t width = curve->width;
	double *slopes = curve->slopes + part;

	for (size_t i = 0; i < curve->count; i++) {
		upper[i] = 0;
		if (forced_slope(curve, i, part, &slopes[i * width]))
			continue;
		double diagonal = 0, sum = 0;
		if (i > 0) {
			const double weight = 1 / duration(curve, i - 1);

			diagonal += weight * (2 - upper[i - 1]);
			sum += weight * (3 * chord(curve, i - 1, part) - slopes[(i - 1) * width]);
		}
		if (i + 1 < curve->count) {
			upper[i] = 1 / duration(curve, i);
			diagonal += 2 * upper[i];
			sum += 3 * upper[i] * chord(curve, i, part);
		}
		upper[i] /= diagonal;
		slopes[i * width] = sum / diagonal;
	}
	for (size_t i = curve->count - 1; i-- > 0;)
		slopes[i * width] -= upper[i] * slopes[(i + 1) * width];
}

static void
find_bends(struct curve *curve, size_t part)
{
	for (size_t i = 1; i + 1 < curve->count; i++) {
		const size_t at = i * curve->width + part;
		double unused;

		if (!forced_slope(curve, i, part, &unused))
			curve->bends[at] = (6 * chord(curve, i, part) - 4 * curve->slopes[at] -
			                    2 * curve->slopes[at + curve->width]) /
			                   duration(curve, i);
	}
}

/* How far from a knot's value the span's two nearest Bezier points lie. `step` has a sign. */
static void
handles(const struct curve *curve, size_t at, double step, double offsets[2])
{
	offsets[0] = curve->slopes[at] * step / 5;
	offsets[1] = 2 * offsets[0] + curve->bends[at] * step * step / 20;
}

/* A Bezier curve stays within its points, so it is enough to draw those in. */
static void
keep_in_range(struct curve *curve, size_t at, double step)
{
	double offsets[2], share = 1;

	handles(curve, at, step, offsets);
	for (int i = 0; i < 2; i++) {
		const double room = (offsets[i] > 0 ? curve->max : curve->min) - curve->values[at];

		if (offsets[i] != 0)
			share = fmin(share, fmax(room / offsets[i], 0));
	}
	curve->slopes[at] *= share;
	curve->bends[at] *= share;
}

static void
fit_part(struct curve *curve, size_t part, double *scratch)
{
	solve_slopes(curve, part, scratch);
	find_bends(curve, part);
	for (size_t span = 0; span + 1 < curve->count; span++) {
		if (curve->interps[span] != INTERP_SMOOTH)
			continue;
		keep_in_range(curve, span * curve->width + part, duration(curve, span));
		keep_in_range(curve, (span + 1) * curve->width + part, -duration(curve, span));
	}
}

/* Of each quaternion and its negative, keeps the one that makes the short way from the last. */
static void
align_rotations(struct curve *curve)
{
	struct quat previous = quat_load(curve->values);

	for (size_t i = 0; i < curve->count; i++) {
		previous = quat_near(quat_unit(quat_load(values_at(curve, i))), previous);
		quat_store(values_at(curve, i), previous);
	}
}

bool
curve_fit(struct curve *curve, struct error *err)
{
	bool any_smooth = false;

	if (curve->is_rotation && !curve->tangents)
		align_rotations(curve);
	for (size_t span = 0; span + 1 < curve->count; span++)
		any_smooth |= curve->interps[span] == INTERP_SMOOTH;
	if (!any_smooth)
		return true;

	double *scratch = memory_new(curve->count, sizeof *scratch, err);
	curve->slopes = memory_new(curve->count, curve->width * sizeof *curve->slopes, err);
	curve->bends = memory_new(curve->count, curve->width * sizeof *curve->bends, err);
	for (size_t part = 0; part < curve->width && !error_failed(err); part++)
		fit_part(curve, part, scratch);
	free(scratch);
	return !error_failed(err);
}

size_t
curve_knot(const struct curve *curve, double time)
{
	size_t low = 0, high = curve->count;

	while (high - low > 1) {
		const size_t middle = low + (high - low) / 2;

		if (curve->times[middle] <= time + CURVE_INSTANT)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* De Casteljau's construction, which keeps equal points exactly equal. */
static double
smooth_value(const struct curve *curve, size_t span, size_t part, double share)
{
	const size_t from = span * curve->width + part, to = from + curve->width;
	const double a = curve->values[from], b = curve->values[to];
	double out[2], in[2];

	handles(curve, from, duration(curve, span), out);
	handles(curve, to, -duration(curve, span), in);
	double points[] = {a, a + out[0], a + out[1], b + in[1], b + in[0], b};
	for (size_t count = COUNT_OF(points) - 1; count > 0; count--)
		for (size_t i = 0; i < count; i++)
			points[i] += (points[i + 1] - points[i]) * share;
	return clamp(points[0], curve->min, curve->max);
}

static void
hermite_values(const struct curve *curve, size_t span, double share, double *values)
{
	const double *from = values_at(curve, span), *to = from + curve->width;
	const double *out = curve->tangents + (2 * span + 1) * curve->width,
		     *in = out + curve->width;
	const double rest = 1 - share, rise = ease(share);

	for (size_t i = 0; i < curve->width; i++) {
		const double swing = share * rest * (rest * out[i] - share * in[i]);

		values[i] =
			clamp(from[i] + (to[i] - from[i]) * rise + swing * duration(curve, span),
		              curve->min, curve->max);
	}
	if (curve->is_rotation)
		quat_store(values, quat_unit(quat_load(values)));
}

void
curve_evaluate(const struct curve *curve, double time, double *values)
{
	const size_t knot = curve_knot(curve, time);
	const double *from = values_at(curve, knot), *to = from + curve->width;
	const double elapsed = time - curve->times[knot];

	if (knot + 1 == curve->count || elapsed <= CURVE_INSTANT ||
	    curve->interps[knot] == INTERP_STEP ||
	    (curve->is_rotation && !curve->tangents && is_still(curve, knot, 0))) {
		memcpy(values, from, curve->width * sizeof *values);
		return;
	}
	const double share = eased(curve->interps[knot], elapsed / duration(curve, knot));
	if (curve->interps[knot] == INTERP_HERMITE) {
		hermite_values(curve, knot, share, values);
		return;
	}
	const bool smooth = curve->interps[knot] == INTERP_SMOOTH;
	for (size_t i = 0; i < curve->width; i++)
		values[i] = smooth ? smooth_value(curve, knot, i, share)
		                   : from[i] + (to[i] - from[i]) * share;
	if (curve->is_rotation)
		quat_store(values, smooth ? quat_unit(quat_load(values))
		                          : quat_slerp(quat_load(from), quat_load(to), share));
}

void
curve_free(struct curve *curve)
{
	free(curve->times);
	free(curve->values);
	free(curve->interps);
	free(curve->tangents);
	free(curve->slopes);
	free(curve->bends);
	*curve = (struct curve){0};
}

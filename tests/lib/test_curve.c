/* Curves, against closed forms and finite differences. */
#include "support.h"

#include <string.h>

#include "anim/curve.h"
#include "base/memory.h"
#include "math/quat.h"

enum { KNOTS = 7 };

static const double uneven[KNOTS] = {0, 0.4, 1, 1.25, 2.5, 3, 4};

/* Not yet fitted. */
static struct curve
curve_of(size_t count, size_t width, const double *times, const double *values, enum interp interp)
{
	struct error err = {0};
	struct curve curve;

	assert_true(curve_create(&curve, count, width, &err));
	memcpy(curve.times, times, count * sizeof *times);
	memcpy(curve.values, values, count * width * sizeof *values);
	for (size_t i = 0; i < count; i++)
		curve.interps[i] = interp;
	return curve;
}

static void
fit(struct curve *curve)
{
	assert_true(curve_fit(curve, &(struct error){0}));
}

static double
part_at(const struct curve *curve, double time, size_t part)
{
	double values[4];

	curve_evaluate(curve, time, values);
	return values[part];
}

static double
at(const struct curve *curve, double time)
{
	return part_at(curve, time, 0);
}

struct trend {
	double slope, bend;
};

/* One-sided differences, from after the time if `side` is 1 and from before it if -1. */
static struct trend
trend_at(const struct curve *curve, double time, size_t part, int side)
{
	const double step = side * 1e-4;
	double f[4];

	for (int i = 0; i < 4; i++)
		f[i] = part_at(curve, time + i * step, part);
	return (struct trend){(-3 * f[0] + 4 * f[1] - f[2]) / (2 * step),
	                      (2 * f[0] - 5 * f[1] + 4 * f[2] - f[3]) / (step * step)};
}

/* The ends count too, since the curve is still beyond them. */
static void
check_c2(const struct curve *curve)
{
	for (size_t i = 0; i < curve->count * curve->width; i++) {
		const double time = curve->times[i / curve->width];
		const struct trend before = trend_at(curve, time, i % curve->width, -1),
				   after = trend_at(curve, time, i % curve->width, 1);

		assert_near(part_at(curve, time, i % curve->width), curve->values[i], 1e-12);
		assert_near(before.slope, after.slope, 1e-4);
		assert_near(before.bend, after.bend, 1e-2);
	}
}

static void
steps_and_lines_hold_beyond_their_ends(void **state)
{
	struct curve curve =
		curve_of(3, 1, (double[]){1, 2, 4}, (double[]){10, 20, -20}, INTERP_LINEAR);

	(void)state;
	curve.interps[0] = INTERP_STEP;
	fit(&curve);
	assert_near(at(&curve, -5), 10, 0);
	assert_near(at(&curve, 1.999), 10, 0);
	assert_near(at(&curve, 1.9999999), 20, 0);
	assert_near(at(&curve, 2.5), 10, 1e-12);
	assert_near(at(&curve, 99), -20, 0);
	curve_free(&curve);
}

static void
one_smooth_span_is_the_quintic_of_least_jerk(void **state)
{
	struct curve curve = curve_of(2, 1, (double[]){0, 2}, (double[]){0, 1}, INTERP_SMOOTH);

	(void)state;
	fit(&curve);
	for (int i = 0; i <= 20; i++) {
		const double s = i / 20.0;

		assert_near(at(&curve, 2 * s), s * s * s * (10 - 15 * s + 6 * s * s), 1e-12);
	}
	curve_free(&curve);
}

/* Values are drawn from a few levels, so that equal keys and keys at the limits are common. */
static void
smooth_curves_are_c2_still_between_equal_keys_and_in_range(void **state)
{
	static const double levels[] = {0, 0.02, 0.3, 0.9, 1};
	uint64_t seed = 1;

	(void)state;
	for (int trial = 0; trial < 200; trial++) {
		double values[KNOTS];

		for (size_t i = 0; i < KNOTS; i++)
			values[i] = levels[(int)random_between(&seed, 0, 5)];
		struct curve curve = curve_of(KNOTS, 1, uneven, values, INTERP_SMOOTH);
		if (trial % 2) {
			curve.min = 0;
			curve.max = 1;
		}
		fit(&curve);
		check_c2(&curve);

		/* With the limits lifted after the fit, no clamp can hide a kink at one of them. */
		curve.min = -INFINITY;
		curve.max = INFINITY;
		for (int i = 0; i < 400; i++) {
			const size_t knot = curve_knot(&curve, i / 100.0);

			if (values[knot] == values[knot + 1])
				assert_near(at(&curve, i / 100.0), values[knot], 0);
			if (trial % 2)
				assert_near(at(&curve, i / 100.0), 0.5, 0.5 + 1e-12);
		}
		curve_free(&curve);
	}
}

static void
a_smooth_span_takes_the_speed_of_a_line_and_rests_beside_a_step(void **state)
{
	struct curve curve = curve_of(6, 1, uneven, (double[]){0, 2, 1, 3, 7, 0}, INTERP_SMOOTH);

	(void)state;
	curve.interps[0] = curve.interps[2] = INTERP_LINEAR;
	curve.interps[4] = INTERP_STEP;
	fit(&curve);
	assert_near(trend_at(&curve, 0.4, 0, 1).slope, 5, 1e-4);
	assert_near(trend_at(&curve, 1, 0, -1).slope, 8, 1e-4);
	assert_near(trend_at(&curve, 1, 0, -1).bend, 0, 1e-2);
	assert_near(trend_at(&curve, 2.5, 0, -1).slope, 0, 1e-4);
	curve_free(&curve);
}

static void
a_cut_from_steady_motion_stays_steady(void **state)
{
	struct curve curve = curve_of(KNOTS, 1, uneven, uneven, INTERP_SMOOTH);

	(void)state;
	curve.in_motion = true;
	fit(&curve);
	for (int i = 0; i <= 40; i++)
		assert_near(at(&curve, i / 10.0), i / 10.0, 1e-12);
	curve_free(&curve);
}

static void
rotations_go_the_short_way_whatever_their_sign_and_length(void **state)
{
	const double half = acos(-1) / 360; /* of a degree, in radians */
	const double ends[] = {1, 0, 0, 0, 3 * cos(270 * half), 0, 0, 3 * sin(270 * half)};

	(void)state;
	for (enum interp interp = INTERP_LINEAR; interp <= INTERP_SMOOTH; interp++) {
		struct curve curve = curve_of(2, 4, (double[]){0, 1}, ends, interp);

		curve.is_rotation = true;
		fit(&curve);
		for (int i = 0; i <= 10; i++) {
			const double w = part_at(&curve, i / 10.0, 0),
				     z = part_at(&curve, i / 10.0, 3);

			assert_near(hypot(w, z), 1, 1e-12);
			if (interp == INTERP_LINEAR || i % 5 == 0)
				assert_near(atan(z / w) / half, -9 * i, 1e-9);
		}
		curve_free(&curve);
	}
}

static void
smooth_rotations_are_c2_and_still_between_equal_keys(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int trial = 0; trial < 50; trial++) {
		double values[KNOTS * 4];

		/* The fourth is the third's negative, which is the same rotation. */
		for (size_t i = 0; i < COUNT_OF(values); i++)
			values[i] = i / 4 == 3 ? -values[i - 4] : random_between(&seed, -1, 1);
		struct curve curve = curve_of(KNOTS, 4, uneven, values, INTERP_SMOOTH);
		curve.is_rotation = true;
		fit(&curve);
		check_c2(&curve);
		for (size_t part = 0; part < 4; part++)
			assert_near(part_at(&curve, 1.1, part), part_at(&curve, 1, part), 0);
		curve_free(&curve);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steps_and_lines_hold_beyond_their_ends),
		cmocka_unit_test(one_smooth_span_is_the_quintic_of_least_jerk),
		cmocka_unit_test(smooth_curves_are_c2_still_between_equal_keys_and_in_range),
		cmocka_unit_test(a_smooth_span_takes_the_speed_of_a_line_and_rests_beside_a_step),
		cmocka_unit_test(a_cut_from_steady_motion_stays_steady),
		cmocka_unit_test(rotations_go_the_short_way_whatever_their_sign_and_length),
		cmocka_unit_test(smooth_rotations_are_c2_and_still_between_equal_keys),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

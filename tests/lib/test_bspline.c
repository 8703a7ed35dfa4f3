/* B-splines against their defining properties and the closed forms of the uniform ones. */
#include "support.h"

#include "geom/bspline.h"

enum { COLUMNS = 7, ROWS = 4, NUMBERS = 3 * COLUMNS * ROWS };

static void
scatter(float points[NUMBERS])
{
	uint64_t state = 1;

	for (int i = 0; i < NUMBERS; i++)
		points[i] = (float)random_between(&state, -1, 1);
}

static struct bspline
fitted(struct bspline spline, const float *points)
{
	struct error err = {0};

	assert_true(bspline_fit(&spline, points, &err));
	return spline;
}

/* Each degree, open and closed: the variants from 0 to 5. */
static struct bspline
variant(int number, bool interpolates, const float *points)
{
	return fitted((struct bspline){COLUMNS, ROWS, .degree = 1 + number / 2,
	                               .closed = number % 2, .interpolates = interpolates},
	              points);
}

static void
surfaces_pass_through_their_points(void **state)
{
	float points[NUMBERS];

	(void)state;
	scatter(points);
	for (int number = 0; number < 6; number++) {
		struct bspline spline = variant(number, true, points);

		for (size_t row = 0; row < ROWS; row++)
			for (size_t column = 0; column <= bspline_spans(&spline); column++) {
				const float *point =
					points + 3 * (row * COLUMNS + column % COLUMNS);

				assert_near(vec3_distance(
						    bspline_at(&spline, (double)column, (double)row)
							    .point,
						    vec3_load_floats(point)),
				            0, 1e-8);
			}
		bspline_free(&spline);
	}
}

static void
the_weights_sum_to_one(void **state)
{
	float points[NUMBERS];
	uint64_t random = 2;

	(void)state;
	scatter(points);
	for (int i = 0; i < NUMBERS; i += 3)
		points[i] = 5;
	for (int number = 0; number < 12; number++) {
		struct bspline spline = variant(number / 2, number % 2, points);

		for (int i = 0; i < 200; i++) {
			const double column = random_between(&random, 0, COLUMNS);
			const struct bspline_place place =
				bspline_at(&spline, column, random_between(&random, 0, ROWS));

			assert_near(place.point.x, 5, 1e-10);
			assert_near(fabs(place.along.x) + fabs(place.across.x), 0, 1e-10);
		}
		bspline_free(&spline);
	}
}

static void
check_direction(struct vec3 direction, struct vec3 from, struct vec3 to)
{
	const struct vec3 none = {0};

	assert_near(vec3_distance(vec3_unit(direction, none), vec3_unit(vec3_sub(to, from), none)),
	            0, 1e-4);
}

/* The differences straddle knots, so this also shows that there are no corners. */
static void
directions_are_those_of_the_surface(void **state)
{
	const double hair = 1e-7;
	float points[NUMBERS];

	(void)state;
	scatter(points);
	for (int number = 2; number < 6; number++) {
		struct bspline spline = variant(number, true, points);

		for (int i = 1; i < 4 * (COLUMNS - 1); i++) {
			const double u = i / 4.0, v = i / 8.0;
			const struct bspline_place place = bspline_at(&spline, u, v);

			check_direction(place.along, bspline_at(&spline, u - hair, v).point,
			                bspline_at(&spline, u + hair, v).point);
			check_direction(place.across, bspline_at(&spline, u, v - hair).point,
			                bspline_at(&spline, u, v + hair).point);
		}
		bspline_free(&spline);
	}
}

static void
control_points_weigh_as_in_the_uniform_basis(void **state)
{
	const float spike[15] = {[6] = 1};
	const double at_it[] = {1, 3.0 / 4, 2.0 / 3}, halfway[] = {0.5, 0.5, 23.0 / 48},
		     beside[] = {0, 1.0 / 8, 1.0 / 6};

	(void)state;
	for (int i = 0; i < 3; i++) {
		struct bspline spline = fitted((struct bspline){5, 1, .degree = i + 1}, spike);

		assert_near(bspline_at(&spline, 2, 0).point.x, at_it[i], 1e-12);
		assert_near(bspline_at(&spline, 2.5, 0).point.x, halfway[i], 1e-12);
		assert_near(bspline_at(&spline, 1, 0).point.x, beside[i], 1e-12);
		assert_near(bspline_at(&spline, 4, 0).point.x, 0, 1e-12);
		bspline_free(&spline);
	}
}

static void
a_short_span_after_long_ones_does_not_turn_back(void **state)
{
	const float arm[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 2.1F, 0, 0};
	struct bspline spline =
		fitted((struct bspline){4, 1, .degree = 3, .interpolates = true}, arm);

	(void)state;
	for (int i = 0; i <= 60; i++)
		assert_true(bspline_at(&spline, i / 20.0, 0).along.x > 0);
	bspline_free(&spline);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(surfaces_pass_through_their_points),
		cmocka_unit_test(the_weights_sum_to_one),
		cmocka_unit_test(directions_are_those_of_the_surface),
		cmocka_unit_test(control_points_weigh_as_in_the_uniform_basis),
		cmocka_unit_test(a_short_span_after_long_ones_does_not_turn_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Splines by distance, against circles and against sums of tiny chords. */
#include "support.h"

#include "geom/spline.h"
#include "math/quat.h"

enum { POINTS = 9, STEPS = 20, CHORDS = 1000 };

static struct spline
fitted(struct spline spline, const double *points, size_t count, size_t width)
{
	assert_true(spline_fit(&spline, points, count, width, &(struct error){0}));
	return spline;
}

static double
gap(const struct spline *spline, double from, double to)
{
	const struct spline_place a = spline_at(spline, from), b = spline_at(spline, to);

	if (spline->is_rotation)
		return acos(quat_dot(quat_unit(quat_load(a.point)), quat_unit(quat_load(b.point))));
	return vec3_distance(vec3_load(a.point), vec3_load(b.point));
}

static void
check_equal_steps(const struct spline *spline)
{
	const double step = spline->length / STEPS, chord = step / CHORDS;

	for (int i = 0; i < STEPS; i++) {
		double walked = 0;

		for (int j = 0; j < CHORDS; j++)
			walked += gap(spline, i * step + j * chord, i * step + (j + 1) * chord);
		assert_near(walked / step, 1, 0.001);
	}
}

/* The gaps between the points differ by up to a hundred times. */
static void
steps_are_equal_within_a_thousandth(void **state)
{
	double points[3 * POINTS] = {0};
	uint64_t seed = 1;

	(void)state;
	for (int trial = 0; trial < 8; trial++) {
		for (int i = 3; i < 3 * POINTS; i += 3) {
			const double size = pow(10, random_between(&seed, -1, 1));

			for (int j = i; j < i + 3; j++)
				points[j] = points[j - 3] + random_between(&seed, -size, size);
		}
		struct spline spline =
			fitted((struct spline){.closed = trial % 2}, points, POINTS, 3);
		check_equal_steps(&spline);
		spline_free(&spline);
	}
}

static void
angles_are_equal_along_rotations(void **state)
{
	double points[4 * POINTS];
	struct quat turn = QUAT_IDENTITY;
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < POINTS; i++) {
		turn = quat_mul(turn, quat_about(vec3_axis(i % 3), random_between(&seed, 5, 170)));
		quat_store(points + 4 * i, turn);
	}
	struct spline spline = fitted((struct spline){.is_rotation = true}, points, POINTS, 4);
	check_equal_steps(&spline);
	spline_free(&spline);
}

static void
points_on_a_circle_give_its_length_and_curvature(void **state)
{
	double points[24][2];

	(void)state;
	for (int i = 0; i < 24; i++) {
		points[i][0] = 5 * cos(radians(15 * i));
		points[i][1] = 5 * sin(radians(15 * i));
	}
	struct spline spline = fitted((struct spline){.closed = true}, (double *)points, 24, 2);
	assert_near(spline.length, 10 * M_PI, 0.001);
	for (int i = 0; i <= 100; i++) {
		const struct spline_place place = spline_at(&spline, spline.length * i / 100);
		const double angle = 2 * M_PI * i / 100;

		assert_near(place.point[1], 5 * sin(angle), 2e-4);
		assert_near(place.tangent[0], -sin(angle), 2e-4);
		assert_near(place.curvature[0], -cos(angle) / 5, 0.002);
	}
	spline_free(&spline);
}

static void
repeats_count_once_and_a_way_may_double_back(void **state)
{
	static const double there_and_back[] = {1, 1, 3, 3, 1};
	struct spline spline = fitted((struct spline){0}, there_and_back, 5, 1);

	(void)state;
	assert_near(spline.length, 4, 1e-9);
	for (int i = -2; i <= 42; i++)
		assert_near(spline_at(&spline, i / 10.0).point[0], fmax(3 - fabs(i / 10.0 - 2), 1),
		            1e-8);
	spline_free(&spline);
	spline = fitted((struct spline){.closed = true}, there_and_back, 2, 1);
	assert_near(spline.length + spline_at(&spline, 1).point[0], 1, 0);
	spline_free(&spline);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steps_are_equal_within_a_thousandth),
		cmocka_unit_test(angles_are_equal_along_rotations),
		cmocka_unit_test(points_on_a_circle_give_its_length_and_curvature),
		cmocka_unit_test(repeats_count_once_and_a_way_may_double_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

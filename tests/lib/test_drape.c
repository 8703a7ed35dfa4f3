/* Hanging lines against the catenary, and hanging cloth against the lengths of its threads. */
#include "support.h"

#include "base/memory.h"
#include "geom/drape.h"

enum { LINKS = 200, SIDE = 33, POINTS = SIDE * SIDE, MIDDLE = POINTS / 2 };

#define CELL (1.0 / (SIDE - 1))

static const struct vec3 down = {0, -1, 0};

static void
a_line_is_a_catenary(void **state)
{
	const double a = 0.7, left = -0.6, right = 1.3;
	const double length = a * (sinh(right / a) - sinh(left / a));
	struct vec3 points[LINKS + 1] = {{left, a * cosh(left / a), 2}};

	(void)state;
	points[LINKS] = vec3(right, a * cosh(right / a), 2);
	drape_line(points, LINKS + 1, length / LINKS, down);
	for (int i = 0; i <= LINKS; i++) {
		assert_near(points[i].y, a * cosh(points[i].x / a), 1e-4);
		assert_near(points[i].z, 2, 1e-12);
	}
}

/* The ends are anywhere in reach: often nearly or quite in a plumb line, or at one place. */
static void
chords_are_equal_wherever_the_ends_are(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int trial = 0; trial < 3000; trial++) {
		const size_t links = 2 + (size_t)trial % 23;
		const double rise = trial % 7 ? random_between(&random, -1, 1) : 0;
		const double span = trial % 5 ? pow(random_between(&random, 0, 1), 3) : 0;
		struct vec3 points[LINKS] = {{0}};

		points[links] =
			vec3_scale(vec3(span * sqrt(1 - rise * rise), rise, 0), (double)links);
		drape_line(points, links + 1, 1, down);
		for (size_t i = 0; i < links; i++)
			assert_near(vec3_distance(points[i], points[i + 1]), 1, 1e-6);
	}
}

static void
a_line_without_slack_is_straight(void **state)
{
	struct vec3 points[5] = {[4] = {8, 4, 0}};

	(void)state;
	drape_line(points, 5, 1, down);
	assert_near(vec3_distance(points[1], vec3(2, 1, 0)), 0, 1e-12);
}

/* Hangs a level square of side 1 with its pins drawn together, and returns how low it reaches. */
static double
hang(const uint32_t *pins, size_t count, double gather)
{
	const struct drape drape = {SIDE, SIDE, CELL, CELL, pins, count, down};
	struct vec3 points[POINTS], held[SIDE];
	double lowest = 0;

	for (int row = 0; row < SIDE; row++)
		for (int column = 0; column < SIDE; column++)
			points[row * SIDE + column] = vec3(column * CELL, 0, row * CELL);
	for (size_t i = 0; i < count; i++)
		held[i] = points[pins[i]] = vec3_scale(points[pins[i]], gather);
	assert_true(drape_cloth(&drape, points, &(struct error){0}));
	for (size_t i = 0; i < count; i++)
		assert_near(vec3_distance(points[pins[i]], held[i]), 0, 0);
	for (int i = SIDE; i < POINTS; i++) {
		assert_near(vec3_distance(points[i], points[i - SIDE]) / CELL, 1, 0.05);
		if (i % SIDE > 0 && i >= 2 * SIDE)
			assert_near(vec3_distance(points[i], points[i - 1]) / CELL, 1, 0.05);
		lowest = fmin(lowest, points[i].y);
	}
	return lowest;
}

static void
cloth_keeps_its_threads_and_hangs_as_low_as_they_allow(void **state)
{
	const uint32_t corners[] = {0, SIDE - 1, POINTS - SIDE, POINTS - 1};
	uint32_t row[SIDE];

	(void)state;
	for (uint32_t i = 0; i < SIDE; i++)
		row[i] = i;
	assert_near(hang(corners, 1, 1), -sqrt(2), 0.05);
	assert_near(hang(&(uint32_t){MIDDLE}, 1, 1), -sqrt(0.5), 0.05);
	assert_near(hang(row, SIDE, 0.6), -1, 0.03);
	assert_near(hang(corners, 2, 0.7), -1.06, 0.06);

	/* A catenary of length 1 over a span of 0.8 sags by 0.265, and a diagonal by 0.375. */
	assert_near(hang(corners, COUNT_OF(corners), 0.8), -0.35, 0.08);
}

static void
a_cloth_of_one_row_is_a_chain(void **state)
{
	const struct drape drape = {SIDE, 1, CELL, CELL, (const uint32_t[]){0, SIDE - 1}, 2, down};
	struct vec3 points[SIDE] = {[SIDE - 1] = {0.8, 0, 0}};

	(void)state;
	assert_true(drape_cloth(&drape, points, &(struct error){0}));
	assert_near(points[SIDE / 2].y, -0.265, 0.01);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_line_is_a_catenary),
		cmocka_unit_test(chords_are_equal_wherever_the_ends_are),
		cmocka_unit_test(a_line_without_slack_is_straight),
		cmocka_unit_test(cloth_keeps_its_threads_and_hangs_as_low_as_they_allow),
		cmocka_unit_test(a_cloth_of_one_row_is_a_chain),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

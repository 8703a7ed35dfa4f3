/* Sums of lengths, sparse normal equations, and solving from exact marks. */
#include <string.h>

#include "blocks/brief_parts.h"
#include "blocks/solution.h"
#include "stereo/match.h"
#include "support.h"

static bool
look_up(const void *context, const char *name, struct sum *sum, struct error *err)
{
	(void)context;
	*sum = sum_of(1 + *name - 'a');
	return !name[1] || error_set(err, "no %s", name);
}

static void
sums_are_read_and_cancel(void **state)
{
	static const char *const faulty[] = {"", "a+", "a*b", "2/a", "1/0", "a b", "1,5"};
	struct error err = {0};
	struct sum sum;

	(void)state;
	assert_true(blocks_sum_parse(&sum, "-a/2 + 3*b*2 - 0.25", look_up, NULL, &err));
	assert_near(blocks_sum_value(&sum, (const double[]){1, 10, 100}), 594.75, 1e-12);
	assert_true(blocks_sum_parse(&sum, "a+2-a/2-0.5*a", look_up, NULL, &err));
	assert_true(blocks_sum_is_known(&sum));
	for (size_t i = 0; i < COUNT_OF(faulty); i++) {
		struct error fault = {0};

		assert_false(blocks_sum_parse(&sum, faulty[i], look_up, NULL, &fault));
		assert_error(&fault, faulty[i]);
	}
}

static void
normal_equations_give_back_what_made_their_rows(void **state)
{
	enum { COUNT = 9 };
	struct error err = {0};
	struct normal normal = {0};
	uint64_t random = 3;

	(void)state;
	assert_true(normal_create(&normal, COUNT, &err));
	for (int i = 0; i < 60; i++) {
		struct normal_row row = {0};

		for (int k = 0; k < 4; k++) {
			const int unknown = (int)random_between(&random, 0, COUNT);
			const double slope = random_between(&random, -1, 1);

			normal_row_add(&row, unknown, slope);
			row.target += slope * (unknown - 2.5);
		}
		normal_add(&normal, &row, random_between(&random, 0.1, 5));
	}
	normal_factor(&normal, 0, 1e-12);
	normal_solve(&normal, normal.values);
	for (int i = 0; i < COUNT; i++)
		assert_near(normal.values[i], i - 2.5, 1e-9);
	normal_free(&normal);
}

/* The caller has put one record in the line, which is emptied. */
static void
add(struct brief *brief, struct buffer *line)
{
	struct error err = {0};
	struct record record = {0};

	assert_true(record_parse(&record, line->bytes, &err));
	assert_true(strcmp(record.kind, "box") == 0
	                    ? brief_add_block(brief, &record, BLOCK_BOX, &err)
	            : strcmp(record.kind, "photo") == 0 ? brief_add_photo(brief, &record, &err)
	                                                : brief_add_mark(brief, &record, &err));
	record_free(&record);
	buffer_truncate(line, 0);
}

/* Of a box that reaches from one corner to the other before it is turned. */
static void
mark_box(struct brief *brief, const struct projector *projector, const char *name, struct vec3 low,
         struct vec3 high, double turn)
{
	const struct bounds box = bounds_add(bounds_add(BOUNDS_EMPTY, low), high);
	struct buffer line = {0};

	for (int number = 0; number < BLOCK_EDGES; number++) {
		const struct block_edge edge = block_edge_numbered(number);

		buffer_print(&line, "edge %s.%s.%s", name, block_side_names[edge.sides[0]],
		             block_side_names[edge.sides[1]]);
		for (int end = 0; end < 2; end++) {
			const struct projected at = projector_place(
				projector, quat_rotate(quat_about(vec3_axis(1), turn),
			                               bounds_corner(box, edge.corners[end])));

			buffer_print(&line, " %s=%.9g,%.9g", end ? "to" : "from", at.x, at.y);
		}
		add(brief, &line);
	}
	buffer_free(&line);
}

static void
a_turned_wing_and_a_cropped_photograph_are_found_exactly(void **state)
{
	static const char *const records[] = {"box main width=8", "box wing turn=25",
	                                      "photo p size=900,600 center=400,380"};
	const double focal = 700;
	const struct camera truth = {.position = {9, 12, 22},
	                             .rotation = quat_looking(vec3(-7, -10, -22), vec3(0.1, 1, 0)),
	                             .fov = atan(300 / focal) * 360 / M_PI,
	                             .shift = {50 / focal, 80 / focal}};
	const struct projector projector = projector_make(&truth, 900, 600);
	struct error err = {0};
	struct brief brief = {0};
	struct solution solution = {0};
	struct buffer line = {0};

	(void)state;
	assert_true(brief_add_unknown(&brief, "the scale", NULL, 0, &(struct sum){0}, &err));
	for (size_t i = 0; i < COUNT_OF(records); i++) {
		buffer_add_text(&line, records[i]);
		add(&brief, &line);
	}
	mark_box(&brief, &projector, "main", vec3(-4, 0, -3), vec3(4, 5, 3), 0);
	mark_box(&brief, &projector, "wing", vec3(5, 0, 1), vec3(9, 3, 6), 25);
	assert_true(solution_find(&solution, &brief, 0, &err));
	const struct camera found = solution_camera(&solution, 0);

	assert_near(vec3_distance(found.position, truth.position), 0, 1e-4);
	assert_near(fabs(quat_dot(found.rotation, truth.rotation)), 1, 1e-10);
	assert_near(found.fov, truth.fov, 1e-4);
	assert_near(found.shift[0], truth.shift[0], 1e-6);
	assert_near(found.shift[1], truth.shift[1], 1e-6);
	assert_near(vec3_distance(block_corner(&brief.blocks.items[1], 7, solution.lengths),
	                          quat_rotate(quat_about(vec3_axis(1), 25), vec3(9, 3, 6))),
	            0, 1e-4);
	solution_free(&solution);
	brief_free(&brief);
	buffer_free(&line);
}

/* Each half of the picture has its own best choice, and one pixel in seven prefers another. */
static void
choosing_among_costs_keeps_a_step_and_drops_strays(void **state)
{
	enum { SIDE = 24 };
	static uint8_t costs[SIDE * SIDE][STEREO_RUN];
	struct error err = {0};
	struct plane planes[2] = {0};

	(void)state;
	memset(costs, STEREO_WORST / 2, sizeof costs);
	for (int i = 0; i < SIDE * SIDE; i++)
		costs[i][i % 7 == 3 ? 8 : i < SIDE * SIDE / 2 ? 3 : 12] = 0;
	assert_true(planes_resize(planes, 1, SIDE, SIDE, &err));
	plane_fill(planes, 0);
	assert_true(stereo_choose(planes + 1, planes, *costs, STEREO_RUN, 1, &err));
	for (int y = 2; y < SIDE - 2; y++)
		for (int x = 2; x < SIDE - 2 && abs(2 * y + 1 - SIDE) > 4; x++)
			assert_near(plane_row(planes + 1, y)[x], y < SIDE / 2 ? 3 : 12, 0.3);
	planes_free(planes, 2);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sums_are_read_and_cancel),
		cmocka_unit_test(normal_equations_give_back_what_made_their_rows),
		cmocka_unit_test(a_turned_wing_and_a_cropped_photograph_are_found_exactly),
		cmocka_unit_test(choosing_among_costs_keeps_a_step_and_drops_strays),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Drawing, against areas that geometry gives. */
#include "support.h"

#include <string.h>

#include "draw/canvas.h"
#include "draw/font.h"

enum { SIDE = 128 };

/* White ink on black, so that a sample is its pixel's coverage. */
struct board {
	struct image image;
	struct canvas canvas;
	struct error err;
};

static int
set_up(void **state)
{
	*state = calloc(1, sizeof(struct board));
	return *state == NULL;
}

static int
tear_down(void **state)
{
	struct board *board = *state;

	image_free(&board->image);
	free(board);
	return 0;
}

static const struct canvas *
wiped(struct board *board)
{
	assert_true(
		canvas_start(&board->canvas, &board->image, SIDE, SIDE, CANVAS_BLACK, &board->err));
	return &board->canvas;
}

static double
ink_at(const struct board *board, int x, int y)
{
	return image_sample(&board->image, 3 * (size_t)(y * SIDE + x));
}

static double
ink(const struct board *board)
{
	double sum = 0;

	for (int i = 0; i < SIDE * SIDE; i++)
		sum += ink_at(board, i % SIDE, i / SIDE);
	return sum;
}

static struct pixel_box
inked_box(const struct board *board)
{
	struct pixel_box box = {SIDE, SIDE, 0, 0};

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			if (ink_at(board, x, y) > 0.5)
				box = (struct pixel_box){fmin(box.left, x), fmin(box.top, y),
				                         fmax(box.right, x + 1),
				                         fmax(box.bottom, y + 1)};
	return box;
}

static struct pen
white_pen(double width)
{
	return (struct pen){.color = CANVAS_WHITE, .width = width};
}

static void
a_line_covers_its_area_at_any_angle_and_width(void **state)
{
	const double widths[] = {0.25, 1, 2.5, 9};

	for (int angle = 0; angle < 360; angle += 15)
		for (size_t i = 0; i < COUNT_OF(widths); i++) {
			const double width = widths[i],
				     area = 50 * width + M_PI * width * width / 4;
			const struct point from = {64.3, 63.8};
			const struct point to = {from.x + 50 * cos(radians(angle)),
			                         from.y + 50 * sin(radians(angle))};

			canvas_line(wiped(*state), from, to, white_pen(width));
			assert_near(ink(*state), area, 0.003 * area);
		}
}

static void
a_line_between_two_rows_gives_each_its_share_of_light(void **state)
{
	canvas_line(wiped(*state), (struct point){10, 20.25}, (struct point){90, 20.25},
	            white_pen(1));
	assert_near(ink_at(*state, 50, 18) + ink_at(*state, 50, 21), 0, 0);
	assert_near(ink_at(*state, 50, 19), 0.25, 1e-6);
	assert_near(ink_at(*state, 50, 20), 0.75, 1e-6);
}

static void
a_path_that_doubles_back_covers_nothing_twice(void **state)
{
	const struct point points[] = {{10, 20}, {90, 20}, {10, 20}};

	canvas_path(wiped(*state), points, 3, white_pen(1));
	assert_near(ink_at(*state, 50, 20), 0.5, 1e-6);
}

static void
dashes_run_on_round_corners(void **state)
{
	const struct point points[] = {{10, 10.5}, {35, 10.5}, {35, 85.5}};

	canvas_path(wiped(*state), points, 3, (struct pen){CANVAS_WHITE, 1, 10, 10});
	assert_near(ink(*state), 5 * (10 + M_PI / 4), 0.2);
	assert_near(ink_at(*state, 15, 10) - ink_at(*state, 25, 10), 1, 1e-6);
}

static void
discs_and_polygons_cover_their_areas(void **state)
{
	const struct point arrow[] = {{10, 10}, {110.5, 60}, {10, 110}, {40.25, 60}};
	const struct point reversed[] = {arrow[3], arrow[2], arrow[1], arrow[0]};

	for (int i = 1; i < 60; i += 7) {
		canvas_disc(wiped(*state), (struct point){63.7, 64.1}, i, CANVAS_WHITE);
		assert_near(ink(*state) / (M_PI * i * i), 1, 0.01);
	}
	for (int i = 0; i < 2; i++) {
		canvas_polygon(wiped(*state), i ? reversed : arrow, 4, CANVAS_WHITE);
		assert_near(ink(*state), 50 * 70.25, 0.01);
	}
}

static void
shapes_stop_at_the_clip_and_wild_ones_do_no_harm(void **state)
{
	struct canvas canvas = *wiped(*state);

	canvas_line(&canvas, (struct point){NAN, 0}, (struct point){9, 9}, white_pen(3));
	canvas_line(&canvas, (struct point){0, 0}, (struct point){INFINITY, 9}, white_pen(3));
	canvas_disc(&canvas, (struct point){-1e30, 1e30}, 5, CANVAS_WHITE);
	canvas_polygon(&canvas, NULL, 0, CANVAS_WHITE);
	assert_near(ink(*state), 0, 0);
	canvas.clip = (struct pixel_box){10, 20, 40, 30};
	canvas_disc(&canvas, (struct point){0, 0}, 1e9, CANVAS_WHITE);
	canvas_box(&canvas, (struct pixel_box){-5, -5, 500, 500}, CANVAS_WHITE);
	assert_near(ink(*state), 300, 0);
}

static struct pixel_box
written(struct board *board, const char *text, double size, enum text_align align)
{
	canvas_text(wiped(board), (struct point){64, 64}, text,
	            (struct lettering){CANVAS_WHITE, size, align});
	return inked_box(board);
}

static void
text_has_its_size_and_alignment(void **state)
{
	const struct pixel_box centred = written(*state, "HH", 30, TEXT_CENTRE);
	const struct pixel_box large = written(*state, "H", 100, TEXT_CENTRE);

	assert_near(centred.left + centred.right, 128, 1);
	assert_near(centred.top, 64 - 15, 1);
	assert_near(centred.bottom, 64 + 15, 1);
	assert_near(large.bottom - large.top, 100, 1);
	assert_in_range(written(*state, "HH", 30, TEXT_LEFT).left, 64, 68);
	assert_in_range(written(*state, "HH", 30, TEXT_RIGHT).right, 60, 64);
	assert_near(font_width("1111", 10), font_width("8064", 10), 1e-9);
	assert_near(font_width("\xC3\xA9\t", 10), font_width("??", 10), 0);
}

static void
every_character_has_a_shape_of_its_own_within_its_width(void **state)
{
	double prints['~' + 1] = {0};

	for (int code = '!'; code <= '~'; code++) {
		const char text[] = {(char)code, '\0'};
		const struct pixel_box box = written(*state, text, 40, TEXT_LEFT);

		assert_true(box.left < box.right);
		assert_true(box.left >= 62 && box.right <= 65 + font_width(text, 40));
		for (int i = 0; i < SIDE * SIDE; i++)
			prints[code] += sqrt(i) * ink_at(*state, i % SIDE, i / SIDE);
		for (int other = ' '; other < code; other++)
			assert_true(prints[other] != prints[code]);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_line_covers_its_area_at_any_angle_and_width),
		cmocka_unit_test(a_line_between_two_rows_gives_each_its_share_of_light),
		cmocka_unit_test(a_path_that_doubles_back_covers_nothing_twice),
		cmocka_unit_test(dashes_run_on_round_corners),
		cmocka_unit_test(discs_and_polygons_cover_their_areas),
		cmocka_unit_test(shapes_stop_at_the_clip_and_wild_ones_do_no_harm),
		cmocka_unit_test(text_has_its_size_and_alignment),
		cmocka_unit_test(every_character_has_a_shape_of_its_own_within_its_width),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}

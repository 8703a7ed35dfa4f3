/* Optical flow, on pictures whose motion is known because they are formulas. */
#include <math.h>

#include "flow/flow.h"
#include "math/noise.h"
#include "support.h"

enum { WIDTH = 320, HEIGHT = 200 };

/* Waves in many directions and sizes, which repeat nowhere. */
static float
pattern(uint64_t seed, double x, double y)
{
	double sum = 0.5;

	for (int i = 0; i < 40; i++) {
		const double angle = 2 * M_PI * noise_random(seed, i), length = 8 * pow(1.08, i);

		sum += 0.025 * sin(2 * M_PI *
		                   ((x * cos(angle) + y * sin(angle)) / length +
		                    noise_random(seed, 100 + i)));
	}
	return (float)sum;
}

struct shot {
	double shift[2], turn, zoom; /* of the whole, from this frame back to the last */
	double disc[2];              /* the same for a disc in the middle, if it has one */
	double noise;
};

static bool
is_on_disc(const struct shot *shot, double x, double y, double margin)
{
	return shot->disc[0] != 0 && hypot(x - WIDTH / 2.0, y - HEIGHT / 2.0) < 55 + margin;
}

static void
true_way(const struct shot *shot, double x, double y, double way[2])
{
	const double right = x - WIDTH / 2.0, down = y - HEIGHT / 2.0;

	way[0] = is_on_disc(shot, x, y, 0)
	                 ? shot->disc[0]
	                 : shot->shift[0] + shot->zoom * right - shot->turn * down;
	way[1] = is_on_disc(shot, x, y, 0)
	                 ? shot->disc[1]
	                 : shot->shift[1] + shot->zoom * down + shot->turn * right;
}

static void
add_frame(struct flow *flow, const struct shot *shot, bool is_second)
{
	struct error err = {0};
	struct plane frame = {0};

	assert_true(planes_resize(&frame, 1, WIDTH, HEIGHT, &err));
	for (int row = 0; row < HEIGHT; row++)
		for (int column = 0; column < WIDTH; column++) {
			const double x = column + 0.5, y = row + 0.5;
			const bool is_disc = is_second ? is_on_disc(shot, x, y, 0)
			                               : is_on_disc(shot, x - shot->disc[0],
			                                            y - shot->disc[1], 0);
			double way[2] = {0};

			if (is_second)
				true_way(shot, x, y, way);
			plane_row(&frame, row)[column] =
				pattern(is_disc, x + way[0], y + way[1]) +
				(float)(shot->noise *
			                (noise_random(is_second, row * WIDTH + column) - 0.5));
		}
	plane_pad(&frame);
	assert_true(flow_add(flow, &frame, &err));
	planes_free(&frame, 1);
}

/* The mean, in pixels, away from the edges of the frame and of the disc. */
static double
error_in(struct shot shot)
{
	struct flow flow = {.threads = 2};
	struct error err = {0};
	double sum = 0, count = 0;

	add_frame(&flow, &shot, false);
	add_frame(&flow, &shot, true);
	assert_true(flow_find(&flow, &err));
	for (int row = 4; row < flow.back->height - 4; row++)
		for (int column = 4; column < flow.back->width - 4; column++) {
			const double x = FLOW_CELL * (column + 0.5), y = FLOW_CELL * (row + 0.5);
			double way[2];

			if (is_on_disc(&shot, x, y, 22) && !is_on_disc(&shot, x, y, -16))
				continue;
			true_way(&shot, x, y, way);
			sum += hypot(plane_row(&flow.back[0], row)[column] - way[0],
			             plane_row(&flow.back[1], row)[column] - way[1]);
			count++;
		}
	flow_free(&flow);
	return sum / count;
}

static void
a_noisy_still_has_no_motion_at_all(void **state)
{
	(void)state;
	assert_true(error_in((struct shot){.noise = 0.04}) == 0);
}

static void
shifts_are_found_to_a_fraction_of_a_pixel(void **state)
{
	(void)state;
	assert_near(error_in((struct shot){.shift = {0.4, -1.7}}), 0, 0.03);
	assert_near(error_in((struct shot){.shift = {-23.5, 11.25}, .noise = 0.02}), 0, 0.05);
}

static void
so_are_turns_and_zooms(void **state)
{
	(void)state;
	assert_near(error_in((struct shot){.turn = 0.03, .zoom = -0.02}), 0, 0.1);
}

static void
a_disc_moves_against_its_background(void **state)
{
	(void)state;
	assert_near(error_in((struct shot){.shift = {2, 0}, .disc = {-6.5, 3}}), 0, 0.1);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_noisy_still_has_no_motion_at_all),
		cmocka_unit_test(shifts_are_found_to_a_fraction_of_a_pixel),
		cmocka_unit_test(so_are_turns_and_zooms),
		cmocka_unit_test(a_disc_moves_against_its_background),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

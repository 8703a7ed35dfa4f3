/* McMillan's order, and the solvers that warp rests on. */
#include <math.h>

#include "math/descent.h"
#include "math/noise.h"
#include "stereo/match.h"
#include "support.h"
#include "warp/transfer.h"

enum { WIDTH = 96, HEIGHT = 64 };

static struct projector
projector_at(struct vec3 position)
{
	return projector_make(
		&(struct camera){.position = position, .rotation = QUAT_IDENTITY, .fov = 50}, WIDTH,
		HEIGHT);
}

/* It must give each pixel one turn. */
static int
turn_of(struct scan scan, double place)
{
	int found = -1;

	for (int turn = 0; turn < scan.count; turn++)
		if (scan_pixel(scan, turn) == (int)place) {
			assert_int_equal(found, -1);
			found = turn;
		}
	assert_in_range(found, 0, scan.count - 1);
	return found;
}

/* Of two points on a ray from the new eye, a z-buffer keeps the nearer, so that must come last. */
static void
check_order(struct vec3 eye)
{
	const struct projector from = projector_at(vec3(0, 0, 0)), to = projector_at(eye);
	const struct transfer transfer = transfer_between(&from, &to);
	const struct scan across = transfer_scan(&transfer, 0, WIDTH),
			  down = transfer_scan(&transfer, 1, HEIGHT);
	uint64_t state = 1;
	int tried = 0;

	for (int i = 0; i < 1000; i++) {
		const double x = random_between(&state, 0, WIDTH),
			     y = random_between(&state, 0, HEIGHT),
			     depth = random_between(&state, 3, 9);
		const struct vec3 near = vec3_scale(projector_sightline(&from, x, y).step, depth),
				  moved = transfer_apply(&transfer, x, y, 1 / depth);
		const struct projected far = projector_place(&from, vec3_mix(eye, near, 1.5));

		assert_near(moved.x / moved.z, projector_place(&to, near).x, 1e-9);
		assert_near(moved.y / moved.z, projector_place(&to, near).y, 1e-9);
		if (far.x < 0 || far.x >= WIDTH || far.y < 0 || far.y >= HEIGHT)
			continue;
		assert_true(turn_of(across, far.x) <= turn_of(across, x));
		assert_true(turn_of(down, far.y) <= turn_of(down, y));
		tried++;
	}
	assert_true(tried > 300);
}

/* The old picture sees the new eye inside it, off a side, or off a corner; ahead, level or behind.
 */
static void
the_near_are_drawn_last_in_all_nine_cases(void **state)
{
	(void)state;
	for (int z = -1; z <= 1; z++)
		for (int y = -1; y <= 1; y++)
			for (int x = -1; x <= 1; x++)
				check_order(vec3(x + 0.11, y - 0.07, z));
}

static void
rosenbrock(double *misses, const double *unknowns, const void *context)
{
	(void)context;
	misses[0] = 10 * (unknowns[1] - unknowns[0] * unknowns[0]);
	misses[1] = 1 - unknowns[0];
}

static void
descent_finds_the_bottom_of_a_curved_valley(void **state)
{
	double unknowns[] = {-1.2, 1};
	struct error err = {0};

	(void)state;
	assert_near(descent_run(&(struct descent){2, 2, rosenbrock, NULL}, unknowns, &err), 0,
	            1e-10);
	assert_near(unknowns[0], 1, 1e-4);
	assert_near(unknowns[1], 1, 1e-4);
}

static bool
is_on_square(int x, int y)
{
	return x >= 40 && x < 70 && y >= 16 && y < 48;
}

/* Random dots, with a square at a disparity of 9 before a ground at 3. */
static void
stereo_finds_a_square_in_random_dots(void **state)
{
	struct plane pictures[2] = {0}, disparities[2] = {0};
	struct error err = {0};
	int right = 0;

	(void)state;
	assert_true(planes_resize(pictures, 2, WIDTH, HEIGHT, &err));
	for (int side = 0; side < 2; side++) {
		for (int y = 0; y < HEIGHT; y++)
			for (int x = 0; x < WIDTH; x++) {
				const bool is_near = is_on_square(x + 9 * side, y);

				plane_row(&pictures[side], y)[x] = (float)noise_random(
					is_near, y * 1000 + x + (is_near ? 9 : 3) * side);
			}
		plane_pad(&pictures[side]);
	}
	assert_true(stereo_match_any(disparities, pictures, 2, &err));
	for (int y = 0; y < HEIGHT; y++)
		for (int x = 0; x < WIDTH; x++)
			right += fabsf(plane_row(disparities, y)[x] -
			               (is_on_square(x, y) ? 9.0f : 3.0f)) < 0.5f;
	assert_true(right > 0.88 * WIDTH * HEIGHT);
	planes_free(pictures, 2);
	planes_free(disparities, 2);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_near_are_drawn_last_in_all_nine_cases),
		cmocka_unit_test(descent_finds_the_bottom_of_a_curved_valley),
		cmocka_unit_test(stereo_finds_a_square_in_random_dots),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Rotations, affine maps and the sRGB curve, against closed forms. */
#include "support.h"

#include "color/srgb.h"
#include "math/bounds.h"
#include "scene/schema.h"

#define assert_same_point(a, b) assert_near(vec3_distance(a, b), 0, 1e-9)
#define assert_same_turn(a, b) assert_near(fabs(quat_dot(a, b)), 1, 1e-12)

enum { TRIALS = 1000 };

static struct vec3
random_axis(uint64_t *seed)
{
	return vec3_unit(random_vector(seed, -1, 1), vec3(1, 0, 0));
}

static struct quat
random_turn(uint64_t *seed)
{
	const struct vec3 axis = random_axis(seed);

	return quat_about(axis, random_between(seed, -360, 360));
}

static struct affine
random_map(uint64_t *seed)
{
	const struct vec3 position = random_vector(seed, -5, 5),
			  scale = random_vector(seed, 0.5, 2);

	return affine_compose(position, random_turn(seed), scale);
}

static struct vec3
rodrigues(struct vec3 v, struct vec3 axis, double degrees)
{
	const double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);

	return vec3_step(vec3_step(vec3_scale(v, c), vec3_cross(axis, v), s), axis,
	                 vec3_dot(axis, v) * (1 - c));
}

static void
turns_follow_the_formula_of_rodrigues(void **state)
{
	uint64_t seed = 1;

	(void)state;
	assert_same_point(quat_rotate(quat_about(vec3(0, 0, 1), 90), vec3(1, 0, 0)), vec3(0, 1, 0));
	for (int i = 0; i < TRIALS; i++) {
		const struct vec3 axis = random_axis(&seed), v = random_vector(&seed, -9, 9);
		const double angle = random_between(&seed, -720, 720);
		const struct quat q = quat_about(axis, angle), first = random_turn(&seed);

		assert_same_point(quat_rotate(q, v), rodrigues(v, axis, angle));
		assert_same_point(quat_rotate(quat_inverse(q), v), rodrigues(v, axis, -angle));
		assert_same_point(quat_rotate(quat_mul(q, first), v),
		                  rodrigues(quat_rotate(first, v), axis, angle));
	}
}

static void
euler_angles_turn_about_fixed_axes_in_order(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < TRIALS; i++) {
		const char *order = euler_order_names[i % 12];
		const struct vec3 v = random_vector(&seed, -9, 9);
		struct vec3 turned = v;
		double angles[3];

		for (int j = 0; j < 3; j++) {
			angles[j] = random_between(&seed, -400, 400);
			turned = rodrigues(turned, vec3_axis(order[j] - 'x'), angles[j]);
		}
		assert_same_point(quat_rotate(quat_from_euler(angles, order), v), turned);
	}
}

static void
axes_give_back_their_turn_even_at_half_turns(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < TRIALS; i++) {
		const struct vec3 axis = i < 6 ? vec3_axis(i / 2) : random_axis(&seed);
		const struct quat q = i % 2 ? quat_about(axis, 180) : random_turn(&seed);
		const struct affine map = affine_compose(vec3(0, 0, 0), q, vec3(1, 1, 1));

		assert_same_turn(quat_from_axes(map.x, map.y, map.z), q);
	}
}

static void
looking_aims_minus_z_and_stays_level(void **state)
{
	const struct vec3 up = {0, 1, 0};
	uint64_t seed = 4;

	(void)state;
	for (int i = 0; i < TRIALS; i++) {
		const struct vec3 forward = i < 2 ? vec3(0, 2 * i - 1, 0) : random_axis(&seed);
		const struct quat q = quat_looking(vec3_scale(forward, 7), vec3_scale(up, 3));

		assert_same_point(quat_rotate(q, vec3(0, 0, -1)), forward);
		assert_near(quat_rotate(q, vec3(1, 0, 0)).y, 0, 1e-9);
		assert_true(quat_rotate(q, up).y > -1e-9);
	}
	assert_same_turn(quat_looking(vec3(0, 0, 0), up), QUAT_IDENTITY);
}

static void
slerp_turns_steadily_the_short_way(void **state)
{
	uint64_t seed = 5;

	(void)state;
	for (int i = 0; i < TRIALS; i++) {
		const struct quat start = random_turn(&seed);
		const struct vec3 axis = random_axis(&seed);
		const double angle = random_between(&seed, -179, 179) * pow(0.1, i % 10);
		const double share = random_between(&seed, 0, 1);
		const struct quat end = quat_mul(quat_about(axis, angle + 360 * (i % 3)), start);
		const struct vec3 v = random_axis(&seed);

		assert_same_point(quat_rotate(quat_slerp(start, end, share), v),
		                  rodrigues(quat_rotate(start, v), axis, angle * share));
	}
}

static void
maps_scale_then_turn_then_move(void **state)
{
	const struct affine map =
		affine_compose(vec3(10, 20, 30), quat_about(vec3(0, 0, 1), 90), vec3(2, 3, 4));

	(void)state;
	assert_same_point(affine_point(&map, vec3(1, 1, 1)), vec3(7, 22, 34));
	assert_same_point(affine_vector(&map, vec3(1, 1, 1)), vec3(-3, 2, 4));
}

static void
maps_chain_and_invert(void **state)
{
	const struct affine flat = affine_compose(vec3(1, 2, 3), QUAT_IDENTITY, vec3(1, 0, 1));
	struct affine inverse;
	uint64_t seed = 6;

	(void)state;
	for (int i = 0; i < TRIALS; i++) {
		const struct affine a = random_map(&seed), b = random_map(&seed);
		const struct affine both = affine_mul(&a, &b);
		const struct vec3 point = random_vector(&seed, -9, 9);
		const struct vec3 moved = affine_point(&a, affine_point(&b, point));

		assert_same_point(affine_point(&both, point), moved);
		assert_true(affine_invert(&both, &inverse));
		assert_same_point(affine_point(&inverse, moved), point);
	}
	assert_false(affine_invert(&flat, &inverse));
}

static void
a_turned_box_is_bounded_by_its_diagonal(void **state)
{
	const struct affine map =
		affine_compose(vec3(5, 0, 0), quat_about(vec3(0, 0, 1), 45), vec3(1, 1, 1));
	const struct bounds box = bounds_map(bounds_around(vec3(0, 0, 1), vec3(1, 1, 1)), &map);

	(void)state;
	assert_same_point(bounds_centre(box), vec3(5, 0, 1));
	assert_same_point(bounds_size(box), vec3(sqrt(8), sqrt(8), 2));
	assert_true(bounds_empty(bounds_map(BOUNDS_EMPTY, &map)));
	assert_false(bounds_empty(bounds_add(BOUNDS_EMPTY, vec3(1, 2, 3))));
}

static void
srgb_meets_its_landmarks_and_inverts(void **state)
{
	(void)state;
	assert_near(srgb_decode(1), 1, 1e-15);
	assert_near(srgb_decode(0.5), 0.214041, 1e-6);
	assert_near(srgb_encode(0.18), 0.461356, 1e-6);
	assert_near(srgb_encode(0.001), 0.01292, 1e-12);
	for (int level = -300; level <= 300; level++)
		assert_near(srgb_encode(srgb_decode(level / 255.0)), level / 255.0, 1e-12);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(turns_follow_the_formula_of_rodrigues),
		cmocka_unit_test(euler_angles_turn_about_fixed_axes_in_order),
		cmocka_unit_test(axes_give_back_their_turn_even_at_half_turns),
		cmocka_unit_test(looking_aims_minus_z_and_stays_level),
		cmocka_unit_test(slerp_turns_steadily_the_short_way),
		cmocka_unit_test(maps_scale_then_turn_then_move),
		cmocka_unit_test(maps_chain_and_invert),
		cmocka_unit_test(a_turned_box_is_bounded_by_its_diagonal),
		cmocka_unit_test(srgb_meets_its_landmarks_and_inverts),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Patches of contact, against the reach of the shapes in many directions and against known rests.
 */
#include "test_solids.h"

#include "convex/contact.h"
#include "convex/distance.h"

struct couple {
	struct convex a, b;
	struct affine pose_a, pose_b;
};

static struct contact_patch
patch_of(const struct couple *c, double margin)
{
	struct contact_patch patch;

	assert_true(convex_contact(&c->a, &c->pose_a, &c->b, &c->pose_b, margin,
	                           &(struct contact_hint){0}, &patch));
	assert_near(vec3_length(patch.normal), 1, 1e-9);
	return patch;
}

static double
least_gap(const struct contact_patch *patch)
{
	double least = INFINITY;

	for (int i = 0; i < patch->count; i++)
		least = fmin(least, patch->points[i].gap);
	return least;
}

static double
gap_along(const struct couple *c, struct vec3 way)
{
	return -reach_of(&c->b, &c->pose_b, vec3_scale(way, -1)) - reach_of(&c->a, &c->pose_a, way);
}

/* Tries directions all around, and then ever nearer to the best. */
static double
widest_gap(const struct couple *c, uint64_t *seed)
{
	struct vec3 best = vec3_axis(0);
	double widest = -INFINITY;

	for (int i = 0; i < 120; i++) {
		const struct vec3 way = vec3_unit(
			vec3_step(best, random_direction(seed), i < 40 ? 10 : pow(0.92, i - 40)),
			best);
		const double gap = gap_along(c, way);

		best = gap > widest ? way : best;
		widest = fmax(widest, gap);
	}
	return widest;
}

static void
check_on_surface(const struct convex *convex, const struct affine *pose, struct vec3 p,
                 double slack)
{
	assert_near(convex_triangle_distance(convex, pose, (struct vec3[]){p, p, p}).distance, 0,
	            slack);
}

/* Returns the way to move the second shape so that they just touch. */
static struct vec3
check_couple(const struct couple *c, double size, uint64_t *seed)
{
	const struct contact_patch patch = patch_of(c, 100 * size);
	const double gap = least_gap(&patch), along = gap_along(c, patch.normal);
	const double distance = convex_distance(&c->a, &c->pose_a, &c->b, &c->pose_b).distance;
	const double bias = c->a.type == CONVEX_BOX && c->b.type == CONVEX_BOX ? 0.04 : 0.002;

	assert_near(fmax(gap, 0), distance, 1e-5 * size + bias * bias * distance);
	assert_near(along, gap, 5e-3 * size + bias * fabs(gap));
	if (gap < -1e-3 * size)
		assert_true(widest_gap(c, seed) <= gap * (1 - bias) + 1e-3 * size);
	for (int i = 0; i < patch.count && gap > -0.01 * size; i++) {
		const struct contact_point point = patch.points[i];
		const struct vec3 half = vec3_scale(patch.normal, point.gap / 2);

		check_on_surface(&c->a, &c->pose_a, vec3_sub(point.position, half), 0.02 * size);
		check_on_surface(&c->b, &c->pose_b, vec3_add(point.position, half), 0.02 * size);
	}
	return vec3_scale(patch.normal, -along);
}

static void
every_pair_parts_by_the_shortest_way(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 30 * SOLID_KINDS * SOLID_KINDS; i++) {
		const double size = pow(1000, i % 3 - 1), far = i % 7 == 0 ? 1e6 * size : 0;
		struct couple c;

		c.a = random_solid(&seed, i % SOLID_KINDS, size);
		c.b = random_solid(&seed, i / SOLID_KINDS % SOLID_KINDS, size);
		c.pose_a = random_pose(&seed, 0.7 * size);
		c.pose_b = random_pose(&seed, (i % 11 ? 0.7 : 20) * size);
		c.pose_a.origin.x += far;
		c.pose_b.origin.x += far;
		c.pose_b.origin = vec3_add(c.pose_b.origin, check_couple(&c, size, &seed));
		check_couple(&c, size, &seed);
		convex_free(&c.a);
		convex_free(&c.b);
	}
}

static void
boxes_that_are_nearly_square_part_by_the_shortest_way(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 4000; i++) {
		const double tilt = pow(10, random_between(&seed, -5, -1));
		const struct affine skew =
			pose_at(random_vector(&seed, -0.1, 0.1), random_vector(&seed, -tilt, tilt));
		const struct affine square = random_pose(&seed, 1);
		struct couple c = {.pose_a = AFFINE_IDENTITY, .pose_b = affine_mul(&square, &skew)};

		c.a = random_solid(&seed, 6, 1);
		c.b = random_solid(&seed, 6, 1);
		c.pose_b.origin = vec3_add(c.pose_b.origin, check_couple(&c, 1, &seed));
		check_couple(&c, 1, &seed);
	}
}

static void
a_hint_changes_nothing_but_speed(void **state)
{
	struct contact_hint hint = {0};
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 3000; i++) {
		struct convex a = random_solid(&seed, i % 2 ? 6 : i / 2 % SOLID_KINDS, 1);
		const struct convex b = random_solid(&seed, 6, 1);
		const struct affine p = random_pose(&seed, 1), q = random_pose(&seed, 1);
		const double distance = convex_distance(&a, &p, &b, &q).distance;
		struct contact_patch patch;

		assert_int_equal(convex_contact(&a, &p, &b, &q, 0.1, &hint, &patch),
		                 distance <= 0.1);
		for (int k = 0; k < patch.count; k++)
			assert_true(patch.points[k].gap <= 0.1);
		convex_free(&a);
	}
}

/* On a plane, a box, a drum and a hull, whose tops are at y = 0. */
static void
check_rest(struct convex convex, struct affine pose, int count)
{
	static const float spike[] = {9, 0, 9, -9, 0, 9, 0, 0, -9, 0, -5, 0};
	struct convex grounds[] = {convex_of((struct shape){.type = SHAPE_PLANE}, vec3(1, 1, 1)),
	                           hull_of(spike, 4), box_of(500, 1, 500),
	                           rod_of(SHAPE_CYLINDER, 1, 5, 5)};

	for (int i = 0; i < 8; i++) {
		const struct affine under = upright_at(0, i < 4 ? 0 : -1, 0);
		const double depth = reach_of(&convex, &pose, vec3(0, -1, 0));
		const struct couple c =
			i % 2 ? (struct couple){convex, grounds[i / 2], pose, under}
			      : (struct couple){grounds[i / 2], convex, under, pose};
		const struct contact_patch patch = patch_of(&c, 0.02);

		assert_int_equal(patch.count, count);
		assert_near(patch.normal.y, i % 2 ? -1 : 1, 1e-6);
		assert_near(least_gap(&patch), -depth, 2e-6);
	}
	convex_free(&grounds[1]);
}

static void
resting_shapes_have_enough_points(void **state)
{
	const struct convex drum = rod_of(SHAPE_CYLINDER, 1, 0.5, 0.5);
	const struct vec3 lying = {0, 0, M_PI / 2 + 1e-3}, tilted = {1e-3, 0, 2e-3};
	const double flare = atan(0.5);

	(void)state;
	for (int i = -1; i <= 1; i++) {
		const double gap = 0.005 * i;

		check_rest(rod_of(SHAPE_CAPSULE, 0, 1, 1), upright_at(0, 1 + gap, 0), 1);
		check_rest(rod_of(SHAPE_CAPSULE, 1, 0.5, 0.5),
		           pose_at(vec3(0, 0.5 + gap, 0), lying), 2);
		check_rest(drum, pose_at(vec3(0, 0.5 + gap, 0), lying), 2);
		check_rest(drum, upright_at(0, 1 + gap, 0), 4);
		check_rest(drum, pose_at(vec3(0, 1 + gap, 0), tilted), 4);
		check_rest(box_of(1, 1, 1), pose_at(vec3(0, 1 + gap, 0), tilted), 4);
		check_rest(box_of(1, 1, 1),
		           pose_at(vec3(0, M_SQRT2 + gap, 0), vec3(0, 0, M_PI / 4)), 2);
		check_rest(rod_of(SHAPE_CYLINDER, 1, 1, 0),
		           pose_at(vec3(0, sin(flare) + gap, 0), vec3(0, 0, M_PI / 2 + flare)), 2);
	}
}

static void
lines_give_two_points_side_by_side_and_one_across(void **state)
{
	const struct convex rods[] = {rod_of(SHAPE_CAPSULE, 2, M_SQRT2, M_SQRT2),
	                              rod_of(SHAPE_CYLINDER, 2, M_SQRT2, M_SQRT2), box_of(1, 2, 1)};
	const struct affine edge_on = pose_at(vec3(0, 0, 0), vec3(0, M_PI / 4, 0));

	(void)state;
	for (int i = 0; i < 18; i++) {
		const struct affine beside =
			pose_at(vec3(2 * M_SQRT2 + 0.001, 0.5, 0), vec3(i < 9 ? 0 : 1, 0, 0));
		const struct couple c = {rods[i % 3], rods[i / 3 % 3], edge_on,
		                         affine_mul(&beside, &edge_on)};
		const struct contact_patch patch = patch_of(&c, 10);

		assert_int_equal(patch.count, i < 9 ? 2 : 1);
		assert_near(least_gap(&patch), 0.001, 1e-8);
		assert_near(patch.normal.x, 1, 1e-8);
	}
}

static int
count_shared(const struct contact_patch *a, const struct contact_patch *b)
{
	int shared = 0;

	for (int i = 0; i < a->count; i++)
		for (int k = 0; k < b->count; k++)
			shared +=
				vec3_distance(a->points[i].position, b->points[k].position) < 0.01;
	return shared;
}

/* The deepest point, which wanders, may take the place of one of the four. */
static void
a_trembling_stack_keeps_its_points(void **state)
{
	const struct convex tops[] = {box_of(1, 1, 1), rod_of(SHAPE_CYLINDER, 1, 0.8, 0.8)};
	uint64_t seed = 4;

	(void)state;
	for (int i = 0; i < 4; i++) {
		const struct affine rest =
			pose_at(vec3(0.03, 1.999, 0.02), vec3(0, i < 2 ? 0 : 0.3, 0));
		struct couple c = {box_of(1, 1, 1), tops[i % 2], AFFINE_IDENTITY, rest};
		const struct contact_patch first = patch_of(&c, 0.02);

		for (int step = 0; step < 100; step++) {
			const struct affine shake =
				pose_at(vec3(0, 0, 0), random_vector(&seed, -1e-4, 1e-4));

			c.pose_b = affine_mul(&rest, &shake);

			const struct contact_patch patch = patch_of(&c, 0.02);

			assert_in_range(count_shared(&first, &patch), i == 0 ? 4 : 3, 4);
			assert_near(patch.normal.y, 1, 1e-7);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_pair_parts_by_the_shortest_way),
		cmocka_unit_test(boxes_that_are_nearly_square_part_by_the_shortest_way),
		cmocka_unit_test(a_hint_changes_nothing_but_speed),
		cmocka_unit_test(resting_shapes_have_enough_points),
		cmocka_unit_test(lines_give_two_points_side_by_side_and_one_across),
		cmocka_unit_test(a_trembling_stack_keeps_its_points),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

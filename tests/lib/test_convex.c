/* Hulls, bulk, shadows and distances, against closed forms and brute force. */
#include "test_solids.h"

#include "convex/distance.h"

static double
distance_to_point(const struct convex *convex, const struct affine *pose, struct vec3 point)
{
	return convex_triangle_distance(convex, pose, (struct vec3[]){point, point, point})
	        .distance;
}

static void
check_bulk(struct convex convex, double volume, double height, double across, double along)
{
	const struct bulk bulk = convex_bulk(&convex);

	assert_near(bulk.volume, volume, 1e-12);
	assert_near(vec3_distance(bulk.centre, vec3(0, height, 0)), 0, 1e-12);
	assert_near(bulk.inertia.rows[0].x / volume, across, 1e-12);
	assert_near(bulk.inertia.rows[1].y / volume, along, 1e-12);
	assert_near(bulk.inertia.rows[0].y, 0, 1e-12);
}

static void
bulk_has_its_closed_forms(void **state)
{
	(void)state;
	check_bulk(rod_of(SHAPE_CAPSULE, 0, 2, 2), 32 * M_PI / 3, 0, 1.6, 1.6);
	check_bulk(rod_of(SHAPE_CAPSULE, 0.5, 0.1, 2), 32 * M_PI / 3, 0.5, 1.6, 1.6);
	check_bulk(rod_of(SHAPE_CYLINDER, 1.5, 2, 2), 12 * M_PI, 0, 1.75, 2);
	check_bulk(rod_of(SHAPE_CYLINDER, 2, 1, 0), 4 * M_PI / 3, -1, 0.75, 0.3);
	check_bulk(box_of(1, 2, 3), 48, 0, 13.0 / 3, 10.0 / 3);
}

static void
bulk_agrees_with_sampling(void **state)
{
	enum { SAMPLES = 20000 };
	const struct affine pose = AFFINE_IDENTITY;
	uint64_t seed = 1;

	(void)state;
	for (int kind = 0; kind < SOLID_KINDS - 1; kind++) {
		struct convex convex = random_solid(&seed, kind, 1);
		const struct bulk bulk = convex_bulk(&convex);
		const struct bounds box = convex_bounds(&convex, &pose);
		const struct vec3 size = bounds_size(box), axis = random_direction(&seed);
		const double share = size.x * size.y * size.z / SAMPLES / bulk.volume;
		struct vec3 drift = {0, 0, 0};
		double volume = 0, inertia = 0;

		/* Steps by powers of a root of x⁴ = x + 1 fill a cube evenly. */
		for (int i = 0; i < SAMPLES; i++) {
			const struct vec3 p = {box.low.x + size.x * fmod(i * 0.8191725134, 1),
			                       box.low.y + size.y * fmod(i * 0.6710436067, 1),
			                       box.low.z + size.z * fmod(i * 0.5497004779, 1)};
			const struct vec3 arm = vec3_sub(p, bulk.centre);

			if (distance_to_point(&convex, &pose, p) > 0)
				continue;
			volume += share;
			drift = vec3_step(drift, arm, share);
			inertia += share * bulk.volume * pow(vec3_length(vec3_cross(arm, axis)), 2);
		}
		assert_near(volume, 1, 0.02);
		assert_near(vec3_length(drift), 0, 0.01);
		assert_near(inertia / vec3_dot(axis, mat3_apply(bulk.inertia, axis)), 1, 0.03);
		assert_true(distance_to_point(&convex, &pose, bulk.centre) == 0);
		convex_free(&convex);
	}
}

/* The area of an outline is half the integral of h² - h'², where h is its reach. */
static void
shadows_agree_with_outlines(void **state)
{
	enum { STEPS = 4000 };
	const struct affine pose = AFFINE_IDENTITY;
	const double step = 2 * M_PI / STEPS;
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 4 * SOLID_KINDS; i++) {
		struct convex convex = random_solid(&seed, i / 4, 1);
		const struct vec3 view = i % 4 < 2 ? vec3_axis(i % 4) : random_direction(&seed);
		const struct vec3 x = vec3_across(view, vec3_axis(2)), y = vec3_cross(view, x);
		double area = 0, before = reach_of(&convex, &pose, x);

		for (int k = 1; k <= STEPS; k++) {
			const double reach =
				reach_of(&convex, &pose,
			                 vec3_step(vec3_scale(x, cos(k * step)), y, sin(k * step)));

			area += (reach * before - pow((reach - before) / step, 2)) * step / 2;
			before = reach;
		}
		assert_near(convex_shadow(&convex, view), area, 3e-3);
		convex_free(&convex);
	}
}

static void
a_lattice_becomes_a_box(void **state)
{
	float vertices[3 * 250];
	uint64_t seed = 3;

	(void)state;
	for (int trial = 0; trial < 40; trial++) {
		const double size = pow(10, trial % 7 - 3);
		const struct affine pose = random_pose(&seed, 20 * size);

		for (int i = 0; i < 250; i++) {
			const int x = i % 5, y = i / 5 % 5, z = i / 25 % 5;

			vec3_store_floats(
				vertices + 3 * i,
				affine_point(&pose, vec3_scale(vec3(x, 2 * y, 3 * z), size)));
		}

		struct convex convex = hull_of(vertices, 250);

		assert_int_equal(convex.hull->faces.count, 6);
		assert_near(convex_bulk(&convex).volume / pow(size, 3), 384, 0.01);
		assert_near(convex.thickness / size, 2, 1e-4);
		convex_free(&convex);
	}
}

static void
points_in_a_plane_a_line_or_one_place_have_hulls(void **state)
{
	const struct affine still = AFFINE_IDENTITY;
	float vertices[3 * 30];
	uint64_t seed = 4;

	(void)state;
	for (int trial = 0; trial < 90; trial++) {
		const struct affine pose = random_pose(&seed, trial % 2 * 30);

		for (int i = 0; i < 30; i++) {
			const struct vec3 p = random_vector(&seed, -1, 1);

			vec3_store_floats(vertices + 3 * i,
			                  affine_point(&pose, vec3(p.x * (trial % 3 > 0), 0,
			                                           p.z * (trial % 3 > 1))));
		}

		struct convex convex = hull_of(vertices, 30);
		const struct bulk bulk = convex_bulk(&convex);

		assert_true(bulk.volume > 0 && bulk.volume < 1e-4 && convex.thickness > 0);
		for (int i = 0; i < 30; i++)
			assert_near(distance_to_point(&convex, &still,
			                              vec3_load_floats(vertices + 3 * i)),
			            0, 2e-5);
		convex_free(&convex);
	}
}

static void
a_fine_ball_is_reduced_with_little_loss(void **state)
{
	enum { COUNT = 35000 };
	static float vertices[3 * COUNT];
	const struct affine pose = AFFINE_IDENTITY;
	uint64_t seed = 5;

	(void)state;
	for (int i = 0; i < COUNT; i++)
		vec3_store_floats(vertices + 3 * i, random_direction(&seed));

	struct convex convex = hull_of(vertices, COUNT);

	assert_in_range(convex.hull->vertex_count, 200, 400);
	assert_near(convex.thickness, 1, 0.012);
	for (int i = 0; i < 1000; i++) {
		const struct vec3 way = random_direction(&seed);

		assert_near(vec3_dot(convex.hull->vertices[hull_furthest(convex.hull, way)], way),
		            reach_of(&convex, &pose, way), 1e-9);
	}
	convex_free(&convex);
}

static void
stretched_shapes_keep_their_bounds(void **state)
{
	const struct shape shapes[] = {{SHAPE_CAPSULE, .rod = {1, 0.5, 0.2}},
	                               {SHAPE_CYLINDER, .rod = {1, 0.5, 0.2}},
	                               {SHAPE_BOX, .half_size = {1, 0.5, 0.2}}};
	const struct affine stretches[] = {{.x.x = 2, .y.y = -2, .z.z = 2},
	                                   {.x.x = 1, .y.y = 2, .z.z = -0.5},
	                                   {.x.x = 1, .y = {0.5, 1, 0}, .z.z = 1}};
	const struct affine pose = pose_at(vec3(1, 2, 3), vec3(0.3, 0.7, -1));

	(void)state;
	for (int i = 0; i < 9; i++) {
		const struct affine map = affine_mul(&pose, &stretches[i % 3]);
		const struct bounds truth = shape_bounds(&shapes[i / 3], &map);
		struct error err = {0};
		struct convex convex;

		assert_true(convex_make(&convex, &shapes[i / 3], &stretches[i % 3], &err));
		assert_int_equal(convex.type == CONVEX_HULL, i % 3 > 0 && i != 7);

		const struct bounds box = convex_bounds(&convex, &pose);
		const double error =
			vec3_distance(box.low, truth.low) + vec3_distance(box.high, truth.high);

		assert_near(error, 0, convex.type == CONVEX_HULL ? 0.02 : 1e-12);
		convex_free(&convex);
	}
}

static void
empty_and_endless_shapes_are_errors(void **state)
{
	const struct affine huge = {.x.x = INFINITY, .y.y = 1, .z.z = 1};
	struct error empty = {0}, endless = {0};
	struct convex convex;

	(void)state;
	assert_false(convex_make(&convex, &(struct shape){.type = SHAPE_MESH}, &AFFINE_IDENTITY,
	                         &empty));
	assert_error(&empty, "empty");
	assert_false(convex_make(&convex, &(struct shape){SHAPE_BOX, .half_size = {1, 1, 1}}, &huge,
	                         &endless));
	assert_error(&endless, "too large");
}

/* Two points of the shapes bound the distance from above, and a slab between them from below. */
static void
distances_are_bounded_on_both_sides(void **state)
{
	uint64_t seed = 6;

	(void)state;
	for (int i = 0; i < 30 * SOLID_KINDS * SOLID_KINDS; i++) {
		const double size = pow(1000, i % 3 - 1);
		struct convex a = random_solid(&seed, i % SOLID_KINDS, size);
		struct convex b = random_solid(&seed, i / SOLID_KINDS % SOLID_KINDS, size);
		const struct affine p = random_pose(&seed, size), q = random_pose(&seed, size);
		const struct nearest nearest = convex_distance(&a, &p, &b, &q);
		const struct vec3 way =
			vec3_unit(vec3_sub(nearest.on_b, nearest.on_a), vec3(0, 0, 0));
		const double slab = -reach_of(&b, &q, vec3_scale(way, -1)) - reach_of(&a, &p, way);
		const bool is_polytopes = a.type >= CONVEX_BOX && b.type >= CONVEX_BOX;

		assert_near(vec3_distance(nearest.on_a, nearest.on_b), nearest.distance,
		            1e-12 * size);
		assert_near(distance_to_point(&a, &p, nearest.on_a), 0, 1e-8 * size);
		assert_near(distance_to_point(&b, &q, nearest.on_b), 0, 1e-8 * size);
		if (nearest.distance > 1e-3 * size)
			assert_near(slab, nearest.distance, (is_polytopes ? 1e-11 : 1e-9) * size);
		convex_free(&a);
		convex_free(&b);
	}
}

static void
planes_have_distances(void **state)
{
	const struct convex plane = convex_of((struct shape){.type = SHAPE_PLANE}, vec3(1, 1, 1));
	const struct convex ball = rod_of(SHAPE_CAPSULE, 0, 1, 1);
	const struct affine ground = AFFINE_IDENTITY, above = upright_at(5, 3, 0);
	const struct affine roof = pose_at(above.origin, vec3(M_PI, 0, 0));
	const struct affine slope = pose_at(above.origin, vec3(3, 0, 0));
	const struct nearest crossing = convex_distance(&plane, &ground, &plane, &slope);

	(void)state;
	assert_near(convex_distance(&ball, &above, &plane, &ground).on_a.y, 2, 1e-12);
	assert_near(convex_distance(&plane, &ground, &plane, &roof).distance, 3, 1e-12);
	assert_near(convex_distance(&plane, &ground, &plane, &above).distance, 0, 0);
	assert_near(crossing.distance + crossing.on_a.y, 0, 1e-12);
	assert_near(vec3_dot(vec3_sub(crossing.on_a, slope.origin), slope.y), 0, 1e-12);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bulk_has_its_closed_forms),
		cmocka_unit_test(bulk_agrees_with_sampling),
		cmocka_unit_test(shadows_agree_with_outlines),
		cmocka_unit_test(a_lattice_becomes_a_box),
		cmocka_unit_test(points_in_a_plane_a_line_or_one_place_have_hulls),
		cmocka_unit_test(a_fine_ball_is_reduced_with_little_loss),
		cmocka_unit_test(stretched_shapes_keep_their_bounds),
		cmocka_unit_test(empty_and_endless_shapes_are_errors),
		cmocka_unit_test(distances_are_bounded_on_both_sides),
		cmocka_unit_test(planes_have_distances),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

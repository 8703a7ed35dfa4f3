/* What the soft solvers share, against brute force and slower twins. */
#include "support.h"

#include "convex/clearance.h"
#include "convex/distance.h"
#include "math/noise.h"
#include "soft/breeze.h"
#include "volume/point_grid.h"

enum { COUNT = 301 };

static struct vec3
scattered(uint64_t seed, int i, double size)
{
	return vec3_scale(vec3(noise_random(seed, 3 * i) - 0.5, noise_random(seed, 3 * i + 1) - 0.5,
	                       noise_random(seed, 3 * i + 2) - 0.5),
	                  size);
}

static void
scatter(float axes[3][COUNT], double size)
{
	for (int i = 0; i < COUNT; i++) {
		const struct vec3 point = scattered(7, i, size);

		axes[0][i] = (float)point.x;
		axes[1][i] = (float)point.y;
		axes[2][i] = (float)point.z;
	}
}

static void
the_grid_finds_each_neighbour_once(void **state)
{
	struct point_grid grid = {0};
	struct error err = {0};
	float axes[3][COUNT];

	(void)state;
	scatter(axes, 6);
	for (size_t count = 1; count <= COUNT; count += 60) {
		assert_true(
			point_grid_build(&grid, axes[0], axes[1], axes[2], 1, count, 0.9F, &err));
		for (size_t i = 0; i < COUNT; i++) {
			struct point_run runs[POINT_GRID_MOST_RUNS];
			const int run_count =
				point_grid_near(&grid, axes[0][i], axes[1][i], axes[2][i], runs);
			int seen[COUNT] = {0};

			for (int run = 0; run < run_count; run++)
				for (uint32_t k = runs[run].first; k < runs[run].end; k++)
					seen[grid.order.items[k]]++;
			for (size_t k = 0; k < count; k++)
				assert_in_range(
					seen[k],
					vec3_distance(vec3(axes[0][i], axes[1][i], axes[2][i]),
				                      vec3(axes[0][k], axes[1][k], axes[2][k])) <
						0.9,
					1);
		}
	}
	point_grid_free(&grid);
}

static void
the_breeze_is_the_air_at_every_level(void **state)
{
	struct wind winds[] = {{{8, 0, 1}, 0.5, 3, 0.3, 2, 11},
	                       {{0, 1, 0}, .period = 1, .size = 1}};
	const struct air air = {.winds = {winds, 2, 2}};
	float axes[3][COUNT], out[3][COUNT];

	(void)state;
	for (int far = 0; far < 2; far++)
		for (enum simd_level level = SIMD_BASELINE; level <= simd_level(); level++) {
			scatter(axes, far ? 200 : 4);
			SIMD_AT(level, breeze_sample)
			(&air, 12.5,
			 &(struct breeze){axes[0], axes[1], axes[2], out[0], out[1], out[2],
			                  COUNT});
			for (int i = 0; i < COUNT; i++)
				assert_true(vec3_distance(air_velocity(&air,
				                                       vec3(axes[0][i], axes[1][i],
				                                            axes[2][i]),
				                                       12.5),
				                          vec3(out[0][i], out[1][i], out[2][i])) <
				            0.01);
		}
}

/* Outside, a step back along the normal by the gap lands on the surface; so it does inside. */
static void
clearances_agree_with_the_general_distance(void **state)
{
	const struct shape shapes[] = {{SHAPE_CAPSULE, .rod = {0, 0.5, 0.5}},
	                               {SHAPE_CAPSULE, .rod = {0.6, 0.5, 0.2}},
	                               {SHAPE_CYLINDER, .rod = {0.6, 0.3, 0.7}},
	                               {SHAPE_BOX, .half_size = {0.3, 0.6, 0.9}}};
	struct convex speck = {0}, solid = {0};
	struct error err = {0};

	(void)state;
	assert_true(convex_make(&speck, &(struct shape){SHAPE_CAPSULE, .rod = {0, 1e-6, 1e-6}},
	                        &AFFINE_IDENTITY, &err));
	for (size_t k = 0; k < COUNT_OF(shapes); k++) {
		assert_true(convex_make(&solid, &shapes[k], &AFFINE_IDENTITY, &err));
		for (int i = 0; i < COUNT; i++) {
			const struct affine pose =
				affine_rigid(scattered(k, i, 2.5), QUAT_IDENTITY);
			const struct clearance found = convex_clearance(&solid, pose.origin);

			assert_true(fabs(fmax(found.gap, 0) -
			                 convex_distance(&solid, &AFFINE_IDENTITY, &speck, &pose)
			                         .distance) < 1e-4);
			assert_true(
				fabs(convex_clearance(&solid, vec3_step(pose.origin, found.normal,
			                                                -found.gap))
			                     .gap) < 1e-9);
		}
		convex_free(&solid);
	}
	for (int i = 0; i < COUNT; i++) {
		const struct vec3 corners[3] = {scattered(1, i, 2), scattered(2, i, 2),
		                                scattered(i % 9 ? 3 : 2, i, 2)};
		const struct affine pose = affine_rigid(scattered(4, i, 2), QUAT_IDENTITY);
		double weights[3];
		const struct clearance found = triangle_clearance(corners, pose.origin, weights);
		const struct vec3 on = vec3_step(
			vec3_step(vec3_scale(corners[0], weights[0]), corners[1], weights[1]),
			corners[2], weights[2]);

		assert_true(fabs(found.gap -
		                 convex_triangle_distance(&speck, &pose, corners).distance) < 1e-4);
		assert_true(vec3_distance(vec3_step(on, found.normal, found.gap), pose.origin) <
		            1e-9);
	}
	convex_free(&speck);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_grid_finds_each_neighbour_once),
		cmocka_unit_test(the_breeze_is_the_air_at_every_level),
		cmocka_unit_test(clearances_agree_with_the_general_distance),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

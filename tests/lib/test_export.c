/* The mathematics and the bookkeeping behind the readers and writers of models. */
#include "support.h"

#include "formats/history.h"
#include "formats/morph_basis.h"
#include "math/affine.h"
#include "math/euler.h"

static const char *const orders[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"};

/* Each angle runs through several turns, and the middle one lands on 90 and 270 exactly. */
static void
steady_angles_come_back_without_a_jump(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(orders); i++) {
		double found[3] = {0};

		for (int step = 0; step < 200; step++) {
			const double angles[] = {7.0 * step, -5.0 * step, 11.0 * step};
			const struct quat rotation = quat_from_euler(angles, orders[i]);
			const bool is_locked = step % 36 == 18;

			euler_follow(found, rotation, orders[i]);
			assert_near(fabs(quat_dot(quat_from_euler(found, orders[i]), rotation)), 1,
			            1e-12);
			for (int axis = 0; axis < 3; axis++)
				assert_near(found[axis], angles[axis], is_locked ? 7.001 : 1e-6);
		}
	}
}

static void
split_maps_compose_again_even_if_flat_or_mirrored(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int signs = 0; signs < 27; signs++) {
		const int x = signs % 3 - 1, y = signs / 3 % 3 - 1, z = signs / 9 - 1;
		const struct vec3 scale = {2 * x, 3 * y, 5 * z};
		const double angles[] = {random_between(&seed, -180, 180),
		                         random_between(&seed, -180, 180), 30};
		const struct affine map =
			affine_compose(vec3(1, 2, 3), quat_from_euler(angles, "xyz"), scale);
		const struct affine_parts parts = affine_split(&map);
		const struct affine again =
			affine_compose(parts.position, parts.rotation, parts.scale);
		const struct vec3 probe = {1, 10, 100};

		assert_near(vec3_distance(affine_point(&map, probe), affine_point(&again, probe)),
		            0, 1e-9);
		assert_false(affine_is_sheared(&map));
	}
	assert_true(
		affine_is_sheared(&(struct affine){{1, 0, 0}, {0.1, 1, 0}, {0, 0, 1}, {0, 0, 0}}));
}

static void
histories_that_share_a_spool_give_back_every_frame(void **state)
{
	enum { FRAMES = 30000, COUNT = 3 };
	struct history histories[COUNT] = {0};
	struct spool spool = {0};
	struct error err = {0};

	(void)state;
	for (uint32_t frame = 0; frame < FRAMES; frame++)
		for (uint32_t i = 0; i < COUNT; i++) {
			const struct change change = {frame, {(float)(frame - frame % (i + 1))}};

			assert_true(history_note(&histories[i], &spool, change, &err));
		}
	assert_true(spool.has_file);
	for (size_t i = 0; i < COUNT; i++) {
		struct history_reader reader = {.history = &histories[i], .spool = &spool};

		assert_int_equal(histories[i].count, FRAMES / (i + 1));
		for (size_t frame = 0; frame < FRAMES; frame++) {
			history_seek(&reader, frame, &err);
			assert_near(reader.now.numbers[0], (double)(frame - frame % (i + 1)), 0);
		}
		assert_false(history_next(&reader, &err));
		history_reader_free(&reader);
		history_free(&histories[i]);
	}
	spool_free(&spool);
}

enum { SHAPE_SIZE = 300 };

static double
worst_miss(const struct morph_basis *basis, const float *shape)
{
	double worst = 0;

	for (size_t i = 0; i < basis->size; i++) {
		double made = basis->base[i];

		for (size_t t = 0; t < basis->targets.count; t++)
			made += basis->weights[t] * basis->targets.items[t][i];
		worst = fmax(worst, fabs(made - shape[i]));
	}
	return worst;
}

/* A travelling wave is a sum of one sine and one cosine, whatever its phase. */
static void
a_wave_needs_two_targets_however_long_it_runs(void **state)
{
	float shape[SHAPE_SIZE] = {0};
	struct morph_basis basis;
	struct error err = {0};

	(void)state;
	assert_true(morph_basis_open(&basis, shape, SHAPE_SIZE, 1e-4f, &err));
	for (int frame = 0; frame < 500; frame++) {
		for (int i = 0; i < SHAPE_SIZE; i++)
			shape[i] = (float)sin(0.1 * i + 0.05 * frame);
		assert_true(morph_basis_fit(&basis, shape, &err));
		assert_near(worst_miss(&basis, shape), 0, 1e-4);
	}
	assert_int_equal(basis.targets.count, 2);
	morph_basis_free(&basis);
}

static void
noise_is_exact_until_the_targets_run_out_and_then_says_so(void **state)
{
	float shape[SHAPE_SIZE] = {0};
	struct morph_basis basis;
	struct error err = {0};
	uint64_t seed = 1;

	(void)state;
	assert_true(morph_basis_open(&basis, shape, SHAPE_SIZE, 1e-4f, &err));
	for (int frame = 0; frame <= MORPH_BASIS_MOST; frame++) {
		for (int i = 0; i < SHAPE_SIZE; i++)
			shape[i] = (float)random_between(&seed, -1, 1);
		assert_true(morph_basis_fit(&basis, shape, &err));
		assert_int_equal(basis.is_short, frame == MORPH_BASIS_MOST);
		assert_int_equal(worst_miss(&basis, shape) > 1e-4, basis.is_short);
	}
	morph_basis_free(&basis);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(steady_angles_come_back_without_a_jump),
		cmocka_unit_test(split_maps_compose_again_even_if_flat_or_mirrored),
		cmocka_unit_test(histories_that_share_a_spool_give_back_every_frame),
		cmocka_unit_test(a_wave_needs_two_targets_however_long_it_runs),
		cmocka_unit_test(noise_is_exact_until_the_targets_run_out_and_then_says_so),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each vector operation against its scalar twin, at the level that this file is compiled for. */
#include "support.h"

#include "math/lanes.h"

enum { TRIALS = 2000 };

/* Of every size, and often whole. */
static floats
random_lanes(uint64_t *seed)
{
	floats x = {0};

	for (int i = 0; i < LANES; i++) {
		const double size = pow(10, random_between(seed, -3, 11));
		const double number = random_between(seed, -size, size);

		x[i] = (float)(random_between(seed, 0, 1) < 0.2 ? rint(number) : number);
	}
	return x;
}

static void
arithmetic_matches_the_c_library(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		const floats a = random_lanes(&seed), b = random_lanes(&seed);
		const floats size = lanes_abs(a) + 1e-6f;
		const int i = trial % LANES;

		assert_near(lanes_min(a, b)[i], fminf(a[i], b[i]), 0);
		assert_near(lanes_max(a, b)[i], fmaxf(a[i], b[i]), 0);
		assert_near(lanes_clamp(a, -1, 2)[i], fminf(fmaxf(a[i], -1), 2), 0);
		assert_near(lanes_abs(a)[i], fabsf(a[i]), 0);
		assert_near(lanes_flip(a, b)[i], signbit(b[i]) ? -a[i] : a[i], 0);
		assert_near(lanes_floor(a)[i], floorf(a[i]), 0);
		assert_near(lanes_sqrt(size)[i], sqrtf(size[i]), 0);
		assert_near(lanes_inverse_sqrt(size)[i] * sqrt((double)size[i]), 1, 0x1p-22);
	}
}

static void
not_a_number_gives_way(void **state)
{
	(void)state;
	assert_near(lanes_min(lanes_of(NAN), lanes_of(3))[0], 3, 0);
	assert_near(lanes_max(lanes_of(NAN), lanes_of(3))[0], 3, 0);
	assert_near(lanes_clamp(lanes_of(NAN), -1, 2)[0], -1, 0);
}

static void
masks_choose_lanes(void **state)
{
	uint64_t seed = 2;

	(void)state;
	assert_false(lanes_any(lanes_of_int(0)));
	for (int trial = 0; trial < TRIALS; trial++) {
		const floats a = random_lanes(&seed), b = random_lanes(&seed);
		const int i = trial % LANES;

		assert_int_equal(lanes_bits(a < b) >> i & 1, a[i] < b[i]);
		assert_near(lanes_select(a < b, a, b)[i], fminf(a[i], b[i]), 0);
		assert_near(lanes_keep(a < b, a)[i], a[i] < b[i] ? a[i] : 0, 0);
		assert_int_equal(lanes_first(lanes_index() >= i), i);
	}
}

static void
lanes_move_to_and_from_memory(void **state)
{
	const ints backward = LANES - 1 - lanes_index();
	float reals[LANES + 1];
	int32_t wholes[LANES + 1];
	uint8_t bytes[LANES + 1] = {0};

	(void)state;
	lanes_store(reals + 1, lanes_to_float(lanes_index()) - 2.5f);
	lanes_store_int(wholes + 1, lanes_to_int(lanes_load(reals + 1)));
	lanes_store_bytes(bytes, 255 - 17 * lanes_index());
	for (int i = 0; i < LANES; i++) {
		assert_near(lanes_gather(reals + 1, backward)[LANES - 1 - i], i - 2.5, 0);
		assert_int_equal(lanes_gather_int(wholes + 1, backward)[LANES - 1 - i],
		                 (int)(i - 2.5));
		assert_int_equal(lanes_load_int(wholes + 1)[i], (int)(i - 2.5));
		assert_int_equal(bytes[i], 255 - 17 * i);
	}
	assert_int_equal(bytes[LANES], 0);
	assert_near(lanes_sum(lanes_load(reals + 1)), LANES * ((LANES - 1) / 2.0 - 2.5), 0);
}

static void
the_processor_lacks_these_instructions(void **state)
{
	(void)state;
	skip();
}

int
main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(arithmetic_matches_the_c_library),
		cmocka_unit_test(not_a_number_gives_way),
		cmocka_unit_test(masks_choose_lanes),
		cmocka_unit_test(lanes_move_to_and_from_memory),
	};
	static const struct CMUnitTest skipped[] = {
		cmocka_unit_test(the_processor_lacks_these_instructions),
	};
	const enum simd_level needed = LANES == 16  ? SIMD_AVX512
	                               : LANES == 8 ? SIMD_AVX2
	                                            : SIMD_BASELINE;

	if (simd_level() < needed)
		return cmocka_run_group_tests(skipped, NULL, NULL);
	return cmocka_run_group_tests(tests, NULL, NULL);
}

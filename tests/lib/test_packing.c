/* The vector kernels for packed arrays, against plain base64, at each level that can run here. */
#include "support.h"

#include <math.h>
#include <string.h>

#include "stream/base64.h"
#include "stream/packing.h"

enum { GROUPS = 40, BYTES = GROUPS * PACKING_GROUP, DIGITS = BYTES / 3 * 4 };

static void
bytes_become_the_same_digits_and_come_back(void **state)
{
	unsigned char bytes[BYTES + 16], back[BYTES + 4];
	char digits[DIGITS];
	struct buffer text = {0};
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < sizeof bytes; i++)
		bytes[i] = (unsigned char)random_between(&seed, 0, 256);
	base64_encode(&text, bytes, BYTES);
	for (enum simd_level level = SIMD_BASELINE; level <= simd_level(); level++) {
		SIMD_AT(level, packing_encode)(digits, bytes, GROUPS);
		assert_memory_equal(digits, text.bytes, DIGITS);
		assert_true(SIMD_AT(level, packing_decode)(back, digits, GROUPS));
		assert_memory_equal(back, bytes, BYTES);
	}
	buffer_free(&text);
}

static void
a_stray_character_is_found_anywhere(void **state)
{
	unsigned char bytes[BYTES + 4];
	char digits[DIGITS + 1] = "";

	(void)state;
	for (enum simd_level level = SIMD_BASELINE; level <= simd_level(); level++)
		for (size_t code = 0; code < 256; code++) {
			memset(digits, 'A', DIGITS);
			digits[7 * code] = (char)code;
			assert_int_equal(SIMD_AT(level, packing_decode)(bytes, digits, GROUPS),
			                 base64_is_valid(digits, DIGITS));
		}
}

static void
a_number_out_of_range_is_found_anywhere(void **state)
{
	static const float wrong[] = {NAN, -INFINITY, 2.5f};
	enum { COUNT = 37 };

	(void)state;
	for (enum simd_level level = SIMD_BASELINE; level <= simd_level(); level++)
		for (size_t i = 0; i < COUNT; i++) {
			float numbers[COUNT] = {2, -2};

			assert_true(SIMD_AT(level, packing_all_within)(numbers, COUNT, 2));
			numbers[i] = wrong[i % 3];
			assert_false(SIMD_AT(level, packing_all_within)(numbers, COUNT, 2));
		}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bytes_become_the_same_digits_and_come_back),
		cmocka_unit_test(a_stray_character_is_found_anywhere),
		cmocka_unit_test(a_number_out_of_range_is_found_anywhere),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Base64, and arrays in their decimal and packed forms. */
#include "support.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "stream/array.h"
#include "stream/base64.h"

static void
base64_gives_the_vectors_of_rfc_4648(void **state)
{
	static const char *const encoded[] = {"",         "Zg==",     "Zm8=",    "Zm9v",
	                                      "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};

	(void)state;
	for (size_t count = 0; count < COUNT_OF(encoded); count++) {
		struct buffer text = {0};
		const size_t lengths[] = {strlen(encoded[count]), strcspn(encoded[count], "=")};

		base64_encode(&text, "foobar", count);
		assert_string_equal(text.bytes, encoded[count]);
		assert_true(base64_is_valid(text.bytes, text.length));
		for (int i = 0; i < 2; i++) {
			char bytes[8] = {0};

			assert_int_equal(base64_size(text.bytes, lengths[i]), count);
			assert_true(base64_decode(text.bytes, lengths[i], bytes));
			assert_memory_equal(bytes, "foobar", count);
			assert_int_equal(bytes[count], 0);
		}
		buffer_free(&text);
	}
}

static void
base64_refuses_strangers_and_lone_digits(void **state)
{
	static const char *const wrong[] = {"Zm9vY", "Zm9vY=", "Zm 9", "Zg==Zg==", "Zm9-", "Zg==="};
	char bytes[8];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(wrong); i++) {
		assert_false(base64_is_valid(wrong[i], strlen(wrong[i])));
		assert_false(base64_decode(wrong[i], strlen(wrong[i]), bytes));
	}
}

static void
check_reading(enum array_type type, const char *text, const char *decimals)
{
	struct array array;
	struct buffer line = {0};
	struct error err = {0};

	assert_true(array_parse(&array, type, text, false, &err));
	array_format(&array, true, &line);
	assert_string_equal(line.bytes, decimals);
	array_free(&array);
	buffer_free(&line);
}

static void
every_packing_is_read_as_either_type(void **state)
{
	(void)state;
	for (enum array_type type = ARRAY_REALS; type <= ARRAY_INDICES; type++) {
		check_reading(type, "1, 2,255,", "1,2,255");
		check_reading(type, "u8:AQL/", "1,2,255");
		check_reading(type, "U32:AQAAAAIAAAD/AAAA", "1,2,255");
		check_reading(type, "f32:AACAPwAAAEAAAH9D", "1,2,255");
		check_reading(type, "", "\"\"");
	}
	check_reading(ARRAY_REALS, "0.1,-1e-7", "0.1,-1e-07");
	check_reading(ARRAY_INDICES, "u32://///w==", "4294967295");
}

static void
check_refusal(enum array_type type, const char *text, const char *words)
{
	struct array array;
	struct error err = {0};

	assert_false(array_parse(&array, type, text, true, &err));
	assert_error(&err, words);
}

static void
bad_items_are_refused_by_number(void **state)
{
	(void)state;
	check_refusal(ARRAY_REALS, "1,nan,3", "item 2, \"nan\", is not a number");
	check_refusal(ARRAY_REALS, "1,,3", "item 2");
	check_refusal(ARRAY_REALS, "1e39", "item 1 is not a finite number");
	check_refusal(ARRAY_REALS, "f32:AADAfw==", "item 1 is not a finite number");
	check_refusal(ARRAY_INDICES, "0,-1", "item 2 is -1");
	check_refusal(ARRAY_INDICES, "0.5", "not a whole number");
	check_refusal(ARRAY_INDICES, "4294967296", "not a whole number");
	check_refusal(ARRAY_REALS, "f32:AAAA", "in the middle of a number");
	check_refusal(ARRAY_REALS, "u8:A*AA", "not base64");
}

static void
check_round_trip(size_t count, bool plain, bool packed)
{
	struct array array, back, copy;
	struct buffer line = {0};
	struct error err = {0};
	uint64_t seed = count;

	assert_true(array_create(&array, ARRAY_REALS, count, &err));
	for (size_t i = 0; i < count; i++)
		array.reals[i] = (float)sinh(random_between(&seed, -20, 20));
	array_format(&array, plain, &line);
	assert_int_equal(strncmp(line.bytes, "f32:", 4) == 0, packed);
	assert_true(array_parse(&back, ARRAY_REALS, line.bytes, false, &err));
	assert_memory_equal(back.reals, array.reals, count * sizeof(float));
	assert_true(array_copy(&copy, &back, &err) && array_equal(&copy, &array));
	copy.reals[count - 1] *= 2;
	assert_false(array_equal(&copy, &array));
	array_free(&array);
	array_free(&back);
	array_free(&copy);
	buffer_free(&line);
}

static void
arrays_over_1024_are_packed_and_lose_nothing(void **state)
{
	(void)state;
	check_round_trip(1024, false, false);
	check_round_trip(1025, false, true);
	check_round_trip(1025, true, false);
}

static void
an_array_left_packed_is_copied_as_it_came(void **state)
{
	static const unsigned char bytes[2000] = {1, 2, 3};
	struct buffer text = {0}, line = {0};
	struct error err = {0};
	struct array array;

	(void)state;
	buffer_add_text(&text, "u8:");
	base64_encode(&text, bytes, sizeof bytes);
	assert_true(array_parse(&array, ARRAY_INDICES, text.bytes, true, &err));
	assert_int_equal(array.count, sizeof bytes);
	array_format(&array, false, &line);
	assert_string_equal(line.bytes, text.bytes);

	text.bytes[100] = ' '; /* which would break the line that it was copied to */
	check_refusal(ARRAY_INDICES, text.bytes, "not base64");
	array_free(&array);
	buffer_free(&text);
	buffer_free(&line);
}

static void
a_stray_character_is_found_anywhere_in_long_base64(void **state)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	char text[601] = "";

	(void)state;
	for (int code = 1; code < 256; code++) {
		memset(text, 'A', sizeof text - 1);
		text[2 * (size_t)code] = (char)code;
		assert_int_equal(base64_is_valid(text, sizeof text - 1),
		                 strchr(digits, code) != NULL);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_stray_character_is_found_anywhere_in_long_base64),
		cmocka_unit_test(base64_gives_the_vectors_of_rfc_4648),
		cmocka_unit_test(base64_refuses_strangers_and_lone_digits),
		cmocka_unit_test(every_packing_is_read_as_either_type),
		cmocka_unit_test(bad_items_are_refused_by_number),
		cmocka_unit_test(arrays_over_1024_are_packed_and_lose_nothing),
		cmocka_unit_test(an_array_left_packed_is_copied_as_it_came),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

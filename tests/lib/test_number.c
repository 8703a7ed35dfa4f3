/* Numbers, rates and ranges, against the C library and brute force. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/range.h"
#include "base/rate.h"

static double
random_magnitude(uint64_t *seed, double decades)
{
	return random_between(seed, -1, 1) * pow(10, random_between(seed, -decades, decades));
}

static void
check_format(double number)
{
	char ours[NUMBER_LENGTH], theirs[NUMBER_LENGTH];
	const int length = snprintf(theirs, sizeof theirs, "%.9g", number);

	assert_int_equal(number_format(ours, number), length);
	assert_string_equal(ours, theirs);
}

static void
numbers_print_as_printf_does(void **state)
{
	uint64_t seed = 1;
	char text[NUMBER_LENGTH];

	(void)state;
	for (int i = 0; i < 100000; i++)
		check_format(random_magnitude(&seed, 16));
	for (int power = -8; power <= 12; power++) {
		const double ten = pow(10, power);
		const double edges[] = {ten, ten * 0.9999999995, ten * 1.000000005};

		for (size_t i = 0; i < COUNT_OF(edges); i++) {
			check_format(edges[i]);
			check_format(nextafter(edges[i], 0));
			check_format(-nextafter(edges[i], INFINITY));
		}
	}
	for (int i = 1; i < 5000; i++) /* exact ties */
		check_format(1000000 + i / 8.0);
	number_format(text, -0.0);
	assert_string_equal(text, "0");
}

static void
numbers_read_as_strtod_does(void **state)
{
	uint64_t seed = 2;
	char text[128];
	double number;

	(void)state;
	for (int i = 0; i < 100000; i++) {
		if (i % 2)
			snprintf(text, sizeof text, "%.*g", i % 23, random_magnitude(&seed, 300));
		else
			snprintf(text, sizeof text, "%+.*f", i % 27, random_magnitude(&seed, 20));
		assert_true(number_parse(text, &number));
		assert_near(number, strtod(text, NULL), 0);
	}
}

static void
only_finite_decimals_are_numbers(void **state)
{
	static const char *const wrong[] = {"",    "-",  ".",  "nan",   "inf", "0x10", "1e",
	                                    "1e+", " 1", "1 ", "1e999", "1,5", "--1",  "1.2.3"};
	double number;
	long whole;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_false(number_parse(wrong[i], &number));
	assert_true(number_parse("\u2212.5E1", &number) && number == -5);
	assert_string_equal(number_scan("7.e,", &number), "e,");
	assert_true(number_parse_integer("1e3", &whole) && whole == 1000);
	assert_false(number_parse_integer("1.5", &whole));
	assert_false(number_parse_integer("1e30", &whole));
}

static void
floats_survive_their_shortest_decimals(void **state)
{
	uint64_t seed = 3;
	char text[NUMBER_LENGTH];

	(void)state;
	for (int i = 0; i < 100000; i++) {
		const float number = (float)random_magnitude(&seed, 30);

		number_format(text, number_widen(number));
		assert_near((float)strtod(text, NULL), number, 0);
	}
	for (int thousandths = 0; thousandths < 100000; thousandths++)
		assert_near(number_widen((float)(thousandths / 1e3)), thousandths / 1e3, 0);
}

static long
common_factor(long a, long b)
{
	return b ? common_factor(b, a % b) : a;
}

static void
rates_are_exact_fractions(void **state)
{
	uint64_t seed = 4;
	char typed[RATE_LENGTH], written[RATE_LENGTH];
	struct rate rate, again;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		const long frames = (long)random_between(&seed, 2, 250000);
		const long seconds = (long)random_between(&seed, 1, 2000);
		const long factor = common_factor(frames, seconds);

		snprintf(typed, sizeof typed, "%ld/%ld", frames, seconds);
		assert_true(rate_parse(typed, &rate));
		assert_int_equal(rate.frames, frames / factor);
		assert_int_equal(rate.seconds, seconds / factor);
		assert_true(rate_parse(rate_format(written, rate), &again));
		assert_true(rate_equal(rate, again));
	}
}

static void
rates_keep_their_spelling(void **state)
{
	static const char *const right[] = {"24", "29.97", "23.976", "30000/1001", "0.001"};
	static const char *const wrong[] = {"", "0", "-24", "24/0", "-24/-1", "24/", "2e6", "24p"};
	char text[RATE_LENGTH];
	struct rate rate;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(right); i++) {
		assert_true(rate_parse(right[i], &rate));
		assert_string_equal(rate_format(text, rate), right[i]);
	}
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_false(rate_parse(wrong[i], &rate));
}

static void
rounded_frame_times_snap(void **state)
{
	char text[RATE_LENGTH];

	(void)state;
	for (long fps = 1; fps <= 500; fps++) {
		const struct rate rate = rate_snap(rint(1e6 / (double)fps) / 1e6, 5e-7);

		assert_true(rate_equal(rate, (struct rate){fps, 1}));
	}
	assert_string_equal(rate_format(text, rate_snap(0.033367, 5e-7)), "30000/1001");
	assert_string_equal(rate_format(text, rate_snap(0.4, 0)), "2.5");
	assert_false(rate_known(rate_snap(0, 0)));
	assert_false(rate_known(rate_snap(-1, 0)));
}

static void
rescaled_counts_match_integer_arithmetic(void **state)
{
	static const struct rate rates[] = {{24, 1}, {30, 1}, {120, 1}, {30000, 1001}, {1, 3}};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(rates) * COUNT_OF(rates); i++) {
		const struct rate from = rates[i / COUNT_OF(rates)],
				  to = rates[i % COUNT_OF(rates)];

		for (long last = 0; last < 3000; last++)
			assert_int_equal(rate_rescale_count(last + 1, from, to) - 1,
			                 last * from.seconds * to.frames /
			                         (from.frames * to.seconds));
	}
}

static void
check_range(const char *text, long first, long last, long step)
{
	struct range range;

	assert_true(range_parse(text, &range));
	for (long final = 0; final < 30; final++)
		for (long frame = final, after = 0; frame >= -1; frame--) {
			const bool has =
				frame >= first && frame <= last && (frame - first) % step == 0;

			assert_int_equal(range_has(range, frame), has);
			assert_int_equal(range_count_after(range, frame, final), after);
			after += has;
		}
}

static void
ranges_match_counting(void **state)
{
	static const char *const wrong[] = {"",    "5:2",     "1:2:0", "-1:2",
	                                    "1-5", "1:2:3:4", "1.5",   "99999999999999999999"};
	struct range range;

	(void)state;
	check_range("3:20:4", 3, 20, 4);
	check_range("7", 7, 7, 1);
	check_range("7:", 7, LONG_MAX, 1);
	check_range(":7", 0, 7, 1);
	check_range("::5", 0, LONG_MAX, 5);
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_false(range_parse(wrong[i], &range));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_print_as_printf_does),
		cmocka_unit_test(numbers_read_as_strtod_does),
		cmocka_unit_test(only_finite_decimals_are_numbers),
		cmocka_unit_test(floats_survive_their_shortest_decimals),
		cmocka_unit_test(rates_are_exact_fractions),
		cmocka_unit_test(rates_keep_their_spelling),
		cmocka_unit_test(rounded_frame_times_snap),
		cmocka_unit_test(rescaled_counts_match_integer_arithmetic),
		cmocka_unit_test(ranges_match_counting),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each type of option: what it takes, what it refuses, and its help. */
#include "support.h"

#include <string.h>

#include "cli/option.h"

static void
check_store(struct cli_target target, const char *text)
{
	struct error err = {0};

	assert_true(option_store(&(struct cli_option){"it", 0, "X", "", target}, text, &err));
}

static void
check_misuse(struct cli_target target, const char *text, const char *words)
{
	struct error err = {0};

	assert_false(option_store(&(struct cli_option){"it", 0, "X", "", target}, text, &err));
	assert_error(&err, words);
	assert_int_equal(err.kind, ERROR_MISUSE);
}

static void
check_help(struct cli_target target, const char *expected)
{
	struct buffer help = {0};

	option_describe(&(struct cli_option){"it", 'i', "X", "set it", target}, &help);
	assert_string_equal(strstr(help.bytes, "set it") + strlen("set it"), expected);
	buffer_free(&help);
}

static void
choices_add_up_to_a_set(void **state)
{
	static const char *const words[] = {"red", "reddish", "blue", NULL};
	unsigned bits = 0;
	const struct cli_target set = CLI_CHOICES(&bits, words);

	(void)state;
	check_store(set, "Reddish");
	assert_int_equal(bits, 2);
	check_store(set, "blue, red");
	assert_int_equal(bits, 7);
	check_misuse(set, "red,", "red, reddish or blue, or several joined by commas");
	check_misuse(set, "re", "not \"re\"");
}

static void
numbers_stay_in_their_range(void **state)
{
	int count = 0;
	double share = 0.5;
	const struct cli_target whole = CLI_INTEGER(&count, 1, 9), real = CLI_REAL(&share, 0, 1);

	(void)state;
	check_help(whole, "\n");
	check_help(real, " (default 0.5)\n");
	check_store(whole, "9");
	check_store(real, "25e-2");
	assert_true(count == 9 && share == 0.25);
	check_misuse(whole, "10", "--it wants a whole number from 1 to 9, not \"10\"");
	check_misuse(whole, "1.5", "a whole number");
	check_misuse(whole, "4294967297", "a whole number");
	check_misuse(real, "nan", "a number from 0 to 1");
	check_misuse(real, "0,5", "a number from 0 to 1");
}

static void
a_choice_sets_an_enum_of_either_sign(void **state)
{
	static const char *const words[] = {"red", "green", NULL};
	enum { RED, GREEN, UNLISTED } positive = RED;
	enum { UNKNOWN = -1, FIRST, SECOND } negative = UNKNOWN;
	const struct cli_target a = CLI_CHOICE(&positive, words), b = CLI_CHOICE(&negative, words);

	(void)state;
	check_help(a, ": red or green (default red)\n");
	check_help(b, ": red or green\n");
	check_store(a, "Green");
	check_store(b, "green");
	assert_true(positive == GREEN && negative == SECOND);
	positive = UNLISTED;
	check_help(a, ": red or green\n");
	check_misuse(a, "gre", "wants red or green");
}

static void
sizes_stop_at_the_limits(void **state)
{
	static const char *const wrong[] = {"640",   "640x",    "0x10",       "8x0",
	                                    "1.5x2", "32769x1", "16384x16385"};
	int width = 640, height = 360;
	const struct cli_target size = CLI_SIZE(&width, &height);

	(void)state;
	check_help(size, " (default 640x360)\n");
	check_store(size, "32768X8192");
	assert_true(width == 32768 && height == 8192);
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		check_misuse(size, wrong[i], "a size such as 640x360");
}

static void
rates_and_texts_are_checked(void **state)
{
	struct rate fps = {0};
	const char *path = NULL;
	const struct cli_target rate = CLI_RATE(&fps), text = CLI_TEXT(&path);

	(void)state;
	check_store(rate, "30000/1001");
	assert_true(fps.frames == 30000 && fps.seconds == 1001);
	check_misuse(rate, "0", "a rate from");
	check_misuse(text, "", "wants a value");
}

static void
help_wraps_within_eighty_columns(void **state)
{
	bool flag = false;
	const struct cli_option option = {
		"a-name-too-long-for-its-column", 0, NULL,
		"one two three four five six seven eight nine ten eleven twelve", CLI_FLAG(&flag)};
	struct buffer help = {0};

	(void)state;
	option_describe(&option, &help);
	assert_string_equal(
		help.bytes,
		"      --a-name-too-long-for-its-column\n"
		"                            one two three four five six seven eight nine ten\n"
		"                            eleven twelve\n");
	buffer_free(&help);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(choices_add_up_to_a_set),
		cmocka_unit_test(numbers_stay_in_their_range),
		cmocka_unit_test(a_choice_sets_an_enum_of_either_sign),
		cmocka_unit_test(sizes_stop_at_the_limits),
		cmocka_unit_test(rates_and_texts_are_checked),
		cmocka_unit_test(help_wraps_within_eighty_columns),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

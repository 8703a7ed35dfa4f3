/* Text as people save it, keywords, and the messages that quote them. */
#include "support.h"

#include <iconv.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/utf8.h"
#include "base/words.h"

#define BYTES(literal) literal, sizeof(literal) - 1

/* The lines that the bytes hold, each followed by a bar. The caller frees them. */
static struct buffer
read_lines(const char *bytes, size_t count, struct error *err)
{
	struct input input = input_of(bytes, count);
	struct text_reader reader = {.input = &input};
	struct buffer lines = {0};

	while (text_read_line(&reader, &lines, err))
		buffer_add_char(&lines, '|');
	input_close(&input);
	return lines;
}

static void
check_lines(const char *bytes, size_t count, const char *expected)
{
	struct error err = {0};
	struct buffer lines = read_lines(bytes, count, &err);

	assert_string_equal(err.message, "");
	assert_string_equal(buffer_text(&lines), expected);
	buffer_free(&lines);
}

static void
check_refused(const char *bytes, size_t count, const char *words)
{
	struct error err = {0};
	struct buffer lines = read_lines(bytes, count, &err);

	assert_error(&err, words);
	buffer_free(&lines);
}

/* Converts with the C library. Returns the length, which is 0 if it refuses. */
static size_t
convert(const char *from, const char *to, const char *bytes, size_t count, char result[256])
{
	iconv_t converter = iconv_open(to, from);
	char *in = (char *)bytes, *out = result;
	size_t room = 255;

	if ((intptr_t)converter == -1)
		skip();
	const bool converted = iconv(converter, &in, &count, &out, &room) == 0;
	iconv_close(converter);
	*out = '\0';
	return converted ? (size_t)(out - result) : 0;
}

static void
any_line_ending_ends_a_line(void **state)
{
	(void)state;
	check_lines(BYTES(""), "");
	check_lines(BYTES("a\nb\r\nc\rd"), "a|b|c|d|");
	check_lines(BYTES("\n\r\n\r\r\n"), "||||");
	check_lines(BYTES("a\r\nb\x1a"), "a|b|");
}

static void
a_line_ending_may_straddle_the_buffer(void **state)
{
	static char bytes[INPUT_BUFFER + 3], expected[INPUT_BUFFER + 3];

	(void)state;
	memset(bytes, 'a', INPUT_BUFFER - 1);
	memset(expected, 'a', INPUT_BUFFER - 1);
	memcpy(bytes + INPUT_BUFFER - 1, "\r\nb", 4);
	memcpy(expected + INPUT_BUFFER - 1, "|b|", 4);
	check_lines(bytes, INPUT_BUFFER + 2, expected);
}

static void
every_unicode_encoding_gives_the_same_lines(void **state)
{
	static const char text[] = "\ufeffcaf\u00e9\u00a0\u6c49\r\n\ufeff\U0001f3ac\rend";
	static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
	char bytes[256];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(encodings); i++)
		check_lines(bytes, convert("UTF-8", encodings[i], BYTES(text), bytes),
		            "caf\u00e9 \u6c49|\U0001f3ac|end|");
}

static void
stray_bytes_are_windows_1252(void **state)
{
	char expected[256];

	(void)state;
	for (int byte = 0x80; byte <= 0xff; byte++) {
		const char line[] = {(char)byte, '|'};

		if (byte != 0xa0 && convert("WINDOWS-1252", "UTF-8", line, 2, expected))
			check_lines(line, 1, expected);
	}
}

static void
broken_text_is_refused_by_line(void **state)
{
	(void)state;
	check_refused(BYTES("a\nb\0c\n"), "sample:2: binary data");
	check_refused(BYTES("\xff\xfez\0\n\0z"), "sample:2: the UTF-16 text holds half");
	check_refused(BYTES("\xff\xfe\x3c\xd8\n\0z\0"), "sample:1: the UTF-16 text holds half");
	check_refused(BYTES("\xff\xfe\xac\xdf\xac\xdf"), "sample:1: the UTF-16 text holds half");
}

static void
utf8_holds_every_character_and_nothing_else(void **state)
{
	static const char *const wrong[] = {
		"\x80",     "\xc0\xaf",         "\xe0\x9f\xbf",     "\xed\xa0\x80",
		"\xe2\x82", "\xf4\x90\x80\x80", "\xf8\x90\x80\x80",
	};
	uint32_t decoded;

	(void)state;
	for (uint32_t code = 1; code <= 0x10ffff; code = code == 0xd7ff ? 0xe000 : code + 1) {
		char bytes[UTF8_LONGEST + 1] = {0};
		const size_t length = utf8_encode(bytes, code);

		assert_true(utf8_decode(bytes, &decoded) == length && decoded == code);
	}
	for (size_t i = 0; i < COUNT_OF(wrong); i++)
		assert_int_equal(utf8_decode(wrong[i], &decoded), 0);
}

static void
keywords_match_in_any_case(void **state)
{
	static const char *const words[] = {"step", "linear", "smooth", NULL};
	char text[WORDS_LENGTH];

	(void)state;
	assert_int_equal(words_find(words, "LINEAR"), 1);
	assert_int_equal(words_find(words, "line"), -1);
	assert_int_equal(words_find(words, "steps"), -1);
	assert_true(words_start("X-note", "x-"));
	assert_false(words_start("x", "x-"));
	assert_string_equal(words_join(text, words), "step, linear or smooth");
}

static const char *
suggest(const char *typed)
{
	static const char *const known[] = {"radius", "pos", "rot", "color", "material"};
	struct suggestion near = {.word = typed};

	for (size_t i = 0; i < COUNT_OF(known); i++)
		suggestion_offer(&near, known[i]);
	return near.best ? near.best : "";
}

static void
near_misses_get_a_suggestion(void **state)
{
	(void)state;
	assert_string_equal(suggest("raduis"), "radius");
	assert_string_equal(suggest("colour"), "color");
	assert_string_equal(suggest("position"), "pos");
	assert_string_equal(suggest("MAT"), "material");
	assert_string_equal(suggest("velocity"), "");
	assert_string_equal(suggest("q"), "");
}

static void
the_first_error_stays_and_gains_its_place(void **state)
{
	struct error err = {0};

	(void)state;
	assert_false(error_misuse(&err, "first"));
	assert_false(error_set(&err, "second"));
	error_prefix(&err, ((struct location){"a.scene", 12}), "%s: ", "pos");
	assert_string_equal(err.message, "a.scene:12: pos: first");
	assert_int_equal(err.kind, ERROR_MISUSE);
}

static void
a_message_is_one_line_of_whole_characters(void **state)
{
	struct error err = {0}, overlong = {0};

	(void)state;
	error_set(&err, "%s %.3s", "a\nb\033[1m", "\u00e9\u00e9");
	assert_string_equal(err.message, "a?b?[1m \u00e9?");
	error_set(&overlong, "%1020s\u00e9", "");
	error_prefix(&overlong, NOWHERE, "a ");
	assert_string_equal(overlong.message + ERROR_LENGTH - 3, " ?");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(any_line_ending_ends_a_line),
		cmocka_unit_test(a_line_ending_may_straddle_the_buffer),
		cmocka_unit_test(every_unicode_encoding_gives_the_same_lines),
		cmocka_unit_test(stray_bytes_are_windows_1252),
		cmocka_unit_test(broken_text_is_refused_by_line),
		cmocka_unit_test(utf8_holds_every_character_and_nothing_else),
		cmocka_unit_test(keywords_match_in_any_case),
		cmocka_unit_test(near_misses_get_a_suggestion),
		cmocka_unit_test(the_first_error_stays_and_gains_its_place),
		cmocka_unit_test(a_message_is_one_line_of_whole_characters),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

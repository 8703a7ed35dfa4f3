/* The record syntax. */
#include "support.h"

#include <string.h>

#include "stream/record.h"

/* Parses a line, and spells out its parts as KIND|NAME|key:value|..., or else gives the error. */
static void
check_parse(const char *text, const char *expected)
{
	struct buffer line = {0}, parts = {0};
	struct record record = {0};
	struct error err = {0};

	buffer_add_text(&line, text);
	if (record_parse(&record, line.bytes, &err)) {
		buffer_print(&parts, "%s|%s", record.kind ? record.kind : "-",
		             record.name ? record.name : "-");
		for (size_t i = 0; i < record.fields.count; i++)
			buffer_print(&parts, "|%s:%s", record.fields.items[i].key,
			             record.fields.items[i].value);
		assert_string_equal(parts.bytes, expected);
	} else {
		assert_error(&err, expected);
	}
	record_free(&record);
	buffer_free(&line);
	buffer_free(&parts);
}

static void
records_split_into_kind_name_and_fields(void **state)
{
	(void)state;
	check_parse("", "-|-");
	check_parse(" \t# a comment with a \" in it", "-|-");
	check_parse("clip fps=24", "clip|-|fps:24");
	check_parse("\tbox a#1  size=1,2,3\tb=#c # d=e", "box|a#1|size:1,2,3|b:#c");
	check_parse("node \"a \\\"b\\\" #=\\\\\\n\\t\" k=\"\"", "node|a \"b\" #=\\\n\t|k:");
	check_parse("model m file=\"c:\\work\\a b\"", "model|m|file:c:\\work\\a b");
}

static void
blanks_around_signs_and_commas_are_forgiven(void **state)
{
	(void)state;
	check_parse("node a pos = 1, 2 ,3 rot= 4 , 5,6", "node|a|pos:1,2,3|rot:4,5,6");
	check_parse("node a pos=1,2,3, rot=0", "node|a|pos:1,2,3,|rot:0");
	check_parse("node a pos = 1,2,3, rot = 0", "node|a|pos:1,2,3,|rot:0");
	check_parse("material m color = #ff8000 # orange", "material|m|color:#ff8000");
	check_parse("mesh m faces = u8:AA==", "mesh|m|faces:u8:AA==");
}

static void
bad_syntax_names_its_cause(void **state)
{
	(void)state;
	check_parse("node \"a", "no closing quote");
	check_parse("node \"a\\\"", "no closing quote");
	check_parse("node \"a\"b", "a space must follow");
	check_parse("node a pos=", "\"pos\" has no value");
	check_parse("node a pos= rot=1", "\"pos\" has no value");
	check_parse("node a pos = rot = 1", "\"pos\" has no value");
	check_parse("node a pos= # later", "\"pos\" has no value");
	check_parse("node a pos=1 2 3", "join numbers with commas");
	check_parse("node \u201cmy ball\u201d", "straight quotes");
	check_parse("node a b=1 =2", "no key before it");
	check_parse("pos=1,2,3", "to continue a record");
	check_parse("x-a \"b c\" = 1", "a key cannot be quoted");
	check_parse("\033[32mnode a\033[0m", "escape codes");
}

/* `rest` is what remains of a line that continues, or NULL. */
static void
check_continuation(const char *text, const char *rest)
{
	struct buffer line = {0};

	buffer_add_text(&line, text);
	assert_int_equal(record_continues(&line, &(bool){false}), rest != NULL);
	assert_string_equal(line.bytes, rest ? rest : text);
	buffer_free(&line);
}

static void
only_a_last_bare_backslash_continues(void **state)
{
	(void)state;
	check_continuation("\\", " ");
	check_continuation("a=1,\\", "a=1, ");
	check_continuation("a \\ \t# why", "a  ");
	check_continuation("a=\"b\\\" #\" \\", "a=\"b\\\" #\"  ");
	check_continuation("a \"\" \\", "a \"\"  ");
	check_continuation("color = #ff0000 \\", "color = #ff0000  ");
	check_continuation("x-size=5\" \\", "x-size=5\"  ");
	check_continuation("a # b \\", NULL);
	check_continuation("a \"b \\", "a \"b  ");
	check_continuation("a \"b \\\\", NULL);
	check_continuation("file=a\\b", NULL);
	check_continuation("file=a\\#b", NULL);
}

static void
random_word(uint64_t *seed, char word[8])
{
	static const char awkward[] = "an \t\n\"\\#=,:";
	const int length = (int)random_between(seed, 0, 6);

	for (int i = 0; i < length; i++)
		word[i] = awkward[(int)random_between(seed, 0, sizeof awkward - 1)];
	word[length] = '\0';
}

static void
any_word_survives_writing_and_reading(void **state)
{
	struct buffer line = {0};
	struct record record = {0};
	struct error err = {0};
	uint64_t seed = 1;
	char words[3][8];

	(void)state;
	for (int trial = 0; trial < 50000; trial++, buffer_truncate(&line, 0)) {
		for (int i = 0; i < 3; i++)
			random_word(&seed, words[i]);
		record_begin(&line, "kind", words[0]);
		record_add_field(&line, "first", words[1]);
		record_add_field(&line, "x-app:second", words[2]);
		assert_null(strchr(line.bytes, '\n'));
		assert_false(record_continues(&line, &(bool){false}));
		assert_true(record_parse(&record, line.bytes, &err));
		assert_string_equal(record.name, words[0]);
		assert_string_equal(record_find(&record, "FIRST"), words[1]);
		assert_string_equal(record_find(&record, "x-app:second"), words[2]);
	}
	record_free(&record);
	buffer_free(&line);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_split_into_kind_name_and_fields),
		cmocka_unit_test(blanks_around_signs_and_commas_are_forgiven),
		cmocka_unit_test(bad_syntax_names_its_cause),
		cmocka_unit_test(only_a_last_bare_backslash_continues),
		cmocka_unit_test(any_word_survives_writing_and_reading),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The schema table against its manuals and the samples. Run from the top of the tree. */
#include "support.h"

#include <glob.h>
#include <string.h>

#include "scene/source.h"

#define SAMPLES "tests/samples/scenes/version*.scene"

static bool
has_default(const struct key_spec *spec)
{
	return !isnan(spec->fallback[0]);
}

static void
add_default(const struct key_spec *spec, struct buffer *text)
{
	struct value value = {.spec = spec};
	struct buffer field = {0};

	memcpy(value.numbers, spec->fallback, sizeof value.numbers);
	value_format(&value, true, &field);
	buffer_print(text, "; default %s", strchr(field.bytes, '=') + 1);
	buffer_free(&field);
}

static void
outline_keys(const struct key_spec *spec, struct buffer *text)
{
	for (; spec->name; spec++) {
		buffer_print(text, ".It Cm %s\n(", spec->name);
		schema_describe(spec, text);
		if (spec->unit)
			buffer_print(text, "; %s", spec->unit);
		if (has_default(spec))
			add_default(spec, text);
		buffer_add_text(text, ")\n");
	}
}

/* The lines that some manual's KINDS AND KEYS must have for a kind. */
static void
outline_kind(enum kind kind, struct buffer *text)
{
	const char *name = kind == KIND_PEGBAR  ? " VERSION"
	                   : kind == KIND_FRAME ? " NUMBER"
	                                        : " NAME";

	buffer_print(text, ".Ss %s%s\n", schema_kinds[kind].name,
	             schema_kinds[kind].named ? name : "");
	outline_keys(schema_kinds[kind].keys, text);
}

/* The headings and items that a manual has there, and the parenthesis after each item. */
static void
outline_manual(const char *path, struct buffer *text)
{
	struct buffer line = {0};
	struct error err = {0};
	struct input input;
	struct text_reader reader = {.input = &input};
	bool in_records = false, after_item = false;

	assert_true(input_open(&input, path, &err));
	for (; text_read_line(&reader, &line, &err); buffer_truncate(&line, 0)) {
		const bool is_item = strncmp(line.bytes, ".It ", 4) == 0;
		const bool goes_on = after_item && !strchr(line.bytes, ')');

		if (strncmp(line.bytes, ".Sh ", 4) == 0)
			in_records = strcmp(line.bytes, ".Sh KINDS AND KEYS") == 0;
		if (in_records && (is_item || after_item || strncmp(line.bytes, ".Ss ", 4) == 0))
			buffer_print(text, "%s%c", line.bytes, goes_on ? ' ' : '\n');
		after_item = in_records && (is_item || goes_on);
	}
	input_close(&input);
	buffer_free(&line);
}

static void
the_manuals_list_the_table_and_nothing_else(void **state)
{
	struct buffer manuals = {0}, section = {0};
	size_t length = 0, wanted = 0;
	glob_t pages;

	(void)state;
	assert_int_equal(glob("man/*.5", 0, NULL, &pages), 0);
	for (size_t i = 0; i < pages.gl_pathc; i++)
		outline_manual(pages.gl_pathv[i], &manuals);
	globfree(&pages);
	for (int kind = 0; kind <= KIND_USER + 1; kind++) {
		buffer_truncate(&section, 0);
		if (kind < KIND_USER) {
			outline_kind((enum kind)kind, &section);
		} else {
			buffer_add_text(&section, kind == KIND_USER ? ".Ss Every node\n"
			                                            : ".Ss Every cloud\n");
			outline_keys(kind == KIND_USER ? schema_node_keys : schema_cloud_keys,
			             &section);
		}
		if (!strstr(buffer_text(&manuals), buffer_text(&section)))
			print_error("no manual has\n%s", buffer_text(&section));
		else
			length += section.length;
		wanted += section.length;
	}
	assert_int_equal(length, wanted);
	assert_int_equal(manuals.length, length);
	buffer_free(&manuals);
	buffer_free(&section);
}

static void
check_rows(enum kind kind, const struct key_spec *spec)
{
	for (; spec->name; spec++) {
		assert_ptr_equal(schema_key(kind, spec->key), spec);
		assert_ptr_equal(schema_key_named(kind, spec->name), spec);
		assert_true(!has_default(spec) || value_numbers_legal(spec, spec->fallback));

		/* These records mix a thing's keys with their own. */
		if (kind <= KIND_MATERIAL)
			assert_false(schema_key(KIND_KEY, spec->key) ||
			             schema_key(KIND_TRACK, spec->key) ||
			             schema_key(KIND_DRIVE, spec->key));
	}
}

static void
keys_are_distinct_and_defaults_legal(void **state)
{
	(void)state;
	for (enum kind kind = 0; kind < KIND_USER; kind++) {
		check_rows(kind, schema_kinds[kind].keys);
		if (schema_kinds[kind].is_node)
			check_rows(kind, schema_node_keys);
		if (schema_is_cloud(kind))
			check_rows(kind, schema_cloud_keys);
	}
}

/* Adds a line for each kind and key of a sample, such as "sphere radius" or "node pos". */
static void
list_uses(const char *path, struct buffer *uses)
{
	struct error err = {0};
	struct source source = {0};
	struct input input;

	assert_true(input_open(&input, path, &err) && source_open(&source, &input, &err));
	while (source_next(&source, &err)) {
		buffer_print(uses, "\n%s\n", source.record.kind);
		for (size_t i = 0; i < source.record.fields.count; i++) {
			const char *key = source.record.fields.items[i].key;

			buffer_print(uses, "%s %s\n", source.record.kind, key);
			if (source.kind != KIND_USER && schema_kinds[source.kind].is_node)
				buffer_print(uses, "node %s\n", key);
			if (schema_is_cloud(source.kind))
				buffer_print(uses, "cloud %s\n", key);
		}
	}
	if (source.was_sealed && !error_failed(&err))
		buffer_add_text(uses, "pegbar\npegbar sealed\ndone\n");
	source_close(&source);
}

static void
check_used(const struct buffer *uses, const char *kind, const char *key)
{
	struct buffer line = {0};

	buffer_print(&line, "\n%s%s%s\n", kind, *key ? " " : "", key);
	if (!strstr(buffer_text(uses), line.bytes))
		fail_msg("none of " SAMPLES " uses %s %s; add a sample that does", kind, key);
	buffer_free(&line);
}

static void
the_samples_use_every_kind_and_key(void **state)
{
	struct buffer uses = {0};
	glob_t samples;

	(void)state;
	assert_int_equal(glob(SAMPLES, 0, NULL, &samples), 0);
	for (size_t i = 0; i < samples.gl_pathc; i++)
		list_uses(samples.gl_pathv[i], &uses);
	for (const struct key_spec *spec = schema_node_keys; spec->name; spec++)
		check_used(&uses, "node", spec->name);
	for (const struct key_spec *spec = schema_cloud_keys; spec->name; spec++)
		check_used(&uses, "cloud", spec->name);
	for (enum kind kind = 0; kind < KIND_USER; kind++) {
		check_used(&uses, schema_kinds[kind].name, "");
		for (const struct key_spec *spec = schema_kinds[kind].keys; spec->name; spec++)
			check_used(&uses, schema_kinds[kind].name, spec->name);
	}
	globfree(&samples);
	buffer_free(&uses);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_manuals_list_the_table_and_nothing_else),
		cmocka_unit_test(keys_are_distinct_and_defaults_legal),
		cmocka_unit_test(the_samples_use_every_kind_and_key),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

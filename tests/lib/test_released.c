/* Every kind, key, default and keyword that has been released is still in the schema. */
#include "support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "scene/schema.h"

#define LIST_PATH "tests/samples/released/records.txt"

static void
add_keys(struct buffer *list, const char *kind, const struct key_spec *keys)
{
	for (const struct key_spec *key = keys; key && key->name; key++) {
		buffer_print(list, "%s %s", kind, key->name);
		for (size_t i = 0; i < schema_width(key->type) && !isnan(key->fallback[0]); i++)
			if (key->words)
				buffer_print(list, "=%s", key->words[(int)key->fallback[0]]);
			else
				buffer_print(list, "%c%g", i == 0 ? '=' : ',', key->fallback[i]);
		buffer_add_char(list, '\n');
		for (size_t i = 0; key->words && key->words[i]; i++)
			buffer_print(list, "%s %s %s\n", kind, key->name, key->words[i]);
	}
}

/* Both start with a line's end. */
static int
count_absent(const char *lines, const char *from, const char *complaint)
{
	int count = 0;

	for (const char *end; (end = strchr(lines + 1, '\n')); lines = end) {
		char line[256];

		snprintf(line, sizeof line, "%.*s", (int)(end + 1 - lines), lines);
		if (!strstr(from, line)) {
			printf("# %s: %s", complaint, line + 1);
			count++;
		}
	}
	return count;
}

static void
the_schema_is_what_was_released(void **state)
{
	struct buffer now = {0}, released = {0};
	FILE *file = fopen(LIST_PATH, "r");

	(void)state;
	assert_non_null(file);
	buffer_add_char(&released, '\n');
	for (int c; (c = getc(file)) != EOF;)
		buffer_add_char(&released, (char)c);
	fclose(file);

	buffer_add_char(&now, '\n');
	add_keys(&now, "(node)", schema_node_keys);
	add_keys(&now, "(cloud)", schema_cloud_keys);
	for (const struct kind_spec *kind = schema_kinds; kind < schema_kinds + KIND_USER; kind++) {
		buffer_print(&now, "%s%s\n", kind->name, kind->is_node ? " (node)" : "");
		add_keys(&now, kind->name, kind->keys);
	}
	const int faults = count_absent(released.bytes, now.bytes, "released, and now gone") +
	                   count_absent(now.bytes, released.bytes, "add to " LIST_PATH);

	buffer_free(&now);
	buffer_free(&released);
	assert_int_equal(faults, 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(the_schema_is_what_was_released)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "scene/name_list.h"

#include <string.h>

#include "base/words.h"

static void
add_escaped(struct buffer *list, const char *text)
{
	for (; *text; text++)
		if (*text == ',' || *text == '%')
			buffer_print(list, "%%%02X", (unsigned)*text);
		else
			buffer_add_char(list, *text);
}

void
name_list_add(struct buffer *list, const char *name)
{
	if (list->length > 0)
		buffer_add_char(list, ',');
	add_escaped(list, name);
}

bool
name_list_next(const char **rest, struct buffer *name)
{
	const char *at = *rest;

	if (!*at)
		return false;
	buffer_truncate(name, 0);
	for (; *at && *at != ','; at++) {
		const bool is_comma = words_start(at, "%2C");

		buffer_add(name, is_comma ? "," : at, 1);
		if (is_comma || words_start(at, "%25"))
			at += 2;
	}
	*rest = at + (*at == ',');
	return true;
}

size_t
name_list_count(const char *list)
{
	size_t count = *list != '\0';

	for (; *list; list++)
		count += list[0] == ',' && list[1];
	return count;
}

char *
name_list_scoped(const char *prefix, const char *list, struct error *err)
{
	struct buffer scoped = {0}, name = {0};

	while (name_list_next(&list, &name)) {
		name_list_add(&scoped, prefix ? prefix : "");
		add_escaped(&scoped, buffer_text(&name));
	}
	buffer_free(&name);
	return buffer_take(&scoped, err);
}

#include "formats/written.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"

void
written_unescape(struct buffer *bytes, const char *text)
{
	for (; *text; text++) {
		const bool is_escape = text[0] == '%' && isxdigit((unsigned char)text[1]) &&
		                       isxdigit((unsigned char)text[2]);

		if (is_escape) {
			const char digits[] = {text[1], text[2], '\0'};

			buffer_add_char(bytes, (char)strtol(digits, NULL, 16));
			text += 2;
		} else {
			buffer_add_char(bytes, *text);
		}
	}
}

void
written_turn_slashes(struct buffer *path)
{
	for (size_t i = 0; i < path->length; i++)
		if (path->bytes[i] == '\\')
			path->bytes[i] = '/';
}

const char *
written_base(const char *path)
{
	const char *backslash = strrchr(path_base(path), '\\');

	return backslash ? backslash + 1 : path_base(path);
}

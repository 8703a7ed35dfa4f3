#include "stream/cell.h"

#include <string.h>

void
cell_start_row(struct buffer *text, const char *name)
{
	while (*name) {
		const size_t plain = strcspn(name, "\t\n");

		buffer_add(text, name, plain);
		name += plain;
		if (*name)
			buffer_add_text(text, *name++ == '\t' ? "\\t" : "\\n");
	}
}

void
cell_add_name(struct buffer *text, const char *name)
{
	buffer_add_char(text, '\t');
	cell_start_row(text, name);
}

void
cell_add_number(struct buffer *text, double number)
{
	buffer_add_char(text, '\t');
	buffer_add_number(text, number);
}

void
cell_add_whole(struct buffer *text, size_t number)
{
	buffer_add_char(text, '\t');
	buffer_add_whole(text, number);
}

#include "base/series.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

/* The length of the %d, %4d or %04d at the start of the text, or 0. */
static size_t
number_mark(const char *text)
{
	if (*text != '%')
		return 0;
	const size_t digits = strspn(text + 1, "0123456789");
	return digits <= 3 && text[1 + digits] == 'd' ? digits + 2 : 0;
}

static bool
is_escaped_percent(const char *text)
{
	return text[0] == '%' && text[1] == '%';
}

bool
series_is_numbered(const char *path)
{
	for (; path && *path; path += 1 + is_escaped_percent(path))
		if (number_mark(path))
			return true;
	return false;
}

char *
series_name(const char *path, long frame, struct error *err)
{
	struct buffer name = {0};

	for (const char *at = path ? path : "-"; *at;) {
		const size_t mark = number_mark(at);

		if (mark)
			buffer_print(&name, "%0*ld", (int)strtol(at + 1, NULL, 10), frame);
		else
			buffer_add_char(&name, *at);
		at += mark ? mark : 1 + (size_t)is_escaped_percent(at);
	}
	return buffer_take(&name, err);
}

bool
series_begin(struct series *series, long frame, struct error *err)
{
	series->fresh = !series->output.file;
	if (!series->fresh)
		return true;
	char *name = series_name(series->path, frame, err);
	const bool opened = name && output_open(&series->output, name, err);
	free(name);
	return opened;
}

bool
series_end(struct series *series, struct error *err)
{
	if (series_is_numbered(series->path))
		return output_close(&series->output, err);
	return output_flush(&series->output, err);
}

bool
series_close(struct series *series, struct error *err)
{
	return output_close(&series->output, err);
}

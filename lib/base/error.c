#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

/* Messages quote pieces of the input, which must not break the line or drive the terminal. */
static void
make_printable(char *line)
{
	uint32_t code;

	while (*line) {
		const size_t length = utf8_decode(line, &code);

		if (length == 0 || code < ' ' || (code >= 0x7f && code < 0xa0))
			*line++ = '?';
		else
			line += length;
	}
}

PRINTF_LIKE(3, 0)
static void
compose(char line[ERROR_LENGTH], struct location where, const char *format, va_list arguments)
{
	int used = 0;

	if (where.file && where.line > 0)
		used = snprintf(line, ERROR_LENGTH, "%.500s:%ld: ", where.file, where.line);
	else if (where.file)
		used = snprintf(line, ERROR_LENGTH, "%.500s: ", where.file);
	vsnprintf(line + used, ERROR_LENGTH - (size_t)used, format, arguments);
	make_printable(line);
}

void
error_record(struct error *err, enum error_kind kind, struct location where, const char *format,
             ...)
{
	va_list arguments;

	if (error_failed(err))
		return;
	err->kind = kind;
	va_start(arguments, format);
	compose(err->message, where, format, arguments);
	va_end(arguments);
}

void
error_record_errno(struct error *err, const char *subject)
{
	error_record(err, ERROR_FAILURE, NOWHERE, "%s: %s", subject, strerror(errno));
}

void
error_record_prefix(struct error *err, struct location where, const char *format, ...)
{
	char line[ERROR_LENGTH];
	va_list arguments;

	va_start(arguments, format);
	compose(line, where, format, arguments);
	va_end(arguments);
	strncat(line, err->message, sizeof line - strlen(line) - 1);
	make_printable(line);
	memcpy(err->message, line, sizeof line);
}

void
error_warn(const struct error *err, struct location where, const char *format, ...)
{
	char line[ERROR_LENGTH];
	va_list arguments;

	if (!err->warn)
		return;
	va_start(arguments, format);
	compose(line, where, format, arguments);
	va_end(arguments);
	err->warn(err->context, line);
}

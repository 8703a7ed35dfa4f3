#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"

static bool
make_room(struct buffer *buffer, size_t count)
{
	struct error ignored = {0};

	if (!memory_grow(&buffer->bytes, &buffer->capacity, buffer->length + count + 64, 1,
	                 &ignored))
		buffer->failed = true;
	return !buffer->failed;
}

char *
buffer_extend(struct buffer *buffer, size_t count)
{
	if (buffer->length + count >= buffer->capacity && !make_room(buffer, count))
		return NULL;
	buffer->length += count;
	buffer->bytes[buffer->length] = '\0';
	return buffer->bytes + buffer->length - count;
}

void
buffer_add(struct buffer *buffer, const void *bytes, size_t count)
{
	char *room = buffer_extend(buffer, count);

	if (room && count)
		memcpy(room, bytes, count);
}

void
buffer_add_text(struct buffer *buffer, const char *text)
{
	buffer_add(buffer, text, strlen(text));
}

void
buffer_add_char(struct buffer *buffer, char c)
{
	buffer_add(buffer, &c, 1);
}

void
buffer_print(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	const int length = vsnprintf(NULL, 0, format, arguments);
	va_end(arguments);

	buffer->failed |= length < 0;
	char *room = length < 0 ? NULL : buffer_extend(buffer, (size_t)length);
	if (!room)
		return;
	va_start(arguments, format);
	vsnprintf(room, (size_t)length + 1, format, arguments);
	va_end(arguments);
}

void
buffer_add_number(struct buffer *buffer, double number)
{
	char text[NUMBER_LENGTH];

	buffer_add(buffer, text, number_format(text, number));
}

const char *
buffer_text(const struct buffer *buffer)
{
	return buffer->bytes ? buffer->bytes : "";
}

void
buffer_truncate(struct buffer *buffer, size_t length)
{
	if (length < buffer->length) {
		buffer->length = length;
		buffer->bytes[length] = '\0';
	}
}

bool
buffer_check(const struct buffer *buffer, struct error *err)
{
	return !buffer->failed || error_set(err, "out of memory");
}

char *
buffer_take(struct buffer *buffer, struct error *err)
{
	char *text = NULL;

	buffer_extend(buffer, 0);
	if (buffer_check(buffer, err)) {
		text = buffer->bytes;
		buffer->bytes = NULL;
	}
	buffer_free(buffer);
	return text;
}

void
buffer_free(struct buffer *buffer)
{
	free(buffer->bytes);
	*buffer = (struct buffer){0};
}

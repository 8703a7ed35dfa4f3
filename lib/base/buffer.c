#include "base/buffer.h"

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
buffer_print_list(struct buffer *buffer, const char *format, va_list arguments)
{
	va_list copy;

	va_copy(copy, arguments);
	const int length = vsnprintf(NULL, 0, format, copy);
	va_end(copy);

	buffer->failed |= length < 0;
	char *room = length < 0 ? NULL : buffer_extend(buffer, (size_t)length);
	if (room)
		vsnprintf(room, (size_t)length + 1, format, arguments);
}

void
buffer_print(struct buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	buffer_print_list(buffer, format, arguments);
	va_end(arguments);
}

void
buffer_add_number(struct buffer *buffer, double number)
{
	char text[NUMBER_LENGTH];

	buffer_add(buffer, text, number_format(text, number));
}

void
buffer_add_whole(struct buffer *buffer, size_t number)
{
	if (number < 1000000000) /* which is several times as quick */
		buffer_add_number(buffer, (double)number);
	else
		buffer_print(buffer, "%zu", number);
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

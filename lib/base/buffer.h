/*
 * Text under construction, empty when zeroed. A failed allocation is remembered, so that a run of
 * additions needs only one buffer_check at its end.
 */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

struct buffer {
	char *bytes; /* terminated, once anything has been added */
	size_t length, capacity;
	bool failed;
};

/* Lengthens the text by `count` bytes for the caller to fill; NULL on failure. */
char *buffer_extend(struct buffer *buffer, size_t count);

void buffer_add(struct buffer *buffer, const void *bytes, size_t count);
void buffer_add_text(struct buffer *buffer, const char *text);
void buffer_add_char(struct buffer *buffer, char c);
void buffer_print(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_print_list(struct buffer *buffer, const char *format, va_list arguments)
	PRINTF_LIKE(2, 0);

/* Nine significant digits, as number_format. */
void buffer_add_number(struct buffer *buffer, double number);

/* Every digit. */
void buffer_add_whole(struct buffer *buffer, size_t number);

/* The text so far, never NULL. */
const char *buffer_text(const struct buffer *buffer);

void buffer_truncate(struct buffer *buffer, size_t length);
bool buffer_check(const struct buffer *buffer, struct error *err);

/* Hands the text to the caller, who frees it, and leaves the buffer empty. NULL on failure. */
char *buffer_take(struct buffer *buffer, struct error *err);

void buffer_free(struct buffer *buffer);

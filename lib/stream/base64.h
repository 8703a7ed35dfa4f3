/* Base64, as in RFC 4648. */
#pragma once

#include "base/buffer.h"

void base64_encode(struct buffer *text, const void *bytes, size_t count);

/* How many bytes the text stands for. Padding is optional. */
size_t base64_size(const char *text, size_t length);

/* Whether the text, which must end after this length, would decode. */
bool base64_is_valid(const char *text, size_t length);

/* Fills base64_size bytes. False if a character does not belong, or a lone digit ends the text. */
bool base64_decode(const char *text, size_t length, void *bytes);

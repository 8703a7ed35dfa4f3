/* UTF-8, as in RFC 3629. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4 };

/* Reads the first character of terminated text. Returns its length, or 0 if it is malformed. */
size_t utf8_decode(const char *text, uint32_t *code);

/* Writes one character, without a terminator. Returns its length. */
size_t utf8_encode(char bytes[UTF8_LONGEST], uint32_t code);

/* Numbers in binary files, in either byte order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

struct binary_type {
	char kind;   /* 'i' signed, 'u' unsigned or 'f' floating */
	size_t size; /* 1, 2, 4 or 8 bytes; not 1 if floating */
	bool is_big_endian;
};

double binary_read(const void *bytes, struct binary_type type);

/* An unsigned, little-endian number of up to four bytes. */
uint32_t binary_unsigned(const void *bytes, size_t size);

/* Adds the low bytes of a word, or a float, least significant first. */
void binary_add_unsigned(struct buffer *bytes, uint32_t word, size_t size);
void binary_add_float(struct buffer *bytes, float number);

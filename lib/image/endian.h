/* The byte order of samples. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define ENDIAN_IS_LITTLE (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* Turns 16-bit samples from the machine's order to big-endian, or back. */
void endian_big_words(uint16_t *words, size_t count);

/* Reverses the bytes of each float. */
void endian_swap_floats(float *values, size_t count);

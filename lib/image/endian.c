#include "image/endian.h"

#include <string.h>

/* Compilers vectorise a loop of fixed length even at -O2. */
enum { BLOCK = 32 };

static inline void
swap_words(uint16_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		words[i] = (uint16_t)(words[i] << 8 | words[i] >> 8);
}

void
endian_big_words(uint16_t *words, size_t count)
{
	if (!ENDIAN_IS_LITTLE)
		return;
	for (; count >= BLOCK; count -= BLOCK, words += BLOCK)
		swap_words(words, BLOCK);
	swap_words(words, count);
}

void
endian_swap_floats(float *values, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		uint32_t bits;

		memcpy(&bits, values + i, sizeof bits);
		bits = __builtin_bswap32(bits);
		memcpy(values + i, &bits, sizeof bits);
	}
}

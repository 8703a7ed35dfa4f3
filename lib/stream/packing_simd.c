#include "stream/packing.h"

#include "math/lanes_shuffle.h"

/* Four to a lane. A comparison gives -1 where it holds. */
typedef signed char letters __attribute__((vector_size(4 * LANES)));
typedef unsigned char octets __attribute__((vector_size(4 * LANES)));

/* A lane holds three bytes, or their four digits. */
enum { BYTES = 3 * LANES, DIGITS = 4 * LANES };

static inline uints
load_triples(const unsigned char *bytes)
{
#if LANES > 4
	floats words;
	const ints start = 3 * lanes_index(), shift = 8 * (start & 3);

	memcpy(&words, bytes, sizeof words);

	return (uints)lanes_permute(words, start >> 2) >> shift |
	       (uints)lanes_permute(words, (start >> 2) + 1) << 8 << (24 - shift);
#else
	uint32_t words[LANES];

	for (size_t i = 0; i < LANES; i++)
		memcpy(&words[i], bytes + 3 * i, sizeof *words);
	return (uints){words[0], words[1], words[2], words[3]};
#endif
}

void
SIMD(packing_encode)(char *text, const unsigned char *bytes, size_t groups)
{
	for (size_t left = groups * PACKING_GROUP; left > 0;
	     left -= BYTES, bytes += BYTES, text += DIGITS) {
		const uints x = load_triples(bytes);
		const letters six = (letters)((x >> 2 & 0x3f) | (x << 12 & 0x3000) |
		                              (x >> 4 & 0xf00) | (x << 10 & 0x3c0000) |
		                              (x >> 6 & 0x30000) | (x << 8 & 0x3f000000));
		const octets digits = (octets)six + 'A' + ((octets)(six > 25) & 6) -
		                      ((octets)(six > 51) & 75) - ((octets)(six > 61) & 15) +
		                      ((octets)(six > 62) & 3);

		memcpy(text, &digits, sizeof digits);
	}
}

bool
SIMD(packing_decode)(unsigned char *bytes, const char *text, size_t groups)
{
	letters all = ~(letters){0};

	for (size_t left = groups * PACKING_GROUP; left > 0;
	     left -= BYTES, bytes += BYTES, text += DIGITS) {
		letters c;

		memcpy(&c, text, sizeof c);
		const letters lower = c | 0x20;
		const uints x = (uints)((octets)c + 19 - ((octets)(c > '+') & 3) -
		                        ((octets)(c > '/') & 12) - ((octets)(c > '9') & 69) -
		                        ((octets)(c > 'Z') & 6));

		all &= ((lower >= 'a') & (lower <= 'z')) | ((c >= '/') & (c <= '9')) | (c == '+');
		lanes_store_triples(bytes, (ints)((x << 2 & 0xfc) | (x >> 12 & 3) |
		                                  (x << 4 & 0xf000) | (x >> 10 & 0xf00) |
		                                  (x << 6 & 0xc00000) | (x >> 8 & 0x3f0000)));
	}
	return !lanes_any((ints)all != -1);
}

bool
SIMD(packing_all_within)(const float *numbers, size_t count, float limit)
{
	ints all = lanes_of_int(-1);
	size_t i = 0;

	for (; i + LANES <= count; i += LANES)
		all &= lanes_abs(lanes_load(numbers + i)) <= limit;
	while (i < count && fabsf(numbers[i]) <= limit)
		i++;
	return i == count && !lanes_any(~all);
}

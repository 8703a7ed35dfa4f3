#include "base/radix.h"

#include <string.h>

enum { MOST_DIGIT_BITS = 11 };

static void
sort_by_digit(struct radix_key *to, const struct radix_key *from, size_t count, int shift,
              uint32_t digits)
{
	uint32_t starts[(1 << MOST_DIGIT_BITS) + 1];

	memset(starts, 0, (digits + 1) * sizeof *starts);
	for (size_t i = 0; i < count; i++)
		starts[(from[i].code >> shift & (digits - 1)) + 1]++;
	for (uint32_t digit = 1; digit < digits; digit++)
		starts[digit] += starts[digit - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[from[i].code >> shift & (digits - 1)]++] = from[i];
}

void
radix_sort(struct radix_key *sorted, struct radix_key *keys, size_t count, int bits)
{
	const int width = (bits + 2) / 3;

	sort_by_digit(sorted, keys, count, 0, 1U << width);
	sort_by_digit(keys, sorted, count, width, 1U << width);
	sort_by_digit(sorted, keys, count, 2 * width, 1U << width);
}

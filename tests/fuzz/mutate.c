/* Random bytes seldom leave text well formed, so one mutation in three swaps a whole number. */
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t room, unsigned seed);

/* Small ones for counts and indices, and others at the edges of their types. */
static const char *const numbers[] = {
	"0",          "1",           "2",          "3",
	"4",          "7",           "-1",         "0.5",
	"255",        "32768",       "65536",      "16777215",
	"2147483647", "-2147483648", "4294967295", "9223372036854775807",
	"1e-320",     "1e-40",       "1e-9",       "1e12",
	"1e19",       "3e38",        "-3e38",      "1e39",
	"1e154",      "1e308",       "-1e308",     "1e999",
	"nan",
};

static bool
is_of_a_number(uint8_t c)
{
	return c && strchr("0123456789+-.e", c);
}

size_t
LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t room, unsigned seed)
{
	const bool swaps = count > 0 && rand_r(&seed) % 3 == 0;
	size_t start = swaps ? (size_t)rand_r(&seed) % count : count;
	const char *number = numbers[(size_t)rand_r(&seed) % COUNT_OF(numbers)];
	const size_t length = strlen(number);

	while (start < count && !isdigit(bytes[start]))
		start++;
	if (start == count || count + length > room)
		return LLVMFuzzerMutate(bytes, count, room);
	size_t end = start;
	while (start > 0 && is_of_a_number(bytes[start - 1]) && bytes[start - 1] != 'e')
		start--;
	while (end < count && is_of_a_number(bytes[end]))
		end++;
	memmove(bytes + start + length, bytes + end, count - end);
	for (size_t i = 0; i < length; i++)
		bytes[start + i] = (uint8_t)number[i];
	return count - (end - start) + length;
}

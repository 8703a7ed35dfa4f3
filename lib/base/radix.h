/* Sorting by whole numbers, in time that follows the count. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct radix_key {
	uint32_t code, item;
};

/*
 * Fills `sorted` in order of rising code, with equal codes as they came, and spoils `keys`. No code
 * may be longer than `bits`, and there must be fewer than 2^32 keys.
 */
void radix_sort(struct radix_key *sorted, struct radix_key *keys, size_t count, int bits);

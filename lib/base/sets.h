/*
 * Numbered items that are joined into sets (union-find). Each item leads to an earlier one of its
 * set, and the first leads to itself.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each item alone. */
static inline void
sets_begin(uint32_t *leads, size_t count)
{
	for (size_t i = 0; i < count; i++)
		leads[i] = (uint32_t)i;
}

/* The first item of this one's set. It halves the way there, for the next time. */
static inline uint32_t
sets_first(uint32_t *leads, uint32_t item)
{
	while (leads[item] != item) {
		leads[item] = leads[leads[item]];
		item = leads[item];
	}
	return item;
}

/* Returns the first item of the joined set. */
static inline uint32_t
sets_join(uint32_t *leads, uint32_t one, uint32_t other)
{
	const uint32_t a = sets_first(leads, one), b = sets_first(leads, other);

	return leads[a] = leads[b] = a < b ? a : b;
}

/* Makes every item lead straight to the first of its set. */
static inline void
sets_settle(uint32_t *leads, size_t count)
{
	for (size_t i = 0; i < count; i++)
		leads[i] = leads[leads[i]];
}

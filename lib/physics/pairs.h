/* Which parts touch, or may within a step. */
#pragma once

#include "physics/world.h"

/* Renews the pairs' touches for a step of so long. */
bool pairs_update(struct world *world, double seconds, struct error *err);

/* As world_rearrange. */
void pairs_renumber(struct world *world, const size_t *moved);

static inline struct broad_pair
pairs_key(size_t a, size_t b)
{
	return (struct broad_pair){(uint32_t)(a < b ? a : b), (uint32_t)(a < b ? b : a)};
}

int pairs_compare_keys(const void *first, const void *second);

void pair_free(struct pair *pair);

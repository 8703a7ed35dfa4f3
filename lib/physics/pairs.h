/* Which parts touch, or may within a step. */
#pragma once

#include "physics/world.h"

/* Renews the pairs' touches for a step of so long. */
bool pairs_update(struct world *world, double seconds, struct error *err);

/* As world_rearrange. */
void pairs_renumber(struct world *world, const size_t *moved);

int pairs_compare_keys(const void *first, const void *second);

void pair_free(struct pair *pair);

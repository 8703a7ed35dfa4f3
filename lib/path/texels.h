/* Paths among texels, which stop at random and then meet a matte speck of surface. For files named
 * *_simd.c. */
#pragma once

#include "paint/look.h"
#include "shot/shot.h"

/* Where rays were stopped short of their hits, and what by. */
struct specks {
	ints where;
	struct lanes3 normal, color;
	floats clearance, translucency, presence;
};

/* Shortens the hits of those lanes, and leaves them with no item. `chance` is from 0 to 1. */
#define specks_find SIMD(specks_find)
void specks_find(struct specks *specks, const struct shot *shot, const struct rays *rays,
                 const floats *chance, struct hits *hits);

/* Puts them in place of what those lanes had, which need not have been set. */
#define specks_show SIMD(specks_show)
void specks_show(const struct specks *specks, const struct shot *shot, struct landing *landing,
                 struct look *look);

/*
 * Graftals (Kowalski and others 1999): tufts of fur or leaves, rooted on curved surfaces. Each goes
 * with its surface, and grows as that turns edge on.
 */
#pragma once

#include "npr/cartoon.h"
#include "npr/spread.h"

struct tuft {
	float x, y;
	float growth;   /* from 0 to 1 */
	struct way way; /* from its root */
	float nearness;
	float color[3];
	uint32_t seed, object;
};

struct tufts {
	struct cartoon cartoon;
	LIST(struct tuft) all;
	LIST(struct tuft) in_order; /* from the furthest */
	struct spread spread;
	float length; /* of a grown one, in pixels */
};

SIMD_DECLARE(void, tufts_draw, (const struct tufts *tufts, const struct easel *easel));

/*
 * The first half of a warp: each pixel of a reference is thrown forward, as a rectangle that
 * reaches those it is joined to. It leaves its place rather than its colour, so that the second
 * half can fetch that sharply (Shade and others 1998).
 */
#pragma once

#include "base/simd.h"
#include "warp/reference.h"
#include "warp/transfer.h"

/* What has landed on each pixel of a view. */
enum { LANDED_NEARNESS, LANDED_X, LANDED_Y, LANDED_PLANES };

struct volley {
	const struct reference *reference;
	struct transfer transfer;

	/* Pixels go only this share of the way from `start` times their old place, in a straight
	 * line. */
	double share, start[2];

	const struct plane *ceiling; /* if not NULL, only what is behind this lands */
	bool trusts_order;           /* alone, without a test of depth */
	struct plane landed[LANDED_PLANES];
	double weight;
};

/* The landed planes must have their size. Y counts rows of colour, through the layers. */
SIMD_DECLARE(void, volley_throw, (const struct volley *job, int threads));

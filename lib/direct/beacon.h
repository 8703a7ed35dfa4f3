/* A beacon is any light that casts shadows: a lamp, a panorama's peak, or a thing that glows. */
#pragma once

#include "direct/dome.h"
#include "shot/shot.h"

enum { BEACON_NO_ITEM = -2 };

/* Which reflections show a beacon as it is. The rest give it a highlight instead. */
enum beacon_showing { SHOWN_NEVER, SHOWN_IF_SHARP, SHOWN_IF_TRACED };

struct beacon {
	struct lamp lamp;
	int rays; /* toward it, from a point in its penumbra */
	enum beacon_showing shown;

	/* These are for a lamp that stands for a shape, or for part of one. */
	int item;          /* which gets none of its light */
	bool is_two_sided; /* an area */
	bool is_ball;      /* a point whose `color` is the radiance of a ball of its `radius` */
	bool is_ember;     /* such a ball that stands for a cloud */
	float standoff;    /* shadow rays stop this far from its middle, or from an area's plane */
	float faintest;    /* a share of its radiance that is too small to be worth any rays */
};

/* Empty when zeroed; release with list_free. */
typedef LIST(struct beacon) beacons;

bool beacons_gather(beacons *all, const struct shot *shot, const struct dome *dome,
                    struct error *err);

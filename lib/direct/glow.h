/* Lamps that stand for shapes that glow: a ball for what is round, and otherwise rectangles. */
#pragma once

#include "direct/beacon.h"

/* Adds the strongest. Light that would show as less than `faintest` on white is left out. */
bool glow_add_beacons(beacons *all, const struct shot *shot, double faintest, struct error *err);

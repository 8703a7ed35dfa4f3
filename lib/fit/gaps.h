/*
 * Finds the gaps that have been filled upstream, as sceneconv and much other software fill them:
 * the point goes in a straight line at a steady speed, waits, or drops to the origin, with no
 * regard for its bones.
 */
#pragma once

#include "fit/spacing.h"

/* Marks such sightings as missing, and measures the spacing of what is left. */
bool gaps_find(struct cloud *cloud, struct spacing *spacing, struct error *err);

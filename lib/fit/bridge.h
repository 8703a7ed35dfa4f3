/* Carries missing points across their gaps on the skeleton. */
#pragma once

#include "fit/armature.h"

/*
 * Plays each shot forward and backward, with the joints near a missing point holding their last
 * bend as far as the points that are seen allow, and fades from one to the other across each gap.
 * A point that a shot never sees stays missing.
 */
bool bridge_gaps(struct cloud *cloud, const struct armature *armature, struct error *err);

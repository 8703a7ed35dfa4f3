/*
 * Holds each contact still, and eases the changes that this takes in and out (after Kovar,
 * Schreiner and Gleicher 2002).
 */
#pragma once

#include "feet/walker.h"

/*
 * Fills in a foot's `changes` in one shot. No contact is left below the floor, and if it `snaps`,
 * those that are a little above come down to it.
 */
void lock_foot(const struct walker *walker, struct foot *foot, struct span shot, bool snaps);

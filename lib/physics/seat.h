/*
 * While a face lies flat on another and sticks, its points are solved at once. That is quicker than
 * taking them in turn, and favours no corner, which would set a tall stack swaying.
 */
#pragma once

#include "physics/touch.h"

/* Works the seat out from a new patch, if there can be one. */
void seat_prepare(struct touch *touch);

/* As touch_solve. False, and the work is left to the spots, if a spot would lift or the face slide.
 */
bool seat_solve(struct touch *touch, const struct softness *softness, bool relaxes, double *jolt);

/* Gives its impulse again, times this. */
void seat_repeat(struct touch *touch, double factor);

void seat_finish(struct touch *touch);

/* If it holds, shares its impulse among the spots and lets go. */
void seat_release(struct touch *touch);

/* The iterative methods. Each goes downhill from the rig's present pose, and leaves it measured. */
#pragma once

#include "ik/stepper.h"

typedef void descent(struct stepper *stepper);

/*
 * Damped least squares, with damping that follows the error (Sugihara 2011). The first takes bold
 * steps and gives up early; the second takes only steps that help, until none does.
 */
descent descend_boldly, descend_warily;

/* Inverts the Jacobian for a share of the way, halved until the end tracks it (Watt and Watt 1992).
 */
descent descend_by_tracking;

/* Follows the slope of the error, found by finite differences. */
descent descend_by_gradient;

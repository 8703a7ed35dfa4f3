/* The closed form, for a limb that is a ball or a hinge and then an elbow. */
#pragma once

#include "ik/method.h"
#include "ik/stepper.h"

/* Leaves the rig measured. Any other rig is an error. */
bool two_link_solve(struct stepper *stepper, enum elbow elbow, struct error *err);

/* Solves a rig's active goals by any method. A search that stalls starts again, from further off
 * each time. */
#pragma once

#include "ik/method.h"
#include "ik/recall.h"
#include "ik/stepper.h"

struct solver_params {
	enum method method;
	enum elbow elbow;
	int restarts;
	uint64_t seed;
	bool roams; /* restarts may be anywhere, since no pose is to be kept to */
};

/* Start with the params, and the stepper's tolerance. */
struct solver {
	struct solver_params params;
	struct stepper stepper;

	/* Set these for each rig. */
	enum lead lead;
	long frame;
	double seconds; /* since the frame before */

	bool has_flipped; /* set when a small move of the goals has taken a leap of the joints */
};

/* Leaves the rig posed, at its goals or as near as was found; the stepper says how near. */
bool solver_run(struct solver *solver, struct rig *rig, struct error *err);

#include "ik/relax.h"

#include <string.h>

#include "ik/descent.h"
#include "math/dense.h"

enum { MOST_ROUNDS = 60 };

/* In radians. */
#define LONGEST 0.4
#define NEGLIGIBLE 1e-5

/* Leaves in `steps` the part of the pull toward the preferred pose that moves no end. */
static double
plan_pull(struct stepper *stepper, const struct setting *target)
{
	const struct rig *rig = stepper->rig;
	double *wish = stepper->spare_steps[0], strongest = 0;

	for (size_t i = 0; i < rig->links.count; i++)
		if (link_freedoms(&rig->links.items[i]) > 0)
			strongest = fmax(strongest, target ? 1 : rig->links.items[i].prefer);
	if (strongest == 0)
		return 0;
	for (size_t i = 0; i < rig->links.count; i++) {
		const struct link *link = &rig->links.items[i];

		link_steps(link, target ? &target[i] : &link->preferred, wish + link->freedom);
		for (int j = 0; j < link_freedoms(link) && !target; j++)
			wish[link->freedom + j] *= link->prefer / strongest;
	}
	memset(stepper->errors, 0, (size_t)stepper->rows * sizeof *stepper->errors);
	stepper_plan(stepper, 1e-9, wish);
	return sqrt(dense_dot(stepper->steps, stepper->steps, stepper->freedoms));
}

/* What relaxing makes less. */
static double
strain(const struct rig *rig, const struct setting *target)
{
	double sum = 0, steps[LINK_MOST_FREEDOMS];

	for (size_t i = 0; i < rig->links.count; i++) {
		const struct link *link = &rig->links.items[i];

		link_steps(link, target ? &target[i] : &link->preferred, steps);
		sum += (target ? 1 : link->prefer) * dense_dot(steps, steps, link_freedoms(link));
	}
	return sum;
}

/* Takes a multiple of the steps, and meets the goals again. False if it had to go back. */
static bool
try_pull(struct stepper *stepper, const struct setting *target, double gain, double allowed)
{
	const double before = strain(stepper->rig, target);

	stepper_save(stepper, SLOT_RELAXED);
	for (int i = 0; i < stepper->freedoms; i++)
		stepper->steps[i] *= gain;
	rig_move(stepper->rig, stepper->steps);
	descend_warily(stepper);
	if ((stepper_is_met(stepper) || stepper->error <= allowed) &&
	    strain(stepper->rig, target) < before + 10 * stepper->tolerance * sqrt(before))
		return true;
	stepper_restore(stepper, SLOT_RELAXED);
	stepper_measure(stepper);
	return false;
}

/* The gain is that which would have cancelled the last pull, going by how much of it is left. */
void
relax(struct stepper *stepper, const struct setting *target, double budget)
{
	const double allowed = stepper_is_met(stepper) ? 0 : stepper->error * (1 + 1e-6);
	double *last = stepper->spare_steps[1], last_length = 0, gain = 1, longest = LONGEST;

	for (int round = 0; round < MOST_ROUNDS && fmin(budget, longest) > 100 * NEGLIGIBLE;
	     round++) {
		const double length = plan_pull(stepper, target);

		if (length < NEGLIGIBLE)
			break;
		if (last_length > 0) {
			const double left = dense_dot(last, stepper->steps, stepper->freedoms) /
			                    (last_length * last_length);

			gain /= fmax(1 - left, 0.25);
		}
		gain = fmin(gain, fmin(budget, longest) / length);
		memcpy(last, stepper->steps, (size_t)stepper->freedoms * sizeof *last);
		last_length = try_pull(stepper, target, gain, allowed) ? length : 0;
		if (last_length > 0)
			budget -= gain * length;
		else
			longest = gain * length / 4;
	}
}

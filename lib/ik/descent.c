#include "ik/descent.h"

#include <string.h>

#include "math/dense.h"

enum { MOST_STEPS = 100, PATIENCE = 2, MOST_TRACKED_STEPS = 500, MOST_GRADIENT_STEPS = 5000 };

/* Of the squared error. */
#define DAMPING 0.05

/* A step that leaves more of the squared error than this is a poor one. */
#define POOR 0.85

/* The tracking error that is put up with, as a share of the motion asked for. */
#define TRACKING 0.25

/* In radians: the nudge for a finite difference, and the longest step that a slope is trusted for.
 */
#define NUDGE 1e-6
#define LONGEST 0.3

static void
step_back(struct stepper *stepper)
{
	stepper_restore(stepper, SLOT_BEFORE);
	stepper_measure(stepper);
}

void
descend_boldly(struct stepper *stepper)
{
	stepper_measure(stepper);
	for (int step = 0, poor = 0;
	     step < MOST_STEPS && poor < PATIENCE && !stepper_is_met(stepper); step++) {
		const double before = stepper->error;

		stepper_plan(stepper, DAMPING * before, NULL);
		stepper_move(stepper);
		poor += !(stepper->error < POOR * before);
	}
}

void
descend_warily(struct stepper *stepper)
{
	double caution = 1;

	stepper_measure(stepper);
	for (int step = 0; step < MOST_STEPS && caution < 1e9 && !stepper_is_met(stepper); step++) {
		const double before = stepper->error;

		stepper_save(stepper, SLOT_BEFORE);
		stepper_plan(stepper, caution * before, NULL);
		stepper_move(stepper);
		if (!(stepper->error < before)) {
			step_back(stepper);
			caution *= 4;
		} else if (stepper->error > before * (1 - 1e-12)) {
			return;
		} else {
			caution /= 2;
		}
	}
}

/* The square of how far the last move was from taking this share off `spare_errors`. */
static double
tracking_error(const struct stepper *stepper, double share)
{
	double sum = 0;

	for (int i = 0; i < stepper->rows; i++) {
		const double off = stepper->errors[i] - (1 - share) * stepper->spare_errors[i];

		sum += off * off;
	}
	return sum;
}

void
descend_by_tracking(struct stepper *stepper)
{
	double share = 1;

	stepper_measure(stepper);
	for (int step = 0; step < MOST_TRACKED_STEPS && share > 1e-4 && !stepper_is_met(stepper);
	     step++) {
		const double allowed = TRACKING * TRACKING * share * share * stepper->error;

		memcpy(stepper->spare_errors, stepper->errors,
		       (size_t)stepper->rows * sizeof *stepper->errors);
		stepper_save(stepper, SLOT_BEFORE);
		stepper_plan(stepper, 0, NULL);
		for (int i = 0; i < stepper->freedoms; i++)
			stepper->steps[i] *= share;
		stepper_move(stepper);
		if (tracking_error(stepper, share) <= allowed) {
			share = fmin(2 * share, 1);
		} else {
			step_back(stepper);
			share /= 2;
		}
	}
}

/* The error after a nudge to one freedom of the saved pose. */
static double
nudged_error(struct stepper *stepper, int freedom, double nudge)
{
	memset(stepper->steps, 0, (size_t)stepper->freedoms * sizeof *stepper->steps);
	stepper->steps[freedom] = nudge;
	rig_move(stepper->rig, stepper->steps);
	stepper_measure(stepper);
	stepper_restore(stepper, SLOT_BEFORE);
	return stepper->error;
}

/* A freedom that a limit keeps from going downhill has no slope. */
static void
find_slopes(struct stepper *stepper, double *slopes)
{
	const struct rig *rig = stepper->rig;

	for (const struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++)
		for (int i = 0; i < link_freedoms(link); i++) {
			const int freedom = link->freedom + i;
			const double ahead = nudged_error(stepper, freedom, NUDGE);
			const double slope =
				(ahead - nudged_error(stepper, freedom, -NUDGE)) / (2 * NUDGE);

			slopes[freedom] = i < link->own_freedoms && link_is_stopped(link, i, -slope)
			                          ? 0
			                          : slope;
		}
}

/* Halves the rate until a step helps, and returns it; 0 if none does. */
static double
step_down(struct stepper *stepper, const double *slopes, double rate, double before)
{
	for (int halvings = 0; halvings < 40; halvings++, rate /= 2) {
		for (int i = 0; i < stepper->freedoms; i++)
			stepper->steps[i] = -rate * slopes[i];
		stepper_move(stepper);
		if (stepper->error < before * (1 - 1e-12))
			return rate;
		step_back(stepper);
	}
	return 0;
}

/* The rate comes from how the slope changed over the last step (Barzilai and Borwein 1988). */
void
descend_by_gradient(struct stepper *stepper)
{
	double *slopes = stepper->spare_steps[0], *changes = stepper->spare_steps[1], rate = 1;
	const int count = stepper->freedoms;

	stepper_measure(stepper);
	for (int step = 0; step < MOST_GRADIENT_STEPS && rate > 0 && !stepper_is_met(stepper);
	     step++) {
		const double before = stepper->error;

		memcpy(changes, slopes, (size_t)count * sizeof *slopes);
		stepper_save(stepper, SLOT_BEFORE);
		find_slopes(stepper, slopes);
		if (step > 0) {
			for (int i = 0; i < count; i++)
				changes[i] -= slopes[i];
			const double bend = dense_dot(changes, changes, count);
			const double gain = bend + dense_dot(changes, slopes, count);

			rate *= gain > 0 && bend > 0 ? gain / bend : 2;
		}
		rate = step_down(stepper, slopes,
		                 fmin(rate, LONGEST / sqrt(dense_dot(slopes, slopes, count))),
		                 before);
	}
}

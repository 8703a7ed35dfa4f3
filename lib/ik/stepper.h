/* The room and the arithmetic for moving a rig toward its goals, one step at a time. */
#pragma once

#include "ik/jacobian.h"

/* The poses that are put by. */
enum slot { SLOT_START, SLOT_BEST, SLOT_RELAXED, SLOT_BEFORE, SLOT_COUNT };

/* Start with the tolerance. */
struct stepper {
	double tolerance; /* in metres, and in radians */
	long step_count;

	struct rig *rig;
	int rows, freedoms;
	double error; /* the sum of the squares of `errors` */
	struct residual left;
	double *errors, *spare_errors;
	double *steps, *spare_steps[2];

	double *columns, *normal, *pulls;
	LIST(double) numbers;
	LIST(struct setting) saved;
};

/* Makes room for the rig's active goals. */
bool stepper_take(struct stepper *stepper, struct rig *rig, struct error *err);

/* Poses the rig, and brings `errors`, `error` and `left` up to date. */
void stepper_measure(struct stepper *stepper);

/*
 * Finds the shortest steps that would take the errors away, with a joint at a limit leaving its
 * share to the others. Given a `wish`, which may be changed, they are the steps nearest to that.
 */
void stepper_plan(struct stepper *stepper, double damping, double *wish);

/* Takes the steps, and measures. */
void stepper_move(struct stepper *stepper);

void stepper_save(struct stepper *stepper, enum slot slot);

/* Does not measure. */
void stepper_restore(const struct stepper *stepper, enum slot slot);

void stepper_free(struct stepper *stepper);

static inline const struct setting *
stepper_saved(const struct stepper *stepper, enum slot slot)
{
	return stepper->saved.items + slot * stepper->rig->links.count;
}

static inline bool
stepper_accepts(const struct stepper *stepper, struct residual left)
{
	return left.metres <= stepper->tolerance && left.radians <= stepper->tolerance;
}

static inline bool
stepper_is_met(const struct stepper *stepper)
{
	return stepper_accepts(stepper, stepper->left);
}

#include "ik/stepper.h"

#include <string.h>

#include "base/simd.h"
#include "math/dense.h"

bool
stepper_take(struct stepper *stepper, struct rig *rig, struct error *err)
{
	const size_t rows = (size_t)jacobian_rows(rig), freedoms = (size_t)rig->freedom_count;

	if (!list_reserve(&stepper->numbers, rows * (3 + rows + freedoms) + 3 * freedoms, err) ||
	    !list_reserve(&stepper->saved, SLOT_COUNT * rig->links.count, err))
		return false;
	stepper->rig = rig;
	stepper->rows = (int)rows;
	stepper->freedoms = (int)freedoms;
	stepper->errors = stepper->numbers.items;
	stepper->spare_errors = stepper->errors + rows;
	stepper->pulls = stepper->spare_errors + rows;
	stepper->normal = stepper->pulls + rows;
	stepper->columns = stepper->normal + rows * rows;
	stepper->steps = stepper->columns + rows * freedoms;
	stepper->spare_steps[0] = stepper->steps + freedoms;
	stepper->spare_steps[1] = stepper->spare_steps[0] + freedoms;
	return true;
}

void
stepper_measure(struct stepper *stepper)
{
	rig_pose(stepper->rig);
	stepper->error = jacobian_errors(stepper->rig, stepper->errors, &stepper->left);
}

ALWAYS_INLINE void
find_steps(struct stepper *stepper, double *normal, double *pulls, int rows, double damping,
           const double *wish)
{
	const double *columns = stepper->columns;
	const int freedoms = stepper->freedoms;

#pragma GCC unroll 6
	for (int i = 0; i < rows; i++) {
#pragma GCC unroll 6
		for (int j = 0; j < rows; j++)
			normal[i * rows + j] = i == j ? damping : 0;
		pulls[i] = stepper->errors[i];
	}
	for (int k = 0; k < freedoms; k++)
		dense_add_square(normal, columns + k * rows, rows);
	for (int k = 0; wish && k < freedoms; k++)
		for (int i = 0; i < rows; i++)
			pulls[i] -= columns[k * rows + i] * wish[k];
	dense_solve(normal, pulls, rows);
	for (int k = 0; k < freedoms; k++)
		stepper->steps[k] =
			dense_dot(columns + k * rows, pulls, rows) + (wish ? wish[k] : 0);
}

/* Takes away the freedoms that the steps would push through a limit. True if there were any. */
static bool
hold_at_limits(struct stepper *stepper, double *wish)
{
	const struct rig *rig = stepper->rig;
	bool any = false;

	for (const struct link *link = rig->links.items; link < rig->links.items + rig->links.count;
	     link++)
		for (int i = 0; i < link->own_freedoms && link->leader == NO_LINK; i++) {
			const int freedom = link->freedom + i;

			if (!(fabs(stepper->steps[freedom]) > 0) ||
			    !link_is_stopped(link, i, stepper->steps[freedom]))
				continue;
			memset(stepper->columns + freedom * stepper->rows, 0,
			       (size_t)stepper->rows * sizeof *stepper->columns);
			if (wish)
				wish[freedom] = 0;
			any = true;
		}
	return any;
}

void
stepper_plan(struct stepper *stepper, double damping, double *wish)
{
	double normal[6 * 6], pulls[6];

	jacobian_fill(stepper->rig, stepper->columns, stepper->rows);

	/* One goal that turns is the usual case, and gets loops of its own. */
	do
		if (stepper->rows == 6 && !wish)
			find_steps(stepper, normal, pulls, 6, damping + 1e-12, NULL);
		else
			find_steps(stepper, stepper->normal, stepper->pulls, stepper->rows,
			           damping + 1e-12, wish);
	while (hold_at_limits(stepper, wish));

	/* Rounding can ruin the steps of a rig that is both singular and vastly scaled. */
	if (!isfinite(dense_dot(stepper->steps, stepper->steps, stepper->freedoms)))
		memset(stepper->steps, 0, (size_t)stepper->freedoms * sizeof *stepper->steps);
}

void
stepper_move(struct stepper *stepper)
{
	rig_move(stepper->rig, stepper->steps);
	stepper_measure(stepper);
	stepper->step_count++;
}

void
stepper_save(struct stepper *stepper, enum slot slot)
{
	const struct rig *rig = stepper->rig;

	for (size_t i = 0; i < rig->links.count; i++)
		stepper->saved.items[slot * rig->links.count + i] = rig->links.items[i].setting;
}

void
stepper_restore(const struct stepper *stepper, enum slot slot)
{
	for (size_t i = 0; i < stepper->rig->links.count; i++)
		stepper->rig->links.items[i].setting = stepper_saved(stepper, slot)[i];
}

void
stepper_free(struct stepper *stepper)
{
	list_free(&stepper->numbers);
	list_free(&stepper->saved);
}

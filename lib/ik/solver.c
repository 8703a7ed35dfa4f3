#include "ik/solver.h"

#include <string.h>

#include "math/noise.h"

enum { MOST_STEPS = 100, PATIENCE = 2, RESTARTS_IF_TOO_FAR = 6 };

/* Of the squared error. */
#define DAMPING 0.05

/* A step that leaves more of the squared error than this is a poor one. */
#define POOR 0.85

/* The poses that are put by. */
enum slot { SLOT_START, SLOT_BEST, SLOT_BEFORE, SLOT_COUNT };

static void
save(struct solver *solver, const struct rig *rig, enum slot slot)
{
	for (size_t i = 0; i < rig->bones.count; i++)
		solver->saved.items[slot * rig->bones.count + i] = rig->bones.items[i].setting;
}

static void
restore(const struct solver *solver, struct rig *rig, enum slot slot)
{
	for (size_t i = 0; i < rig->bones.count; i++)
		rig->bones.items[i].setting = solver->saved.items[slot * rig->bones.count + i];
}

static inline double
dot(const double *a, const double *b, int count)
{
	double sum = 0;

#pragma GCC unroll 6
	for (int i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

/* Solves in place by Cholesky's method. Only the lower triangle is read. */
static inline __attribute__((always_inline)) void
solve_symmetric(double *matrix, double *values, int count)
{
#pragma GCC unroll 6
	for (int i = 0; i < count; i++) {
		double *row = matrix + i * count;

#pragma GCC unroll 6
		for (int j = 0; j < i; j++)
			row[j] = (row[j] - dot(row, matrix + j * count, j)) * matrix[j * count + j];
		row[i] = 1 / sqrt(fmax(row[i] - dot(row, row, i), 1e-30));
		values[i] = (values[i] - dot(row, values, i)) * row[i];
	}
	for (int i = count - 1; i >= 0; i--) {
		values[i] *= matrix[i * count + i];
		for (int j = 0; j < i; j++)
			values[j] -= matrix[i * count + j] * values[i];
	}
}

/* Of all the steps that do as well, this is the shortest. */
static inline __attribute__((always_inline)) void
find_steps(struct solver *solver, int rows, int freedoms, double damping)
{
#pragma GCC unroll 6
	for (int i = 0; i < rows; i++)
#pragma GCC unroll 6
		for (int j = 0; j <= i; j++) {
			double sum = i == j ? damping : 0;

			for (int k = 0; k < freedoms; k++)
				sum += solver->columns[k * rows + i] *
				       solver->columns[k * rows + j];
			solver->normal[i * rows + j] = sum;
		}
	memcpy(solver->pulls, solver->errors, (size_t)rows * sizeof *solver->pulls);
	solve_symmetric(solver->normal, solver->pulls, rows);
	for (int i = 0; i < freedoms; i++)
		solver->steps[i] = dot(solver->columns + i * rows, solver->pulls, rows);
}

/* Takes away the freedoms that the steps would push through a limit. True if there were any. */
static bool
hold_at_limits(struct solver *solver, const struct rig *rig)
{
	bool any = false;

	for (const struct bone *bone = rig->bones.items; bone < rig->bones.items + rig->bones.count;
	     bone++) {
		const double step = bone_freedoms(bone) == 1 && bone->leader == RIG_NONE
		                            ? solver->steps[bone->freedom]
		                            : 0;

		if ((step < 0 && bone->setting.value <= bone->min) ||
		    (step > 0 && bone->setting.value >= bone->max)) {
			memset(solver->columns + bone->freedom * solver->rows, 0,
			       (size_t)solver->rows * sizeof *solver->columns);
			any = true;
		}
	}
	return any;
}

static double
measure(struct solver *solver, struct rig *rig, struct residual *left)
{
	rig_pose(rig);
	return jacobian_errors(rig, solver->errors, left);
}

static double
take_step(struct solver *solver, struct rig *rig, double damping, struct residual *left)
{
	jacobian_fill(rig, solver->columns, solver->rows);

	/* One goal that turns is the usual case, and gets loops of its own. */
	do
		if (solver->rows == 6)
			find_steps(solver, 6, rig->freedom_count, damping + 1e-12);
		else
			find_steps(solver, solver->rows, rig->freedom_count, damping + 1e-12);
	while (hold_at_limits(solver, rig));
	jacobian_move(rig, solver->steps);
	return measure(solver, rig, left);
}

/* Takes bold steps, and gives up early. Returns the squared error. */
static double
dash(struct solver *solver, struct rig *rig, struct residual *left)
{
	double error = measure(solver, rig, left);

	for (int step = 0, poor = 0;
	     step < MOST_STEPS && poor < PATIENCE && !residual_is_met(*left); step++) {
		const double before = error;

		error = take_step(solver, rig, DAMPING * error, left);
		poor += !(error < POOR * before);
	}
	return error;
}

/* Takes only steps that help, until none does. */
static double
settle(struct solver *solver, struct rig *rig, struct residual *left)
{
	double error = measure(solver, rig, left), caution = 1;

	for (int step = 0; step < MOST_STEPS && caution < 1e6 && !residual_is_met(*left); step++) {
		save(solver, rig, SLOT_BEFORE);
		const double next = take_step(solver, rig, caution * error, left);

		if (!(next < error)) {
			restore(solver, rig, SLOT_BEFORE);
			measure(solver, rig, left);
			caution *= 4;
			continue;
		}
		if (next > error * (1 - 1e-12))
			return next;
		error = next;
		caution /= 2;
	}
	return error;
}

/* Moves each joint from where it is toward a random setting, by this share of the way. */
static void
scatter(struct solver *solver, struct rig *rig, uint64_t seed, double share)
{
	for (const struct bone *bone = rig->bones.items; bone < rig->bones.items + rig->bones.count;
	     bone++)
		for (int i = 0; i < bone_freedoms(bone) && bone->leader == RIG_NONE; i++) {
			const double random = noise_random(seed, bone->freedom + i),
				     unit = bone->type == JOINT_SLIDER ? 1 / rig->metre
			                                               : radians(1);
			const bool is_limited = bone_freedoms(bone) == 1;
			const double low = is_limited
			                           ? fmax((bone->min - bone->setting.value) * unit,
			                                  isfinite(bone->min) ? -2 * M_PI : -M_PI)
			                           : -2;
			const double high = is_limited
			                            ? fmin((bone->max - bone->setting.value) * unit,
			                                   isfinite(bone->max) ? 2 * M_PI : M_PI)
			                            : 2;

			solver->steps[bone->freedom + i] = share * (low + (high - low) * random);
		}
	jacobian_move(rig, solver->steps);
}

static bool
make_room(struct solver *solver, const struct rig *rig, struct error *err)
{
	const size_t rows = (size_t)jacobian_rows(rig), freedoms = (size_t)rig->freedom_count;

	if (!list_reserve(&solver->numbers, rows * (2 + rows + freedoms) + freedoms, err) ||
	    !list_reserve(&solver->saved, SLOT_COUNT * rig->bones.count, err))
		return false;
	solver->rows = (int)rows;
	solver->errors = solver->numbers.items;
	solver->pulls = solver->errors + rows;
	solver->normal = solver->pulls + rows;
	solver->columns = solver->normal + rows * rows;
	solver->steps = solver->columns + rows * freedoms;
	return true;
}

static int
count_restarts(const struct solver *solver, const struct rig *rig)
{
	for (size_t i = 0; i < rig->goals.count; i++)
		if (rig->goals.items[i].is_too_far && solver->restarts > RESTARTS_IF_TOO_FAR)
			return RESTARTS_IF_TOO_FAR;
	return solver->restarts;
}

bool
solver_run(struct solver *solver, struct rig *rig, uint64_t seed, struct residual *left,
           struct error *err)
{
	if (!make_room(solver, rig, err))
		return false;
	save(solver, rig, SLOT_START);

	/* A pose that misses too must be clearly better than the one at hand to be worth a jump. */
	double best = solver->roams ? dash(solver, rig, left) : 0.8 * settle(solver, rig, left);
	save(solver, rig, SLOT_BEST);
	for (int i = 0, count = count_restarts(solver, rig); i < count && !residual_is_met(*left);
	     i++) {
		restore(solver, rig, SLOT_START);
		scatter(solver, rig, noise_seed(seed, (uint64_t)i),
		        solver->roams ? 1 : fmin(0.05 * (i + 1), 1));
		const double error = dash(solver, rig, left);

		if (error < best) {
			best = error;
			save(solver, rig, SLOT_BEST);
		}
	}
	if (!residual_is_met(*left)) {
		restore(solver, rig, SLOT_BEST);
		settle(solver, rig, left);
	}
	return true;
}

void
solver_free(struct solver *solver)
{
	list_free(&solver->numbers);
	list_free(&solver->saved);
}

#include "spacetime/optimiser.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "spacetime/skyline.h"

enum { MOST_ROUNDS = 40, MOST_STEPS = 25, MOST_TRIES = 12, MOST_PASSES = 6 };

#define TOLERANCE 1e-6 /* of a constraint */
#define SETTLED 1e-5   /* a step that gains less than this share of the merit ends a round */
#define NUDGE 1e-7     /* of an unknown, to find slopes */
#define MOST_STIFFNESS 3e3

struct block {
	int read_count, reads[BLOCK_MOST_READS];
	struct rows rows;                /* at the present unknowns */
	double *slopes;                  /* of each row, along each unknown that is read */
	double shifts[BLOCK_MOST_ROWS];  /* the multipliers, as moves of the constraints */
	double offsets[BLOCK_MOST_ROWS]; /* the rows of the linear model, at a step of 0 */
	bool active[BLOCK_MOST_ROWS];
};

struct search {
	const struct problem *problem;
	struct block *blocks;
	struct skyline matrix;
	double *unknowns, *step, *trial;
	double stiffness; /* the root of the penalty on constraints */
	double damping;
};

static double *
slopes_of(const struct block *block, int row)
{
	return block->slopes + (size_t)row * (size_t)block->read_count;
}

static void
evaluate(const struct search *search, int block, const double *unknowns, struct rows *rows)
{
	rows->count = 0;
	search->problem->evaluate(search->problem->context, block, unknowns, rows);
}

static double
weight_of(const struct search *search, const struct block *block, int row)
{
	return block->rows.items[row].kind == ROW_COST ? 1 : search->stiffness;
}

static bool
is_slack(const struct block *block, int row, double value)
{
	return block->rows.items[row].kind == ROW_POSITIVE && value >= block->shifts[row];
}

/* What a row with this value adds to the augmented Lagrangian. */
static double
merit_of(const struct search *search, const struct block *block, int row, double value)
{
	const double miss = weight_of(search, block, row) * (value - block->shifts[row]);

	return is_slack(block, row, value) ? 0 : miss * miss;
}

/* How much the step changes a row of the linear model. */
static double
change_of(const struct search *search, const struct block *block, int row)
{
	const double *slopes = slopes_of(block, row);
	double sum = 0;

	for (int i = 0; i < block->read_count; i++)
		sum += slopes[i] * search->step[block->reads[i]];
	return sum;
}

/* Finds the rows and their slopes, and returns the merit. */
static double
linearise(struct search *search)
{
	double merit = 0;
	struct rows nudged;

	for (int b = 0; b < search->problem->block_count; b++) {
		struct block *block = &search->blocks[b];
		const struct row *rows = block->rows.items;

		evaluate(search, b, search->unknowns, &block->rows);
		for (int i = 0; i < block->read_count; i++) {
			double *unknown = &search->unknowns[block->reads[i]];
			const double kept = *unknown;

			*unknown += NUDGE;
			evaluate(search, b, search->unknowns, &nudged);
			*unknown = kept;
			for (int r = 0; r < nudged.count; r++)
				slopes_of(block, r)[i] =
					(nudged.items[r].value - rows[r].value) / NUDGE;
		}
		for (int r = 0; r < block->rows.count; r++)
			merit += merit_of(search, block, r, rows[r].value);
	}
	return merit;
}

/* Marks the rows that count after the step, and says whether any mark has changed. */
static bool
choose_active(struct search *search)
{
	bool changed = false;

	for (int b = 0; b < search->problem->block_count; b++) {
		struct block *block = &search->blocks[b];

		for (int r = 0; r < block->rows.count; r++) {
			const bool active = !is_slack(
				block, r, block->offsets[r] + change_of(search, block, r));

			changed |= active != block->active[r];
			block->active[r] = active;
		}
	}
	return changed;
}

static void
add_to_normal_equations(struct search *search, const struct block *block, int row)
{
	const double weight = weight_of(search, block, row), *slopes = slopes_of(block, row);
	const double miss = weight * (block->offsets[row] - block->shifts[row]);
	double weighted[BLOCK_MOST_READS];

	for (int i = 0; i < block->read_count; i++) {
		weighted[i] = weight * slopes[i];
		search->step[block->reads[i]] -= weighted[i] * miss;
	}
	skyline_add_square(&search->matrix, block->reads, weighted, block->read_count);
}

static void
clear_step(struct search *search)
{
	memset(search->step, 0, (size_t)search->problem->unknown_count * sizeof(double));
}

/* Finds the best step for the linear model, with the inequalities that this step runs into. */
static void
solve_model(struct search *search)
{
	for (int pass = 0; pass < MOST_PASSES && (choose_active(search) || pass == 0); pass++) {
		skyline_reset(&search->matrix, search->damping);
		clear_step(search);
		for (int b = 0; b < search->problem->block_count; b++)
			for (int r = 0; r < search->blocks[b].rows.count; r++)
				if (search->blocks[b].active[r])
					add_to_normal_equations(search, &search->blocks[b], r);
		skyline_solve(&search->matrix, search->step);
	}
}

/* Returns the true merit after the step, and moves the model so that it is right there. */
static double
try_step(struct search *search)
{
	double merit = 0;
	struct rows rows;

	for (int i = 0; i < search->problem->unknown_count; i++)
		search->trial[i] = search->unknowns[i] + search->step[i];
	for (int b = 0; b < search->problem->block_count; b++) {
		struct block *block = &search->blocks[b];

		evaluate(search, b, search->trial, &rows);
		for (int r = 0; r < rows.count; r++) {
			merit += merit_of(search, block, r, rows.items[r].value);
			block->offsets[r] = rows.items[r].value - change_of(search, block, r);
		}
	}
	return merit;
}

/* A straight step leaves a curved constraint, so one that fails is bent back and tried again. */
static double
propose(struct search *search, double merit)
{
	for (int b = 0; b < search->problem->block_count; b++)
		for (int r = 0; r < search->blocks[b].rows.count; r++)
			search->blocks[b].offsets[r] = search->blocks[b].rows.items[r].value;
	clear_step(search);
	solve_model(search);
	const double straight = try_step(search);
	if (straight < merit)
		return straight;
	solve_model(search);
	return try_step(search);
}

/* Takes one step of Levenberg and Marquardt's method. False if that gained next to nothing. */
static bool
descend(struct search *search)
{
	const double merit = linearise(search);

	for (int i = 0; i < MOST_TRIES; i++) {
		const double gain = merit - propose(search, merit);

		if (gain >= 0) {
			memcpy(search->unknowns, search->trial,
			       (size_t)search->problem->unknown_count * sizeof(double));
			search->damping = fmax(search->damping / 2, 1e-7);
			return gain > SETTLED * merit;
		}
		search->damping = fmin(search->damping * 5, 1e9);
	}
	return false;
}

static struct outcome
judge(struct search *search)
{
	struct outcome outcome = {0};

	for (int b = 0; b < search->problem->block_count; b++) {
		struct rows *rows = &search->blocks[b].rows;

		evaluate(search, b, search->unknowns, rows);
		for (const struct row *row = rows->items; row < rows->items + rows->count; row++) {
			const double miss = row->kind == ROW_ZERO ? fabs(row->value) : -row->value;

			if (row->kind == ROW_COST) {
				outcome.cost += miss * miss;
			} else if (miss > outcome.violation) {
				outcome.violation = miss;
				outcome.label = row->label;
			}
		}
	}
	outcome.feasible = outcome.violation < TOLERANCE && isfinite(outcome.cost);
	return outcome;
}

/* Hestenes and Powell's update of the multipliers, and then a penalty so many times stiffer. */
static void
tighten(struct search *search, double factor)
{
	for (int b = 0; b < search->problem->block_count; b++) {
		struct block *block = &search->blocks[b];

		for (int r = 0; r < block->rows.count; r++) {
			const struct row *row = &block->rows.items[r];

			block->shifts[r] =
				row->kind == ROW_COST || is_slack(block, r, row->value)
					? 0
					: (block->shifts[r] - row->value) / (factor * factor);
		}
	}
	search->stiffness *= factor;
}

/* A stiff penalty already outweighs any likely cost, and yet the constraints come no nearer. */
static bool
is_hopeless(const struct search *search, double violation, double before)
{
	return search->stiffness > 25 && violation * search->stiffness > 2 &&
	       violation > 0.8 * before;
}

static struct outcome
run(struct search *search)
{
	struct outcome outcome = {.violation = INFINITY};

	for (int round = 0; round < MOST_ROUNDS && !outcome.feasible; round++) {
		const double before = outcome.violation;

		for (int i = 0; i < MOST_STEPS && descend(search); i++)
			continue;
		outcome = judge(search);
		if (is_hopeless(search, outcome.violation, before))
			break;
		const bool is_slow = outcome.violation > before / 4;
		tighten(search, is_slow && search->stiffness < MOST_STIFFNESS ? 3 : 1);
	}
	return outcome;
}

static bool
prepare_block(struct search *search, int index, struct error *err)
{
	struct block *block = &search->blocks[index];

	block->read_count = search->problem->reads(search->problem->context, index, block->reads);
	skyline_couple(&search->matrix, block->reads, block->read_count);
	evaluate(search, index, search->unknowns, &block->rows);
	block->slopes = memory_new((size_t)block->rows.count * (size_t)block->read_count,
	                           sizeof(double), err);
	return block->slopes != NULL;
}

bool
optimise(const struct problem *problem, double *unknowns, struct outcome *outcome,
         struct error *err)
{
	struct search search = {
		.problem = problem,
		.blocks = memory_new((size_t)problem->block_count, sizeof(struct block), err),
		.step = memory_new((size_t)problem->unknown_count, sizeof(double), err),
		.trial = memory_new((size_t)problem->unknown_count, sizeof(double), err),
		.stiffness = problem->stiffness,
		.damping = 1,
	};
	bool ready = search.blocks && search.step && search.trial &&
	             skyline_make(&search.matrix, problem->unknown_count, err);

	search.unknowns = unknowns;
	for (int b = 0; ready && b < problem->block_count; b++)
		ready = prepare_block(&search, b, err);
	if (ready)
		*outcome = run(&search);
	for (int b = 0; search.blocks && b < problem->block_count; b++)
		free(search.blocks[b].slopes);
	free(search.blocks);
	free(search.step);
	free(search.trial);
	skyline_free(&search.matrix);
	return ready;
}

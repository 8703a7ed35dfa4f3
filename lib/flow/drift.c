/* Least squares, weighted again and again with less patience for the cells that disagree. */
#include "flow/patches.h"
#include "math/mat3.h"

enum { ROUNDS = 9, SHIFT_ROUNDS = 4, MOST_CELLS = 4000 };

/* In pixels: the disagreement that the first round bears, and a motion that counts as none. */
#define PATIENCE 24.0
#define NEGLIGIBLE 0.03f

/* The firmness of a patch that has half the say of the firmest. */
#define FIRM 1e-4

struct equations {
	struct mat3 matrix;
	struct vec3 sides[2];
};

/* About that of its vaguest direction. */
static double
least_firmness(const struct plane firmness[3], int column, int row)
{
	const double xx = plane_row(&firmness[0], row)[column],
		     xy = plane_row(&firmness[1], row)[column],
		     yy = plane_row(&firmness[2], row)[column];

	return fmax(xx * yy - xy * xy, 0) / (fabs(xx + yy) + 1e-12) + 1e-7;
}

static struct equations
gather(const struct flow *flow, const struct drift *drift, double patience)
{
	const struct plane *firmness = flow->firmness;
	const int step = 1 + (int)sqrt((double)firmness->width * firmness->height / MOST_CELLS);
	struct equations sums = {0};

	for (int row = 0; row < firmness->height; row += step)
		for (int column = 0; column < firmness->width; column += step) {
			const struct vec3 at = vec3(1, (column + 0.5) / drift->middle[0] - 1,
			                            (row + 0.5) / drift->middle[1] - 1);
			const double x = plane_row(&flow->back[0], row)[column],
				     y = plane_row(&flow->back[1], row)[column];
			const double off[] = {x - drift_at(drift, 0, column, row),
			                      y - drift_at(drift, 1, column, row)};
			const double doubt =
				1 + (off[0] * off[0] + off[1] * off[1]) / (patience * patience);
			const double firm = least_firmness(firmness, column, row),
				     weight = firm / ((firm + FIRM) * doubt * doubt);

			sums.matrix = mat3_step(sums.matrix, mat3_outer(at, at), weight);
			sums.sides[0] = vec3_step(sums.sides[0], at, weight * x);
			sums.sides[1] = vec3_step(sums.sides[1], at, weight * y);
		}
	return sums;
}

/* `stiffness` holds back all but a shift. */
static void
solve(struct drift *drift, struct equations sums, double stiffness)
{
	const struct mat3 matrix = mat3_step(sums.matrix, mat3_diagonal(vec3(0, 1, 1)),
	                                     stiffness * sums.matrix.rows[0].x);

	for (int axis = 0; axis < 2 && mat3_determinant(matrix) > 0; axis++)
		vec3_store_floats(drift->terms[axis],
		                  mat3_apply(mat3_inverse(matrix), sums.sides[axis]));
}

struct drift
flow_drift(const struct flow *flow)
{
	struct drift drift = {
		.middle = {(float)flow->firmness->width / 2, (float)flow->firmness->height / 2}};

	for (int round = 0; round < ROUNDS; round++)
		solve(&drift, gather(flow, &drift, ldexp(PATIENCE, -round)),
		      round < SHIFT_ROUNDS ? 1e6 : 1e-4);
	for (int axis = 0; axis < 2; axis++)
		for (int i = 0; i < 3; i++)
			if (fabsf(drift.terms[axis][i]) < NEGLIGIBLE)
				drift.terms[axis][i] = 0;
	return drift;
}

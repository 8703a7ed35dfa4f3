/* Matching the patch around each cell of one level, and the motion that most of them share. */
#pragma once

#include "base/simd.h"
#include "flow/flow.h"

/* An affine motion: for x and for y, its value at the middle and its change to the far edges. */
struct drift {
	float terms[2][3];
	float middle[2];
};

static inline float
drift_at(const struct drift *drift, int axis, int column, int row)
{
	const float *terms = drift->terms[axis];

	return terms[0] + terms[1] * (((float)column + 0.5f) / drift->middle[0] - 1) +
	       terms[2] * (((float)row + 0.5f) / drift->middle[1] - 1);
}

/* Fits one to `back`, by `firmness`, ignoring what moves otherwise. A negligible part is made 0. */
struct drift flow_drift(const struct flow *flow);

/* Makes `back` the drift wherever that will do, and smooths it wherever the patches are unsure. */
bool flow_settle(struct flow *flow, const struct drift *drift, struct error *err);

/* Fills `found`, `misfit` and `firmness`, starting from `back` of the next level up, if any. */
SIMD_DECLARE(void, flow_search, (const struct flow *flow, int level));

/* Fills `spare` with the misfit that the drift would have, less what chance allows. */
SIMD_DECLARE(void, flow_try_drift, (const struct flow *flow, const struct drift *drift));

/* One jump of a figure, planned from how the scene stands, and then played at any time. */
#pragma once

#include "spacetime/figure.h"
#include "spacetime/leap.h"

struct plan {
	struct figure figure;
	struct leap leap;
	double unknowns[LEAP_MOST_UNKNOWNS];

	/* In the space of the figure's parent, as it was. */
	struct affine inward; /* from the world */
	struct vec3 from, to;
	struct quat rotation;

	struct vec3 start; /* of the figure's node, in the world */
	double swivel;     /* radians about the vertical, which bring the goal into its plane */
};

/*
 * Studies a jump record of a posed scene, for a figure that sets out from `from`, and says how many
 * seconds it takes. No error here is located.
 */
bool plan_prepare(struct plan *plan, const struct scene *scene, const struct thing *record,
                  struct vec3 from, double *duration, struct error *err);

/* Finds the motion of one that is prepared, and says how many seconds it is in the air. */
bool plan_solve(struct plan *plan, double *flight, struct error *err);

/* Poses the figure as it is so many seconds from the start. */
bool plan_play(const struct plan *plan, struct scene *scene, struct thing *top, double seconds,
               struct error *err);

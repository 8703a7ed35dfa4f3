#include "math/spring.h"

#include <math.h>

static struct spring_step
twice(struct spring_step step)
{
	struct spring_step both;

	for (int i = 0; i < 2; i++)
		for (int k = 0; k < 3; k++)
			both.terms[i][k] = step.terms[i][0] * step.terms[0][k] +
			                   step.terms[i][1] * step.terms[1][k] +
			                   (k == 2 ? step.terms[i][2] : 0);
	return both;
}

/* Taylor's series over a short time, which is then doubled until it is the whole. */
struct spring_step
spring_step_for(double stiffness, double viscosity, double seconds)
{
	const int halvings =
		(int)fmax(ceil(log2(4 * seconds * (sqrt(stiffness) + viscosity) + 1)), 0);
	const double time = ldexp(seconds, -halvings);
	struct spring_step step = {{{1, 0, 0}, {0, 1, 0}}};

	for (int k = 0; k < 3; k++) {
		double term[] = {k == 0, k == 1, k == 2};

		for (int order = 1; order <= 14; order++) {
			const double speed = term[1],
				     force = term[2] - stiffness * term[0] - viscosity * speed;

			step.terms[0][k] += term[0] = speed * time / order;
			step.terms[1][k] += term[1] = force * time / order;
			term[2] = 0;
		}
	}
	for (int i = 0; i < halvings; i++)
		step = twice(step);
	return step;
}

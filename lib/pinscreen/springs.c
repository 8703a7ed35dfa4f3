#include "pinscreen/springs.h"

enum { MOST_STEPS = 256, DEVELOPING_STEPS = 8 };

/* The share of a zigzag among the pins that the links may take out in a step. */
#define MOST_GAIN 0.4

static void
list_neighbours(struct springs *springs, const struct lattice *lattice, int row)
{
	ptrdiff_t *next = springs->neighbours[row];

	*next++ = -1;
	*next++ = 1;
	for (int down = -1; down <= 1; down += 2) {
		const double off = lattice_shift(lattice, row) - lattice_shift(lattice, row + down);
		const int each = springs->law.links / 2 - 1,
			  first = each == 2 ? (int)floor(off) : (int)round(off) - each / 2;

		for (int i = 0; i < each; i++)
			*next++ = down * springs->strain.stride + first + i;
	}
}

bool
springs_prepare(struct springs *springs, const struct spring_law *law,
                const struct lattice *lattice, int threads, struct error *err)
{
	*springs = (struct springs){
		.law = *law, .period = lattice_period(lattice), .threads = threads};
	if (!planes_resize(&springs->depth, 1, lattice->columns, lattice->rows, err) ||
	    !planes_resize(&springs->speed, 1, lattice->columns, lattice->rows, err) ||
	    !planes_resize(&springs->strain, 1, lattice->columns, lattice->rows, err))
		return false;
	for (int row = 0; row < springs->period; row++)
		list_neighbours(springs, lattice, row);
	springs_reset(springs);
	return true;
}

void
springs_reset(struct springs *springs)
{
	plane_fill(&springs->depth, (float)springs->law.rest);
	plane_fill(&springs->speed, 0);
}

/* How many times too strong the links are for this step. A spring that rings within it is too. */
static double
excess_of(const struct spring_law *law, const struct spring_step *step, double seconds)
{
	const double gain = 1.5 * fmax(law->links, 8.0 / 3) *
	                    (law->link_stiffness * step->terms[0][2] +
	                     law->link_viscosity * fabs(step->terms[1][2]));
	const double ringing =
		sqrt(fmax(law->stiffness - law->viscosity * law->viscosity / 4, 0)) * seconds;

	return law->links == 0 ? 0 : ringing > 1 ? INFINITY : gain / MOST_GAIN;
}

static void
plan_steps(struct springs *springs, double seconds, const struct error *err)
{
	const struct spring_law *law = &springs->law;
	double excess;

	springs->steps = law->develop > 0 ? DEVELOPING_STEPS : 1;
	for (;; springs->steps += 1 + springs->steps / 16) {
		springs->step =
			spring_step_for(law->stiffness, law->viscosity, seconds / springs->steps);
		excess = excess_of(law, &springs->step, seconds / springs->steps);
		if (excess <= 1 || springs->steps >= MOST_STEPS)
			break;
	}
	if (excess > 1 && springs->seconds == 0)
		error_warn(
			err, NOWHERE,
			"the links are too stiff to follow at this frame rate, and were weakened");
	const double share = 1 / fmax(excess, 1);
	const double lead = fmin(springs->step.terms[0][2] / fabs(springs->step.terms[1][2]),
	                         seconds / springs->steps);

	springs->seconds = seconds;
	springs->pulls[0] = (float)(share * law->link_stiffness);
	springs->pulls[1] = (float)(share * (law->link_viscosity + law->link_stiffness * lead));
	springs->give =
		law->develop > 0 ? (float)(1 - exp2(-seconds / springs->steps / law->develop)) : 1;
}

void
springs_advance(struct springs *springs, const struct plane *markers, double seconds,
                const struct error *err)
{
	if (springs->law.is_physical && seconds != springs->seconds)
		plan_steps(springs, seconds, err);
	for (int i = 0; i < (springs->law.is_physical ? springs->steps : 1); i++)
		SIMD_PICK(springs_take_step)(springs, markers);
}

void
springs_free(struct springs *springs)
{
	planes_free(&springs->depth, 1);
	planes_free(&springs->speed, 1);
	planes_free(&springs->strain, 1);
}

/*
 * Constraints are springs, as stiff as a substep allows (Catto 2024). The little that they give is
 * what damps a chain or a stack, whose impulses take many substeps to pass along it.
 */
#pragma once

#include <math.h>

struct softness {
	double rate; /* at which an error is closed */
	double give; /* the speed that an impulse takes off that, for a kilogram */
	double inverse_step;
};

/* A quarter of a cycle in a substep, at six times the critical damping. */
static inline struct softness
softness_of(double substep)
{
	const double turn = M_PI / 2, both = 2 * 6 + turn;

	return (struct softness){turn / both / substep, 1 / (turn * both), 1 / substep};
}

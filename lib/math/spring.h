/* A unit of mass on a damped spring, solved exactly for a steady force. */
#pragma once

/* What a step makes of its distance from rest, its speed and the force: the first two again. */
struct spring_step {
	double terms[2][3];
};

struct spring_step spring_step_for(double stiffness, double viscosity, double seconds);

/* From options and presets to the coefficients of the springs. */
#include "pinscreen/springs.h"

#define USUAL_REMANENCE 0.5
#define USUAL_GRAIN 0.3

/* A pin that is not to ring has at least this damping ratio, and stops in 1/STOPPING seconds. */
#define DEAD 3.0
#define STOPPING 40.0

/* Distances are shares of the screen's width, so that a preset suits any number of pins. */
struct effect {
	double remanence;
	double ratio; /* of damping; 0 for a pin that does not ring */
	double rest, develop;
	double ripple; /* the speed of waves */
	double smooth; /* how far their detail is lost in a second */
	double spread; /* how far a mark diffuses in a second */
	double grain;
};

static const struct effect plain = {.remanence = USUAL_REMANENCE, .grain = USUAL_GRAIN};
static const struct effect effects[] = {
	[PRESET_SAND] = {.remanence = 10, .rest = 0.18, .spread = 0.002, .grain = 0.5},
	[PRESET_BLOTTER] = {.remanence = 20, .spread = 0.018, .grain = 0.4},
	[PRESET_DEVELOP] = {.remanence = 3, .develop = 0.8, .grain = USUAL_GRAIN},
	[PRESET_WATER] = {.remanence = 0.065,
                          .ratio = 0.085,
                          .rest = 0.24,
                          .ripple = 0.05,
                          .smooth = 0.003,
                          .grain = 0.2},
	[PRESET_BLUR] = {.remanence = 0.12, .spread = 0.018, .grain = USUAL_GRAIN},
};

/* The radians of its undamped swing that pass while a released pin goes half way back. */
static double
half_way_angle(double ratio)
{
	double low = 0, high = 2 + 2 * ratio;

	for (int i = 0; i < 50; i++)
		*(spring_step_for(1, 2 * ratio, (low + high) / 2).terms[0][0] > 0.5 ? &low
		                                                                    : &high) =
			(low + high) / 2;
	return low;
}

static void
set_remanence(struct spring_law *law, double seconds, double ratio)
{
	law->stiffness = 0;
	law->viscosity = STOPPING;
	if (seconds == 0 || isinf(seconds))
		return;
	if (ratio == 0)
		ratio = fmax(DEAD, sqrt(STOPPING * seconds / (4 * M_LN2)));
	const double frequency = half_way_angle(ratio) / fmax(seconds, 1e-9);

	law->stiffness = frequency * frequency;
	law->viscosity = 2 * ratio * frequency;
}

static bool
says_any(const struct pin_params *params)
{
	const double numbers[] = {params->remanence, params->mass,           params->stiffness,
	                          params->viscosity, params->link_stiffness, params->link_viscosity,
	                          params->develop,   params->links,          params->preset};

	for (size_t i = 0; i < COUNT_OF(numbers); i++)
		if (numbers[i] != PIN_UNSAID)
			return true;
	return false;
}

/* The sum over a pin's links of their squared lengths along a row, in cells, halved. */
static double
spread_of(int links)
{
	return links == 8 ? 3 : links == 6 ? 1.5 : 1;
}

struct spring_law
spring_law_for(const struct pin_params *params, const struct lattice *lattice)
{
	const struct effect *effect =
		params->preset == PRESET_NONE ? &plain : &effects[params->preset];
	const double mass = pin_or(params->mass, 1),
		     remanence = pin_or(params->remanence, effect->remanence);
	struct spring_law law = {
		.is_physical = says_any(params) && remanence > 0,
		.links = (int)pin_or(params->links, lattice->type == LATTICE_HEXAGONAL ? 6 : 8),
		.rest = pin_or(params->rest, effect->rest),
		.develop = pin_or(params->develop, effect->develop),
		.grain = pin_or(params->grain, effect->grain),
	};
	const double fineness = (double)lattice->columns * lattice->columns / spread_of(law.links);

	set_remanence(&law, remanence, effect->ratio);
	if (params->stiffness != PIN_UNSAID) {
		law.stiffness = params->stiffness / mass;
		law.viscosity = 2 * sqrt(law.stiffness);
	}
	if (params->viscosity != PIN_UNSAID)
		law.viscosity = params->viscosity / mass;
	law.link_stiffness = pin_or(params->link_stiffness,
	                            mass * fineness *
	                                    (effect->ripple * effect->ripple +
	                                     law.viscosity * effect->spread * effect->spread / 2)) /
	                     mass;
	law.link_viscosity =
		pin_or(params->link_viscosity, mass * fineness * effect->smooth * effect->smooth) /
		mass;
	if (law.link_stiffness + law.link_viscosity == 0)
		law.links = 0;
	return law;
}

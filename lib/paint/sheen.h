/*
 * The sheen of cloth: light on fibres that stand up from it (Estevez and Kulla 2017, with the
 * masking of Neubelt and Pettineo 2013). What they reflect is taken from the surface beneath.
 */
#pragma once

#include <math.h>

enum { SHEEN_STEPS = 16 };

/* Smoother fibres than this would shine in a rim too thin to sample. */
#define SHEEN_SMOOTHEST 0.2f

/* The share of light that the lobe reflects, by roughness and the square root of the eye's cosine.
 */
struct sheen_table {
	float albedos[SHEEN_STEPS][SHEEN_STEPS];
};

void sheen_measure(struct sheen_table *table);

/* It may be over 1 at a graze, and then the lobe must be scaled down. */
float sheen_albedo(const struct sheen_table *table, float roughness, float to_eye);

/* The BRDF times pi, from the cosines of the normal with the half vector, the lamp and the eye. */
static inline float
sheen_lobe(float roughness, float to_half, float to_lamp, float to_eye)
{
	const float least = roughness > SHEEN_SMOOTHEST ? roughness : SHEEN_SMOOTHEST;
	const float power = 1 / (least * least), rest = 1 - to_half * to_half;

	return rest > 0 ? (2 + power) * powf(rest, power / 2) /
	                          (8 * (to_lamp + to_eye - to_lamp * to_eye) + 1e-6f)
	                : 0;
}

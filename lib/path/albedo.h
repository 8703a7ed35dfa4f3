/*
 * How much light leaves a rough surface after meeting just one facet. The rest would come out after
 * more, and is made up for by scaling (Turquin 2019).
 */
#pragma once

#include "base/simd.h"

enum { ALBEDO_STEPS = 24, ALBEDO_GLASSES = 12 };

/* Glasses are spaced evenly in (eta - 1) / (eta + 1), this far either way. */
#define ALBEDO_CONTRAST 0.55f

/* By roughness, and by the square root of the eye's cosine: all the light, and its grazing part. */
typedef float albedo_table[ALBEDO_STEPS][ALBEDO_STEPS][2];

struct albedos {
	albedo_table mirror, glasses[ALBEDO_GLASSES];
};

SIMD_DECLARE(void, albedos_measure_mirror, (struct albedos * albedos));
SIMD_DECLARE(void, albedos_measure_glasses, (struct albedos * albedos));

/* Finds the feet of a scene, and the figures that they belong to. */
#pragma once

#include "anim/skeleton.h"
#include "feet/plant.h"
#include "feet/walker.h"

/*
 * Takes the ankles that are asked for, or else those that names or the body's form show. None is
 * an error. The skeleton must be measured and outlive the walkers; the scene is its declarations.
 */
bool census_take(walker_list *walkers, const struct plant_params *params,
                 const struct skeleton *skeleton, const struct scene *scene, struct error *err);

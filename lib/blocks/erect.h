/* A solution as a scene. */
#pragma once

#include "blocks/solution.h"
#include "scene/scene.h"

/*
 * Fills an empty scene, and settles it: a camera for each photograph, under its name and with it as
 * a texture; a mesh for each block; and if `ground` is above 0, a floor that reaches so far out.
 */
bool solution_erect(const struct solution *solution, struct scene *scene, double ground,
                    struct error *err);

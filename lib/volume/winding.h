/* Which points are inside a closed mesh. */
#pragma once

#include "volume/box_tree.h"

/*
 * How many more faces a ray along x leaves by than enters by: 0 from outside. `way` is 1 or -1, and
 * the tree is of the same mesh and map. A face whose edge the ray meets exactly is missed.
 */
int winding_count(const struct box_tree *tree, const struct mesh *mesh, const struct affine *map,
                  struct vec3 from, int way);

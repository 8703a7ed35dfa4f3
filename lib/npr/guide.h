/* The guide lines that a user draws, near which a drawing keeps its shading. */
#pragma once

#include "plane/plane.h"

/*
 * Gives the plane the size of the picture at that path, and 1 on its lines. Those are whichever of
 * light and dark there is less of, or else what is opaque.
 */
bool guide_load(struct plane *guide, const char *path, struct error *err);

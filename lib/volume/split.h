/* How the faces of a hierarchy are divided among its branches. */
#pragma once

#include "volume/hierarchy.h"

/* Fills in `faces` and `branches`. */
bool split_faces(struct hierarchy *tree, const struct mesh *mesh, struct error *err);

/* Bounding volumes as triangles, to be drawn. */
#pragma once

#include "geom/mesh_buffer.h"
#include "volume/volume.h"

/* Adds the vertices and faces of a mapped volume. Only a sphere's are meant to be smooth. */
bool volume_add_facets(struct mesh_buffer *buffer, const union volume *volume,
                       enum volume_kind kind, const struct affine *map, struct error *err);

/* The shapes that are generated in files of their own. Each fills an empty buffer; errors are not
 * located. */
#pragma once

#include "geom/mesh_buffer.h"
#include "scene/thing.h"

bool form_pane(struct mesh_buffer *buffer, const struct thing *pane, struct error *err);

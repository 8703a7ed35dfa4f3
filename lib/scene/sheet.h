/* The points of a cloth or a rope, in its own space: what is simulated, not what is drawn. */
#pragma once

#include "geom/mesh_buffer.h"
#include "scene/thing.h"

enum fabric {
	FABRIC_SILK,
	FABRIC_NYLON,
	FABRIC_COTTON,
	FABRIC_JERSEY,
	FABRIC_WOOL,
	FABRIC_DENIM,
	FABRIC_CANVAS,
	FABRIC_LEATHER
};
enum rope_type { ROPE_CORD, ROPE_LAID, ROPE_CHAIN };

/*
 * Replaces the buffer's contents with a cloth as it was cut, with faces and uvs but no normals; or
 * with the ends of a rope's links, and no faces. Errors are not located.
 */
bool sheet_cut(struct mesh_buffer *buffer, const struct thing *thing, struct error *err);

/* The same, where its `vertices` have it now. */
bool sheet_place(struct mesh_buffer *buffer, const struct thing *thing, struct error *err);

/* Of the straight spans that join so many points. */
double sheet_line_length(const float *points, size_t count);

/* Of a rope, and the width of a chain's link over 2. */
double sheet_rope_radius(const struct thing *rope);

/* Moving a mesh with a skeleton, and with morph targets. */
#pragma once

#include "geom/mesh_buffer.h"

/* Borrowed arrays of `width` items a vertex. Weights count in proportion to their sum. */
struct influences {
	const uint32_t *bones;
	const float *weights;
	size_t width;
};

/* Blends each vertex's bones' maps from rest to pose. One with no weight stays where it is. */
void skinning_linear(struct mesh_buffer *buffer, const struct influences *influences,
                     const struct affine *palette);

/*
 * Blends their rigid parts as dual quaternions, so that a joint keeps its volume, and any stretch
 * before that as a matrix (Kavan, Collins, Zara and O'Sullivan 2008).
 */
bool skinning_dual(struct mesh_buffer *buffer, const struct influences *influences,
                   const struct affine *palette, size_t bone_count, struct error *err);

/* Borrowed offsets for `count` vertices. Either of the first two may be NULL. */
struct morph {
	const float *offsets, *normals;
	const uint32_t *indices; /* which vertices; NULL for all in order */
	size_t count;
};

void skinning_morph(struct mesh_buffer *buffer, const struct morph *morph, float weight);

/* A part of a skeleton, in the mesh's space. */
struct segment {
	struct vec3 from, to;
	uint32_t bone;
};

enum { WEIGHTS_WIDTH = 4 };

/* Owned influences, WEIGHTS_WIDTH a vertex. Empty when zeroed. */
struct weights {
	uint32_t *bones;
	float *weights;
};

/*
 * Gives each vertex to the nearest segment beneath the surface, and blends over the surface, not
 * through the air, for about a limb's thickness. There must be a segment.
 */
bool weights_find(struct weights *weights, const struct mesh *mesh, const struct segment *segments,
                  size_t count, struct error *err);

void weights_free(struct weights *weights);

/*
 * A cloud of billboards or points, smeared over a grid. The camera sees the puffs themselves; the
 * grid is what lights them, casts their shadows, and shows them to rays that have bounced.
 * Positions are from the eye's anchor, and colours are linear RGB.
 */
#pragma once

#include "base/simd.h"
#include "shot/lighting.h"

/* It hides as much as a disc of its radius and opacity would, and gives off as much light. */
struct puff {
	float at[3], radius;
	float color[3], opacity;
	float glow[3];
};

static inline bool
puff_shows(const struct puff *puff)
{
	return puff->radius > 0 &&
	       puff->opacity + puff->glow[0] + puff->glow[1] + puff->glow[2] > 0;
}

/* Rows of four, for lanes_gather_rows. Amounts are for the length of one cell. */
struct fog_node {
	float radiance[3], density; /* the light that it adds to a ray, and its optical depth */
	float scatter[3];           /* its colour times that depth */
	float escape;               /* the share of its own light that gets out of the fog */
	float light[3], brightness; /* what a white puff shows there, and the sum of the three */
	float lean[4];              /* toward where that comes from, times the sum */
};

/* Empty when zeroed. Nodes count along x first. Those on the outside are empty. */
struct fog {
	float origin[3], cell;
	int size[3];
	bool is_dense, glows; /* anywhere */
	/* Which lights other things for it, or NULL; left to the caller. */
	const struct lamp *ember;
	float glow_share; /* of all its radiance, once it has settled */
	LIST(struct fog_node) nodes;
	LIST(float) densities; /* the nodes' once more, packed close */
};

/* Builds it afresh, unlit. */
bool fog_build(struct fog *fog, const struct puff *puffs, size_t count, struct error *err);

/* What a white puff shows by the sky alone, from +x, -x, +y, -y, +z and -z. Each is a sixth. */
struct fog_sky {
	float sides[6][3];
};

SIMD_DECLARE(void, fog_measure_sky, (struct fog_sky * sides, const struct sky *sky));

/* Starts its lighting, and finds each node's `escape`. */
void fog_add_sky(struct fog *fog, const struct fog_sky *sky);

/* A ball whose `color` is its radiance, and which gives the light that escapes; false for none. */
bool fog_find_ember(const struct fog *fog, struct lamp *ember);

/* Ends its lighting: the light that it scatters is added to its radiance. */
void fog_settle(struct fog *fog);

/* The light on a puff, and a vector toward its source that is short if it comes from all round. */
void fog_light_at(const struct fog *fog, const float at[3], float light[3], float lean[3]);

void fog_free(struct fog *fog);

/* Where a node stands. */
static inline void
fog_place(const struct fog *fog, size_t node, float at[3])
{
	for (int axis = 0; axis < 3; axis++) {
		at[axis] = fog->origin[axis] + fog->cell * (float)(node % (size_t)fog->size[axis]);
		node /= (size_t)fog->size[axis];
	}
}

/* Light that is scattered is not lost, so a white fog lets it further in than a black one. */
static inline float
fog_stopping(const struct fog_node *node)
{
	const float albedo = (node->scatter[0] + node->scatter[1] + node->scatter[2]) /
	                     (3 * node->density + 1e-30f);

	return 1 - 0.8f * (albedo < 1 ? albedo : 1);
}

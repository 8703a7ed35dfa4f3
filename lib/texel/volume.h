/*
 * The reference volume (Neyret 1995): a texel's content as a sparse octree, at every level of
 * detail. Each node is a brick of voxels, and its children are bricks of twice the detail.
 */
#pragma once

#include "math/quartet.h"
#include "texel/sample.h"

/*
 * The surface in a unit of volume. Its normals are an ellipsoid, as in SGGX (Heitz and others
 * 2015): the sum of area × n nᵀ. All the terms are sums over area, so that filtering is averaging.
 * A face of a closed shape blocks only from the front. It counts as half a face, and has a `front`,
 * its normal, which adds that half from one side and takes it from the other.
 */
enum voxel_term {
	VOXEL_XX,
	VOXEL_YY,
	VOXEL_ZZ,
	VOXEL_XY,
	VOXEL_XZ,
	VOXEL_YZ,
	VOXEL_FRONT,
	VOXEL_RED = VOXEL_FRONT + 3,
	VOXEL_TERMS = VOXEL_RED + 3
};

#define VOXEL_AREA(terms) ((terms)[VOXEL_XX] + (terms)[VOXEL_YY] + (terms)[VOXEL_ZZ])

union voxel {
	float terms[VOXEL_TERMS];
	quartet quartets[VOXEL_TERMS / 4];
};

/* Values are at the corners of a brick's cells, so each brick can be read alone. */
enum { BRICK_CELLS = 4, BRICK_SIDE = BRICK_CELLS + 1, VOLUME_MOST_DEPTH = 6, VOLUME_FLOORS = 8 };

struct brick {
	union voxel voxels[BRICK_SIDE * BRICK_SIDE * BRICK_SIDE];
};

#define BRICK_INDEX(x, y, z) (((z)*BRICK_SIDE + (y)) * BRICK_SIDE + (x))

/*
 * The first nodes. The void is empty, and is its own children. The floors are level -1, coarser
 * than the root: each height, averaged all across.
 */
enum { VOLUME_VOID, VOLUME_FLOOR_BRICK, VOLUME_ROOT };

struct octant {
	uint32_t children[8];
};

/* Empty when zeroed. */
struct texel_volume {
	int depth; /* of the finest level; the root's is 0 */
	LIST(struct octant) nodes;
	LIST(struct brick) bricks; /* beside those */

	/* For each level: from 0 where voxels hold specks of surface, to 1 for a sheet. */
	float solidity[VOLUME_MOST_DEPTH + 1];
	float wholeness; /* the same for the floors, and the least for any level */
	bool has_fronts;
};

/* It has at least so many cells a side. What is outside the unit cube is left out. */
bool texel_volume_build(struct texel_volume *volume, const struct texel_content *content,
                        int resolution, struct error *err);

void texel_volume_free(struct texel_volume *volume);

static inline void
voxel_add(union voxel *sum, const union voxel *voxel, float weight)
{
#pragma GCC unroll 3
	for (int i = 0; i < VOXEL_TERMS / 4; i++)
		sum->quartets[i] += voxel->quartets[i] * weight;
}

static inline struct vec3
voxel_apply(const union voxel *voxel, struct vec3 v)
{
	const float *t = voxel->terms;

	return vec3(t[VOXEL_XX] * v.x + t[VOXEL_XY] * v.y + t[VOXEL_XZ] * v.z,
	            t[VOXEL_XY] * v.x + t[VOXEL_YY] * v.y + t[VOXEL_YZ] * v.z,
	            t[VOXEL_XZ] * v.x + t[VOXEL_YZ] * v.y + t[VOXEL_ZZ] * v.z);
}

/*
 * An ellipsoid gives the root of the mean square of a cosine, where the mean is wanted. This is
 * their ratio, which is exact for a sheet, a fibre and a ball. There must be some area.
 */
#define VOXEL_MEAN_SHARE(t)                                                                   \
	(0.8f + 0.2f *                                                                        \
	                ((t)[VOXEL_XX] * (t)[VOXEL_XX] + (t)[VOXEL_YY] * (t)[VOXEL_YY] +      \
	                 (t)[VOXEL_ZZ] * (t)[VOXEL_ZZ] +                                      \
	                 2 * ((t)[VOXEL_XY] * (t)[VOXEL_XY] + (t)[VOXEL_XZ] * (t)[VOXEL_XZ] + \
	                      (t)[VOXEL_YZ] * (t)[VOXEL_YZ])) /                               \
	                (VOXEL_AREA(t) * VOXEL_AREA(t)))

static inline float
voxel_mean_share(const union voxel *voxel)
{
	return VOXEL_MEAN_SHARE(voxel->terms);
}

/* The optical depth of a step through it, as the mean of both ways. */
static inline double
voxel_depth(const union voxel *voxel, struct vec3 step)
{
	const double square = VOXEL_AREA(voxel->terms) * vec3_dot(step, voxel_apply(voxel, step));

	return square > 1e-12 ? sqrt(square) * voxel_mean_share(voxel) : 0;
}

/* The depth of the empty octant around a brick of some level, or 0 if that brick is there. */
static inline int
texel_volume_void(const struct texel_volume *volume, int level, uint32_t path)
{
	uint32_t node = VOLUME_ROOT;

	for (int depth = 1; depth <= level; depth++, path >>= 3)
		if ((node = volume->nodes.items[node].children[path & 7]) == VOLUME_VOID)
			return depth;
	return 0;
}

/* `path` has three bits for each child on the way, with the root's lowest. */
static inline const struct brick *
texel_volume_brick(const struct texel_volume *volume, int level, uint32_t path)
{
	uint32_t node = level < 0 ? VOLUME_FLOOR_BRICK : VOLUME_ROOT;

	for (int depth = 1; depth <= level; depth++, path >>= 3)
		node = volume->nodes.items[node].children[path & 7];
	return &volume->bricks.items[node];
}

static inline union voxel *
texel_volume_floors(const struct texel_volume *volume)
{
	return volume->bricks.items[VOLUME_FLOOR_BRICK].voxels;
}

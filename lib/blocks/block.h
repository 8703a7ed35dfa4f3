/* A box, a wedge or a pyramid: the solid between two level rectangles. */
#pragma once

#include "blocks/sum.h"
#include "math/quat.h"

enum block_kind { BLOCK_BOX, BLOCK_WEDGE, BLOCK_PYRAMID };

/* The low and the high side along x, then y, then z. */
enum { BLOCK_SIDES = 6, BLOCK_EDGES = 12 };

/* Bit 0 of a corner's number is set on the right, bit 1 at the top and bit 2 at the front. */
enum { BLOCK_CORNERS = 8 };

/* What may be said of a block along one axis. Any two give the others. */
enum block_measure { MEASURE_LOW, MEASURE_HIGH, MEASURE_MIDDLE, MEASURE_SIZE, MEASURE_COUNT };

/* For each axis in turn, its measures; then NULL. */
extern const char *const block_measure_names[];

/* In the order of the sides, and ending with NULL. */
extern const char *const block_side_names[];

/* The corners of each side, anticlockwise from outside. */
extern const int block_side_corners[BLOCK_SIDES][4];

struct block {
	char *name;
	struct location where;
	enum block_kind kind;
	double turn; /* of the axes that it is measured along, in degrees about the world's y */
	struct sum base[3][2], top[3][2]; /* low and high on each axis; along y they are the same */
};

struct block_edge {
	int sides[2], corners[2];
};

/* Where two sides on different axes meet. */
struct block_edge block_edge_between(int side, int other);

/* Each of the twelve. */
struct block_edge block_edge_numbered(int number);

static inline const struct sum *
block_coordinate(const struct block *block, int corner, int axis)
{
	return &(corner & 2 ? block->top : block->base)[axis][corner >> axis & 1];
}

/* A bit for each axis along which the ends of the edge may differ. */
unsigned block_edge_axes(const struct block *block, struct block_edge edge);

struct sum block_measure(const struct block *block, int axis, enum block_measure measure);

/* A vector along its own axes, in the world; or with a sign of -1, the reverse. */
struct vec3 block_turn(const struct block *block, struct vec3 vector, double sign);

/* In the world. */
struct vec3 block_corner(const struct block *block, int corner, const double *unknowns);

/* Outward, of any length, and zero if the side has no area. */
struct vec3 block_side_normal(const struct block *block, int side, const double *unknowns);

/* Whether the block is in the way from an eye to a point. One on its near side is not hidden. */
bool block_hides(const struct block *block, const double *unknowns, struct vec3 eye,
                 struct vec3 point);

#include "blocks/block.h"

#include <stddef.h>

const char *const block_measure_names[] = {"left", "right", "x",      "width", "bottom",
                                           "top",  "y",     "height", "back",  "front",
                                           "z",    "depth", NULL};

const char *const block_side_names[] = {"left", "right", "bottom", "top", "back", "front", NULL};

const int block_side_corners[BLOCK_SIDES][4] = {{0, 4, 6, 2}, {5, 1, 3, 7}, {0, 1, 5, 4},
                                                {6, 7, 3, 2}, {1, 0, 2, 3}, {4, 5, 7, 6}};

struct block_edge
block_edge_between(int side, int other)
{
	const int first = (side % 2) << (side / 2) | (other % 2) << (other / 2);

	return (struct block_edge){{side, other}, {first, first | 1 << (3 - side / 2 - other / 2)}};
}

struct block_edge
block_edge_numbered(int number)
{
	const int axis = number / 4;

	return block_edge_between(2 * axis + number % 2, 2 * ((axis + 1) % 3) + number / 2 % 2);
}

unsigned
block_edge_axes(const struct block *block, struct block_edge edge)
{
	unsigned axes = 0;

	for (int axis = 0; axis < 3; axis++)
		if (!blocks_sum_equal(block_coordinate(block, edge.corners[0], axis),
		                      block_coordinate(block, edge.corners[1], axis)))
			axes |= 1u << axis;
	return axes;
}

struct sum
block_measure(const struct block *block, int axis, enum block_measure measure)
{
	static const double shares[MEASURE_COUNT][2] = {{1, 0}, {0, 1}, {0.5, 0.5}, {-1, 1}};

	return blocks_sum_mix(&block->base[axis][0], shares[measure][0], &block->base[axis][1],
	                      shares[measure][1]);
}

struct vec3
block_turn(const struct block *block, struct vec3 vector, double sign)
{
	return block->turn == 0 ? vector
	                        : quat_rotate(quat_about(vec3_axis(1), sign * block->turn), vector);
}

struct vec3
block_corner(const struct block *block, int corner, const double *unknowns)
{
	double place[3];

	for (int axis = 0; axis < 3; axis++)
		place[axis] = blocks_sum_value(block_coordinate(block, corner, axis), unknowns);
	return block_turn(block, vec3_load(place), 1);
}

struct vec3
block_side_normal(const struct block *block, int side, const double *unknowns)
{
	struct vec3 at[4];

	for (int i = 0; i < 4; i++)
		at[i] = block_corner(block, block_side_corners[side][i], unknowns);
	return vec3_cross(vec3_sub(at[2], at[0]), vec3_sub(at[3], at[1]));
}

bool
block_hides(const struct block *block, const double *unknowns, struct vec3 eye, struct vec3 point)
{
	const struct vec3 way = vec3_sub(point, eye);
	double enters = 0, leaves = 1;

	for (int side = 0; side < BLOCK_SIDES; side++) {
		const struct vec3 normal = block_side_normal(block, side, unknowns),
				  corner = block_corner(block, block_side_corners[side][0],
		                                        unknowns);
		const double rate = vec3_dot(normal, way),
			     room = vec3_dot(normal, vec3_sub(corner, eye));

		if (rate < 0)
			enters = fmax(enters, room / rate);
		else if (rate > 0)
			leaves = fmin(leaves, room / rate);
		else if (room < 0)
			return false;
	}
	return enters < leaves - 1e-6;
}

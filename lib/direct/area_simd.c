/* Rectangles of light. */
#include "direct/lamp.h"

/* An edge's term in Lambert's formula for the light of a polygon, in turns. */
static floats
edge_term(const struct lanes3 *from, const struct lanes3 *to)
{
	/* Crossing with the difference keeps a small, far edge accurate. */
	const struct lanes3 normal = lanes3_cross(*from, lanes3_sub(*to, *from));
	const floats size = lanes3_length(normal);

	return lanes_keep(size > 0, lanes_atan2(size, lanes3_dot(*from, *to)) * normal.z / size);
}

/* The horizon cuts at most two edges, and the gap between the cuts is an edge too. */
static floats
clipped_sum(const struct lanes3 corners[4])
{
	struct lanes3 leaves = {0}, returns = {0};
	floats sum = {0};

	for (int i = 0; i < 4; i++) {
		const struct lanes3 from = corners[i], to = corners[(i + 1) % 4];
		const ints starts = from.z > 0, ends = to.z > 0;
		const struct lanes3 cut =
			lanes3_keep(starts ^ ends, lanes3_mix(from, to, from.z / (from.z - to.z)));
		const struct lanes3 first = lanes3_select(starts, from, cut),
				    last = lanes3_select(ends, to, cut);

		sum += edge_term(&first, &last);
		leaves = lanes3_select(starts & ~ends, cut, leaves);
		returns = lanes3_select(ends & ~starts, cut, returns);
	}
	return lanes_any(lanes3_largest(leaves) > 0) ? sum + edge_term(&leaves, &returns) : sum;
}

floats
area_cover(const struct lamp *lamp, const struct lanes3 *origin, const struct basis *axes)
{
	const struct lanes3 middle =
		basis_into(axes, lanes3_sub(lanes3_of(lamp->position), *origin));
	const struct lanes3 first = basis_into(axes, lanes3_of(lamp->sides[0])),
			    second = basis_into(axes, lanes3_of(lamp->sides[1]));
	const floats shrink =
		1 / (lanes3_largest(middle) + lanes3_largest(first) + lanes3_largest(second));
	struct lanes3 corners[4];

	for (int i = 0; i < 4; i++)
		corners[i] = lanes3_scale(
			lanes3_step(lanes3_step(middle, first, lanes_of(i < 2 ? 1 : -1)), second,
		                    lanes_of(i % 3 == 0 ? 1 : -1)),
			shrink);
	return lanes_clamp(lanes_abs(clipped_sum(corners)), 0, 1);
}

ints
area_crossed(const struct lamp *lamp, const struct rays *rays, const floats *distance)
{
	const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), rays->origin);
	const floats closing = lanes3_dot(rays->direction, lanes3_of(lamp->back));
	const floats far = lanes3_dot(way, lanes3_of(lamp->back)) / closing;
	const struct lanes3 off = lanes3_sub(lanes3_scale(rays->direction, far), way);
	ints inside = rays->active & (closing > 0) & (far > 0) & (far * 0.9999f < *distance);

	for (int i = 0; i < 2; i++) {
		const struct lanes3 side = lanes3_of(lamp->sides[i]);

		inside &= lanes_abs(lanes3_dot(off, side)) < lanes3_dot(side, side);
	}
	return inside;
}

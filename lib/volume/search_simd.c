/*
 * The walk of wide trees, which tests one box against the eight of a node at once. Gaps are floats,
 * in a copy of the world that is moved and shrunk until both sides fit in the unit ball.
 */
#include "base/simd.h"
#include "math/lanes3.h"
#include "math/mat3.h"
#include "volume/search.h"

/* Covers all rounding in that space. */
#define SLACK 3e-6f

enum { ROOM = LANES > WIDE ? LANES : WIDE };

struct walk_side {
	const struct wide_node *nodes;
	float map[4][3]; /* into that space: three axes and an origin */
	float scale;     /* of the map */

	/* If both maps keep shapes: how the other's own space lies in this one's. */
	float turn[3][3], ratio, shift[3];
};

struct walk {
	struct search *search;
	struct walk_side sides[2];
	bool keeps_shapes;
	double shrink;
	float limit;
};

/* One child of a node. */
struct stop {
	const struct wide_node *node;
	int child;
};

ALWAYS_INLINE floats
row_of(const struct wide_node *node, int row, int first)
{
	return lanes_load(&node->rows[row * WIDE + first]);
}

ALWAYS_INLINE struct lanes3
rows_of(const struct wide_node *node, int row, int first)
{
	return (struct lanes3){row_of(node, row, first), row_of(node, row + 1, first),
	                       row_of(node, row + 2, first)};
}

ALWAYS_INLINE float
number_of(struct stop stop, int row)
{
	return stop.node->rows[row * WIDE + stop.child];
}

/* In every lane. */
ALWAYS_INLINE struct lanes3
vector_of(struct stop stop, int row)
{
	return (struct lanes3){lanes_of(number_of(stop, row)), lanes_of(number_of(stop, row + 1)),
	                       lanes_of(number_of(stop, row + 2))};
}

/*
 * The widest gap between the boxes' shadows on the normals of both, and on the line of centres. The
 * nine other separating axes rarely pay. With true boxes, nine cosines serve for all.
 */
ALWAYS_INLINE floats
box_gaps(const struct walk_side *side, const struct wide_node *node, int first, struct stop other)
{
	const struct lanes3 centre = lanes3_step(
		lanes3_of(side->shift), lanes3_combine(side->turn, vector_of(other, WIDE_CENTRE)),
		lanes_of(side->ratio));
	const struct lanes3 apart = lanes3_sub(centre, rows_of(node, WIDE_CENTRE, first));
	floats own_gaps[3], gap = lanes_of(-INFINITY), shadows = {0};

#pragma GCC unroll 3
	for (int i = 0; i < 3; i++) {
		const floats along = lanes_abs(lanes3_dot(rows_of(node, 3 * i, first), apart));

		own_gaps[i] = along - row_of(node, WIDE_HALVES + i, first);
		shadows += along * row_of(node, WIDE_HALVES + i, first);
	}
#pragma GCC unroll 3
	for (int j = 0; j < 3; j++) {
		const struct lanes3 axis = lanes3_combine(side->turn, vector_of(other, 3 * j));
		const float half = side->ratio * number_of(other, WIDE_HALVES + j);
		floats along = lanes_abs(lanes3_dot(axis, apart));

		shadows += along * half;
#pragma GCC unroll 3
		for (int i = 0; i < 3; i++) {
			const floats cosine =
				lanes_abs(lanes3_dot(rows_of(node, 3 * i, first), axis));

			own_gaps[i] -= cosine * half;
			along -= cosine * row_of(node, WIDE_HALVES + i, first);
		}
		gap = lanes_max(gap, along - half);
	}

	const floats square = lanes3_dot(apart, apart);

	gap = lanes_max(lanes_max(gap, own_gaps[0]), lanes_max(own_gaps[1], own_gaps[2]));
	return lanes_max((square - shadows) * lanes_inverse_sqrt(square + 1e-36f), gap) *
	       side->scale;
}

/* Any line gives a true bound, however rough. `edges` holds three of each box. */
ALWAYS_INLINE floats
gap_along(struct lanes3 axis, struct lanes3 apart, const struct lanes3 edges[6])
{
	floats gap = lanes_abs(lanes3_dot(axis, apart));

#pragma GCC unroll 6
	for (int i = 0; i < 6; i++)
		gap -= lanes_abs(lanes3_dot(axis, edges[i]));
	return gap * lanes_inverse_sqrt(lanes3_dot(axis, axis) + 1e-36f);
}

/* The same gaps, for boxes that may be stretched, sheared or flattened. */
static floats
sheared_gaps(const struct walk *walk, int side, const struct wide_node *node, int first,
             struct stop other)
{
	const float(*own)[3] = walk->sides[side].map, (*far)[3] = walk->sides[!side].map;
	const struct lanes3 apart = lanes3_sub(
		lanes3_add(lanes3_combine(own, rows_of(node, WIDE_CENTRE, first)),
	                   lanes3_of(own[3])),
		lanes3_add(lanes3_combine(far, vector_of(other, WIDE_CENTRE)), lanes3_of(far[3])));
	struct lanes3 edges[6];

#pragma GCC unroll 3
	for (int i = 0; i < 3; i++) {
		edges[i] = lanes3_scale(lanes3_combine(own, rows_of(node, 3 * i, first)),
		                        row_of(node, WIDE_HALVES + i, first));
		edges[3 + i] = lanes3_scale(lanes3_combine(far, vector_of(other, 3 * i)),
		                            lanes_of(number_of(other, WIDE_HALVES + i)));
	}

	floats gap = gap_along(apart, apart, edges);

#pragma GCC unroll 6
	for (int i = 0; i < 6; i++)
		gap = lanes_max(gap,
		                gap_along(lanes3_cross(edges[i], edges[i / 3 * 3 + (i + 1) % 3]),
		                          apart, edges));
	return gap;
}

/* Returns a bit for each child that is within the limit of the other box. */
ALWAYS_INLINE unsigned
open_node(const struct walk *walk, int side, const struct wide_node *node, struct stop other,
          float gaps[ROOM])
{
	unsigned near = 0;

	for (int first = 0; first < WIDE && first < node->count; first += LANES) {
		const floats some = walk->keeps_shapes
		                            ? box_gaps(&walk->sides[side], node, first, other)
		                            : sheared_gaps(walk, side, node, first, other);

		lanes_store(gaps + first, some);
		near |= lanes_bits(some <= walk->limit) << first;
	}
	walk->search->tests += (uint64_t)node->count;
	return near & ((1u << node->count) - 1);
}

ALWAYS_INLINE int
nearest_of(const float gaps[ROOM], unsigned bits)
{
	int best = __builtin_ctz(bits);

	while (bits &= bits - 1)
		best = gaps[__builtin_ctz(bits)] < gaps[best] ? __builtin_ctz(bits) : best;
	return best;
}

static void
take_limit(struct walk *walk)
{
	const double limit = walk->search->limit * walk->shrink;

	walk->limit = (float)(limit < 4 ? limit : 4) + SLACK;
}

static bool descend_node(struct walk *walk, int side, const struct wide_node *node,
                         struct stop other, unsigned wanted);

/* Opens the larger of two, of which `own` is on that side. */
ALWAYS_INLINE bool
descend(struct walk *walk, int side, struct stop own, struct stop other)
{
	const int32_t near = own.node->children[own.child], far = other.node->children[other.child];

	if (near >= 0 &&
	    (far < 0 || number_of(own, WIDE_GIRTH) * walk->sides[side].scale >=
	                        number_of(other, WIDE_GIRTH) * walk->sides[!side].scale))
		return descend_node(walk, side, &walk->sides[side].nodes[near], other, ~0u);
	if (far >= 0)
		return descend_node(walk, !side, &walk->sides[!side].nodes[far], own, ~0u);
	if (!walk->search->visit(walk->search, (uint32_t) ~(side ? far : near),
	                         (uint32_t) ~(side ? near : far)))
		return false;
	take_limit(walk);
	return true;
}

/* Goes on with those of a node's wanted children that are near the other side's stop. */
static bool
descend_node(struct walk *walk, int side, const struct wide_node *node, struct stop other,
             unsigned wanted)
{
	float gaps[ROOM] = {0};

	for (unsigned bits = open_node(walk, side, node, other, gaps) & wanted; bits;) {
		const int i = walk->search->is_eager ? nearest_of(gaps, bits) : __builtin_ctz(bits);

		bits &= ~(1u << i);
		if (gaps[i] <= walk->limit && !descend(walk, side, (struct stop){node, i}, other))
			return false;
	}
	return true;
}

/* Each pair of faces parts at one node. */
static void
search_within(struct walk *walk, const struct hierarchy *tree)
{
	for (size_t n = 0; n < tree->nodes.count; n++)
		for (int i = 0; i + 1 < tree->nodes.items[n].count; i++)
			if (!descend_node(walk, 1, &tree->nodes.items[n],
			                  (struct stop){&tree->nodes.items[n], i}, ~1u << i))
				return;
}

/* Whether a map only turns, mirrors and scales evenly, and its lengths square safely as floats. */
static bool
keeps_shapes(const struct search_side *side, double shrink)
{
	const struct affine *map = &side->map;
	const double mean =
		(vec3_dot(map->x, map->x) + vec3_dot(map->y, map->y) + vec3_dot(map->z, map->z)) /
		3;
	const double most = obb_stretch(map);

	return most * most <= mean * (1 + 1e-7) && most * shrink > 1e-15 && most * shrink < 1e12;
}

static void
relate(struct walk_side *side, const struct affine *own, const struct affine *other)
{
	const struct mat3 back = {{own->x, own->y, own->z}};
	const double scale = vec3_length(own->x), other_scale = vec3_length(other->x);
	const struct vec3 axes[3] = {other->x, other->y, other->z};

	for (int i = 0; i < 3; i++)
		vec3_store_floats(side->turn[i],
		                  vec3_scale(mat3_apply(back, axes[i]), 1 / (scale * other_scale)));
	vec3_store_floats(side->shift,
	                  vec3_scale(mat3_apply(back, vec3_sub(other->origin, own->origin)),
	                             1 / (scale * scale)));
	side->ratio = (float)(other_scale / scale);
}

static void
start(struct walk *walk, int index, const struct search_side *own, const struct search_side *other,
      struct vec3 pivot)
{
	const struct vec3 rows[4] = {own->map.x, own->map.y, own->map.z,
	                             vec3_sub(own->map.origin, pivot)};
	struct walk_side *side = &walk->sides[index];

	side->nodes = own->tree ? own->tree->nodes.items : NULL;
	side->scale = (float)(obb_stretch(&own->map) * walk->shrink);
	for (int i = 0; i < 4; i++)
		vec3_store_floats(side->map[i], vec3_scale(rows[i], walk->shrink));
	if (walk->keeps_shapes)
		relate(side, &own->map, &other->map);
}

void
SIMD(search_wide)(struct search *search, const struct search_side *a, const struct search_side *b)
{
	const struct vec3 pivot = a->map.origin;
	struct walk walk = {
		search, .shrink = 1 / (search_reach(a, pivot) + search_reach(b, pivot) + 1e-30)};
	struct wide_node roots = {.children = {a->tree ? 0 : ~0, b->tree ? 0 : ~0}};

	walk.keeps_shapes = keeps_shapes(a, walk.shrink) && keeps_shapes(b, walk.shrink);
	for (int i = 0; i < 2; i++) {
		const struct search_side *side = i ? b : a;
		const union volume root = side->tree ? hierarchy_volume(side->tree, 0)
		                                     : (union volume){.box = AFFINE_IDENTITY};

		wide_set_box(&roots, i, &root.box);
		start(&walk, i, side, i ? a : b, pivot);
	}
	take_limit(&walk);
	if (a == b && a->tree)
		search_within(&walk, a->tree);
	else
		descend(&walk, 0, (struct stop){&roots, 0}, (struct stop){&roots, 1});
}

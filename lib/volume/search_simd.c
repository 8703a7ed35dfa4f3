/*
 * The walk of wide trees, which tests one box against the eight of a node at once. It works in
 * floats, in a copy of the world that is moved and shrunk until both sides fit in the unit ball.
 */
#include "math/lanes3.h"
#include "volume/search.h"

/* Covers all rounding in that space. */
#define SLACK 3e-6f

enum { ROOM = LANES > WIDE ? LANES : WIDE };

struct walk {
	struct search *search;
	const struct wide_node *nodes[2];
	float maps[2][12];
	double shrink;
	float limit;
};

/* A child of a node, with its box in that space. */
struct stop {
	float box[12];
	float girth;
	int32_t child;
};

struct opened {
	float boxes[12][ROOM];
	float girths[ROOM], gaps[ROOM];
};

/* Three edges, and then the centre. */
struct lane_boxes {
	struct lanes3 rows[4];
};

static inline __attribute__((always_inline)) struct lane_boxes
carry_boxes(const struct wide_node *node, int first, const float map[12])
{
	const float *from = (const float *)(const void *)node + first;
	struct lane_boxes boxes;

#pragma GCC unroll 4
	for (size_t i = 0; i < 4; i++, from += 3 * WIDE) {
		struct lanes3 row = lanes3_scale(lanes3_of(map), lanes_load(from));

		row = lanes3_step(row, lanes3_of(map + 3), lanes_load(from + WIDE));
		boxes.rows[i] = lanes3_step(row, lanes3_of(map + 6), lanes_load(from + 2 * WIDE));
	}
	boxes.rows[3] = lanes3_add(boxes.rows[3], lanes3_of(map + 9));
	return boxes;
}

/* The gap between the boxes' shadows on a line. Any line gives a true bound, however rough. */
static inline __attribute__((always_inline)) floats
gap_along(struct lanes3 axis, struct lanes3 apart, const struct lanes3 edges[6])
{
	floats gap = lanes_abs(lanes3_dot(axis, apart));

#pragma GCC unroll 6
	for (int i = 0; i < 6; i++)
		gap -= lanes_abs(lanes3_dot(axis, edges[i]));
	return gap * lanes_inverse_sqrt(lanes3_dot(axis, axis) + 1e-36f);
}

/* Along the normals of both, and the line of centres. The nine other axes rarely pay. */
static inline __attribute__((always_inline)) floats
gaps_to(const struct lane_boxes *boxes, const float other[12])
{
	const struct lanes3 edges[6] = {boxes->rows[0],       boxes->rows[1],
	                                boxes->rows[2],       lanes3_of(other),
	                                lanes3_of(other + 3), lanes3_of(other + 6)};
	const struct lanes3 apart = lanes3_sub(boxes->rows[3], lanes3_of(other + 9));
	floats gap = gap_along(apart, apart, edges);

#pragma GCC unroll 6
	for (int i = 0; i < 6; i++)
		gap = lanes_max(gap,
		                gap_along(lanes3_cross(edges[i], edges[i / 3 * 3 + (i + 1) % 3]),
		                          apart, edges));
	return gap;
}

/* Returns a bit for each child that is within the limit of the other box. */
static unsigned
open_node(const struct walk *walk, int side, const struct wide_node *node, const float other[12],
          struct opened *opened)
{
	unsigned near = 0;

	for (int first = 0; first < node->count; first += LANES) {
		const struct lane_boxes boxes = carry_boxes(node, first, walk->maps[side]);
		const struct lanes3 *rows = boxes.rows;
		const floats gaps = gaps_to(&boxes, other);

#pragma GCC unroll 4
		for (size_t i = 0; i < 4; i++) {
			lanes_store(opened->boxes[3 * i] + first, rows[i].x);
			lanes_store(opened->boxes[3 * i + 1] + first, rows[i].y);
			lanes_store(opened->boxes[3 * i + 2] + first, rows[i].z);
		}
		lanes_store(opened->gaps + first, gaps);
		lanes_store(opened->girths + first, lanes3_dot(rows[0], rows[0]) +
		                                            lanes3_dot(rows[1], rows[1]) +
		                                            lanes3_dot(rows[2], rows[2]));
		near |= lanes_bits(gaps <= walk->limit) << first;
	}
	walk->search->tests += (uint64_t)node->count;
	return near & ((1u << node->count) - 1);
}

static inline void
take_child(struct stop *stop, const struct wide_node *node, const struct opened *opened, int i)
{
#pragma GCC unroll 12
	for (int k = 0; k < 12; k++)
		stop->box[k] = opened->boxes[k][i];
	stop->girth = opened->girths[i];
	stop->child = node->children[i];
}

static inline int
nearest_of(const struct opened *opened, unsigned bits)
{
	int best = __builtin_ctz(bits);

	while (bits &= bits - 1) {
		const int i = __builtin_ctz(bits);

		best = opened->gaps[i] < opened->gaps[best] ? i : best;
	}
	return best;
}

static void
take_limit(struct walk *walk)
{
	const double limit = walk->search->limit * walk->shrink;

	walk->limit = (float)(limit < 4 ? limit : 4) + SLACK;
}

static bool descend(struct walk *walk, const struct stop *a, const struct stop *b);

/* Goes on with those of a node's wanted children that are near the other side's stop. */
static bool
descend_node(struct walk *walk, int side, const struct wide_node *node, const struct stop *other,
             unsigned wanted)
{
	struct opened opened;
	struct stop child;

	for (unsigned bits = open_node(walk, side, node, other->box, &opened) & wanted; bits;) {
		const int i =
			walk->search->is_eager ? nearest_of(&opened, bits) : __builtin_ctz(bits);

		bits &= ~(1u << i);
		if (opened.gaps[i] > walk->limit)
			continue;
		take_child(&child, node, &opened, i);
		if (!descend(walk, side ? other : &child, side ? &child : other))
			return false;
	}
	return true;
}

static inline bool
descend(struct walk *walk, const struct stop *a, const struct stop *b)
{
	if (a->child >= 0 && (b->child < 0 || a->girth >= b->girth))
		return descend_node(walk, 0, &walk->nodes[0][a->child], b, ~0u);
	if (b->child >= 0)
		return descend_node(walk, 1, &walk->nodes[1][b->child], a, ~0u);
	if (!walk->search->visit(walk->search, (uint32_t)~a->child, (uint32_t)~b->child))
		return false;
	take_limit(walk);
	return true;
}

/* Each pair of faces parts at one node. */
static void
search_within(struct walk *walk, const struct hierarchy *tree, const struct stop *root)
{
	for (size_t n = 0; n < tree->nodes.count; n++) {
		const struct wide_node *node = &tree->nodes.items[n];
		struct opened opened;
		struct stop child;

		open_node(walk, 0, node, root->box, &opened);
		for (int i = 0; i + 1 < node->count; i++) {
			take_child(&child, node, &opened, i);
			if (!descend_node(walk, 1, node, &child, ~1u << i))
				return;
		}
	}
}

static struct stop
start(struct walk *walk, int side, const struct search_side *from, struct vec3 pivot)
{
	const double shrink = walk->shrink;
	const struct affine map = {vec3_scale(from->map.x, shrink), vec3_scale(from->map.y, shrink),
	                           vec3_scale(from->map.z, shrink),
	                           vec3_scale(vec3_sub(from->map.origin, pivot), shrink)};
	union volume root = {.box = map};
	struct stop stop = {.child = from->tree ? 0 : ~0};

	if (from->tree) {
		const union volume own = hierarchy_volume(from->tree, 0);

		root.box = affine_mul(&map, &own.box);
		walk->nodes[side] = from->tree->nodes.items;
	}
	affine_store_floats(walk->maps[side], &map);
	affine_store_floats(stop.box, &root.box);
	stop.girth = (float)volume_girth(&root, VOLUME_WIDE);
	return stop;
}

void
SIMD(search_wide)(struct search *search, const struct search_side *a, const struct search_side *b)
{
	const struct vec3 pivot = a->map.origin;
	struct walk walk = {
		search, .shrink = 1 / (search_reach(a, pivot) + search_reach(b, pivot) + 1e-30)};
	const struct stop root_a = start(&walk, 0, a, pivot), root_b = start(&walk, 1, b, pivot);

	take_limit(&walk);
	if (a == b)
		search_within(&walk, a->tree, &root_a);
	else
		descend(&walk, &root_a, &root_b);
}

#include "volume/box_tree.h"

#include "math/lanes.h"

enum { WIDTH = 4 };

/* Four floats fit the vectors of every processor, so this file needs no choice of instructions. */
typedef float quad __attribute__((vector_size(4 * WIDTH)));
typedef int32_t quad_mask __attribute__((vector_size(4 * WIDTH)));

/* A child is a node's place in the list, or the complement of an item. Spare boxes are NaN. */
struct box_node {
	quad low[3], high[3];
	int32_t children[WIDTH];
	int count;
};

struct float_box {
	float low[3], high[3];
};

/* Where the items' boxes come from: a list, or else a mesh. */
struct items {
	const struct bounds *boxes;
	const struct mesh *mesh;
	const struct affine *map;
};

struct run {
	uint32_t first, count;
};

static struct bounds
item_bounds(const struct items *items, size_t item)
{
	struct vec3 corners[3];

	if (items->boxes)
		return items->boxes[item];
	mesh_place_face(items->mesh, item, items->map, corners);
	return bounds_add(bounds_add((struct bounds){corners[0], corners[0]}, corners[1]),
	                  corners[2]);
}

/* Rounding keeps order, so boxes that overlap still do. */
static struct float_box
rounded(struct bounds box)
{
	struct float_box result;

	vec3_store_floats(result.low, box.low);
	vec3_store_floats(result.high, box.high);
	return result;
}

static inline struct float_box
child_box(const struct box_node *node, int i)
{
	return (struct float_box){{node->low[0][i], node->low[1][i], node->low[2][i]},
	                          {node->high[0][i], node->high[1][i], node->high[2][i]}};
}

static struct float_box
node_box(const struct box_node *node)
{
	struct float_box box = child_box(node, 0);

	/* NaN loses every comparison. */
#pragma GCC unroll 3
	for (int axis = 0; axis < 3; axis++)
#pragma GCC unroll 3
		for (int i = 1; i < WIDTH; i++) {
			const float low = node->low[axis][i], high = node->high[axis][i];

			box.low[axis] = low < box.low[axis] ? low : box.low[axis];
			box.high[axis] = high > box.high[axis] ? high : box.high[axis];
		}
	return box;
}

static void
refit(struct box_tree *tree, const struct items *items)
{
	for (size_t n = tree->nodes.count; n-- > 0;) {
		struct box_node *node = &tree->nodes.items[n];

		for (int axis = 0; axis < 3; axis++)
			node->low[axis] = node->high[axis] = (quad){NAN, NAN, NAN, NAN};
		for (int i = 0; i < node->count; i++) {
			const int32_t child = node->children[i];
			const struct float_box box =
				child < 0 ? rounded(item_bounds(items, (uint32_t)~child))
					  : node_box(&tree->nodes.items[child]);

#pragma GCC unroll 3
			for (int axis = 0; axis < 3; axis++) {
				node->low[axis][i] = box.low[axis];
				node->high[axis][i] = box.high[axis];
			}
		}
	}
}

/* Cuts the longest run again and again, but leaves whole any that would just fill a node. */
static int
divide(struct morton *order, struct run whole, struct run runs[WIDTH])
{
	int count = 1;

	if (whole.count <= WIDTH) {
		for (uint32_t i = 0; i < whole.count; i++)
			runs[i] = (struct run){whole.first + i, 1};
		return (int)whole.count;
	}
	for (runs[0] = whole; count < WIDTH; count++) {
		struct run *longest = runs;

		for (int i = 1; i < count; i++)
			longest = runs[i].count > longest->count ? &runs[i] : longest;
		if (longest->count <= WIDTH)
			break;

		const uint32_t before = morton_split(order, longest->first, longest->count);

		runs[count] = (struct run){longest->first + before, longest->count - before};
		longest->count = before;
	}
	return count;
}

static int32_t
add_node(struct box_tree *tree, struct run whole)
{
	const size_t place = tree->nodes.count++;
	struct box_node *node = &tree->nodes.items[place];
	struct run runs[WIDTH];

	node->count = divide(&tree->order, whole, runs);
	for (int i = 0; i < node->count; i++)
		node->children[i] = runs[i].count > 1
		                            ? add_node(tree, runs[i])
		                            : ~(int32_t)tree->order.keys.items[runs[i].first].item;
	return (int32_t)place;
}

static bool
build(struct box_tree *tree, const struct items *items, size_t count, struct error *err)
{
	tree->nodes.count = 0;
	if (count == 0)
		return true;
	if (!morton_resize(&tree->order, count, err) || !list_reserve(&tree->nodes, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		morton_place(&tree->order, i, bounds_centre(item_bounds(items, i)));
	morton_sort(&tree->order);
	add_node(tree, (struct run){0, (uint32_t)count});
	refit(tree, items);
	return true;
}

bool
box_tree_build(struct box_tree *tree, const struct bounds *boxes, size_t count, struct error *err)
{
	return build(tree, &(struct items){.boxes = boxes}, count, err);
}

bool
box_tree_build_faces(struct box_tree *tree, const struct mesh *mesh, const struct affine *map,
                     struct error *err)
{
	return build(tree, &(struct items){.mesh = mesh, .map = map}, mesh->face_count, err);
}

void
box_tree_refit_faces(struct box_tree *tree, const struct mesh *mesh, const struct affine *map)
{
	refit(tree, &(struct items){.mesh = mesh, .map = map});
}

/* A bit for each child that the box touches. */
static inline unsigned
touched(const struct box_node *node, struct float_box box)
{
	const quad_mask mask = (node->low[0] <= box.high[0]) & (node->high[0] >= box.low[0]) &
	                       (node->low[1] <= box.high[1]) & (node->high[1] >= box.low[1]) &
	                       (node->low[2] <= box.high[2]) & (node->high[2] >= box.low[2]);
	ints wide = {0};

	memcpy(&wide, &mask, sizeof mask);
	return lanes_bits(wide);
}

static bool
search(const struct box_node *nodes, int32_t place, const struct float_box *box, box_visitor *visit,
       void *context)
{
	for (unsigned bits = touched(&nodes[place], *box); bits; bits &= bits - 1) {
		const int32_t child = nodes[place].children[__builtin_ctz(bits)];

		if (!(child < 0 ? visit(context, (uint32_t)~child)
		                : search(nodes, child, box, visit, context)))
			return false;
	}
	return true;
}

bool
box_tree_near(const struct box_tree *tree, struct bounds box, box_visitor *visit, void *context)
{
	const struct float_box near = rounded(box);

	return tree->nodes.count == 0 || search(tree->nodes.items, 0, &near, visit, context);
}

struct pairing {
	const struct box_node *a, *b;
	box_pair_visitor *visit;
	void *context;
};

static bool pair_children(const struct pairing *pairing, const struct box_node *a, int i,
                          const struct box_node *b, int j);

/* Pairs one child of a node with some children of another. */
static inline bool
pair_row(const struct pairing *pairing, const struct box_node *a, int i, const struct box_node *b,
         unsigned wanted)
{
	for (unsigned bits = touched(b, child_box(a, i)) & wanted; bits; bits &= bits - 1)
		if (!pair_children(pairing, a, i, b, __builtin_ctz(bits)))
			return false;
	return true;
}

/* The two are known to touch. */
static bool
pair_children(const struct pairing *pairing, const struct box_node *a, int i,
              const struct box_node *b, int j)
{
	const int32_t of_a = a->children[i], of_b = b->children[j];

	if (of_a < 0 && of_b < 0)
		return pairing->visit(pairing->context, (uint32_t)~of_a, (uint32_t)~of_b);
	if (of_a < 0)
		return pair_row(pairing, a, i, &pairing->b[of_b], ~0u);

	const struct box_node *opened = &pairing->a[of_a];

	for (unsigned bits = touched(opened, child_box(b, j)); bits; bits &= bits - 1)
		if (!(of_b < 0 ? pair_children(pairing, opened, __builtin_ctz(bits), b, j)
		               : pair_row(pairing, opened, __builtin_ctz(bits), &pairing->b[of_b],
		                          ~0u)))
			return false;
	return true;
}

bool
box_tree_pairs(const struct box_tree *a, const struct box_tree *b, box_pair_visitor *visit,
               void *context)
{
	const struct pairing pairing = {a->nodes.items, b->nodes.items, visit, context};

	if (a->nodes.count == 0 || b->nodes.count == 0)
		return true;

	/* Within one tree, each pair parts at one node. */
	for (size_t n = 0; n < (a == b ? a->nodes.count : 1); n++)
		for (int i = 0; i < pairing.a[n].count; i++)
			if (!pair_row(&pairing, &pairing.a[n], i, &pairing.b[n],
			              a == b ? ~1u << i : ~0u))
				return false;
	return true;
}

void
box_tree_free(struct box_tree *tree)
{
	list_free(&tree->nodes);
	morton_free(&tree->order);
}

/* Splits are chosen among a few bins, by the surface area heuristic (Wald 2007). */
#include "ray/tree.h"

enum { BINS = 12 };

/* Below this depth nodes are halved, so that no tree of 2^31 items is too deep. */
enum { WEIGHED_DEPTH = RAY_TREE_DEPTH - 33 };

static double
area_of(const struct ray_box *box)
{
	const struct vec3 size = vec3_sub(vec3_load_floats(box->high), vec3_load_floats(box->low));

	return size.x * size.y + size.y * size.z + size.z * size.x;
}

struct leaf {
	struct ray_box box;
	float centre[3];
	int32_t place;
};

struct split {
	int axis;
	float start, scale; /* from a centre to its bin */
	int bin;            /* the first on the upper side */
	double cost;
};

static int
bin_of(const struct split *split, const struct leaf *leaf)
{
	const float place = (leaf->centre[split->axis] - split->start) * split->scale;

	return place > 0 ? place < BINS ? (int)place : BINS - 1 : 0;
}

static struct split
weigh_axis(const struct leaf *leaves, size_t count, const struct ray_box *centres, int axis)
{
	struct split split = {axis, centres->low[axis],
	                      BINS / (centres->high[axis] - centres->low[axis]), 0, INFINITY};
	struct ray_box boxes[BINS], below = RAY_BOX_EMPTY, above = RAY_BOX_EMPTY;
	size_t counts[BINS] = {0}, lower = 0;
	double upper_areas[BINS];

	for (int bin = 0; bin < BINS; bin++)
		boxes[bin] = RAY_BOX_EMPTY;
	for (size_t i = 0; i < count; i++) {
		const struct leaf *leaf = &leaves[i];
		const int bin = bin_of(&split, leaf);

		ray_box_take_in(&boxes[bin], leaf->box.low, leaf->box.high);
		counts[bin]++;
	}
	for (int bin = BINS - 1; bin > 0; bin--) {
		ray_box_take_in(&above, boxes[bin].low, boxes[bin].high);
		upper_areas[bin] = area_of(&above);
	}
	for (int bin = 1; bin < BINS; bin++) {
		ray_box_take_in(&below, boxes[bin - 1].low, boxes[bin - 1].high);
		lower += counts[bin - 1];
		const double cost = area_of(&below) * (double)lower +
		                    upper_areas[bin] * (double)(count - lower);

		if (lower > 0 && lower < count && cost < split.cost) {
			split.cost = cost;
			split.bin = bin;
		}
	}
	return split;
}

/* Puts the lower side first, and returns its size. */
static size_t
divide(struct leaf *leaves, size_t count, const struct ray_box *centres, int32_t *axis)
{
	struct split best = {.cost = INFINITY};
	size_t lower = 0;

	for (int i = 0; i < 3; i++) {
		const struct split split = weigh_axis(leaves, count, centres, i);

		best = split.cost < best.cost ? split : best;
	}
	*axis = best.axis;
	for (size_t i = 0; i < count; i++)
		if (bin_of(&best, &leaves[i]) < best.bin) {
			const struct leaf leaf = leaves[i];

			leaves[i] = leaves[lower];
			leaves[lower++] = leaf;
		}
	return lower > 0 ? lower : count / 2;
}

static void
grow(ray_tree *tree, size_t index, struct leaf *leaves, size_t count, int depth)
{
	struct ray_node *node = &tree->items[index];
	struct ray_box centres = RAY_BOX_EMPTY;

	*node = (struct ray_node){RAY_BOX_EMPTY, leaves->place, -1};
	for (size_t i = 0; i < count; i++) {
		const struct leaf *leaf = &leaves[i];

		ray_box_take_in(&node->box, leaf->box.low, leaf->box.high);
		ray_box_take_in(&centres, leaf->centre, leaf->centre);
	}
	if (count == 1)
		return;
	node->axis = 0;
	const size_t lower =
		depth < WEIGHED_DEPTH ? divide(leaves, count, &centres, &node->axis) : count / 2;
	const size_t first = tree->count;

	node->index = (int32_t)first;
	tree->count += 2;
	grow(tree, first, leaves, lower, depth + 1);
	grow(tree, first + 1, leaves + lower, count - lower, depth + 1);
}

bool
ray_tree_build(ray_tree *tree, const struct ray_solid *solids, const int *items, size_t count,
               struct error *err)
{
	struct leaf *leaves =
		list_reserve(tree, 2 * count, err) ? memory_new(count, sizeof *leaves, err) : NULL;

	if (!leaves)
		return false;
	for (size_t i = 0; i < count; i++) {
		leaves[i] = (struct leaf){.box = solids[items[i]].box, .place = (int32_t)i};
		for (int axis = 0; axis < 3; axis++)
			leaves[i].centre[axis] =
				(leaves[i].box.low[axis] + leaves[i].box.high[axis]) / 2;
	}
	tree->count = count > 0;
	if (count > 0)
		grow(tree, 0, leaves, count, 0);
	free(leaves);
	return true;
}

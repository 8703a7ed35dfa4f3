/* Each node is cut across the middle of its longest side. */
#include "ray/balls.h"

enum { MOST_IN_LEAF = 4 };

/* Below this depth nodes are halved by count, so that no tree is too deep. */
enum { CUT_DEPTH = RAY_TREE_DEPTH - 28 };

/* Around the centres, and so much of the radii. */
static inline struct ray_box
box_around(const struct ray_ball *balls, size_t count, float share)
{
	struct ray_box box = RAY_BOX_EMPTY;

	for (const struct ray_ball *ball = balls; ball < balls + count; ball++)
#pragma GCC unroll 3
		for (int axis = 0; axis < 3; axis++) {
			const float x = ball->centre[axis],
				    reach = share > 0 ? share * ball->radius + 2e-7f * fabsf(x) : 0;

			box.low[axis] = lesser(x - reach, box.low[axis]);
			box.high[axis] = greater(x + reach, box.high[axis]);
		}
	return box;
}

/* Puts the lower side first, and returns its size. */
static size_t
divide(struct ray_ball *balls, size_t count, int32_t *axis)
{
	const struct ray_box box = box_around(balls, count, 0);
	size_t lower = 0;

	for (int i = 1; i < 3; i++)
		if (box.high[i] - box.low[i] > box.high[*axis] - box.low[*axis])
			*axis = i;
	const int along = *axis;
	const float middle = (box.low[along] + box.high[along]) / 2;
	for (size_t i = 0; i < count; i++) {
		const struct ray_ball ball = balls[i];
		const bool is_lower = balls[i].centre[along] < middle;

		balls[i] = balls[lower];
		balls[lower] = ball;
		lower += is_lower;
	}
	return lower > 0 && lower < count ? lower : count / 2;
}

static void
grow(struct ray_ball_tree *tree, struct ray_node *node, size_t first, size_t count, int depth)
{
	struct ray_ball *balls = tree->balls.items + first;

	if (count <= MOST_IN_LEAF) {
		*node = (struct ray_node){box_around(balls, count, 1.00001f), (int32_t)first,
		                          -(int32_t)count};
		return;
	}
	*node = (struct ray_node){.index = (int32_t)tree->nodes.count};
	const size_t lower = depth < CUT_DEPTH ? divide(balls, count, &node->axis) : count / 2;
	struct ray_node *children = &tree->nodes.items[node->index];

	tree->nodes.count += 2;
	grow(tree, children, first, lower, depth + 1);
	grow(tree, children + 1, first + lower, count - lower, depth + 1);
	node->box = children[0].box;
	ray_box_take_in(&node->box, children[1].box.low, children[1].box.high);
}

bool
ray_ball_tree_build(struct ray_ball_tree *tree, struct ray_balls balls, struct error *err)
{
	tree->balls.count = tree->nodes.count = 0;
	if (!list_reserve(&tree->balls, balls.count, err) ||
	    !list_reserve(&tree->nodes, 2 * balls.count, err))
		return false;
	for (size_t i = 0; i < balls.count; i++) {
		const float *sphere = balls.spheres[i];

		if (sphere[3] > 0)
			tree->balls.items[tree->balls.count++] = (struct ray_ball){
				{sphere[0], sphere[1], sphere[2]}, sphere[3], (int32_t)i};
	}
	tree->nodes.count = tree->balls.count > 0;
	if (tree->balls.count > 0)
		grow(tree, tree->nodes.items, 0, tree->balls.count, 0);
	return true;
}

void
ray_ball_tree_free(struct ray_ball_tree *tree)
{
	list_free(&tree->nodes);
	list_free(&tree->balls);
}

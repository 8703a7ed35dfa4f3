#include "volume/hierarchy.h"

#include <string.h>

#include "volume/split.h"

/* The corners of the faces, in the order of the leaves. */
struct corners {
	struct vec3 *items;
	size_t each; /* 3 to a face, or 6 if it has two places */
};

/* The branch that is most worth opening, or -1. One that would just fill a node is left whole. */
static int
fullest(const struct branch *branches, const struct wide_node *node, uint32_t more_than)
{
	int best = -1;

	for (int i = 0; i < node->count; i++)
		if (branches[node->branches[i]].count > more_than) {
			more_than = branches[node->branches[i]].count;
			best = i;
		}
	return best;
}

/* Adds a node whose children are up to eight of the branches below one, and then theirs. */
static bool
add_wide_node(struct hierarchy *tree, uint32_t top, struct error *err)
{
	const struct branch *branches = tree->branches.items;
	const uint32_t kept_whole = branches[top].count > WIDE ? WIDE : 1;
	const size_t place = tree->nodes.count;
	struct wide_node node = {.branches = {top}, .count = 1};

	for (int i; node.count < WIDE && (i = fullest(branches, &node, kept_whole)) >= 0;)
		node.branches[node.count++] = branches[node.branches[i]++].upper;
	if (!list_push(&tree->nodes, node, err))
		return false;
	for (int i = 0; i < node.count; i++) {
		const struct branch *child = &branches[node.branches[i]];

		tree->nodes.items[place].children[i] =
			child->count > 1 ? (int32_t)tree->nodes.count
					 : ~(int32_t)tree->faces.items[child->first];
		if (child->count > 1 && !add_wide_node(tree, node.branches[i], err))
			return false;
	}
	return true;
}

bool
hierarchy_build(struct hierarchy *tree, const struct mesh *mesh, const float *earlier,
                struct error *err)
{
	tree->nodes.count = 0;
	return split_faces(tree, mesh, err) &&
	       (tree->kind != VOLUME_WIDE || add_wide_node(tree, 0, err)) &&
	       hierarchy_refit(tree, mesh, earlier, err);
}

/* Returns how far the furthest is from the origin. */
static double
gather(const struct hierarchy *tree, const struct mesh *mesh, const float *earlier, struct vec3 *to)
{
	double furthest = 0;

	for (size_t i = 0; i < tree->faces.count; i++)
		for (size_t k = 0; k < (earlier ? 6 : 3); k++, to++) {
			const size_t vertex = mesh->faces[3 * (size_t)tree->faces.items[i] + k % 3];

			*to = vec3_load_floats((k < 3 ? mesh->vertices : earlier) + 3 * vertex);
			furthest = vec3_dot(*to, *to) > furthest ? vec3_dot(*to, *to) : furthest;
		}
	return sqrt(furthest);
}

static union volume
fit_branch(const struct hierarchy *tree, struct corners corners, uint32_t place)
{
	const struct branch *branch = &tree->branches.items[place];
	union volume volume;

	volume_fit(&volume, tree->kind, corners.items + corners.each * branch->first,
	           corners.each * branch->count);
	return volume;
}

static void
fit_wide_node(const struct hierarchy *tree, struct corners corners, struct wide_node *node)
{
	for (int i = 0; i < node->count; i++) {
		const struct branch *branch = &tree->branches.items[node->branches[i]];
		const struct affine box = obb_fit(corners.items + corners.each * branch->first,
		                                  corners.each * branch->count);

		wide_set_box(node, i, &box);
	}
}

bool
hierarchy_refit(struct hierarchy *tree, const struct mesh *mesh, const float *earlier,
                struct error *err)
{
	const size_t size = volume_size(tree->kind), stride = size / sizeof(double);
	const size_t count = tree->kind == VOLUME_WIDE ? 1 : tree->branches.count;
	struct corners corners = {.each = earlier ? 6 : 3};

	if (!list_reserve(&tree->volumes, count * stride, err))
		return false;
	corners.items = memory_new(corners.each * tree->faces.count, sizeof *corners.items, err);
	if (!corners.items)
		return false;
	tree->reach = gather(tree, mesh, earlier, corners.items);
	for (uint32_t i = 0; i < count; i++) {
		const union volume volume = fit_branch(tree, corners, i);

		memcpy(tree->volumes.items + i * stride, &volume, size);
	}
	for (size_t i = 0; i < tree->nodes.count; i++)
		fit_wide_node(tree, corners, &tree->nodes.items[i]);
	free(corners.items);
	return true;
}

union volume
hierarchy_volume(const struct hierarchy *tree, uint32_t branch)
{
	const size_t size = volume_size(tree->kind);
	union volume volume;

	memcpy(&volume, tree->volumes.items + branch * (size / sizeof(double)), size);
	return volume;
}

static bool
visit_branch(const struct hierarchy *tree, uint32_t place, int level, volume_visitor *visit,
             void *context)
{
	const struct branch *branch = &tree->branches.items[place];

	if (level > 0 && branch->count > 1)
		return visit_branch(tree, place + 1, level - 1, visit, context) &&
		       visit_branch(tree, branch->upper, level - 1, visit, context);

	const union volume volume = hierarchy_volume(tree, place);

	return visit(context, &volume);
}

static bool
visit_wide_node(const struct hierarchy *tree, const struct wide_node *node, int level,
                volume_visitor *visit, void *context)
{
	for (int i = 0; i < node->count; i++) {
		const union volume volume = {.box = wide_box(node, i)};

		if (!(level > 1 && node->children[i] >= 0
		              ? visit_wide_node(tree, &tree->nodes.items[node->children[i]],
		                                level - 1, visit, context)
		              : visit(context, &volume)))
			return false;
	}
	return true;
}

bool
hierarchy_level(const struct hierarchy *tree, int level, volume_visitor *visit, void *context)
{
	return tree->kind == VOLUME_WIDE && level > 0
	               ? visit_wide_node(tree, tree->nodes.items, level, visit, context)
	               : visit_branch(tree, 0, level, visit, context);
}

void
hierarchy_free(struct hierarchy *tree)
{
	list_free(&tree->faces);
	list_free(&tree->branches);
	list_free(&tree->volumes);
	list_free(&tree->nodes);
}

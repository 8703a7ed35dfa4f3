#include "analogy/tree.h"

#include "base/parallel.h"
#include "math/noise.h"

enum { LEAF = 12, MOST_SPOTS = LEAF << 15, PROBES = 32, SPLIT_AXES = 16 };

struct building {
	const struct analogy_tree *tree;
	const struct analogy_descriptor *descriptors;
	int16_t *keys; /* beside the spots */
	int width, depth;
};

static const int16_t *
along_of(const struct building *job, size_t index)
{
	const struct analogy_spot spot = job->tree->spots[index];

	return job->descriptors[spot.y * job->width + spot.x].along;
}

static int
widest_axis(const struct building *job, size_t first, size_t end)
{
	float sums[SPLIT_AXES] = {0}, squares[SPLIT_AXES] = {0}, count = 0;
	int widest = 0;

	for (size_t i = first; i < end; i += (end - first) / PROBES + 1) {
		const int16_t *along = along_of(job, i);

		for (int k = 0; k < SPLIT_AXES; k++) {
			sums[k] += (float)along[k];
			squares[k] += (float)along[k] * (float)along[k];
		}
		count++;
	}
	for (int k = 0; k < SPLIT_AXES; k++) {
		squares[k] -= sums[k] * sums[k] / count;
		widest = squares[k] > squares[widest] ? k : widest;
	}
	return widest;
}

/* Hoare's selection: no key before `middle` ends up greater than it, and none after it less. */
static void
select_middle(int16_t *keys, struct analogy_spot *spots, long low, long middle, long high)
{
	while (low < high) {
		const int16_t pivot = keys[middle];
		long i = low, j = high;

		while (i <= j) {
			while (keys[i] < pivot)
				i++;
			while (keys[j] > pivot)
				j--;
			if (i > j)
				break;
			const int16_t key = keys[i];
			const struct analogy_spot spot = spots[i];

			keys[i] = keys[j];
			spots[i++] = spots[j];
			keys[j] = key;
			spots[j--] = spot;
		}
		low = j < middle ? i : low;
		high = middle < i ? j : high;
	}
}

static void
split_node(void *context, size_t place, int worker)
{
	const struct building *job = context;
	const struct analogy_tree *tree = job->tree;
	const size_t first = analogy_tree_start(tree, job->depth, place),
		     middle = analogy_tree_start(tree, job->depth + 1, 2 * place + 1),
		     end = analogy_tree_start(tree, job->depth, place + 1);
	const int axis = widest_axis(job, first, end);

	(void)worker;
	for (size_t i = first; i < end; i++)
		job->keys[i] = along_of(job, i)[axis];
	select_middle(job->keys, tree->spots, (long)first, (long)middle, (long)end - 1);
	tree->splits[((size_t)1 << job->depth) + place] =
		(struct analogy_split){(int16_t)axis, job->keys[middle]};
}

bool
analogy_tree_build(struct analogy_tree *tree, const struct analogy_descriptor *descriptors,
                   int width, int height, int threads, struct error *err)
{
	const size_t pixels = (size_t)width * (size_t)height;
	struct building job = {tree, descriptors, NULL, width, 0};

	tree->count = pixels < MOST_SPOTS ? pixels : MOST_SPOTS;
	while (tree->count > (size_t)LEAF << tree->depth)
		tree->depth++;
	if (!(tree->splits = memory_new((size_t)1 << tree->depth, sizeof *tree->splits, err)) ||
	    !(tree->spots = memory_new(tree->count, sizeof *tree->spots, err)) ||
	    !(job.keys = memory_new(tree->count, sizeof *job.keys, err)))
		return false;
	for (size_t i = 0; i < tree->count; i++) {
		const size_t pixel =
			(size_t)(((uint64_t)i * pixels + noise_seed(0, i) % pixels) / tree->count);

		tree->spots[i] = (struct analogy_spot){(int16_t)(pixel % (size_t)width),
		                                       (int16_t)(pixel / (size_t)width)};
	}
	for (; job.depth < tree->depth; job.depth++)
		parallel_for(threads, (size_t)1 << job.depth, split_node, &job);
	free(job.keys);
	return true;
}

void
analogy_tree_free(struct analogy_tree *tree)
{
	free(tree->splits);
	free(tree->spots);
	*tree = (struct analogy_tree){0};
}

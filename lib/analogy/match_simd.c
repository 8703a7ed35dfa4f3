#include "analogy/match.h"

#include "base/parallel.h"
#include "math/noise.h"

enum { BAND = 16 };

struct search {
	const struct analogy_descriptor *query, *descriptors;
	int width, height; /* of the example */
	int margin; /* at its edges, where neighbourhoods are made up and scans have borders */
	struct analogy_spot best;
	int32_t distance;
};

/* Written so that compilers make it a few multiply-adds of 16-bit lanes. */
static inline int32_t
distance_between(const struct analogy_descriptor *a, const struct analogy_descriptor *b)
{
	int32_t sum = 0;

	for (int i = 0; i < ANALOGY_AXES; i++) {
		const int16_t difference = (int16_t)(a->along[i] - b->along[i]);

		sum += difference * difference;
	}
	return sum;
}

static inline void
consider(struct search *search, int x, int y)
{
	if (x < search->margin || y < search->margin || x >= search->width - search->margin ||
	    y >= search->height - search->margin)
		return;
	const int32_t distance =
		distance_between(search->query, &search->descriptors[y * search->width + x]);

	if (distance < search->distance) {
		search->distance = distance;
		search->best = (struct analogy_spot){(int16_t)x, (int16_t)y};
	}
}

/* Ashikhmin's candidates: the pixel's own match, and each neighbour's, continued. */
static inline void
consider_neighbours(struct search *search, const struct analogy_canvas *canvas, int x, int y)
{
	const int width = canvas->planes->width, height = canvas->planes->height;
	const struct analogy_spot *match = &canvas->matches.items[(ptrdiff_t)y * width + x];

	consider(search, match->x, match->y);
	for (int down = -(y > 0); down <= (y + 1 < height); down++)
		for (int right = -(x > 0); right <= (x + 1 < width); right++) {
			const struct analogy_spot other = match[down * width + right];

			if (other.x - right != search->best.x || other.y - down != search->best.y)
				consider(search, other.x - right, other.y - down);
		}
}

/* The tree's leaf, and a step aside as in PatchMatch. They must beat coherence by its margin. */
static inline void
consider_strangers(struct search *search, const struct analogy_sweep *sweep, size_t leaf,
                   uint64_t chance)
{
	const struct analogy_tree *tree = &sweep->level->tree;
	const struct analogy_spot *spot = tree->spots + analogy_tree_start(tree, tree->depth, leaf),
				  *end = tree->spots +
	                                 analogy_tree_start(tree, tree->depth, leaf + 1);

	search->distance = (int32_t)(search->distance / (1.0 + sweep->coherence));
	for (; spot < end; spot++)
		consider(search, spot->x, spot->y);
	consider(search, search->best.x + (int)(chance % 5) - 2,
	         search->best.y + (int)(chance / 5 % 5) - 2);
}

static inline void
fetch_leaf(const struct analogy_level *level, size_t leaf)
{
	const struct analogy_tree *tree = &level->tree;
	const size_t end = analogy_tree_start(tree, tree->depth, leaf + 1);

	for (size_t i = analogy_tree_start(tree, tree->depth, leaf); i < end; i++)
		__builtin_prefetch(&level->descriptors[tree->spots[i].y * level->planes->width +
		                                       tree->spots[i].x]);
}

/* A pixel's later questions are pushed away from the match it has, to reach another leaf. */
static inline size_t
leaf_for(const struct analogy_sweep *sweep, const struct analogy_descriptor *query,
         struct analogy_spot match)
{
	const struct analogy_level *level = sweep->level;
	const int16_t *had = level->descriptors[match.y * level->planes->width + match.x].along;
	struct analogy_descriptor probe = *query;

	if (sweep->number >= 2)
		for (int i = 0; i < ANALOGY_AXES; i++)
			probe.along[i] = (int16_t)(probe.along[i] + (probe.along[i] - had[i]) / 2);
	return analogy_tree_leaf(&level->tree, &probe);
}

static void
match_run(const struct analogy_sweep *sweep, int left, int y, int count)
{
	const struct analogy_level *level = sweep->level;
	const struct analogy_canvas *canvas = sweep->canvas;
	const float *stirred = plane_row(&canvas->stirred, y) + left;
	const ptrdiff_t first = (ptrdiff_t)y * canvas->planes->width + left;
	const int margin = level->planes->width >= 24 && level->planes->height >= 24 ? 3 : 0;
	const int step = sweep->number % 2 ? -1 : 1, turn = (y + sweep->number) % 2;
	struct analogy_descriptor queries[ANALOGY_RUN];
	size_t leaves[ANALOGY_RUN] = {0};
	bool is_stirred = false;

	for (int i = 0; i < count; i++)
		is_stirred |= stirred[i] > 0;
	if (!is_stirred)
		return;
	analogy_describe(queries, &level->features, canvas->planes, left, y, count);
	for (int i = turn; i < count; i += 2)
		if (stirred[i] > 0)
			leaves[i] = leaf_for(sweep, &queries[i], canvas->matches.items[first + i]);
	for (int i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step) {
		struct search search = {&queries[i],
		                        level->descriptors,
		                        level->planes->width,
		                        level->planes->height,
		                        margin,
		                        canvas->matches.items[first + i],
		                        INT32_MAX};
		const int ahead = i + 4 * step;

		if (!(stirred[i] > 0))
			continue;
		consider_neighbours(&search, canvas, left + i, y);
		if (i % 2 == turn) {
			if (ahead >= 0 && ahead < count)
				fetch_leaf(level, leaves[ahead]);
			consider_strangers(&search, sweep, leaves[i],
			                   noise_seed(sweep->seed, (uint64_t)(first + i)));
		}
		canvas->matches.items[first + i] = search.best;
	}
}

struct half_sweep {
	const struct analogy_sweep *sweep;
	int parity;
};

static void
match_band(void *context, size_t index, int worker)
{
	const struct half_sweep *half = context;
	const struct plane *shape = half->sweep->canvas->planes;
	const bool is_backward = half->sweep->number % 2;
	const int top = (2 * (int)index + half->parity) * BAND,
		  runs = (shape->width + ANALOGY_RUN - 1) / ANALOGY_RUN;

	(void)worker;
	for (int row = 0; row < BAND; row++) {
		const int y = top + (is_backward ? BAND - 1 - row : row);

		for (int run = 0; y < shape->height && run < runs; run++) {
			const int left = (is_backward ? runs - 1 - run : run) * ANALOGY_RUN,
				  rest = shape->width - left;

			match_run(half->sweep, left, y, lesser_int(rest, ANALOGY_RUN));
		}
	}
}

/* Bands that run together never touch, so the order of threads does not show. */
void
SIMD(analogy_match)(const struct analogy_sweep *sweep)
{
	const size_t pairs = (size_t)(sweep->canvas->planes->height + 2 * BAND - 1) / BAND / 2;

	for (int parity = 0; parity < 2; parity++)
		parallel_for(sweep->threads, pairs, match_band,
		             &(struct half_sweep){sweep, parity});
}

struct ballot {
	const struct analogy_canvas *canvas;
	const struct plane *from;
	int channels;
};

static void
vote_row(const void *context, int y)
{
	static const float weights[3] = {0.25f, 0.5f, 0.25f};
	const struct ballot *job = context;
	const struct plane *to = &job->canvas->planes[ANALOGY_RESULT];
	const float *correction = plane_row(&job->canvas->correction, y);
	const int width = to->width;

	for (int x = 0; x < width; x++) {
		const struct analogy_spot *match =
			&job->canvas->matches.items[(ptrdiff_t)y * width + x];
		float sums[3] = {correction[x], 0, 0};

#pragma GCC unroll 9
		for (int i = 0; i < 9; i++) {
			const int right = i % 3 == 0 ? -(x > 0) : i % 3 == 2 && x + 1 < width,
				  down = i / 3 == 0 ? -(y > 0) : i / 3 == 2 && y + 1 < to->height;
			const struct analogy_spot other = match[down * width + right];
			const ptrdiff_t at = (other.y - down) * job->from->stride + other.x - right;
			const float weight = weights[i % 3] * weights[i / 3];

			sums[0] += weight * job->from[0].pixels[at];
			if (job->channels > 1) {
				sums[1] += weight * job->from[1].pixels[at];
				sums[2] += weight * job->from[2].pixels[at];
			}
		}
		plane_row(&to[0], y)[x] = sums[0];
		if (job->channels > 1) {
			plane_row(&to[1], y)[x] = sums[1];
			plane_row(&to[2], y)[x] = sums[2];
		}
	}
}

void
SIMD(analogy_vote)(const struct analogy_canvas *canvas, const struct analogy_level *level,
                   int channels, int threads)
{
	each_row(threads, canvas->planes->height, vote_row,
	         &(struct ballot){canvas, &level->planes[ANALOGY_RESULT], channels});
	planes_pad(&canvas->planes[ANALOGY_RESULT], channels);
}

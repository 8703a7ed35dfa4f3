/*
 * The paper fills B' in scan order, which only one thread can do. Here each level starts from the
 * matches of the one above, and whole neighbourhoods are matched and repainted by turns, as in
 * Wexler, Shechtman and Irani (2004).
 */
#include "analogy/synthesis.h"

#include <math.h>

#include "math/noise.h"
#include "plane/filter.h"

/* At the start of the coarsest level, the side of the squares that come from one random place. */
enum { PATCH = 8 };

struct inheritance {
	const struct analogy_canvas *canvas, *parent; /* the second is NULL at the top */
	const struct plane *example;
	uint64_t seed;
};

static int16_t
within(int place, int size)
{
	return (int16_t)(place < size ? place : size - 1);
}

static struct analogy_spot
first_match(const struct inheritance *job, int x, int y)
{
	const int width = job->example->width, height = job->example->height;

	if (job->parent) {
		const struct analogy_spot above =
			job->parent->matches.items[y / 2 * job->parent->planes->width + x / 2];

		return (struct analogy_spot){within(2 * above.x + x % 2, width),
		                             within(2 * above.y + y % 2, height)};
	}
	const uint64_t chance =
		noise_seed(noise_seed(job->seed, (uint64_t)(y / PATCH)), (uint64_t)(x / PATCH));

	return (struct analogy_spot){(int16_t)(((int)(chance & 0xffffff) + x) % width),
	                             (int16_t)(((int)(chance >> 40) + y) % height)};
}

static void
inherit_row(const void *context, int y)
{
	const struct inheritance *job = context;
	const float *stirred = plane_row(&job->canvas->stirred, y);
	const int width = job->canvas->planes->width;

	for (int x = 0; x < width; x++)
		if (stirred[x] > 0)
			job->canvas->matches.items[y * width + x] = first_match(job, x, y);
}

/* Fills the next canvas's guide, and gives this one all else but its result. */
static bool
lay_canvas(struct analogy_canvas *canvas, const struct analogy_example *example, struct error *err)
{
	struct analogy_canvas *next = canvas + 1;
	const int width = canvas->planes->width, height = canvas->planes->height,
		  threads = example->params.threads;

	for (int c = 0; c < (example->weights.guide_has_color ? 3 : 1); c++)
		if (!plane_halve(&next->planes[c], &canvas->planes[c], threads, err))
			return false;
	return plane_halve(&next->stirred, &canvas->stirred, threads, err) &&
	       plane_enlarge(&canvas->planes[ANALOGY_BROAD_GUIDE], &next->planes[ANALOGY_GUIDE], 1,
	                     width, height, threads, err) &&
	       planes_resize(&canvas->planes[ANALOGY_RESULT], 3, width, height, err) &&
	       planes_resize(&canvas->correction, 1, width, height, err) &&
	       list_reserve(&canvas->matches, (size_t)width * (size_t)height, err);
}

/* The coarsest level has none above to take its broad result from, so it halves its own. */
static bool
broaden(struct analogy_canvas *canvas, bool is_top, int threads, struct error *err)
{
	struct plane *above = &canvas[1].planes[ANALOGY_RESULT];

	return (!is_top || plane_halve(above, &canvas->planes[ANALOGY_RESULT], threads, err)) &&
	       plane_enlarge(&canvas->planes[ANALOGY_BROAD_RESULT], above, 1, canvas->planes->width,
	                     canvas->planes->height, threads, err);
}

static bool
paint_level(struct analogy_canvas *canvas, const struct analogy_example *example, int number,
            struct error *err)
{
	const struct analogy_params *params = &example->params;
	const struct analogy_level *level = &example->levels[number];
	const bool is_top = number + 1 == example->count;
	const int channels = example->weights.result_has_color ? 3 : 1, threads = params->threads,
		  sweeps = is_top ? 8 : 4;
	const uint64_t seed = noise_seed((uint64_t)params->seed, (uint64_t)number);

	/* As in the paper, coherence counts for half as much at each coarser level. */
	const float coherence = ldexpf((float)params->coherence, -number);

	analogy_predict(&canvas->correction, &level->features, canvas->planes, threads);
	each_row(threads, canvas->planes->height, inherit_row,
	         &(struct inheritance){canvas, is_top ? NULL : canvas + 1, level->planes, seed});
	analogy_vote(canvas, level, channels, threads);
	for (int i = 0; i < sweeps; i++) {
		if ((is_top || i == 0) && !broaden(canvas, is_top, threads, err))
			return false;
		analogy_match(&(struct analogy_sweep){level, canvas, coherence,
		                                      noise_seed(seed, (uint64_t)i), i, threads});
		analogy_vote(canvas, level, channels, threads);
	}
	return true;
}

bool
analogy_synthesize(struct analogy_canvas *canvases, const struct analogy_example *example,
                   struct error *err)
{
	for (int i = 0; i < example->count; i++)
		if (!lay_canvas(&canvases[i], example, err))
			return false;
	for (int i = example->count - 1; i >= 0; i--)
		if (!paint_level(&canvases[i], example, i, err))
			return false;
	return true;
}

void
analogy_canvas_free(struct analogy_canvas *canvas)
{
	planes_free(canvas->planes, ANALOGY_PLANES);
	planes_free(&canvas->correction, 1);
	planes_free(&canvas->stirred, 1);
	list_free(&canvas->matches);
}

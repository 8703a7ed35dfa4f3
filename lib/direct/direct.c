#include "direct/direct.h"

#include <stdatomic.h>

#include "base/parallel.h"

bool
direct_open(struct direct *direct, const struct direct_params *params, int threads,
            struct error *err)
{
	*direct = (struct direct){.params = *params, .threads = threads};
	patterns_make(&direct->patterns);
	direct->tiles = memory_new((size_t)threads, sizeof *direct->tiles, err);
	return direct->tiles != NULL;
}

static int
tiles_along(int pixels)
{
	return (pixels + TILE_STRIDE - 1) / TILE_STRIDE;
}

struct job {
	const struct direct *direct;
	atomic_bool saw_shape;
};

static void
draw_tile(void *context, size_t index, int worker)
{
	struct job *job = context;
	const struct direct *direct = job->direct;
	const int columns = tiles_along(direct->shot->width);

	if (SIMD_PICK(tile_draw)(direct->tiles[worker], direct, (int)index % columns * TILE_STRIDE,
	                         (int)index / columns * TILE_STRIDE))
		job->saw_shape = true;
}

bool
direct_draw(struct direct *direct, const struct shot *shot, bool *saw_shape, struct error *err)
{
	const int count = tiles_along(shot->width) * tiles_along(shot->height);
	const int threads = count < direct->threads ? count : direct->threads;
	struct job job = {direct, false};

	for (int i = 0; i < threads; i++)
		if (!direct->tiles[i] &&
		    !(direct->tiles[i] = memory_new_aligned(1, SIMD_PICK(tile_size)(), err)))
			return false;
	direct->shot = shot;
	parallel_for(threads, (size_t)count, draw_tile, &job);
	*saw_shape |= job.saw_shape;
	return true;
}

void
direct_close(struct direct *direct)
{
	for (int i = 0; direct->tiles && i < direct->threads; i++)
		free(direct->tiles[i]);
	free(direct->tiles);
}

#include "direct/direct.h"

#include <stdatomic.h>

#include "base/parallel.h"

bool
direct_open(struct direct *direct, const struct direct_params *params, int threads,
            struct error *err)
{
	*direct = (struct direct){.params = *params, .threads = threads};
	pattern_make_scouts(&direct->scouts);
	direct->rooms = memory_new((size_t)threads, sizeof *direct->rooms, err);
	return direct->rooms != NULL;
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

	if (SIMD_PICK(tile_draw)(direct->rooms[worker], direct, (int)index % columns * TILE_STRIDE,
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
		if (!direct->rooms[i] &&
		    !(direct->rooms[i] = memory_new(1, SIMD_PICK(tile_room)(), err)))
			return false;
	direct->shot = shot;
	if (!dome_update(&direct->dome, &shot->lighting.sky.panorama, direct->threads, err) ||
	    !beacons_gather(&direct->beacons, shot, &direct->dome, err))
		return false;
	parallel_for(threads, (size_t)count, draw_tile, &job);
	*saw_shape |= job.saw_shape;
	return true;
}

void
direct_close(struct direct *direct)
{
	for (int i = 0; direct->rooms && i < direct->threads; i++)
		free(direct->rooms[i]);
	free(direct->rooms);
	dome_free(&direct->dome);
	list_free(&direct->beacons);
}

#include "shot/tiling.h"

#include <stdatomic.h>

#include "base/parallel.h"

/* Enough for any vector. Rooms are aligned by hand, so that pages never touched cost nothing. */
enum { ALIGNMENT = 64 };

struct job {
	const struct tiling *tiling;
	tiling_task *task;
	const void *context;
	size_t columns;
	atomic_bool saw_shape;
};

static void
draw_square(void *context, size_t index, int worker)
{
	struct job *job = context;
	const int side = job->tiling->side;
	char *room = job->tiling->rooms[worker];

	if (job->task(job->context, room + -(uintptr_t)room % ALIGNMENT,
	              (int)(index % job->columns) * side, (int)(index / job->columns) * side))
		job->saw_shape = true;
}

bool
tiling_draw(struct tiling *tiling, const struct shot *shot, tiling_task *task, const void *context,
            bool *saw_shape, struct error *err)
{
	const int columns = (shot->width + tiling->side - 1) / tiling->side;
	const int count = columns * ((shot->height + tiling->side - 1) / tiling->side);
	const int threads = count < tiling->threads ? count : tiling->threads;
	struct job job = {tiling, task, context, (size_t)columns, false};

	if (!tiling->rooms &&
	    !(tiling->rooms = memory_new((size_t)tiling->threads, sizeof *tiling->rooms, err)))
		return false;
	for (int i = 0; i < threads; i++)
		if (!tiling->rooms[i] &&
		    !(tiling->rooms[i] = memory_new(1, tiling->room_size + ALIGNMENT, err)))
			return false;
	parallel_for(threads, (size_t)count, draw_square, &job);
	*saw_shape |= job.saw_shape;
	return true;
}

void
tiling_free(struct tiling *tiling)
{
	for (int i = 0; tiling->rooms && i < tiling->threads; i++)
		free(tiling->rooms[i]);
	free(tiling->rooms);
	tiling->rooms = NULL;
}

#include "plane/rows.h"

#include "base/parallel.h"
#include "math/least.h"

enum { BAND = 32 };

struct bands {
	int height;
	band_task *task;
	const void *job;
};

static void
run_band(void *context, size_t index, int worker)
{
	const struct bands *bands = context;
	const int top = (int)index * BAND;

	(void)worker;
	bands->task(bands->job, top, lesser_int(top + BAND, bands->height));
}

void
each_band(int threads, int height, band_task *task, const void *job)
{
	parallel_for(threads, (size_t)(height + BAND - 1) / BAND, run_band,
	             &(struct bands){height, task, job});
}

struct rows {
	row_task *task;
	const void *job;
};

static void
run_rows(const void *job, int top, int bottom)
{
	const struct rows *rows = job;

	for (int y = top; y < bottom; y++)
		rows->task(rows->job, y);
}

void
each_row(int threads, int height, row_task *task, const void *job)
{
	each_band(threads, height, run_rows, &(struct rows){task, job});
}

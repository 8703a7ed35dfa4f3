#include "lightfield/crew.h"

#include "base/memory.h"
#include "base/parallel.h"

struct job {
	const int *items;
	lf_task *task;
	void *context;
	struct error *errors;
};

static void
run(void *context, size_t index, int worker)
{
	const struct job *job = context;

	job->task(job->context, job->items[index], worker, &job->errors[index]);
}

bool
lf_each(int threads, const int *items, int count, lf_task *task, void *context, struct error *err)
{
	struct job job = {items, task, context, memory_new((size_t)count, sizeof *job.errors, err)};

	if (!job.errors)
		return false;
	parallel_for(threads, (size_t)count, run, &job);
	for (int i = 0; i < count; i++)
		if (error_failed(&job.errors[i]))
			error_set(err, "%s", job.errors[i].message);
	free(job.errors);
	return !error_failed(err);
}

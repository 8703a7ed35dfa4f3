/*
 * Threads live for one loop. OpenMP's would spin between loops, on cores that the other programs
 * of a pipeline need, and only the caller's environment can tell them not to.
 */
#define _GNU_SOURCE /* NOLINT: the C library's own switch, for sched_getaffinity */
#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/limits.h"

struct loop {
	parallel_task *task;
	void *context;
	size_t count;
	atomic_size_t next;
	atomic_int workers;
};

static void *
work(void *argument)
{
	struct loop *loop = argument;
	const int worker = loop->workers++;

	for (size_t index = loop->next++; index < loop->count; index = loop->next++)
		loop->task(loop->context, index, worker);
	return NULL;
}

void
parallel_for(int threads, size_t count, parallel_task *task, void *context)
{
	struct loop loop = {.task = task, .context = context, .count = count};
	pthread_t helpers[LIMIT_THREADS];
	int started = 0;

	/* If the system refuses a thread, the others do its share. */
	while (started + 1 < threads && started < LIMIT_THREADS && (size_t)started + 1 < count &&
	       pthread_create(&helpers[started], NULL, work, &loop) == 0)
		started++;
	work(&loop);
	while (started > 0)
		pthread_join(helpers[--started], NULL);
}

int
parallel_processors(void)
{
	long count = sysconf(_SC_NPROCESSORS_ONLN);

#ifdef CPU_COUNT
	cpu_set_t allowed;
	if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
		count = CPU_COUNT(&allowed);
#endif
	return count < 1 ? 1 : count > LIMIT_THREADS ? LIMIT_THREADS : (int)count;
}

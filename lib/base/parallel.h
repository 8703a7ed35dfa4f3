/* The one place that makes threads. */
#pragma once

#include <stddef.h>

/* `worker` is below the thread count, and no two tasks share one at a time: it picks scratch. */
typedef void parallel_task(void *context, size_t index, int worker);

/*
 * Runs the task for each index below `count` on up to `threads` threads, and returns when all are
 * done. Which thread takes which index varies, so a result must depend on the index alone.
 */
void parallel_for(int threads, size_t count, parallel_task *task, void *context);

/* How many processors this process may use. */
int parallel_processors(void);

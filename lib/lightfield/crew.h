/* Parallel tasks that may fail. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* `worker` is as in base/parallel.h. */
typedef bool lf_task(void *context, int item, int worker, struct error *err);

/* Runs the task on each item. The error is that of the first in the list to fail. */
bool lf_each(int threads, const int *items, int count, lf_task *task, void *context,
             struct error *err);

/* Runs a reader that may crash or hang, in a process of its own. */
#pragma once

#include "formats/import.h"

/* Fills a new scene. Only that, its warnings, its error and the params' listing come back. */
typedef bool guard_task(struct scene *scene, const void *context, struct error *err);

struct guard {
	const char *file; /* for messages */
	const struct import_params *params;
	long seconds; /* of processor time */
	size_t bytes; /* of memory, beyond what this process has */
};

/* The scene must be new. A crash, or passing a limit, is an error like any other. */
bool guard_run(const struct guard *guard, guard_task *task, const void *context,
               struct scene *scene, struct error *err);

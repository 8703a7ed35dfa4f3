/* A renderer's line of progress, shown only on a terminal and erased at the end. */
#pragma once

#include "cli/cli.h"

struct progress {
	const char *program; /* NULL when there is no one to show it to */
	double started, shown;
	long done;
	bool visible;
};

struct progress progress_start(const struct cli *cli);

/* Counts a finished frame. `left` is how many are to come, or negative if that is unknown. */
void progress_step(struct progress *progress, long left);

void progress_end(struct progress *progress);

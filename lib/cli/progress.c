#include "cli/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

static const double seconds_between_updates = 0.25;

static double
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

struct progress
progress_start(const struct cli *cli)
{
	return (struct progress){.program = !cli->quiet && isatty(STDERR_FILENO) ? cli->program
	                                                                         : NULL};
}

void
progress_step(struct progress *progress, long left)
{
	const double time = now();

	/* The clock starts with the first frame, so waiting for the pipeline does not count. */
	if (progress->done++ == 0)
		progress->started = progress->shown = time;
	if (!progress->program || time - progress->shown < seconds_between_updates)
		return;
	const double speed = (double)(progress->done - 1) / (time - progress->started);
	const long seconds = (long)((double)left / speed + 0.5);

	fprintf(stderr, ERASE_LINE "%s: frame %ld", progress->program, progress->done);
	if (left >= 0)
		fprintf(stderr, " of %ld, %ld:%02ld to go", progress->done + left, seconds / 60,
		        seconds % 60);
	fprintf(stderr, ", %.1f a second\r", speed);
	progress->shown = time;
	progress->visible = true;
}

void
progress_end(struct progress *progress)
{
	if (progress->visible)
		fputs(ERASE_LINE, stderr);
	progress->visible = false;
}

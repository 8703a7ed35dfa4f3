/* Other programs, run with an argument vector and never a shell. */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"

/* For process_start: let the child share our own stream. */
enum { PROCESS_INHERIT = -1 };

struct process {
	pid_t pid; /* 0 when none is running */
	int log;   /* a temporary file that collects its standard error */
};

/* How a child ended. The caller frees the log. */
struct process_result {
	int status; /* its exit status, or 128 plus the signal */
	int signal; /* the signal that ended it, or 0 */
	struct buffer log;
};

/* A pipe whose ends no child inherits by accident. */
bool process_pipe(int ends[2], struct error *err);

/*
 * Starts argv[0], searching PATH if it has no slash, with these descriptors as its standard input
 * and output. They stay the caller's to close. On failure errno tells why.
 */
bool process_start(struct process *process, const char *const *argv, int input, int output,
                   struct error *err);

/* Waits for the child to end. */
struct process_result process_wait(struct process *process);

/* Kills the child, if one is running, and forgets it. */
void process_stop(struct process *process);

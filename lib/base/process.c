#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/spool.h"

enum { LONGEST_LOG = 1 << 14 };

extern char **environ;

bool
process_pipe(int ends[2], struct error *err)
{
	if (pipe(ends) != 0)
		return error_system(err, "pipe");
	fcntl(ends[0], F_SETFD, FD_CLOEXEC);
	fcntl(ends[1], F_SETFD, FD_CLOEXEC);
	return true;
}

/* Returns 0 or an error number. The streams become descriptors 0, 1 and 2. */
static int
spawn(pid_t *pid, const char *const *argv, const int streams[3])
{
	posix_spawn_file_actions_t actions;
	int failure = posix_spawn_file_actions_init(&actions);

	if (failure)
		return failure;
	for (int fd = 0; fd < 3 && !failure; fd++)
		if (streams[fd] != PROCESS_INHERIT)
			failure = posix_spawn_file_actions_adddup2(&actions, streams[fd], fd);
	if (!failure)
		failure = posix_spawnp(pid, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return failure;
}

bool
process_start(struct process *process, const char *const *argv, int input, int output,
              struct error *err)
{
	*process = (struct process){.log = spool_create_file(err)};
	if (process->log < 0)
		return false;
	const int failure = spawn(&process->pid, argv, (const int[]){input, output, process->log});
	if (!failure)
		return true;
	close(process->log);
	*process = (struct process){0};
	error_set(err, "cannot run %s: %s", argv[0], strerror(failure));
	errno = failure;
	return false;
}

/* The end of the log, where a failing program says why. */
static struct buffer
read_log(int fd)
{
	struct buffer log = {0};
	char bytes[LONGEST_LOG];
	const off_t size = lseek(fd, 0, SEEK_END);
	const ssize_t count =
		pread(fd, bytes, sizeof bytes, size > LONGEST_LOG ? size - LONGEST_LOG : 0);

	if (count > 0)
		buffer_add(&log, bytes, (size_t)count);
	return log;
}

struct process_result
process_wait(struct process *process)
{
	struct process_result result = {0};
	int status = 0;

	if (!process->pid)
		return result;
	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		continue;
	result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	result.status = result.signal ? 128 + result.signal : WEXITSTATUS(status);
	result.log = read_log(process->log);
	close(process->log);
	*process = (struct process){0};
	return result;
}

void
process_stop(struct process *process)
{
	if (process->pid)
		kill(process->pid, SIGKILL);
	struct process_result result = process_wait(process);
	buffer_free(&result.log);
}

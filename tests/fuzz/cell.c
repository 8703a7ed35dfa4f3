#include "cell.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"
#include "base/spool.h"

/* The Makefile gives each of these names to --wrap. */
bool real_input_open(struct input *input, const char *path,
                     struct error *err) __asm__("__real_input_open");
bool cell_input_open(struct input *input, const char *path,
                     struct error *err) __asm__("__wrap_input_open");
DIR *real_opendir(const char *path) __asm__("__real_opendir");
DIR *cell_opendir(const char *path) __asm__("__wrap_opendir");
pid_t real_fork(void) __asm__("__real_fork");
pid_t cell_fork(void) __asm__("__wrap_fork");
bool cell_process_start(struct process *process, const char *const *argv, int input, int output,
                        struct error *err) __asm__("__wrap_process_start");

static struct {
	char path[PATH_MAX];
	int outside; /* the folder to go back to */
	bool is_entered;
} cell;

static void
require(bool succeeded)
{
	if (succeeded)
		return;
	perror("the target's folder");
	exit(EXIT_FAILURE);
}

static void
remove_cell(void)
{
	rmdir(cell.path);
}

static void
create_cell(void)
{
	const char *parent = getenv("TMPDIR");
	char pattern[PATH_MAX];

	snprintf(pattern, sizeof pattern, "%s/pegbar-XXXXXX", parent && *parent ? parent : "/tmp");
	cell.outside = open(".", O_RDONLY | O_CLOEXEC);
	require(cell.outside >= 0 && mkdtemp(pattern) && realpath(pattern, cell.path));
	atexit(remove_cell);
}

void
cell_enter(void)
{
	if (!*cell.path)
		create_cell();
	require(chdir(cell.path) == 0);
	cell.is_entered = true;
}

void
cell_put(const char *name, const void *bytes, size_t count)
{
	const int fd = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);

	require(fd >= 0 && spool_write_at(fd, 0, bytes, count, &(struct error){0}));
	close(fd);
}

void
cell_leave(void)
{
	DIR *entries = real_opendir(cell.path);

	require(entries);
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (entry->d_name[0] != '.')
			require(unlinkat(dirfd(entries), entry->d_name, 0) == 0);
	closedir(entries);
	require(fchdir(cell.outside) == 0);
	cell.is_entered = false;
}

/* Whatever is outside is said not to exist, so that a finding is one on every machine. */
static bool
may_open(const char *path)
{
	const size_t length = strlen(cell.path);
	char real[PATH_MAX];

	if (!cell.is_entered || (realpath(path, real) && strncmp(real, cell.path, length) == 0 &&
	                         (real[length] == '/' || !real[length])))
		return true;
	errno = ENOENT;
	return false;
}

bool
cell_input_open(struct input *input, const char *path, struct error *err)
{
	*input = (struct input){0};
	return may_open(path) ? real_input_open(input, path, err) : error_system(err, path);
}

DIR *
cell_opendir(const char *path)
{
	return may_open(path) ? real_opendir(path) : NULL;
}

pid_t
cell_fork(void)
{
	errno = EPERM;
	return cell.is_entered ? -1 : real_fork();
}

bool
cell_process_start(struct process *process, const char *const *argv, int input, int output,
                   struct error *err)
{
	(void)input;
	(void)output;
	*process = (struct process){0};
	errno = EPERM;
	return error_system(err, argv[0]);
}

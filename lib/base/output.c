#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"

enum { MOST_ATTEMPTS = 1000, STDIO_BUFFER = 1 << 16 };

/* Global because a signal handler has no other way to find it. */
static _Atomic(const char *) open_draft;

static bool
attach(struct output *output, int fd, const char *name, struct error *err)
{
	if (fd < 0)
		return error_system(err, name);
	output->name = memory_copy_text(name, err);
	output->stdio_buffer = memory_new(STDIO_BUFFER, 1, err);
	output->file = output->name && output->stdio_buffer ? fdopen(fd, "wb") : NULL;
	if (!output->file) {
		error_system(err, name);
		close(fd);
		return false;
	}
	setvbuf(output->file, output->stdio_buffer, _IOFBF, STDIO_BUFFER);
	return true;
}

bool
output_adopt(struct output *output, int fd, const char *name, struct error *err)
{
	*output = (struct output){0};
	return attach(output, fd, name, err) || output_close(output, err);
}

/* Returns a descriptor, or -1 with errno set. */
static int
create_draft(struct output *output, struct error *err)
{
	const char *base = path_base(output->target);

	for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
		struct buffer name = {0};

		buffer_print(&name, "%.*s.%.200s.%ld-%d", (int)(base - output->target),
		             output->target, base, (long)getpid(), attempt);
		char *draft = buffer_take(&name, err);
		const int fd =
			draft ? open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666) : -1;
		if (fd >= 0) {
			open_draft = output->draft = draft;
			return fd;
		}
		free(draft);
		if (errno != EEXIST)
			break;
	}
	return -1;
}

/* `old` is the file that the draft will replace, or NULL. */
static bool
open_draft_for(struct output *output, const char *path, const struct stat *old, struct error *err)
{
	/* Renaming would get round a file's write protection, which the shell's > respects. */
	if (old && access(path, W_OK) != 0)
		return error_system(err, path);
	output->target = path_follow_links(path, err);
	if (!output->target || !attach(output, create_draft(output, err), path, err))
		return output_close(output, err);
	if (old)
		fchmod(fileno(output->file), old->st_mode & 0777);
	return true;
}

bool
output_open(struct output *output, const char *path, struct error *err)
{
	struct stat status;

	*output = (struct output){0};
	if (!path || path_is_dash(path) || strcmp(path, "/dev/stdout") == 0)
		return output_adopt(output, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "stdout",
		                    err);
	const bool exists = stat(path, &status) == 0;
	if (exists && !S_ISREG(status.st_mode))
		return output_adopt(output, open(path, O_WRONLY | O_CLOEXEC), path, err);

	/* The shell has opened this file already, and emptied it if it meant to. */
	if (path_is_descriptor(path))
		return output_adopt(output, open(path, O_WRONLY | O_APPEND | O_CLOEXEC), path, err);
	return open_draft_for(output, path, exists ? &status : NULL, err);
}

bool
output_allow_binary(const struct output *output, struct error *err)
{
	return !isatty(fileno(output->file)) ||
	       error_misuse(err, "will not write binary data to a terminal; use -o FILE or a pipe");
}

bool
output_write(struct output *output, const void *bytes, size_t count, struct error *err)
{
	return count == 0 || fwrite(bytes, 1, count, output->file) == count ||
	       error_system(err, output->name);
}

bool
output_send(struct output *output, struct buffer *text, struct error *err)
{
	const bool sent =
		buffer_check(text, err) && output_write(output, text->bytes, text->length, err);

	buffer_truncate(text, 0);
	return sent;
}

bool
output_flush(struct output *output, struct error *err)
{
	return fflush(output->file) == 0 || error_system(err, output->name);
}

bool
output_close(struct output *output, struct error *err)
{
	if (output->file && fclose(output->file) != 0)
		error_system(err, output->name);
	if (output->draft) {
		if (!error_failed(err) && rename(output->draft, output->target) != 0)
			error_system(err, output->name);
		if (error_failed(err))
			unlink(output->draft);
		open_draft = NULL;
	}
	free(output->stdio_buffer);
	free(output->name);
	free(output->target);
	free(output->draft);
	*output = (struct output){0};
	return !error_failed(err);
}

void
output_abandon(void)
{
	const char *draft = open_draft;

	if (draft)
		unlink(draft);
}

#include "base/path.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { MOST_LINKS = 40 };

const char *
path_base(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? slash + 1 : path;
}

const char *
path_suffix(const char *path)
{
	const char *dot = path ? strrchr(path_base(path), '.') : NULL;

	return dot ? dot + 1 : "";
}

size_t
path_stem_length(const char *path)
{
	const char *base = path_base(path), *dot = strrchr(base, '.');

	return dot && dot > base ? (size_t)(dot - base) : strlen(base);
}

bool
path_is_dash(const char *path)
{
	return path && strcmp(path, "-") == 0;
}

bool
path_is_descriptor(const char *path)
{
	static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (strncmp(path, starts[i], strlen(starts[i])) == 0)
			return true;
	return false;
}

char *
path_beside(const char *file, const char *path, struct error *err)
{
	struct buffer joined = {0};

	if (path[0] != '/')
		buffer_add(&joined, file, (size_t)(path_base(file) - file));
	buffer_add_text(&joined, path);
	return buffer_take(&joined, err);
}

char *
path_named_in(const char *file, const char *path, struct error *err)
{
	return path_beside(path_is_descriptor(file) ? "" : file, path_is_dash(path) ? "./-" : path,
	                   err);
}

static bool
read_link(const char *path, char target[PATH_MAX])
{
	const ssize_t length = readlink(path, target, PATH_MAX - 1);

	if (length >= 0)
		target[length] = '\0';
	return length >= 0;
}

char *
path_follow_links(const char *path, struct error *err)
{
	char target[PATH_MAX];
	char *at = memory_copy_text(path, err);

	for (int links = 0; at && read_link(at, target); links++) {
		char *next = links < MOST_LINKS ? path_beside(at, target, err) : NULL;
		if (!next)
			error_set(err, "%s: too many levels of symbolic links", path);
		free(at);
		at = next;
	}
	return at;
}

char *
path_beside_program(const char *path, struct error *err)
{
	char program[PATH_MAX];

	if (read_link("/proc/self/exe", program) || read_link("/proc/curproc/file", program))
		return path_beside(program, path, err);
	error_set(err, "cannot find %s, because /proc does not say where this program is", path);
	return NULL;
}

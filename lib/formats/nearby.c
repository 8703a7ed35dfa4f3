#include "formats/nearby.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/path.h"
#include "base/words.h"
#include "formats/written.h"

/* A bare name is sought only in the first two: further off, it could be anyone's file. */
static const char *const folders[] = {"", "textures/", "../", "../../", "../../../", NULL};
enum { NEAR_FOLDERS = 2 };

static bool
is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* Respells the last name in the path as its folder does. Of several, the lowest wins. */
static void
match_case(char *path, size_t start)
{
	char *folder = strndup(path, start), *name = path + start;
	DIR *entries = folder ? opendir(*folder ? folder : ".") : NULL;
	bool matched = false;

	for (const struct dirent *entry; entries && (entry = readdir(entries));)
		if (words_equal(entry->d_name, name) &&
		    (!matched || strcmp(entry->d_name, name) < 0)) {
			memcpy(name, entry->d_name, strlen(name) + 1);
			matched = true;
		}
	if (entries)
		closedir(entries);
	free(folder);
}

static bool
descend(struct buffer *path, const char *tail)
{
	while (*tail) {
		const size_t start = path->length, length = strcspn(tail, "/");

		buffer_add(path, tail, length);
		if (!path->failed && access(path->bytes, F_OK) != 0)
			match_case(path->bytes, start);
		tail += length;
		if (*tail)
			buffer_add_char(path, *tail++);
	}
	return is_file(buffer_text(path));
}

static bool
search(struct buffer *path, const char *holder, const char *tail)
{
	buffer_truncate(path, 0);
	if (*tail == '/' && descend(path, tail))
		return true;
	for (; *(tail += strspn(tail, "/")); tail += strcspn(tail, "/"))
		for (int i = 0; folders[i] && (i < NEAR_FOLDERS || strchr(tail, '/')); i++) {
			buffer_truncate(path, 0);
			buffer_add(path, holder, (size_t)(path_base(holder) - holder));
			buffer_add_text(path, folders[i]);
			if (descend(path, tail))
				return true;
		}
	return false;
}

static void
tidy(struct buffer *path, const char *written, bool is_escaped)
{
	const char *scheme = strstr(written, "://");
	const char *start = scheme ? scheme + 3 : written + strspn(written, " \t\"");

	buffer_truncate(path, 0);
	if (is_escaped)
		written_unescape(path, start);
	else
		buffer_add_text(path, start);
	written_turn_slashes(path);
	while (path->length > 0 && strchr(" \t\r\n\"", path->bytes[path->length - 1]))
		buffer_truncate(path, path->length - 1);
}

char *
nearby_find(const char *holder, const char *written, struct error *err)
{
	struct buffer wanted = {0}, path = {0};
	bool found = false;

	for (int is_escaped = 0; is_escaped <= 1 && !found; is_escaped++) {
		tidy(&wanted, written, is_escaped);
		found = search(&path, path_is_descriptor(holder) ? "" : holder,
		               buffer_text(&wanted));
	}
	if (found && path_is_dash(path.bytes)) { /* which would be taken for standard input */
		buffer_truncate(&path, 0);
		buffer_add_text(&path, "./-");
	}
	char *result = found ? buffer_take(&path, err) : NULL;
	buffer_free(&wanted);
	buffer_free(&path);
	return result;
}

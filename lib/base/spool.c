#include "base/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/output.h"

enum { MOST_IN_MEMORY = 1 << 18 };

static const char *
temporary_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

static bool
file_failed(struct error *err)
{
	return error_set(err, "temporary file in %s: %s; TMPDIR chooses the folder",
	                 temporary_folder(), strerror(errno));
}

int
spool_create_file(struct error *err)
{
	struct buffer name = {0};
	int fd = -1;

	buffer_print(&name, "%s/pegbar-XXXXXX", temporary_folder());
	if (buffer_check(&name, err))
		fd = mkstemp(name.bytes);
	if (fd < 0) {
		file_failed(err);
	} else {
		unlink(name.bytes);
		fcntl(fd, F_SETFD, FD_CLOEXEC);
	}
	buffer_free(&name);
	return fd;
}

int
spool_rewind_copy(int fd, struct error *err)
{
	const int copy = lseek(fd, 0, SEEK_SET) == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, 0) : -1;

	if (copy < 0)
		file_failed(err);
	return copy;
}

bool
spool_write_at(int fd, size_t offset, const void *bytes, size_t count, struct error *err)
{
	for (size_t done = 0; done < count;) {
		const ssize_t written = pwrite(fd, (const char *)bytes + done, count - done,
		                               (off_t)(offset + done));
		if (written < 0)
			return file_failed(err);
		done += (size_t)written;
	}
	return true;
}

bool
spool_read_at(int fd, size_t offset, void *bytes, size_t count)
{
	for (size_t done = 0; done < count;) {
		const ssize_t got =
			pread(fd, (char *)bytes + done, count - done, (off_t)(offset + done));

		if (got == 0)
			errno = EIO;
		if (got <= 0)
			return false;
		done += (size_t)got;
	}
	return true;
}

int
spool_copy_input(struct input *input, struct error *err)
{
	const int fd = spool_create_file(err);
	size_t offset = 0, count;

	if (fd < 0)
		return -1;
	while ((count = input_peek(input, 1, err)) &&
	       spool_write_at(fd, offset, input->at, count, err)) {
		input->at += count;
		offset += count;
	}
	if (!error_failed(err))
		return fd;
	close(fd);
	return -1;
}

bool
spool_add(struct spool *spool, const void *bytes, size_t count, struct error *err)
{
	struct buffer *tail = &spool->tail;

	if (tail->length + count <= MOST_IN_MEMORY) {
		buffer_add(tail, bytes, count);
		return buffer_check(tail, err);
	}
	if (!spool->has_file) {
		spool->fd = spool_create_file(err);
		spool->has_file = spool->fd >= 0;
	}
	if (!spool->has_file ||
	    !spool_write_at(spool->fd, spool->filed, tail->bytes, tail->length, err) ||
	    !spool_write_at(spool->fd, spool_size(spool), bytes, count, err))
		return false;
	spool->filed += tail->length + count;
	buffer_truncate(tail, 0);
	return true;
}

bool
spool_read(const struct spool *spool, size_t offset, void *bytes, size_t count, struct error *err)
{
	const size_t filed = offset < spool->filed ? spool->filed - offset : 0;
	const size_t first = count < filed ? count : filed;

	if (!spool_read_at(spool->fd, offset, bytes, first))
		return file_failed(err);
	if (count > first)
		memcpy((char *)bytes + first, spool->tail.bytes + (offset + first - spool->filed),
		       count - first);
	return true;
}

size_t
spool_size(const struct spool *spool)
{
	return spool->filed + spool->tail.length;
}

bool
spool_send(struct spool *spool, struct buffer *text, struct error *err)
{
	const bool added =
		buffer_check(text, err) && spool_add(spool, text->bytes, text->length, err);

	buffer_truncate(text, 0);
	return added;
}

bool
spool_save(const struct spool *spool, const char *path, struct error *err)
{
	struct output output = {0};
	char block[1 << 14];
	bool is_well = output_open(&output, path, err);

	for (size_t done = 0, size = spool_size(spool); is_well && done < size;
	     done += sizeof block) {
		const size_t count = size - done < sizeof block ? size - done : sizeof block;

		is_well = spool_read(spool, done, block, count, err) &&
		          output_write(&output, block, count, err);
	}
	return output_close(&output, err);
}

void
spool_clear(struct spool *spool)
{
	spool->filed = 0;
	buffer_truncate(&spool->tail, 0);
}

void
spool_free(struct spool *spool)
{
	if (spool->has_file)
		close(spool->fd);
	buffer_free(&spool->tail);
	*spool = (struct spool){0};
}

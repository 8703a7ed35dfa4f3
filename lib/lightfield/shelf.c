#include "lightfield/shelf.h"

#include <errno.h>
#include <unistd.h>

#include "base/spool.h"

#define SUBJECT "temporary file (TMPDIR chooses the folder)"

bool
lf_shelf_open(struct lf_shelf *shelf, size_t size, struct error *err)
{
	shelf->fd = spool_create_file(err);
	shelf->size = shelf->fd < 0 ? 0 : size;
	return shelf->fd >= 0;
}

bool
lf_shelf_put(const struct lf_shelf *shelf, int index, const void *record, struct error *err)
{
	for (size_t done = 0; done < shelf->size;) {
		const ssize_t count =
			pwrite(shelf->fd, (const char *)record + done, shelf->size - done,
		               (off_t)((size_t)index * shelf->size + done));

		if (count < 0)
			return error_system(err, SUBJECT);
		done += (size_t)count;
	}
	return true;
}

bool
lf_shelf_get(const struct lf_shelf *shelf, int index, void *record, struct error *err)
{
	return lf_read_at(shelf->fd, (size_t)index * shelf->size, record, shelf->size) ||
	       error_system(err, SUBJECT);
}

void
lf_shelf_close(struct lf_shelf *shelf)
{
	if (shelf->size > 0)
		close(shelf->fd);
	shelf->size = 0;
}

bool
lf_read_at(int fd, size_t offset, void *bytes, size_t count)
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

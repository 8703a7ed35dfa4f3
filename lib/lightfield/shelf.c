#include "lightfield/shelf.h"

#include <unistd.h>

#include "base/spool.h"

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
	return spool_write_at(shelf->fd, (size_t)index * shelf->size, record, shelf->size, err);
}

bool
lf_shelf_get(const struct lf_shelf *shelf, int index, void *record, struct error *err)
{
	return spool_read_at(shelf->fd, (size_t)index * shelf->size, record, shelf->size) ||
	       error_system(err, "reading a temporary file");
}

void
lf_shelf_close(struct lf_shelf *shelf)
{
	if (shelf->size > 0)
		close(shelf->fd);
	shelf->size = 0;
}

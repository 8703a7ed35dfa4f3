#include "lightfield/file.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "base/spool.h"

static bool
make_seekable(struct lf_file *file, struct error *err)
{
	if (file->input.is_file)
		return true;
	const int fd = spool_copy_input(&file->input, err);

	input_close(&file->input);
	return fd >= 0 && input_adopt(&file->input, fd, file->name, err);
}

static bool
read_head(struct lf_file *file, struct error *err)
{
	const size_t size = lf_head_size(&file->layout);

	if (size > file->size)
		return error_set(err, "the light field is cut off");
	uint8_t *head = memory_new(size, 1, err);

	if (head && (spool_read_at(file->input.fd, 0, head, size) || error_system(err, "reading")))
		lf_head_read(&file->layout, head, err);
	free(head);
	return !error_failed(err);
}

static bool
check_size(const struct lf_file *file, struct error *err)
{
	const struct lf_entry *last = &file->layout.entries[lf_view_count(&file->layout) - 1];
	const uint64_t size = last->offset + last->size;

	return size == file->size ||
	       error_set(err, "the light field is %s: it has %llu bytes, and should have %llu",
	                 size > file->size ? "cut off" : "damaged", (unsigned long long)file->size,
	                 (unsigned long long)size);
}

bool
lf_file_open(struct lf_file *file, const char *path, struct error *err)
{
	struct stat status;

	if (!input_open(&file->input, path, err))
		return false;
	file->name = file->input.name;

	const struct location where = {.file = file->name};
	const size_t count = input_peek(&file->input, LF_PREAMBLE, err);

	if (error_failed(err))
		return false;
	if (!lf_preamble_read(&file->layout, file->input.at, count, err))
		return error_locate(err, where);
	if (!make_seekable(file, err))
		return false;
	if (fstat(file->input.fd, &status) != 0)
		return error_system(err, file->name);
	file->size = (uint64_t)status.st_size;
	return (read_head(file, err) && check_size(file, err)) || error_locate(err, where);
}

uint8_t *
lf_file_read(const struct lf_file *file, int view, struct error *err)
{
	const struct lf_entry *entry = &file->layout.entries[view];
	const struct lf_spot spot = lf_spot_of(&file->layout, view);
	uint8_t *bytes = memory_new(entry->size, 1, err);

	if (!bytes)
		return NULL;
	if (!spool_read_at(file->input.fd, entry->offset, bytes, entry->size))
		error_system(err, file->name);
	else if (lf_checksum(bytes, entry->size) != entry->checksum)
		error_at(err, ((struct location){.file = file->name}),
		         "the light field is damaged: view %d,%d fails its checksum", spot.column,
		         spot.row);
	else
		return bytes;
	free(bytes);
	return NULL;
}

void
lf_file_close(struct lf_file *file)
{
	free(file->layout.entries);
	input_close(&file->input);
	*file = (struct lf_file){0};
}

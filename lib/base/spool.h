/* Bytes set aside for later: in memory while they are few, then in a nameless temporary file. */
#pragma once

#include "base/buffer.h"
#include "base/input.h"

/* Empty when zeroed. */
struct spool {
	struct buffer tail; /* the bytes not yet in the file */
	size_t filed;       /* how many are */
	int fd;
	bool has_file;
};

bool spool_add(struct spool *spool, const void *bytes, size_t count, struct error *err);
bool spool_read(const struct spool *spool, size_t offset, void *bytes, size_t count,
                struct error *err);
size_t spool_size(const struct spool *spool);

/* Adds the text and empties the buffer. */
bool spool_send(struct spool *spool, struct buffer *text, struct error *err);

/* Writes the contents to a file, as base/output.h does. */
bool spool_save(const struct spool *spool, const char *path, struct error *err);

/* Forgets the contents. */
void spool_clear(struct spool *spool);
void spool_free(struct spool *spool);

/* A descriptor for a new nameless file under TMPDIR, or -1. */
int spool_create_file(struct error *err);

/* The same, holding the rest of the input and ready to be read from its start. */
int spool_copy_input(struct input *input, struct error *err);

/* A second descriptor for such a file, which is put back to its start; or -1. */
int spool_rewind_copy(int fd, struct error *err);

/* Writes all the bytes at a place in such a file. Threads may share it. */
bool spool_write_at(int fd, size_t offset, const void *bytes, size_t count, struct error *err);

/* Reads them all back, or from any other file, or else sets errno. */
bool spool_read_at(int fd, size_t offset, void *bytes, size_t count);

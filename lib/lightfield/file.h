/* A pack that is open for reading, one view's bytes at a time. */
#pragma once

#include "base/input.h"
#include "lightfield/layout.h"

/* Closed when zeroed. */
struct lf_file {
	struct lf_layout layout;
	const char *name; /* borrowed */
	uint64_t size;
	struct input input;
};

/* Checks the head, and that the file has the size which that says. A pipe is copied to disk. */
bool lf_file_open(struct lf_file *file, const char *path, struct error *err);

/* Returns a view's bytes, checked, for the caller to free; NULL on failure. Any thread may ask. */
uint8_t *lf_file_read(const struct lf_file *file, int view, struct error *err);

void lf_file_close(struct lf_file *file);

/* Numbered records of one size in a nameless temporary file, which threads may share. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* Closed when zeroed. */
struct lf_shelf {
	int fd;
	size_t size;
};

bool lf_shelf_open(struct lf_shelf *shelf, size_t size, struct error *err);
bool lf_shelf_put(const struct lf_shelf *shelf, int index, const void *record, struct error *err);
bool lf_shelf_get(const struct lf_shelf *shelf, int index, void *record, struct error *err);
void lf_shelf_close(struct lf_shelf *shelf);

/* Checked allocation and growing lists. Everything here is released with free(). */
#pragma once

#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed room for count items; NULL only on failure, even when count is 0. */
void *memory_new(size_t count, size_t size, struct error *err);

/* The same, aligned for any vector type. */
void *memory_new_aligned(size_t count, size_t size, struct error *err);

char *memory_copy_text(const char *text, struct error *err);

/* Grows the block that *pointer addresses to hold at least `needed` items, keeping its contents. */
bool memory_grow(void *pointer, size_t *capacity, size_t needed, size_t size, struct error *err);

/* A growing array, empty when zeroed. Growing moves the items. */
#define LIST(type)                      \
	struct {                        \
		type *items;            \
		size_t count, capacity; \
	}

#define list_reserve(list, needed, err) \
	memory_grow(&(list)->items, &(list)->capacity, needed, sizeof *(list)->items, err)

#define list_push(list, item, err)                     \
	(list_reserve(list, (list)->count + 1, err) && \
	 ((list)->items[(list)->count++] = (item), true))

#define list_free(list) \
	(free((list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

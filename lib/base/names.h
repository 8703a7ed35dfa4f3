/* A hash table from names to pointers, empty when zeroed. It borrows the names. */
#pragma once

#include <stddef.h>

#include "base/error.h"

struct name_entry {
	const char *name;
	void *item;
};

struct names {
	struct name_entry *entries;
	size_t count, capacity;
};

/* NULL if absent. */
void *names_find(const struct names *names, const char *name);

/* The name must be absent and the item not NULL. */
bool names_add(struct names *names, const char *name, void *item, struct error *err);

void names_remove(struct names *names, const char *name);

/* A new string that is not in the table: the name itself, or else with ".2", ".3" and so on. */
char *names_unused(const struct names *names, const char *name, struct error *err);

void names_free(struct names *names);

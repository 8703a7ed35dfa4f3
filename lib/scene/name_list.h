/* Names joined by commas. A comma that belongs to a name is written %2C, and a percent sign %25. */
#pragma once

#include "base/buffer.h"

void name_list_add(struct buffer *list, const char *name);

/* Puts the next name in `name`, and moves `rest` past it. False at the end. */
bool name_list_next(const char **rest, struct buffer *name);

size_t name_list_count(const char *list);

/* A new list, with the prefix, which may be NULL, before each name. */
char *name_list_scoped(const char *prefix, const char *list, struct error *err);

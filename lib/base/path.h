/* File names. Functions that return char * return a new string, or NULL on failure. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* What follows the last slash. */
const char *path_base(const char *path);

/* What follows the last dot of the base name, or "". The path may be NULL. */
const char *path_suffix(const char *path);

/* How long the base name is without its suffix. A leading dot starts none. */
size_t path_stem_length(const char *path);

/* Whether it is "-", for standard input or output. The path may be NULL, which is not. */
bool path_is_dash(const char *path);

/* Whether the path stands for an open descriptor, as /dev/stdout and /dev/fd/63 do. */
bool path_is_descriptor(const char *path);

/* `path` as seen from the folder that holds `file`. An absolute path is kept. */
char *path_beside(const char *file, const char *path, struct error *err);

/* The same for a path that `file` names: never "-", and from here if `file` is a descriptor. */
char *path_named_in(const char *file, const char *path, struct error *err);

/* Where a chain of symbolic links ends, whether or not a file is there yet. */
char *path_follow_links(const char *path, struct error *err);

/* `path` as seen from the folder that holds the running program. */
char *path_beside_program(const char *path, struct error *err);

/*
 * The empty folder that a target works in. The linker sends the library's ways of opening files,
 * listing folders and starting processes through here, so that no input can reach beyond it.
 */
#pragma once

#include <stddef.h>

/* Goes in, having made it under TMPDIR if this is the first time. */
void cell_enter(void);

/* Makes a file there. */
void cell_put(const char *name, const void *bytes, size_t count);

/* Empties it and goes back, since libFuzzer has files of its own. */
void cell_leave(void);

/*
 * Output that is whole or absent. A regular file is written as a hidden sibling and renamed on
 * success; devices and FIFOs are written directly, and symbolic links are followed.
 */
#pragma once

#include <stdio.h>

#include "base/buffer.h"

struct output {
	FILE *file;
	char *stdio_buffer;
	char *name;   /* for messages */
	char *target; /* the file to replace, and */
	char *draft;  /* the sibling being written; both NULL when writing directly */
};

/* NULL and "-" mean standard output. Only one draft is open at a time. */
bool output_open(struct output *output, const char *path, struct error *err);

/* Takes over a descriptor, and closes it even on failure. */
bool output_adopt(struct output *output, int fd, const char *name, struct error *err);

/* Fails, as misuse, when the output is a terminal. */
bool output_allow_binary(const struct output *output, struct error *err);

bool output_write(struct output *output, const void *bytes, size_t count, struct error *err);

/* Writes the text and empties the buffer. */
bool output_send(struct output *output, struct buffer *text, struct error *err);

bool output_flush(struct output *output, struct error *err);

/*
 * Keeps the file if err holds no error and closing brings none, and otherwise removes it. Returns
 * whether it was kept. Safe on a zeroed struct.
 */
bool output_close(struct output *output, struct error *err);

/* Removes the open draft, if any. For signal handlers. */
void output_abandon(void);

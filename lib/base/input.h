/* Buffered bytes from a file or a pipe, with enough lookahead to tell formats by their content. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"

enum { INPUT_BUFFER = 1 << 16 };

struct input {
	const char *name; /* for messages; borrowed */
	int fd;
	bool is_file; /* a regular file, which need not be drained */
	bool is_standard;
	bool ended;
	unsigned char *buffer;
	unsigned char *at, *end; /* the unread bytes; a reader consumes some by advancing `at` */
};

/* NULL and "-" mean standard input. A directory is an error. */
bool input_open(struct input *input, const char *path, struct error *err);

/* Takes over a descriptor, and closes it even on failure. */
bool input_adopt(struct input *input, int fd, const char *name, struct error *err);

/* Reads bytes that are in memory already. It needs no closing. */
struct input input_borrow(void *bytes, size_t count, const char *name);

/*
 * Waits until `count` bytes, at most INPUT_BUFFER, are ready at input->at. Returns how many are
 * ready, which is fewer only at the end of the input or after an error.
 */
size_t input_peek(struct input *input, size_t count, struct error *err);

/*
 * False if fewer bytes than that are left, so that a header alone cannot claim memory. Of a pipe it
 * can tell only as far as input_peek sees.
 */
bool input_may_hold(struct input *input, size_t count, struct error *err);

/* Returns how many bytes were read: `count`, except at the end or after an error. */
size_t input_read(struct input *input, void *bytes, size_t count, struct error *err);

/* Adds all that is left to `bytes`. More than `limit` is an error. */
bool input_read_all(struct input *input, struct buffer *bytes, size_t limit, struct error *err);

/* The same for all of a file. */
bool input_read_file(const char *path, struct buffer *bytes, size_t limit, struct error *err);

/* The next byte, or -1. */
static inline int
input_byte(struct input *input, struct error *err)
{
	return input->at < input->end || input_peek(input, 1, err) ? *input->at++ : -1;
}

/* Safe on a zeroed struct. */
void input_close(struct input *input);

/*
 * Lines of text as people save them: UTF-8 with or without a byte-order mark, UTF-16 with one, or
 * Windows-1252; ended by LF, CRLF, CR or nothing. Every line comes out as UTF-8, with no-break
 * spaces made plain.
 */
#pragma once

#include "base/buffer.h"
#include "base/input.h"

enum text_encoding { TEXT_UNSEEN, TEXT_BYTES, TEXT_UTF16_LITTLE, TEXT_UTF16_BIG };

/* Start with {.input = an open input}, which stays the caller's. */
struct text_reader {
	struct input *input;
	enum text_encoding encoding;
	struct location where; /* of the last line read */
	bool unterminated;     /* that line ran into the end of the input */
	bool after_return;
};

/* Appends the next line, without its ending. False at the end of the input, or on error. */
bool text_read_line(struct text_reader *reader, struct buffer *line, struct error *err);

/* For a line joined from several: fails if it has outgrown the limit, or memory. */
bool text_check_length(const struct buffer *line, struct location where, struct error *err);

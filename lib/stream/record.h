/* The syntax of one record, `KIND NAME key=value ...`, with no knowledge of what it means. */
#pragma once

#include "base/buffer.h"
#include "base/memory.h"
#include "base/text.h"

/* Quotes and escapes are already undone. */
struct field {
	const char *key, *value;
};

/* The strings point into the line that was parsed. Reusable; empty when zeroed. */
struct record {
	const char *kind; /* NULL for a blank line or a comment */
	const char *name; /* NULL if the record has none */
	LIST(struct field) fields;
	struct location where;
};

/*
 * Splits a line in place. Blanks around `=` and around the commas of a list are forgiven. Errors
 * are located at record->where, which the caller sets.
 */
bool record_parse(struct record *record, char *line, struct error *err);

/*
 * If the line ends in a backslash (and perhaps a comment), cuts it there and returns true.
 * `is_quoted` carries an open string from one line to the next, and starts false.
 */
bool record_continues(struct buffer *line, bool *is_quoted);

/* Adds to the line that was just read those that continue it. */
bool record_join_lines(struct buffer *line, struct text_reader *text, struct error *err);

/* The value of a key, found in any letter case, or NULL. */
const char *record_find(const struct record *record, const char *key);

void record_free(struct record *record);

/* Adds a name or a value, in quotes if it needs them. */
void record_add_word(struct buffer *line, const char *word);

/* Adds `KIND NAME`; the name may be NULL. */
void record_begin(struct buffer *line, const char *kind, const char *name);

/* Adds ` key=`, for the caller to follow with a value. */
void record_add_key(struct buffer *line, const char *key);

/* Adds ` key=word`. */
void record_add_field(struct buffer *line, const char *key, const char *word);

/* Adds ` key=1,2,3`. */
void record_add_numbers(struct buffer *line, const char *key, const double *numbers, size_t count);

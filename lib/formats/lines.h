/* Text in which a line is a keyword and its values, as in OBJ, MTL, STL and PLY. */
#pragma once

#include "base/text.h"

/* Start with {.text.input = an open input}. */
struct lines {
	struct text_reader text;
	bool may_continue; /* a backslash at the end of a line joins the next to it */
	struct buffer line;
	char *rest; /* the unread part */
};

/* Moves to the next line that holds more than a comment. False at the end, or on error. */
bool lines_next(struct lines *lines, struct error *err);

/* Consumes a word; "" at the end of the line, or at a comment. */
char *lines_word(struct lines *lines);

/* Consumes all that is left, without the blanks around it. */
char *lines_rest(struct lines *lines);

/* Reads a word with either decimal mark. The many spellings of NaN and infinity give NaN. */
bool lines_parse_number(char *word, double *number);

/* Consumes the rest as at least `fewest` numbers, and keeps at most `most`. Returns 0 on error. */
size_t lines_numbers(struct lines *lines, double *numbers, size_t fewest, size_t most,
                     struct error *err);

/* Fails unless the three numbers can be a place in a scene. */
bool lines_check_place(const struct lines *lines, const double place[3], struct error *err);

/* "; is the file cut off?" on a last line without an ending, and otherwise "". */
const char *lines_doubt(const struct lines *lines);

void lines_free(struct lines *lines);

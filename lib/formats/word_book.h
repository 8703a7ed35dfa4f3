/* One-word names, for formats that cannot quote. */
#pragma once

#include "base/memory.h"
#include "base/names.h"

/* Empty when zeroed. */
struct word_book {
	struct names taken;
	LIST(char *) words;
};

/* The name with underscores for blanks and marks, made unique. The book owns it. */
const char *word_book_add(struct word_book *book, const char *name, struct error *err);
void word_book_free(struct word_book *book);

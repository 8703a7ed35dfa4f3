/* Keywords: matching them in any letter case, and suggesting the one that was meant. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { WORDS_LENGTH = 400 };

/* Equal but for the case of ASCII letters. */
bool words_equal(const char *a, const char *b);
bool words_start(const char *text, const char *prefix);

/* The place of a word in a list that ends with NULL, or -1. */
int words_find(const char *const *words, const char *word);

/* Writes "a, b or c", and returns the text. */
const char *words_join(char text[WORDS_LENGTH], const char *const *words);

/* Start with {.word = what was typed}, then offer each candidate. */
struct suggestion {
	const char *word, *best;
	size_t distance;
	char text[WORDS_LENGTH];
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* `; did you mean "radius"?`, or "" when nothing came close. */
const char *suggestion_text(struct suggestion *suggestion);

#include "base/words.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_COMPARED = 63 };

static int
lower(char c)
{
	return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool
words_equal(const char *a, const char *b)
{
	while (*a && lower(*a) == lower(*b))
		a++, b++;
	return !*a && !*b;
}

bool
words_start(const char *text, const char *prefix)
{
	while (*prefix && lower(*text) == lower(*prefix))
		text++, prefix++;
	return !*prefix;
}

int
words_find(const char *const *words, const char *word)
{
	for (int i = 0; words[i]; i++)
		if (words_equal(words[i], word))
			return i;
	return -1;
}

const char *
words_join(char text[WORDS_LENGTH], const char *const *words)
{
	size_t used = 0;

	text[0] = '\0';
	for (size_t i = 0; words[i] && used < WORDS_LENGTH; i++) {
		const char *joint = i == 0 ? "" : words[i + 1] ? ", " : " or ";
		used += (size_t)snprintf(text + used, WORDS_LENGTH - used, "%s%s", joint, words[i]);
	}
	return text;
}

static size_t
least(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours that turn a into b (Damerau 1964). */
static size_t
edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t rows[3][LONGEST_COMPARED + 1] = {{0}};

	for (size_t j = 0; j <= b_length; j++)
		rows[0][j] = j;
	for (size_t i = 1; i <= a_length; i++) {
		size_t *row = rows[i % 3];
		const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

		row[0] = i;
		for (size_t j = 1; j <= b_length; j++) {
			row[j] = least(least(above[j], row[j - 1]) + 1,
			               above[j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
			if (i > 1 && j > 1 && lower(a[i - 1]) == lower(b[j - 2]) &&
			    lower(a[i - 2]) == lower(b[j - 1]))
				row[j] = least(row[j], two_above[j - 2] + 1);
		}
	}
	return rows[a_length % 3][b_length];
}

void
suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	const size_t typed = strlen(suggestion->word), offered = strlen(candidate);

	if (typed > LONGEST_COMPARED || offered > LONGEST_COMPARED)
		return;
	size_t distance = edit_distance(suggestion->word, typed, candidate, offered);

	/* "position" for "pos", or "rad" for "radius", is a near miss however long the tail. */
	if (distance > 2 && least(typed, offered) >= 3 &&
	    (words_start(suggestion->word, candidate) || words_start(candidate, suggestion->word)))
		distance = 2;
	else if (distance > (typed + 2) / 3 || distance >= typed)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

const char *
suggestion_text(struct suggestion *suggestion)
{
	if (!suggestion->best)
		return "";
	snprintf(suggestion->text, sizeof suggestion->text, "; did you mean \"%s\"?",
	         suggestion->best);
	return suggestion->text;
}

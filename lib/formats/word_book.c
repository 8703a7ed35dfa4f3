#include "formats/word_book.h"

#include <string.h>

const char *
word_book_add(struct word_book *book, const char *name, struct error *err)
{
	char *plain = memory_copy_text(name, err), *word = NULL;

	for (char *at = plain; at && *at; at++)
		if ((unsigned char)*at <= ' ' || strchr("{}#\"\\", *at))
			*at = '_';
	if (plain && list_reserve(&book->words, book->words.count + 1, err))
		word = names_unused(&book->taken, plain, err);
	free(plain);
	if (!word)
		return "";
	book->words.items[book->words.count++] = word;
	names_add(&book->taken, word, word, err);
	return word;
}

void
word_book_free(struct word_book *book)
{
	for (size_t i = 0; i < book->words.count; i++)
		free(book->words.items[i]);
	list_free(&book->words);
	names_free(&book->taken);
}

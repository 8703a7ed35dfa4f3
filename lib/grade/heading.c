#include "grade/heading.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/words.h"

static const char *const orders[] = {"rgb", "xyz", "xyy", "lab", "lch", "luv", "hsv", "hsl", "yiq"};
static const char *const long_names[] = {"red", "green", "blue", NULL};

/* The letter of a name such as R, L* or blue; otherwise 0. */
static char
letter_of(const char *name)
{
	const bool is_letter = *name && !name[1 + strspn(name + 1, "*'")];

	return (char)(is_letter || words_find(long_names, name) >= 0 ? tolower((unsigned char)*name)
	                                                             : 0);
}

static bool
is_shuffle(const char letters[3], const char *order)
{
	for (int turn = 0; turn < 3; turn++)
		for (int step = 1; step <= 2; step++)
			if (letters[turn] == order[0] && letters[(turn + step) % 3] == order[1] &&
			    letters[(turn + 2 * step) % 3] == order[2])
				return memcmp(letters, order, 3) != 0;
	return false;
}

bool
heading_check(const struct table *table, struct error *err)
{
	if (table->heading_count == 0)
		return true;
	const struct table_row *row = &table->opening.items[table->heading_count - 1];
	const char letters[] = {letter_of(table_cell(row, 0)), letter_of(table_cell(row, 1)),
	                        letter_of(table_cell(row, 2))};

	for (size_t i = 0; i < COUNT_OF(orders); i++)
		if (is_shuffle(letters, orders[i]))
			return error_at(err, row->where,
			                "the columns are headed %.3s; put them in the order %s",
			                letters, orders[i]);
	return true;
}

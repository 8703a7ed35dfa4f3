#include "warp/matches.h"

#include "base/words.h"
#include "stream/table.h"

enum { FEWEST = 8, MOST = 100000 };

/* Those headed x1, y1, x2 and y2. False if there are none such, and then they are the first four.
 */
static bool
find_columns(size_t columns[4], const struct table *table)
{
	static const char *const names[] = {"x1", "y1", "x2", "y2", NULL};

	for (size_t i = 0; i < table->heading_count; i++) {
		const struct table_row *row = &table->opening.items[i];
		unsigned found = 0;

		for (size_t column = 0; column < row->cells.count; column++) {
			const int name = words_find(names, table_cell(row, column));

			if (name >= 0) {
				columns[name] = column;
				found |= 1U << name;
			}
		}
		if (found == 0xf)
			return true;
	}
	for (size_t i = 0; i < 4; i++)
		columns[i] = i;
	return false;
}

static bool
read_row(warp_matches *matches, struct table *table, struct error *err)
{
	struct warp_match match = {.line = table->row.where.line};
	size_t columns[4];
	const bool is_plain = find_columns(columns, table) || !*table_cell(&table->row, 4);

	for (size_t i = 0; i < 4; i++)
		if (!table_number(table, columns[i], &match.places[i / 2][i % 2], err) ||
		    !is_plain || !(fabs(match.places[i / 2][i % 2]) < 1e6))
			return error_at(err, table->row.where,
			                "a match is four numbers, x1, y1, x2 and y2; with more "
			                "columns, head them so");
	return matches->count < MOST
	               ? list_push(matches, match, err)
	               : error_at(err, table->row.where, "there may be up to %d matches", MOST);
}

bool
matches_read(warp_matches *matches, const char *path, struct error *err)
{
	struct table table = {0};
	struct input input;

	if (!input_open(&input, path, err))
		return false;
	if (table_open_strict(&table, &input, err))
		while (table_next(&table, err) && read_row(matches, &table, err))
			continue;
	if (!error_failed(err) && matches->count < FEWEST)
		error_at(err, (struct location){.file = input.name},
		         "it has %zu matches, and at least %d are needed", matches->count, FEWEST);
	table_close(&table);
	input_close(&input);
	return !error_failed(err);
}

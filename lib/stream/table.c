#include "stream/table.h"

#include <ctype.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "stream/hex_colors.h"

#define BLANKS " \t"
#define PUNCTUATION BLANKS ",;|\"()[]{}"

enum { MOST_HEADINGS = 1000, LONGEST_NUMBER = 80, FEWEST_COUNTED_COLUMNS = 6 };

static const char *const gap_words[] = {"",     "nan",  "-nan", "na", "n/a", "#n/a",
                                        "null", "none", "-",    "--", "?",   NULL};

/* The other mark, a blank or an apostrophe may stand before each group of three digits. */
static bool
parse_with_mark(const char *cell, char mark, double *number)
{
	const char groupers[] = {mark == '.' ? ',' : '.', ' ', '\'', '\0'};
	char plain[LONGEST_NUMBER];
	size_t length = 0;
	bool in_fraction = false;

	if (mark == '.' && number_parse(cell, number))
		return true;
	for (const char *at = cell; *at; at++) {
		if (length + 1 == sizeof plain)
			return false;
		in_fraction |= *at == mark;
		if (!strchr(groupers, *at))
			plain[length++] = *at == mark ? '.' : *at;
		else if (in_fraction || at == cell || strspn(at + 1, DIGITS) != 3 ||
		         cell[strspn(cell, "+-")] == '0')
			return false;
	}
	plain[length] = '\0';
	return number_parse(plain, number);
}

bool
table_parse(const char *cell, double *number)
{
	return parse_with_mark(cell, '.', number) || parse_with_mark(cell, ',', number);
}

/* Copies what stands between quotes, in which "" is one. Returns what follows them. */
static char *
unquote(char *from, char **to)
{
	for (from++; *from && (*from != '"' || *++from == '"');)
		*(*to)++ = *from++;
	return from;
}

/* Ends the cell that starts here, in place. Returns the start of the next, or NULL. */
static char *
cut_cell(char *cell, char separator)
{
	const char *stops = separator == ' ' ? BLANKS : (const char[]){separator, '\0'};
	char *from = cell + strspn(cell, separator == '\t' ? " " : BLANKS), *to = cell;

	if (*from == '"')
		from = unquote(from, &to);
	while (*from && !strchr(stops, *from))
		*to++ = *from++;
	const bool is_last = !*from || (separator == ' ' && !from[strspn(from, BLANKS)]);
	while (to > cell && strchr(BLANKS, to[-1]))
		to--;
	*to = '\0';
	return is_last ? NULL : from + 1;
}

/* What a spreadsheet writes in place of a number that it could not work out. */
static bool
starts_with_fault(const char *text)
{
	static const char *const faults[] = {"#n/a",  "#div/0!", "#name?", "#null!",
	                                     "#num!", "#ref!",   "#value!"};

	for (size_t i = 0; i < COUNT_OF(faults); i++)
		if (words_start(text, faults[i]))
			return true;
	return false;
}

static bool
starts_comment(const char *text)
{
	return *text == '#' && !starts_with_fault(text);
}

static bool
is_comment(const struct table_row *row)
{
	return starts_comment(row->line.bytes);
}

/* NumPy writes the heading as a comment, so a comment has cells too. */
static bool
split(struct table_row *row, char separator, struct error *err)
{
	const char *line = row->line.bytes;

	row->cells.count = 0;
	buffer_truncate(&row->text, 0);
	buffer_add_text(&row->text, line + (is_comment(row) && line[1] != separator));
	if (!buffer_check(&row->text, err))
		return false;
	for (char *cell = row->text.bytes; cell; cell = cut_cell(cell, separator))
		if (!list_push(&row->cells, cell, err))
			return false;
	return true;
}

/* Cuts off a comment that follows a blank. One that is only indented stays a comment. */
static void
trim_comment(const struct table *table, struct table_row *row)
{
	char *line = row->line.bytes;

	for (char *at = strchr(line, '#'); at; at = strchr(at + 1, '#')) {
		if (!starts_comment(at) || (table->takes_colors && hex_color_length(at + 1)))
			continue;
		if (at == line + strspn(line, BLANKS)) {
			memmove(line, at, strlen(at) + 1);
			buffer_truncate(&row->line, strlen(line));
			return;
		}
		if (strchr(BLANKS, at[-1])) {
			while (strchr(BLANKS, at[-1]))
				at--;
			buffer_truncate(&row->line, (size_t)(at - line));
			return;
		}
	}
}

static bool
read_row(struct table *table, struct table_row *row, struct error *err)
{
	for (row->after_blank = false;; row->after_blank = true) {
		buffer_truncate(&row->line, 0);
		if (!text_read_line(&table->text, &row->line, err))
			return false;
		row->where = table->text.where;
		row->unterminated = table->text.unterminated;
		if (table->is_strict)
			trim_comment(table, row);
		if (table->takes_colors &&
		    (!is_comment(row) || hex_color_length(row->line.bytes + 1)) &&
		    !hex_colors_spell_out(&row->line,
		                          (char)(table->separator ? table->separator : ' '),
		                          row->where, err))
			return false;
		if (row->line.bytes[strspn(row->line.bytes, BLANKS ",;|\"")])
			return true;
	}
}

/* How many cells are neither numbers nor gaps; SIZE_MAX if the numbers are no more than they. */
static size_t
count_words(const struct table_row *row)
{
	size_t words = 0, numbers = 0;
	double number;

	for (size_t i = 0; i < row->cells.count; i++) {
		const char *cell = row->cells.items[i];

		if (table_parse(cell, &number))
			numbers++;
		else if (words_find(gap_words, cell) < 0)
			words++;
		else
			numbers += *cell && *cell != '-'; /* a dash also stands for no unit */
	}
	return numbers > words ? words : SIZE_MAX;
}

/* The one that makes most sense of the row as numbers, or 0 if none does. */
static char
find_separator(struct table_row *row, struct error *err)
{
	size_t fewest = SIZE_MAX;
	char best = 0;

	for (const char *separator = "\t;|, "; *separator && !is_comment(row); separator++) {
		if (!split(row, *separator, err) || (row->cells.count == 1 && *separator != ' '))
			continue;
		const size_t words = count_words(row);
		if (words < fewest) {
			fewest = words;
			best = *separator;
		}
	}
	return best;
}

/* A typed table may change its separator from one row to the next. */
static bool
split_data(const struct table *table, struct table_row *row, struct error *err)
{
	const bool has_own =
		strpbrk(row->line.bytes, table->separator == ' '
	                                         ? BLANKS
	                                         : (const char[]){table->separator, '\0'}) != NULL;
	const bool has_commas = table->separator == ' ' && table->decimal_mark != ',' &&
	                        strstr(row->line.bytes, ", ");
	const int other =
		(has_own && !has_commas) || table->width < 2 ? 0 : find_separator(row, err);

	return split(row, (char)(other ? other : table->separator), err);
}

/* Columns that have no names are often headed 0, 1, 2 and so on. */
static bool
counts_columns(const struct table_row *row)
{
	const size_t first = *table_cell(row, 0) == '\0';
	long number;

	for (size_t i = first; i < row->cells.count; i++)
		if (!number_parse_integer(row->cells.items[i], &number) ||
		    number != (long)(i - first))
			return false;
	return row->cells.count >= FEWEST_COUNTED_COLUMNS;
}

/* As 1e999, inf, 50% and 400nm do, and a colour that lacks its #; but not a date. */
static bool
resembles_number(const struct table *table, const char *word, size_t length)
{
	char *rest;

	if (starts_with_fault(word) ||
	    (table->takes_colors && length == 6 && strspn(word, HEX_DIGITS) == 6))
		return true;
	(void)strtod(word, &rest);
	const size_t used = (size_t)(rest - word);
	return used == length || (used > 0 && !isalpha((unsigned char)*word) &&
	                          used + strcspn(rest, DIGITS) >= length);
}

/* Whether a row is meant for numbers, though they may be spoilt. A title may start with one too. */
static bool
resembles_data(const struct table *table, const struct table_row *row)
{
	const char *at = row->line.bytes;
	size_t words = 0, numbers = 0;
	bool starts_with_number = false;

	if (!table->is_strict || is_comment(row))
		return false;
	for (at += strspn(at, PUNCTUATION); *at; at += strspn(at, PUNCTUATION)) {
		const size_t length = strcspn(at, PUNCTUATION);

		numbers += resembles_number(table, at, length);
		starts_with_number |= ++words == 1 && numbers == 1;
		at += length;
	}
	return (starts_with_number && (2 * numbers >= words || words == table->width)) ||
	       (table->takes_colors && numbers >= 3 && words == numbers + 1);
}

/* A lone row of numbers, such as a rate, may be part of the headings. Two together are not. */
static bool
read_opening(struct table *table, struct error *err)
{
	bool after_numbers = false;

	while (table->opening.count < MOST_HEADINGS &&
	       list_push(&table->opening, (struct table_row){0}, err)) {
		struct table_row *row = &table->opening.items[table->opening.count - 1];

		if (!read_row(table, row, err)) {
			buffer_free(&row->line);
			table->opening.count--;
			break;
		}
		const char separator = find_separator(row, err);
		const size_t width = separator && split(row, separator, err) ? row->cells.count : 0;
		if (separator && after_numbers &&
		    (separator == table->separator || width == table->width))
			break;
		if (separator) {
			table->separator = separator;
			table->width = width;
			table->heading_count = table->opening.count - 1;
		}
		if (separator && table->takes_colors)
			break;
		after_numbers = separator || (after_numbers && is_comment(row));
	}
	return !error_failed(err);
}

/* A number such as 1,234 could have either mark, so it has less say than one that could not. */
static void
find_decimal_mark(struct table *table)
{
	long for_comma = 0;
	double with_point, with_comma;

	for (size_t i = table->heading_count; i < table->opening.count; i++)
		for (size_t j = 0; j < table->opening.items[i].cells.count; j++) {
			const char *cell = table->opening.items[i].cells.items[j];
			const int point = parse_with_mark(cell, '.', &with_point);
			const int comma = parse_with_mark(cell, ',', &with_comma);

			for_comma += 1000 * (comma - point);
			if (point && comma && with_point != with_comma)
				for_comma += strchr(cell, ',') ? 1 : -1;
		}
	table->decimal_mark = for_comma > 0 ? ',' : for_comma < 0 ? '.' : 0;
}

static bool
open_table(struct table *table, struct error *err)
{
	const struct input *input = table->text.input;

	if (!read_opening(table, err))
		return false;
	if (!table->separator)
		return error_set(err, "%s: %s", input->name,
		                 table->opening.count ? "has no rows of numbers"
		                                      : "the input is empty; expected a table");
	for (size_t i = 0; i < table->opening.count; i++) {
		struct table_row *row = &table->opening.items[i];

		if (i < table->heading_count && resembles_data(table, row))
			table->heading_count = i;
		if (i < table->heading_count ? !split(row, table->separator, err)
		                             : !split_data(table, row, err))
			return false;
	}
	if (table->heading_count == 0 && table->opening.count > 1 &&
	    counts_columns(&table->opening.items[0]))
		table->heading_count++;
	table->next = table->heading_count;
	find_decimal_mark(table);
	return true;
}

bool
table_open(struct table *table, struct input *input, struct error *err)
{
	*table = (struct table){.text.input = input};
	return open_table(table, err);
}

bool
table_open_strict(struct table *table, struct input *input, struct error *err)
{
	*table = (struct table){.text.input = input, .is_strict = true};
	return open_table(table, err);
}

bool
table_open_colors(struct table *table, struct input *input, struct error *err)
{
	*table = (struct table){.text.input = input, .is_strict = true, .takes_colors = true};
	return open_table(table, err);
}

static bool
advance(struct table *table, struct error *err)
{
	if (table->next == table->opening.count)
		return read_row(table, &table->row, err) && split_data(table, &table->row, err);
	const struct table_row spent = table->row;
	table->row = table->opening.items[table->next];
	table->opening.items[table->next++] = spent;
	return true;
}

static bool
is_footer(struct table *table, struct error *err)
{
	const char *first = table_cell(&table->row, 0);
	double number;

	return !table_parse(first, &number) && count_words(&table->row) == SIZE_MAX &&
	       !resembles_data(table, &table->row) &&
	       (table->row.after_blank ||
	        (table->next == table->opening.count && input_peek(table->text.input, 5, err) < 5 &&
	         !table->row.unterminated));
}

bool
table_next(struct table *table, struct error *err)
{
	do {
		if (!advance(table, err))
			return false;
	} while (is_comment(&table->row));
	if (!is_footer(table, err))
		return true;
	error_warn(err, table->row.where, "the numbers end here; passing over the rest");
	return false;
}

const char *
table_cell(const struct table_row *row, size_t column)
{
	return column < row->cells.count ? row->cells.items[column] : "";
}

bool
table_number(struct table *table, size_t column, double *number, struct error *err)
{
	const char *cell = table_cell(&table->row, column);
	const char *mark = strpbrk(cell, ".,");

	if (!table->decimal_mark && mark)
		table->decimal_mark = *mark;
	if (parse_with_mark(cell, table->decimal_mark == ',' ? ',' : '.', number))
		return true;
	if (table_parse(cell, number))
		return error_at(err, table->row.where,
		                "column %zu holds \"%.40s\", but other numbers have a decimal %s",
		                column + 1, cell, table->decimal_mark == ',' ? "comma" : "point");
	*number = NAN;
	return words_find(gap_words, cell) >= 0 ||
	       error_at(err, table->row.where, "column %zu holds \"%.40s\", which is no number",
	                column + 1, cell);
}

static void
free_row(struct table_row *row)
{
	buffer_free(&row->line);
	buffer_free(&row->text);
	list_free(&row->cells);
}

void
table_close(struct table *table)
{
	for (size_t i = 0; i < table->opening.count; i++)
		free_row(&table->opening.items[i]);
	list_free(&table->opening);
	free_row(&table->row);
}

/*
 * Tables of numbers, as people save them. Cells are parted by tabs, semicolons, commas, bars or
 * blanks, and may be quoted. Titles and headings come before the numbers, whose decimal mark may be
 * a comma. Blank rows, and rows that start with #, are passed over.
 */
#pragma once

#include "base/memory.h"
#include "base/text.h"

struct table_row {
	struct buffer line, text; /* as it came, and as cut into cells */
	LIST(char *) cells;       /* without quotes, or the blanks around them */
	struct location where;
	bool after_blank, unterminated;
};

struct table {
	struct text_reader text;
	char separator, decimal_mark;
	size_t width; /* of the first row of numbers */
	bool is_strict, takes_colors;
	LIST(struct table_row) opening; /* the headings, and then the rows that were read ahead */
	size_t heading_count, next;
	struct table_row row; /* the present one */
};

/* Reads the headings, and looks two rows further. Input without numbers is an error. */
bool table_open(struct table *table, struct input *input, struct error *err);

/*
 * The same where headings hold no numbers. A row that starts like numbers, however spoilt, is then
 * never passed over as a heading or a footer. A comment may also be indented, or end a row.
 */
bool table_open_strict(struct table *table, struct input *input, struct error *err);

/* A strict table in which #rrggbb or #rgb stands for three numbers from 0 to 1. */
bool table_open_colors(struct table *table, struct input *input, struct error *err);

/*
 * Moves to the next row. False at the end, or on error. Words that follow a blank line or end the
 * input end the table too, with a warning.
 */
bool table_next(struct table *table, struct error *err);

/* "" beyond the end of the row. Columns count from 0. */
const char *table_cell(const struct table_row *row, size_t column);

/* Reads a cell of the present row. A gap, which is empty or a word such as NaN or N/A, is NaN. */
bool table_number(struct table *table, size_t column, double *number, struct error *err);

/* Whether this text is one number, with either decimal mark. */
bool table_parse(const char *cell, double *number);

/* Safe on a zeroed struct. The input stays the caller's. */
void table_close(struct table *table);

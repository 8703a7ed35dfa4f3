#include "stream/spectrum_table.h"

#include "base/number.h"
#include "base/words.h"
#include "stream/table.h"

static double
wavelength_of(const struct spectrum_table *spectra, size_t row)
{
	return spectra->numbers.items[row * spectra->width];
}

struct spectrum
spectrum_table_column(const struct spectrum_table *spectra, size_t column)
{
	return (struct spectrum){spectra->numbers.items, spectra->numbers.items + column,
	                         spectra->rows, spectra->width};
}

/* Instruments save them rising or falling. */
static bool
check_order(const struct spectrum_table *spectra, struct location where, struct error *err)
{
	const size_t last = spectra->rows - 1;

	if (last == 0 || (wavelength_of(spectra, last) - wavelength_of(spectra, last - 1)) *
	                                 (wavelength_of(spectra, 1) - wavelength_of(spectra, 0)) >
	                         0)
		return true;
	return error_at(err, where, "the wavelengths are out of order: %g comes after %g",
	                wavelength_of(spectra, last), wavelength_of(spectra, last - 1));
}

/* Samples may be headed by numbers, as in "nm,1,2,3", which the table takes for a row of them. */
static bool
heads_wavelengths(const char *cell)
{
	return words_start(cell, "wave") || words_start(cell, "lambda") || words_start(cell, "nm");
}

/* Where blanks part the cells, a heading of two words would shift those after it. */
static bool
add_headings(struct spectrum_table *spectra, const struct table *table, const struct table_row *row,
             struct error *err)
{
	for (size_t i = 1; i < row->cells.count; i++) {
		const struct spectrum_heading heading = {
			memory_copy_text(table_cell(row, i), err), i,
			table->separator == ' ' ? row->cells.count : 0};

		if (!heading.text || !list_push(&spectra->headings, heading, err)) {
			free(heading.text);
			return false;
		}
	}
	return true;
}

static bool
add_row(struct spectrum_table *spectra, struct table *table, struct error *err)
{
	const struct location where = table->row.where;
	size_t width = table->row.cells.count;

	if (spectra->rows == 0 && heads_wavelengths(table_cell(&table->row, 0)))
		return add_headings(spectra, table, &table->row, err);
	while (width > 1 && !*table_cell(&table->row, width - 1))
		width--;
	if (spectra->rows == 0)
		spectra->width = width > 1 ? width : 2;
	if (width != spectra->width)
		return error_at(err, where, "the row is too %s: expected %zu numbers, not %zu",
		                width < spectra->width ? "short" : "long", spectra->width, width);
	for (size_t i = 0; i < width; i++) {
		double number;

		if (!table_number(table, i, &number, err) ||
		    !list_push(&spectra->numbers, number, err))
			return false;
		if (!(fabs(number) < 1e100))
			return error_at(err, where, "column %zu holds no usable number", i + 1);
	}
	spectra->rows++;
	return check_order(spectra, where, err);
}

static void
reverse_rows(struct spectrum_table *spectra)
{
	const size_t width = spectra->width;
	double *early = spectra->numbers.items, *late = early + (spectra->rows - 1) * width;

	for (; early < late; early += width, late -= width)
		for (size_t i = 0; i < width; i++) {
			const double kept = early[i];

			early[i] = late[i];
			late[i] = kept;
		}
}

static void
add_rows(struct spectrum_table *spectra, struct table *table, struct error *err)
{
	for (size_t i = 0; i < table->heading_count; i++)
		if (!add_headings(spectra, table, &table->opening.items[i], err))
			return;
	while (table_next(table, err) && add_row(spectra, table, err))
		continue;
}

bool
spectrum_table_read(struct spectrum_table *spectra, const char *path, struct error *err)
{
	struct input input = {0};
	struct table table = {0};

	spectrum_table_free(spectra);
	if (input_open(&input, path, err) && table_open_strict(&table, &input, err))
		add_rows(spectra, &table, err);
	if (!error_failed(err) && spectra->rows == 0)
		error_set(err, "%s: has no rows of numbers", input.name);
	if (!error_failed(err) && spectra->rows > 0) {
		if (wavelength_of(spectra, 0) > wavelength_of(spectra, spectra->rows - 1))
			reverse_rows(spectra);
		if (wavelength_of(spectra, 0) > CIE_LAST ||
		    wavelength_of(spectra, spectra->rows - 1) < CIE_FIRST)
			error_set(err,
			          "%s: its wavelengths miss the visible %d to %d; they must be in "
			          "nanometres, in the first column",
			          input.name, CIE_FIRST, CIE_LAST);
	}
	table_close(&table);
	input_close(&input);
	return !error_failed(err) && spectra->rows > 0;
}

/* The lowest heading has the last word, as titles come first. 0 if there is none. */
static size_t
find_heading(const struct spectrum_table *spectra, const char *name, struct suggestion *suggestion)
{
	for (size_t i = spectra->headings.count; i-- > 0;) {
		const struct spectrum_heading *heading = &spectra->headings.items[i];

		if (heading->column >= spectra->width ||
		    (heading->row_width > 0 && heading->row_width != spectra->width))
			continue;
		if (words_equal(heading->text, name))
			return heading->column;
		suggestion_offer(suggestion, heading->text);
	}
	return 0;
}

bool
spectrum_table_find(const struct spectrum_table *spectra, const char *name, size_t *column,
                    struct error *err)
{
	struct suggestion suggestion = {.word = name};
	long number;

	*column = find_heading(spectra, name, &suggestion);
	if (*column > 0)
		return true;
	if (!number_parse_integer(name, &number))
		return error_set(err, "no column is headed \"%.60s\"%s", name,
		                 suggestion_text(&suggestion));
	if (number < 2 || (size_t)number > spectra->width)
		return error_set(err,
		                 "column %ld holds no spectrum; the wavelengths are column 1, and "
		                 "the last is %zu",
		                 number, spectra->width);
	*column = (size_t)number - 1;
	return true;
}

void
spectrum_table_free(struct spectrum_table *spectra)
{
	for (size_t i = 0; i < spectra->headings.count; i++)
		free(spectra->headings.items[i].text);
	list_free(&spectra->headings);
	list_free(&spectra->numbers);
	*spectra = (struct spectrum_table){0};
}

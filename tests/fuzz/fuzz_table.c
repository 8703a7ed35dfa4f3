/* Tables, as rows of colours, as spectra and as markers. */
#include "cell.h"
#include "stream/spectrum_table.h"
#include "stream/table.h"
#include "target.h"

static void
read_colors(uint8_t *bytes, size_t count, struct error *err)
{
	struct input input = input_borrow(bytes, count, "input");
	struct table table = {0};
	double number;

	if (table_open_colors(&table, &input, err))
		while (table_next(&table, err))
			for (size_t column = 0; column < table.width; column++)
				table_number(&table, column, &number, err);
	table_close(&table);
}

static void
read_spectra(const uint8_t *bytes, size_t count, struct error *err)
{
	struct spectrum_table spectra = {0};
	size_t column;

	cell_put("input", bytes, count);
	if (spectrum_table_read(&spectra, "input", err) &&
	    spectrum_table_find(&spectra, "2", &column, err))
		spectrum_table_column(&spectra, column);
	spectrum_table_free(&spectra);
}

/* The verdict is that of the markers, unless another reader takes the table for its own. */
void
target_run(uint8_t *bytes, size_t count, struct error *err)
{
	struct error colors = *err, spectra = *err;

	read_colors(bytes, count, &colors);
	read_spectra(bytes, count, &spectra);
	target_import(bytes, count, MODEL_CSV, NULL, err);
	if (!error_failed(&colors) || !error_failed(&spectra))
		*err = (struct error){0};
}

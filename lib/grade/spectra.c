#include "grade/spectra.h"

#include <unistd.h>

#include "base/words.h"
#include "stream/table.h"

/* Row after row, by rising wavelength. Empty when zeroed. */
struct spectra {
	LIST(double) numbers;
	size_t width, rows;
};

static double
wavelength_of(const struct spectra *spectra, size_t row)
{
	return spectra->numbers.items[row * spectra->width];
}

static struct spectrum
column_of(const struct spectra *spectra, size_t column)
{
	return (struct spectrum){spectra->numbers.items, spectra->numbers.items + column,
	                         spectra->rows, spectra->width};
}

/* Instruments save them rising or falling. */
static bool
check_order(const struct spectra *spectra, struct location where, struct error *err)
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

static bool
add_row(struct spectra *spectra, struct table *table, struct error *err)
{
	const struct location where = table->row.where;
	size_t width = table->row.cells.count;

	if (spectra->rows == 0 && heads_wavelengths(table_cell(&table->row, 0)))
		return true;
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
reverse_rows(struct spectra *spectra)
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

static bool
read_spectra(struct spectra *spectra, const char *path, struct error *err)
{
	struct input input = {0};
	struct table table = {0};

	spectra->numbers.count = spectra->rows = 0;
	if (input_open(&input, path, err) && table_open_strict(&table, &input, err))
		while (table_next(&table, err) && add_row(spectra, &table, err))
			continue;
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

static bool
choose_viewing(struct viewing *viewing, const struct spectra_params *params, struct error *err)
{
	const char *name = params->illuminant ? params->illuminant : params->emission ? "e" : "d65";
	struct spectra lamp = {0};

	if (params->emission && params->illuminant)
		return error_misuse(
			err, "a light is seen under no other, so --emission takes no --illuminant");
	if (viewing_of_name(viewing, params->observer, name))
		return true;
	if (access(name, F_OK) != 0)
		return error_misuse(err,
		                    "unknown illuminant \"%.60s\"; give a, c, d50, d55, d65, e, "
		                    "f2, f11, a temperature from 500 K, or a file",
		                    name);
	if (read_spectra(&lamp, name, err)) {
		const struct spectrum light = column_of(&lamp, 1);

		if (lamp.width > 2 || !viewing_of_light(viewing, params->observer, &light))
			error_set(err,
			          "%s: an illuminant is one column of power, with some that can be "
			          "seen",
			          name);
	}
	list_free(&lamp.numbers);
	return !error_failed(err);
}

static void
add_colors(struct buffer *text, const struct spectra *spectra, const struct viewing *viewing,
           const struct color_space *to, bool emission, struct error *err)
{
	struct color_space from = space_named("xyz");
	double brightest = 0;

	from.white = viewing_white(viewing);
	from.adapts = !emission;
	for (size_t column = 1; column < spectra->width; column++) {
		const struct spectrum sample = column_of(spectra, column);
		const struct vec3 xyz = viewing_xyz(viewing, &sample),
				  color = space_convert(&from, to, xyz);

		brightest = fmax(brightest, xyz.y);
		grade_add_row(text, (const double[]){color.x, color.y, color.z}, 3);
	}
	if (!emission && brightest > 2)
		error_warn(err, NOWHERE,
		           "a sample reflects %.3g times what falls on it; reflectance runs from 0 "
		           "to 1, and lights want --emission",
		           brightest);
}

bool
spectra_print(const struct grade_job *job, const struct spectra_params *params,
              struct space_wish to, struct error *err)
{
	struct viewing viewing;
	struct color_space space;
	struct spectra spectra = {0};
	struct buffer text = {0};

	if (spaces_resolve_target(&space, to, "xyz", err) && choose_viewing(&viewing, params, err))
		for (size_t i = 0; job->paths[i] && read_spectra(&spectra, job->paths[i], err); i++)
			add_colors(&text, &spectra, &viewing, &space, params->emission, err);
	list_free(&spectra.numbers);
	space_free(&space);
	return grade_write_text(job, &text, err);
}

#include "scene/spectrum.h"

#include "scene/scene.h"
#include "stream/spectrum_table.h"

static bool
add_array(struct thing *parsed, enum key key, const struct spectrum *samples, struct location where,
          struct error *err)
{
	const double *numbers = key == KEY_VALUES ? samples->values : samples->wavelengths;
	struct value value = {.spec = schema_key(KIND_SPECTRUM, key), .where = where};

	if (!array_create(&value.array, ARRAY_REALS, samples->count, err))
		return false;
	/* The scene's check refuses what is too large, which must first fit a float. */
	for (size_t i = 0; i < samples->count; i++)
		value.array.reals[i] = (float)clamp(numbers[i * samples->stride], -1e38, 1e38);
	if (list_push(&parsed->values, value, err))
		return true;
	value_free(&value);
	return false;
}

static bool
choose_column(const struct spectrum_table *table, const struct thing *parsed, const char *path,
              size_t *column, struct error *err)
{
	const struct value *name = thing_find(parsed, KEY_COLUMN);

	if (name)
		return spectrum_table_find(table, name->text, column, err) ||
		       error_prefix(err, NOWHERE, "%s: ", path);
	*column = 1;
	return table->width == 2 ||
	       error_set(err,
	                 "%s: holds %zu spectra; choose one by its heading or number, with column=",
	                 path, table->width - 1);
}

bool
spectrum_embed(struct thing *parsed, const char *path, struct location where, struct error *err)
{
	struct spectrum_table table = {0};
	size_t column;

	if (thing_find(parsed, KEY_WAVELENGTHS) || thing_find(parsed, KEY_VALUES))
		return error_set(err, "give either a file, or wavelengths and values");
	if (spectrum_table_read(&table, path, err) &&
	    choose_column(&table, parsed, path, &column, err)) {
		const struct spectrum samples = spectrum_table_column(&table, column);

		scene_unset(parsed, KEY_FILE);
		scene_unset(parsed, KEY_COLUMN);
		if (add_array(parsed, KEY_WAVELENGTHS, &samples, where, err))
			add_array(parsed, KEY_VALUES, &samples, where, err);
	}
	spectrum_table_free(&table);
	return !error_failed(err);
}

/* NULL if it has none. */
static const char *
illuminant_of(const struct thing *spectrum)
{
	const struct value *name = thing_find(spectrum, KEY_ILLUMINANT);

	return name && *name->text ? name->text : NULL;
}

static bool
check_wavelengths(const float *at, size_t count, struct error *err)
{
	const float first = at[0], last = at[count - 1];

	for (size_t i = 1; i < count; i++)
		if (at[i] == at[i - 1] || (at[i] > at[i - 1]) != (at[1] > at[0]))
			return error_set(err, "the wavelengths are out of order: %g comes after %g",
			                 at[i], at[i - 1]);
	return (fminf(first, last) <= CIE_LAST && fmaxf(first, last) >= CIE_FIRST) ||
	       error_set(err,
	                 "its wavelengths miss the visible %d to %d; they must be in nanometres",
	                 CIE_FIRST, CIE_LAST);
}

bool
spectrum_check(const struct thing *spectrum, struct error *err)
{
	const struct array *wavelengths = thing_array(spectrum, KEY_WAVELENGTHS);
	const size_t count = thing_array(spectrum, KEY_VALUES)->count;
	const char *illuminant = illuminant_of(spectrum);
	struct viewing light;

	if (thing_find(spectrum, KEY_FILE))
		return error_set(err, "file cannot have keys; declare a spectrum for each file");
	if (thing_find(spectrum, KEY_COLUMN))
		return error_set(err, "column needs file=PATH in the same record");
	if (illuminant && count + wavelengths->count > 0)
		return error_set(err,
		                 "it has an illuminant and samples too; give only one of them");
	if (illuminant)
		return viewing_of_name(&light, OBSERVER_2, illuminant) ||
		       error_set(err,
		                 "unknown illuminant \"%.60s\"; give " VIEWING_NAMES
		                 " or a temperature from 500 K",
		                 illuminant);
	if (count != wavelengths->count)
		return error_set(
			err, "wavelengths holds %zu numbers and values %zu; they must be as many",
			wavelengths->count, count);
	if (count == 0)
		return error_set(err, "it needs wavelengths and values, a file or an illuminant");
	return !wavelengths->reals || check_wavelengths(wavelengths->reals, count, err);
}

static void
bin_samples(const struct thing *spectrum, struct binned *binned)
{
	spectrum_bin_floats(binned, thing_reals(spectrum, KEY_WAVELENGTHS),
	                    thing_reals(spectrum, KEY_VALUES),
	                    thing_array(spectrum, KEY_VALUES)->count);
}

bool
spectrum_as_light(const struct thing *spectrum, struct viewing *light)
{
	const char *illuminant = illuminant_of(spectrum);
	struct binned power;

	if (illuminant)
		return viewing_of_name(light, OBSERVER_2, illuminant);
	bin_samples(spectrum, &power);
	return viewing_of_binned(light, OBSERVER_2, &power);
}

void
spectrum_as_surface(const struct thing *spectrum, struct binned *surface)
{
	const char *illuminant = illuminant_of(spectrum);
	struct viewing light;
	double peak = 0;

	if (!illuminant || !viewing_of_name(&light, OBSERVER_2, illuminant)) {
		bin_samples(spectrum, surface);
		return;
	}
	for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
		surface->means[bin] = fmax(light.weights[bin].y, 0) /
		                      spectrum_matching(OBSERVER_2, CIE_FIRST + bin).y;
		peak = fmax(peak, surface->means[bin]);
	}
	for (int bin = 0; bin < SPECTRUM_BINS; bin++)
		surface->means[bin] /= peak;
}

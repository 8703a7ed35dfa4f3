#include "grade/spectra.h"

#include <unistd.h>

#include "stream/spectrum_table.h"

static bool
choose_viewing(struct viewing *viewing, const struct spectra_params *params, struct error *err)
{
	const char *name = params->illuminant ? params->illuminant : params->emission ? "e" : "d65";
	struct spectrum_table lamp = {0};

	if (params->emission && params->illuminant)
		return error_misuse(
			err, "a light is seen under no other, so --emission takes no --illuminant");
	if (viewing_of_name(viewing, params->observer, name))
		return true;
	if (access(name, F_OK) != 0)
		return error_misuse(err,
		                    "unknown illuminant \"%.60s\"; give " VIEWING_NAMES
		                    ", a temperature from 500 K, or a file",
		                    name);
	if (spectrum_table_read(&lamp, name, err)) {
		const struct spectrum light = spectrum_table_column(&lamp, 1);

		if (lamp.width > 2 || !viewing_of_light(viewing, params->observer, &light))
			error_set(err,
			          "%s: an illuminant is one column of power, with some that can be "
			          "seen",
			          name);
	}
	spectrum_table_free(&lamp);
	return !error_failed(err);
}

static void
add_colors(struct buffer *text, const struct spectrum_table *spectra, const struct viewing *viewing,
           const struct color_space *to, bool emission, struct error *err)
{
	struct color_space from = space_named("xyz");
	double brightest = 0;

	from.white = viewing_white(viewing);
	from.adapts = !emission;
	for (size_t column = 1; column < spectra->width; column++) {
		const struct spectrum sample = spectrum_table_column(spectra, column);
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
	struct spectrum_table spectra = {0};
	struct buffer text = {0};

	if (spaces_resolve_target(&space, to, "xyz", err) && choose_viewing(&viewing, params, err))
		for (size_t i = 0;
		     job->paths[i] && spectrum_table_read(&spectra, job->paths[i], err); i++)
			add_colors(&text, &spectra, &viewing, &space, params->emission, err);
	spectrum_table_free(&spectra);
	space_free(&space);
	return grade_write_text(job, &text, err);
}

/* colorconv - change the colour space of images or numbers */
#include "cli/grade_options.h"
#include "grade/compare.h"
#include "grade/mapping.h"
#include "grade/pseudo.h"
#include "grade/spectra.h"

static const struct cli_mode modes[] = {
	{"matrix", CLI_MODE_SPACES},
	{"spectra", "FILE to to-curve white illuminant emission observer"},
	{"delta-e", "FILE partial range from from-curve white formula"},
	{"pseudo", CLI_MODE_STREAM "from from-curve white limits bands legend"},
	{NULL, CLI_MODE_STREAM CLI_MODE_SPACES},
};

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct recolor recolor = {.params.method = FIT_NONE};
	struct spectra_params spectra = {0};
	struct pseudo_params pseudo = {.scale = SCALE_NONE};
	enum difference_formula formula = DIFFERENCE_2000;
	bool matrix = false, of_spectra = false, compares = false;
	const struct cli_option options[] = {
		CLI_OPTIONS_SPACES(&recolor.params),
		{"matrix", 0, NULL, "print the 3x3 matrix between the linear forms",
	         CLI_FLAG(&matrix)},
		{"spectra", 0, NULL, "read a table of spectra, and print each one's colour",
	         CLI_FLAG(&of_spectra)},
		{"illuminant", 0, "LIGHT", "see them under this light (default d65)",
	         CLI_TEXT(&spectra.illuminant)},
		{"emission", 0, NULL, "take them for lights, not surfaces",
	         CLI_FLAG(&spectra.emission)},
		{"observer", 0, "DEGREES", "use this CIE observer",
	         CLI_CHOICE(&spectra.observer, observer_names)},
		{"delta-e", 0, NULL,
	         "print the difference of two colours a line, or of two image streams",
	         CLI_FLAG(&compares)},
		{"formula", 0, "YEAR", "use this CIE formula for it",
	         CLI_CHOICE(&formula, difference_formula_names)},
		{"pseudo", 0, "SCALE", "show greys or numbers as the colours of this scale",
	         CLI_CHOICE(&pseudo.scale, color_scale_names)},
		{"limits", 0, "LOW:HIGH",
	         "the numbers at its ends (default: the least and greatest)",
	         CLI_TEXT(&pseudo.limits)},
		{"bands", 0, "N", "cut it into so many flat bands",
	         CLI_INTEGER(&pseudo.bands, 2, 256)},
		{"legend", 0, NULL, "draw it beside the picture, with labels",
	         CLI_FLAG(&pseudo.has_legend)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "colorconv", "Change the colour space of images or numbers.",
	          options);
	cli_complete_job(&cli, &job);
	cli_complete_recolor(&cli, &recolor.params);
	if (!cli_check_modes(&cli, argc, argv, options, modes))
		return cli_finish(&cli);
	if (pseudo.scale != SCALE_NONE)
		pseudo_run(&job, &pseudo, recolor.params.from, &cli.err);
	else if (of_spectra)
		spectra_print(&job, &spectra, recolor.params.to, &cli.err);
	else if (compares)
		compare_run(&job, &recolor.params, formula, &cli.err);
	else
		(matrix ? mapping_print_matrix : mapping_convert)(&job, &recolor, &cli.err);
	recolor_free(&recolor);
	return cli_finish(&cli);
}

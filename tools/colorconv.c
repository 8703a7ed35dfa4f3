/* colorconv - change the colour space of images or numbers */
#include "cli/grade_options.h"
#include "grade/compare.h"
#include "grade/mapping.h"
#include "grade/spectra.h"

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct recolor recolor = {.params.method = FIT_NONE};
	struct spectra_params spectra = {0};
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
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "colorconv", "Change the colour space of images or numbers.",
	          options);
	cli_complete_job(&cli, &job);
	cli_complete_recolor(&cli, &recolor.params);
	if (matrix + of_spectra + compares > 1)
		error_misuse(&cli.err, "give only one of --matrix, --spectra and --delta-e");
	else if (of_spectra)
		spectra_print(&job, &spectra, recolor.params.to, &cli.err);
	else if (compares)
		compare_run(&job, &recolor.params, formula, &cli.err);
	else
		(matrix ? mapping_print_matrix : mapping_convert)(&job, &recolor, &cli.err);
	recolor_free(&recolor);
	return cli_finish(&cli);
}

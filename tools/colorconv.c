/* colorconv - change the colour space of images or numbers */
#include "cli/grade_options.h"
#include "grade/mapping.h"

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct recolor recolor = {.params.method = FIT_NONE};
	bool matrix = false;
	const struct cli_option options[] = {
		CLI_OPTIONS_SPACES(&recolor.params),
		{"matrix", 0, NULL, "print the 3x3 matrix between the linear forms",
	         CLI_FLAG(&matrix)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "colorconv", "Change the colour space of images or numbers.",
	          options);
	cli_complete_job(&cli, &job);
	cli_complete_recolor(&cli, &recolor.params);
	(matrix ? mapping_print_matrix : mapping_convert)(&job, &recolor, &cli.err);
	recolor_free(&recolor);
	return cli_finish(&cli);
}

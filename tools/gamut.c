/* gamut - fit colours into a device's range */
#include "cli/grade_options.h"
#include "grade/mapping.h"

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct recolor recolor = {.params = {.method = FIT_HUE, .knee = 0.8}};
	struct recolor_params *params = &recolor.params;
	bool report = false;
	int cube = 0;
	const struct cli_option options[] = {
		CLI_OPTIONS_SPACES(params),
		{"method", 0, "METHOD", "fit in this way",
	         CLI_CHOICE(&params->method, fit_method_names)},
		{"exposure", 0, "STOPS", "first brighten by so many stops",
	         CLI_REAL(&params->exposure, -64, 64)},
		{"knee", 0, "SHARE", "let knee and filmic leave this much of the gamut alone",
	         CLI_REAL(&params->knee, 0.3, 0.99)},
		{"mark", 0, NULL, "paint what is out of gamut magenta", CLI_FLAG(&params->marks)},
		{"report", 0, NULL, "print the share that is out of gamut, and no colours",
	         CLI_FLAG(&report)},
		{"cube", 0, "SIZE", "write the mapping as a .cube table of this many points a side",
	         CLI_INTEGER(&cube, 2, 256)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "gamut", "Fit colours into a device's range.", options);
	cli_complete_job(&cli, &job);
	cli_complete_recolor(&cli, params);
	if (cube > 0)
		mapping_write_cube(&job, &recolor, cube, &cli.err);
	else
		(report ? mapping_report : mapping_convert)(&job, &recolor, &cli.err);
	recolor_free(&recolor);
	return cli_finish(&cli);
}

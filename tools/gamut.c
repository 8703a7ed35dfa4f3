/* gamut - fit colours into a device's range */
#include "cli/grade_options.h"
#include "grade/diagram.h"
#include "grade/mapping.h"

#define FITTING CLI_MODE_SPACES "method exposure knee mark"

static const struct cli_mode modes[] = {
	{"report", "FILE partial range" FITTING},
	{"cube", FITTING},
	{"diagram", "show size format"},
	{"plot", CLI_MODE_STREAM "show size from from-curve white"},
	{"slice", "level show size format"},
	{NULL, CLI_MODE_STREAM FITTING},
};

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct recolor recolor = {.params = {.method = FIT_HUE, .knee = 0.8}};
	struct recolor_params *params = &recolor.params;
	struct diagram_params drawing = {.size = {900, 900}};
	enum diagram_solid solid = DIAGRAM_NO_SOLID;
	cli_texts shown = {0};
	bool report = false, diagram = false, plot = false;
	double level = 0.5;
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
		{"diagram", 0, NULL, "draw the CIE chromaticity diagram", CLI_FLAG(&diagram)},
		{"plot", 0, NULL, "draw it with the input's colours on it", CLI_FLAG(&plot)},
		{"slice", 0, "SOLID", "draw a slice of this solid",
	         CLI_CHOICE(&solid, diagram_solid_names)},
		{"level", 0, "LEVEL", "cut it at this luminance or value", CLI_REAL(&level, 0, 1)},
		{"show", 0, "[LABEL=]SPACE",
	         "put this gamut in the drawing; repeatable (default srgb)", CLI_TEXTS(&shown)},
		CLI_OPTION_SHEET(&drawing.size),
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "gamut", "Fit colours into a device's range.", options);
	cli_complete_job(&cli, &job);
	cli_complete_recolor(&cli, params);
	drawing.gamuts = shown.items;
	drawing.gamut_count = shown.count;
	if (cli_check_modes(&cli, argc, argv, options, modes)) {
		if (diagram)
			diagram_write(&job, &drawing, &cli.err);
		else if (plot)
			diagram_plot(&job, &drawing, params->from, &cli.err);
		else if (solid != DIAGRAM_NO_SOLID)
			diagram_slice(&job, &drawing, solid, level, &cli.err);
		else if (cube > 0)
			mapping_write_cube(&job, &recolor, cube, &cli.err);
		else
			(report ? mapping_report : mapping_convert)(&job, &recolor, &cli.err);
	}
	list_free(&shown);
	recolor_free(&recolor);
	return cli_finish(&cli);
}

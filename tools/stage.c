/* stage - add the body, floor, lights and camera that a scene lacks */
#include "stage/stage.h"
#include "cli/cli.h"

int
main(int argc, char **argv)
{
	struct stage_params params = stage_defaults();
	struct scene_writer writer = {0};
	cli_texts trails = {0};
	const struct cli_option options[] = {
		{"only", 0, "PARTS", "add nothing but these",
	         CLI_CHOICES(&params.only, stage_part_names)},
		{"without", 0, "PARTS", "leave these out",
	         CLI_CHOICES(&params.without, stage_part_names)},
		{"replace", 0, "PARTS", "hide the scene's own, and add these instead",
	         CLI_CHOICES(&params.replace, stage_part_names)},
		{"up", 0, "AXIS", "say which axis is up", CLI_CHOICE(&params.up, up_axis_names)},
		{"unit", 0, "METRES", "say how long the scene's unit is",
	         CLI_REAL(&params.unit, 1e-9, 1e9)},
		{"floor", 0, "HEIGHT", "put the floor here, in the scene's unit",
	         CLI_REAL(&params.floor, -SCHEMA_LARGEST, SCHEMA_LARGEST)},
		{"girth", 0, "FACTOR", "make the body stouter or slimmer",
	         CLI_REAL(&params.girth, 0.05, 5)},
		{"figure", 0, "FIGURE", "say what kind of body it is",
	         CLI_CHOICE(&params.figure, figure_names)},
		{"azimuth", 0, "DEGREES",
	         "look from this far round from the subject's front, towards its left",
	         CLI_REAL(&params.azimuth, -360, 360)},
		{"elevation", 0, "DEGREES", "look down at this angle",
	         CLI_REAL(&params.elevation, -89, 89)},
		{"fixed", 0, NULL, "keep the camera still, with all of the action in view",
	         CLI_FLAG(&params.fixed)},
		{"turntable", 0, "SECONDS",
	         "circle the subject once in this time; 0 leaves a still as one picture",
	         CLI_REAL(&params.turntable, 0, 1e6)},
		{"strobe", 0, "N", "show N poses in one still",
	         CLI_INTEGER(&params.strobe, 1, 1000)},
		{"row", 0, NULL, "set the operands side by side, each in its own colour",
	         CLI_FLAG(&params.row)},
		{"spacing", 0, "SHARE", "put poses or clips this share of their size apart",
	         CLI_REAL(&params.spacing, 0, 100)},
		{"trail", 0, "NAME", "draw the path of this node; may be repeated",
	         CLI_TEXTS(&trails)},
		{"trail-time", 0, "SECONDS", "let trails last this long",
	         CLI_REAL(&params.trail_time, 0, 1e9)},
		CLI_OPTION_PLAIN(&writer.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "stage",
	          "Add the body, floor, lights and camera that a scene lacks.", options);
	writer.series.path = cli.output;
	params.trails = trails.items;
	params.trail_count = trails.count;
	stage_run(&params, cli.operands, &writer, &cli.err);
	scene_writer_close(&writer, &cli.err);
	list_free(&trails);
	return cli_finish(&cli);
}

/* sceneconv - cross between foreign models and the scene stream */
#include "base/limits.h"
#include "cli/cli.h"
#include "formats/convert.h"

int
main(int argc, char **argv)
{
	struct convert_params params = convert_defaults();
	const struct cli_option options[] = {
		{"from", 0, "FORMAT", "read this format, whatever the file looks like",
	         CLI_CHOICE(&params.from, model_format_names)},
		{"format", 0, "FORMAT", "write this format, whatever the suffix of -o",
	         CLI_CHOICE(&params.export.format, export_format_names)},
		{"list", 0, NULL, "only say what the file holds", CLI_FLAG(&params.list)},
		{"clip", 0, "NAME|INDEX", "read this animation, not the first",
	         CLI_TEXT(&params.import.clip)},
		{"parents", 0, "LIST", "join the points of an array or a table into a skeleton",
	         CLI_TEXT(&params.import.parents)},
		{"fps", 0, "RATE", "give this rate to a file that has none",
	         CLI_RATE(&params.import.fps)},
		{"scale", 0, "FACTOR", "multiply coordinates by this, and divide the unit",
	         CLI_REAL(&params.export.conversion.scale, 1e-9, 1e9)},
		{"up", 0, "AXIS", "turn coordinates so that this axis is up",
	         CLI_CHOICE(&params.export.conversion.up, up_axis_names)},
		{"chunk", 0, "N", "cut a clip into files of N frames, which each stand alone",
	         CLI_INTEGER(&params.chunk, 1, LIMIT_FRAMES)},
		{"lead", 0, NULL, "and start each with the frame before, for motion blur",
	         CLI_FLAG(&params.leads)},
		CLI_OPTION_RANGE(&params.export.range),
		CLI_OPTION_PLAIN(&params.export.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "sceneconv",
	          "Turn a model into a scene stream, or a scene into a model.", options);
	params.paths = cli.operands;
	params.export.path = cli.output;
	convert(&params, &cli.err);
	return cli_finish(&cli);
}

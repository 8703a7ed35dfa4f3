/* sceneconv - turn a foreign model into a scene stream */
#include "cli/cli.h"
#include "formats/convert.h"

int
main(int argc, char **argv)
{
	struct scene_writer writer = {0};
	struct import_params import = {0};
	enum model_format from = MODEL_UNKNOWN;
	const struct cli_option options[] = {
		{"from", 0, "FORMAT", "read this format, whatever the file looks like",
	         CLI_CHOICE(&from, model_format_names)},
		{"clip", 0, "NAME|INDEX", "read this animation, not the first",
	         CLI_TEXT(&import.clip)},
		{"parents", 0, "LIST", "join the points of an array or a table into a skeleton",
	         CLI_TEXT(&import.parents)},
		{"fps", 0, "RATE", "give this rate to a file that has none", CLI_RATE(&import.fps)},
		CLI_OPTION_PLAIN(&writer.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "sceneconv", "Turn a BVH file into a scene stream.", options);
	writer.series.path = cli.output;
	import.plain = writer.plain;
	convert_to_scene(cli.operands, from, &import, &writer, &cli.err);
	scene_writer_close(&writer, &cli.err);
	return cli_finish(&cli);
}

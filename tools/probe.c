/* probe - print world poses and vertices as a table */
#include "scene/probe.h"
#include "cli/cli.h"
#include "scene/reader.h"

int
main(int argc, char **argv)
{
	struct probe probe = {0};
	struct range range = RANGE_ALL;
	cli_texts names = {0};
	const struct cli_option options[] = {
		{"name", 'n', "NAME", "print only this node; may be repeated", CLI_TEXTS(&names)},
		{"vertices", 0, NULL, "print the vertices of meshes, not poses",
	         CLI_FLAG(&probe.vertices)},
		CLI_OPTION_RANGE(&range),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "probe", "Print world poses or vertices as a table.", options);
	probe.series.path = cli.output;
	probe.names = names.items;
	probe.name_count = names.count;

	const struct scene_reader_params input = {
		.paths = cli.operands, .leave_packed = !probe.vertices, .shows_poses = true};
	struct scene_reader reader;

	if (scene_reader_open(&reader, &input, &cli.err))
		while (scene_reader_next_within(&reader, range, &cli.err))
			if (range_has(range, reader.scene.frame) &&
			    !probe_write(&probe, &reader.scene, &cli.err))
				break;
	probe_close(&probe, &reader.scene, &cli.err);
	scene_reader_close(&reader);
	list_free(&names);
	return cli_finish(&cli);
}

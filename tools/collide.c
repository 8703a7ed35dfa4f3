/* collide - say what touches what, how far apart, and when */
#include "collide/collide.h"
#include "cli/cli.h"

int
main(int argc, char **argv)
{
	struct collide_params params = {.range = RANGE_ALL, .within = INFINITY, .level = -1};
	cli_texts names = {0}, against = {0};
	const struct cli_option options[] = {
		{"query", 0, "QUERY", "ask this of each pair",
	         CLI_CHOICE(&params.query, query_names)},
		{"list", 0, NULL, "list the triangles that --query all counts, with points",
	         CLI_FLAG(&params.lists)},
		{"within", 0, "GAP", "keep only the pairs that --query distance finds this near",
	         CLI_REAL(&params.within, 0, 1e15)},
		{"name", 'n', "NAME", "take only this node and those under it; may be repeated",
	         CLI_TEXTS(&names)},
		{"against", 0, "NAME",
	         "pair them only with this node and those under it; may be repeated",
	         CLI_TEXTS(&against)},
		{"self", 0, NULL, "also try each object against itself", CLI_FLAG(&params.self)},
		{"check", 0, NULL, "fail if anything collides", CLI_FLAG(&params.checks)},
		{"tint", 0, NULL, "write the scene with colliding objects in red, not a table",
	         CLI_FLAG(&params.tints)},
		{"volume", 0, "KIND", "bound triangles with these",
	         CLI_CHOICE(&params.roster.volume, volume_names)},
		{"split", 0, "RULE", "divide hierarchies this way",
	         CLI_CHOICE(&params.roster.split, split_names)},
		{"broad", 0, "METHOD", "find the objects that are near this way",
	         CLI_CHOICE(&params.broad, broad_names)},
		{"level", 0, "N", "write the volumes at level N as a scene, not a table",
	         CLI_INTEGER(&params.level, 0, 1000)},
		{"stats", 0, "FILE", "write a table of the tests made in each frame",
	         CLI_TEXT(&params.stats)},
		CLI_OPTION_RANGE(&params.range),
		CLI_OPTION_PLAIN(&params.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "collide", "Say what touches what, how far apart, and when.",
	          options);
	params.paths = cli.operands;
	params.output = cli.output;
	params.threads = cli.threads;
	params.roster.names = names.items;
	params.roster.name_count = names.count;
	params.roster.against = against.items;
	params.roster.against_count = against.count;
	collide_stream(&params, &cli.err);
	list_free(&names);
	list_free(&against);
	return cli_finish(&cli);
}

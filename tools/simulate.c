/* simulate - move things by forces and rules */
#include "base/limits.h"
#include "cli/cli.h"
#include "simulation/run.h"

int
main(int argc, char **argv)
{
	struct timeline_params input = {.edit = EDIT_NONE};
	struct simulation_params params = {.quality = 1};
	const struct cli_option options[] = {
		{"no-sleep", 0, NULL, "keep moving bodies that have come to rest",
	         CLI_FLAG(&params.never_sleeps)},
		{"quality", 0, "N", "take N times as many steps",
	         CLI_INTEGER(&params.quality, 1, 100)},
		{"fps", 0, "RATE", "make frames at this rate, not the scene's own",
	         CLI_RATE(&input.fps)},
		{"frames", 0, "N", "make exactly N frames",
	         CLI_INTEGER(&input.frames, 1, LIMIT_FRAMES)},
		CLI_OPTION_PLAIN(&input.input.plain),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "simulate", "Move things by forces and rules.", options);
	input.input.paths = cli.operands;
	params.threads = cli.threads;
	params.seed = (uint64_t)cli.seed;

	struct scene_writer writer = {.series.path = cli.output, .plain = input.input.plain};

	simulate_stream(&params, &input, &writer, &cli.err);
	scene_writer_close(&writer, &cli.err);
	return cli_finish(&cli);
}

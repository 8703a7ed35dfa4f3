/* movie - turn images into a video file, or a video into images */
#include "video/movie.h"
#include "cli/cli.h"

int
main(int argc, char **argv)
{
	struct movie_params movie = movie_defaults();
	const struct cli_option options[] = {
		{"format", 0, "FORMAT", "write this, whatever the output's suffix",
	         CLI_CHOICE(&movie.format, movie_format_names)},
		{"fps", 0, "RATE", "play the frames at this rate, not their own",
	         CLI_RATE(&movie.fps)},
		{"quality", 0, "Q", "trade a video's size for its look",
	         CLI_INTEGER(&movie.quality, 0, 100)},
		{"partial", 0, NULL, "accept a clip that ends early, or a damaged video",
	         CLI_FLAG(&movie.partial)},
		CLI_OPTION_RANGE(&movie.range),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "movie", "Turn images into a video, or a video into images.",
	          options);
	movie.paths = cli.operands;
	movie.output = cli.output;
	movie.threads = cli.threads;
	movie_run(&movie, &cli.err);
	return cli_finish(&cli);
}

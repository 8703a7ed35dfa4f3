/* trace - ray trace a scene into images */
#include "cli/tracing.h"

int
main(int argc, char **argv)
{
	struct tracing tracing;
	struct cli cli;

	tracing_begin(&tracing, NULL);
	cli_parse(&cli, argc, argv, "trace", "Ray trace a scene into images.", tracing.options);
	tracing_run(&tracing, &cli, (struct shortcut){0});
	return cli_finish(&cli);
}

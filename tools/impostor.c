/* impostor - render a scene by reusing earlier imagery */
#include "impostor/impostor.h"
#include "cli/tracing.h"

int
main(int argc, char **argv)
{
	struct impostor_params params = impostor_defaults();
	const struct cli_option options[] = {
		{"method", 0, "METHOD", "reuse imagery in this way",
	         CLI_CHOICE(&params.method, impostor_method_names)},
		{"tolerance", 0, "PIXELS", "until it is this far out of place",
	         CLI_REAL(&params.tolerance, 0.01, 100)},
		{"ahead", 0, NULL,
	         "draw all of an image when it is made, not as it comes into view",
	         CLI_FLAG(&params.draws_ahead)},
		{"tint", 0, NULL, "colour imagery by its age, from red to blue",
	         CLI_FLAG(&params.tints)},
		{"stats", 0, "FILE", "write a table of what each frame reused",
	         CLI_TEXT(&params.stats)},
		{"measure", 0, "MEASURE", "judge sprites by this",
	         CLI_CHOICE(&params.measure, impostor_measure_names)},
		{"six", 0, NULL, "use sprites that look along the six axes, where those will do",
	         CLI_FLAG(&params.uses_six)},
		{"shadow-size", 0, "SHARE", "draw layers of shadow at this resolution",
	         CLI_REAL(&params.shadow_size, 0.1, 1)},
		{"highlight-size", 0, "SHARE", "and those of highlights at this",
	         CLI_REAL(&params.highlight_size, 0.1, 1)},
		{"budget", 0, "RAYS",
	         "renew the layers that need it most, with so many rays a frame",
	         CLI_INTEGER(&params.budget, 1, 1000000000)},
		{0},
	};
	struct impostor impostor = {.cache.params = &params};
	struct tracing tracing;
	struct cli cli;

	tracing_begin(&tracing, options);
	cli_parse(&cli, argc, argv, "impostor",
	          "Render a scene nearly as trace does, by reusing earlier imagery.",
	          tracing.options);
	if (impostor_check(&params, &cli.err))
		tracing_run(&tracing, &cli, (struct shortcut){impostor_develop, &impostor});
	impostor_close(&impostor, &cli.err);
	return cli_finish(&cli);
}

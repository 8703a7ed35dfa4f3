/* pinscreen - press a simulated screen of pins, and light it */
#include "cli/grade_options.h"
#include "pinscreen/run.h"

#define LARGEST 1e12

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct pin_params params = pin_defaults();
	struct pin_texts texts = {0};
	cli_texts lights = {0};
	const struct cli_option options[] = {
		{"size", 's', "WxH", "make pictures of this size, not the input's or 1280x720",
	         CLI_SIZE(&params.width, &params.height)},
		{"pins", 0, "COLSxROWS", "have so many pins",
	         CLI_SIZE(&params.columns, &params.rows)},
		{"spacing", 0, "PIXELS", "or have them this far apart (default 2)",
	         CLI_REAL(&params.spacing, 0.1, 10000)},
		{"lattice", 0, "KIND", "stand them in this pattern",
	         CLI_CHOICE(&params.lattice, lattice_names)},
		{"shape", 0, "SHAPE", "give them this shape",
	         CLI_CHOICE(&params.shape, pin_shape_names)},
		{"diameter", 0, "SPACINGS", "make them this thick",
	         CLI_REAL(&params.diameter, 0.05, 1)},
		{"length", 0, "SPACINGS", "and this long, in a scene that is written",
	         CLI_REAL(&params.length, 0.1, 1000)},
		{"grain", 0, "SHARE", "let them differ by this much",
	         CLI_REAL(&params.grain, 0, 0.5)},
		{"light", 0, "DEGREES[,LENGTH[,POWER]]",
	         "cast shadows this way, up to so many spacings long; repeatable",
	         CLI_TEXTS(&lights)},
		{"zoom", 0, "FACTOR", "enlarge a part of the screen so many times",
	         CLI_REAL(&params.zoom, 1, 1000)},
		{"center", 0, "X,Y", "around this place, from 0,0 at the top left to 1,1",
	         CLI_TEXT(&texts.centre)},
		{"marker", 0, "WHAT", "press with this of a G-buffer",
	         CLI_CHOICE(&params.marker, pin_marker_names)},
		{"depth", 0, "NEAR,FAR",
	         "press fully at the first depth, and not at all at the second",
	         CLI_TEXT(&texts.depth)},
		{"camera", 0, "NAME", "face this camera of a scene", CLI_TEXT(&params.camera)},
		{"tones", 0, NULL, "press so that a photograph keeps its greys",
	         CLI_FLAG(&params.keeps_tones)},
		{"rest", 0, "SHARE", "leave pins this far in when nothing presses",
	         CLI_REAL(&params.rest, 0, 1)},
		{"preset", 0, "NAME", "be physical, in this manner",
	         CLI_CHOICE(&params.preset, pin_preset_names)},
		{"remanence", 0, "SECONDS", "let a pin return half way in this time, from 0 to inf",
	         CLI_TEXT(&texts.remanence)},
		{"develop", 0, "SECONDS", "let it give way half way to a marker in this time",
	         CLI_REAL(&params.develop, 0, 1e6)},
		{"mass", 0, "KG", "give it this mass (default 1)",
	         CLI_REAL(&params.mass, 1 / LARGEST, LARGEST)},
		{"stiffness", 0, "N/M", "and a spring this stiff",
	         CLI_REAL(&params.stiffness, 0, LARGEST)},
		{"viscosity", 0, "NS/M", "and this much damping",
	         CLI_REAL(&params.viscosity, 0, LARGEST)},
		{"links", 0, "N", "link it to 0, 2, 4, 6 or 8 neighbours",
	         CLI_INTEGER(&params.links, 0, 8)},
		{"link-stiffness", 0, "N/M", "by springs this stiff",
	         CLI_REAL(&params.link_stiffness, 0, LARGEST)},
		{"link-viscosity", 0, "NS/M", "with this much damping",
	         CLI_REAL(&params.link_viscosity, 0, LARGEST)},
		{"fps", 0, "RATE", "take frames to come at this rate, not the stream's or 24",
	         CLI_RATE(&params.fps)},
		{"heights", 0, NULL, "write how far in each pin is, not the picture",
	         CLI_FLAG(&params.writes_heights)},
		{"scene", 0, NULL, "or write the pins as a scene", CLI_FLAG(&params.writes_scene)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;
	struct pinscreen screen = {0};

	cli_parse(&cli, argc, argv, "pinscreen",
	          "Press a simulated screen of pins with a scene or with pictures, and light it.",
	          options);
	params.threads = cli.threads;
	params.seed = (uint64_t)cli.seed;
	texts.lights = lights.items;
	texts.light_count = lights.count;
	if (pin_params_complete(&params, &texts, &cli.err) &&
	    pinscreen_open(&screen, &params, cli.output, job.format, &cli.err))
		pinscreen_run(&screen,
		              &(struct image_reader_params){.paths = cli.operands,
		                                            .range = job.range,
		                                            .partial = job.partial,
		                                            .drops_profile = true},
		              &cli.err);
	pinscreen_close(&screen, &cli.err);
	list_free(&lights);
	return cli_finish(&cli);
}

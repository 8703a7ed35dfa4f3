/* panorama - stitch photographs, look into panoramas, and walk among them */
#include "panorama/panorama.h"
#include "base/limits.h"
#include "cli/modes.h"

#define LOOKING " from span to yaw pitch roll fov size path camera frames fps "

enum { STITCH, VIEW, WALK };

static const struct cli_mode verbs[] = {
	[STITCH] = {"stitch", "focal scale crop keep-exposure"},
	[VIEW] = {"view", LOOKING},
	[WALK] = {"walk", LOOKING "at grid spacing depth"},
	{NULL, "FILE format partial range"},
};

int
main(int argc, char **argv)
{
	struct panorama_params params = {
		.output = {.format = IMAGE_FORMAT_AUTO, .fallback = IMAGE_FORMAT_AUTO},
		.scale = 1,
		.from.name = -1,
		.cruise = {.to = -1, .range = RANGE_ALL},
		.spacing = 1,
	};
	struct cruise_params *cruise = &params.cruise;
	const struct cli_option options[] = {
		{"focal", 0, "LENGTH",
	         "stitch: the focal length in pixels, or as 28mm on 35 mm film",
	         CLI_TEXT(&params.focal)},
		{"scale", 0, "FACTOR", "stitch: make the cylinder so many times as large",
	         CLI_REAL(&params.scale, 0.001, 4)},
		{"crop", 0, NULL, "stitch: cut off the ragged edges", CLI_FLAG(&params.crop)},
		{"keep-exposure", 0, NULL, "stitch: leave exposure and vignetting as they are",
	         CLI_FLAG(&params.keeps_exposure)},
		{"from", 0, "KIND", "what the input is, if its tag does not say",
	         CLI_CHOICE(&params.from.name, vista_names)},
		{"span", 0, "DEGREES", "how far round the input goes",
	         CLI_REAL(&params.from.span, 0.001, 360)},
		{"to", 0, "KIND", "what to make (default perspective)",
	         CLI_CHOICE(&cruise->to, vista_names)},
		{"yaw", 0, "DEGREES", "turn right; this and the next three may be FROM:TO",
	         CLI_TEXT(&cruise->yaw)},
		{"pitch", 0, "DEGREES", "look up", CLI_TEXT(&cruise->pitch)},
		{"roll", 0, "DEGREES", "lean to the right", CLI_TEXT(&cruise->roll)},
		{"fov", 0, "DEGREES", "see this much from top to bottom (default 60)",
	         CLI_TEXT(&cruise->fov)},
		{"size", 's', "WxH", "make pictures of this size",
	         CLI_SIZE(&cruise->width, &cruise->height)},
		{"path", 0, "SCENE", "follow the camera of this scene", CLI_TEXT(&cruise->path)},
		{"camera", 0, "NAME", "which of its cameras", CLI_TEXT(&cruise->camera)},
		{"frames", 0, "N", "make a clip of so many frames",
	         CLI_INTEGER(&cruise->frames, 1, LIMIT_FRAMES)},
		{"fps", 0, "RATE", "at this rate (default the input's, or 24)",
	         CLI_RATE(&cruise->fps)},
		{"at", 0, "X,Y,Z", "walk: stand here, or go FROM:TO", CLI_TEXT(&cruise->at)},
		{"grid", 0, "COLSxROWS", "walk: lay the maps out along x, and then z",
	         CLI_SIZE(&params.columns, &params.rows)},
		{"spacing", 0, "LENGTH", "walk: this far apart",
	         CLI_REAL(&params.spacing, 1e-6, 1e6)},
		{"depth", 0, "LENGTH", "walk: take everything to be this far from each map",
	         CLI_REAL(&params.depth, 1e-6, 1e9)},
		{"format", 0, "FORMAT", "write images in this format, whatever the suffix",
	         CLI_CHOICE(&params.output.format, image_format_names)},
		{"partial", 0, NULL, "accept a clip that ends early",
	         CLI_FLAG(&params.input.partial)},
		CLI_OPTION_RANGE(&cruise->range),
		{0},
	};
	struct cli cli;

	const int verb = cli_parse_verb(
		&cli, argc, argv,
		&(struct cli_usage){
			"panorama",
			"Stitch photographs, view and convert panoramas, or walk among them.",
			"VERB", NULL},
		options, verbs);

	params.input.paths = cli.operands;
	params.output.path = cli.output;
	params.output.threads = cli.threads;
	params.seed = cli.seed;
	if (verb == STITCH)
		panorama_stitch(&params, &cli.err);
	else if (verb == VIEW)
		panorama_view(&params, &cli.err);
	else if (verb == WALK)
		panorama_walk(&params, &cli.err);
	return cli_finish(&cli);
}

/* warp - make new views from pictures with depth */
#include "base/limits.h"
#include "cli/cli.h"
#include "image/tag_layers.h"
#include "warp/run.h"

int
main(int argc, char **argv)
{
	struct warp_params params = warp_defaults();
	enum image_format format = IMAGE_FORMAT_AUTO;
	cli_texts depths = {0}, disparities = {0};
	const struct cli_option options[] = {
		{"depth", 0, "MAP", "take a picture's depth from this; one for each",
	         CLI_TEXTS(&depths)},
		{"depth-scale", 0, "LEVELS", "in which so many grey levels are a unit of length",
	         CLI_REAL(&params.depths.scale, 1e-9, 1e9)},
		{"disparity", 0, "MAP",
	         "or its disparity, or a relative map in which white is near",
	         CLI_TEXTS(&disparities)},
		{"disparity-scale", 0, "LEVELS", "in which so many grey levels are a pixel",
	         CLI_REAL(&params.disparities.scale, 1e-9, 1e9)},
		{"fov", 0, "DEGREES", "take a photograph to show this much from top to bottom",
	         CLI_REAL(&params.fov, 0.01, 170)},
		{"baseline", 0, "LENGTH", "and the next to be this far to its right",
	         CLI_REAL(&params.baseline, 1e-6, 1e6)},
		{"poses", 0, "SCENE", "or take the pictures' cameras from the frames of this",
	         CLI_TEXT(&params.poses)},
		{"matches", 0, "TABLE", "or find two from these matched points",
	         CLI_TEXT(&params.matches)},
		{"gather", 0, NULL, "use all the frames of the input at once, not as a film",
	         CLI_FLAG(&params.gathers)},
		{"at", 0, "T[:TO]", "look from here: 0 is the first picture, and 1 the next",
	         CLI_TEXT(&params.at)},
		{"move", 0, "MOVE", "make a clip that moves in this way",
	         CLI_CHOICE(&params.move, warp_move_names)},
		{"amount", 0, "FACTOR", "move so many times as far",
	         CLI_REAL(&params.amount, -100, 100)},
		{"focus", 0, "DEPTH", "hold this depth still, not the middling one",
	         CLI_REAL(&params.focus, 1e-9, 1e12)},
		{"path", 0, "SCENE", "or look through the camera of this", CLI_TEXT(&params.path)},
		{"camera", 0, "NAME", "through this one, not the first", CLI_TEXT(&params.camera)},
		{"zoom", 0, "FACTOR", "enlarge the view so many times",
	         CLI_REAL(&params.zoom, 0.1, 20)},
		{"frames", 0, "N", "make so many frames",
	         CLI_INTEGER(&params.frames, 1, LIMIT_FRAMES)},
		{"fps", 0, "RATE", "at this rate, not the input's or 24", CLI_RATE(&params.fps)},
		{"size", 's', "WxH", "make pictures of this size, not the first one's",
	         CLI_SIZE(&params.width, &params.height)},
		{"method", 0, "METHOD", "move pixels in this way",
	         CLI_CHOICE(&params.method, warp_method_names)},
		{"holes", 0, "WAY", "treat what no picture shows in this way",
	         CLI_CHOICE(&params.holes, warp_holes_names)},
		{"cut", 0, "FACTOR", "cut surfaces apart at steps of so many times the usual size",
	         CLI_REAL(&params.cut, 0.01, 1000)},
		{"painter", 0, NULL, "trust the order of drawing, and test no depths",
	         CLI_FLAG(&params.trusts_order)},
		{"layers", 0, "N", "write a layered depth image of so many",
	         CLI_INTEGER(&params.layers, 1, IMAGE_MOST_LAYERS)},
		{"format", 0, "FORMAT", "write this format, whatever the suffix",
	         CLI_CHOICE(&format, image_format_names)},
		{"partial", 0, NULL, "accept a clip that ends early", CLI_FLAG(&params.partial)},
		CLI_OPTION_RANGE(&params.range),
		{0},
	};
	struct cli cli;
	struct image_writer writer = {0};

	cli_parse(&cli, argc, argv, "warp",
	          "Make new views from pictures with depth, or from two without.", options);
	params.pictures = cli.operands;
	params.depths.paths = depths.items;
	params.depths.count = depths.count;
	params.disparities.paths = disparities.items;
	params.disparities.count = disparities.count;
	params.threads = cli.threads;
	if (params.layers > 1 && format == IMAGE_FORMAT_AUTO)
		format = IMAGE_FORMAT_GBUFFER;
	if (warp_params_complete(&params, &cli.err) &&
	    image_writer_open(&writer,
	                      &(struct image_writer_params){cli.output, format, IMAGE_FORMAT_AUTO,
	                                                    cli.threads},
	                      &cli.err))
		warp_run(&params, &writer, &cli.err);
	image_writer_close(&writer, &cli.err);
	list_free(&depths);
	list_free(&disparities);
	return cli_finish(&cli);
}

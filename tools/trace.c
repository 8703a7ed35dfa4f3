/* trace - ray trace a scene into images */
#include "cli/cli.h"
#include "cli/progress.h"
#include "image/writer.h"
#include "render/renderer.h"
#include "scene/reader.h"

static void
trace(struct cli *cli, const struct renderer_params *params, enum image_format format)
{
	const struct scene_reader_params input = {.paths = cli->operands, .shows_poses = true};
	const struct image_writer_params output = {cli->output, format, IMAGE_FORMAT_PPM,
	                                           cli->threads};
	struct scene_reader reader = {0};
	struct image_writer writer = {0};
	struct renderer renderer = {0};
	struct error *err = &cli->err;

	if (image_writer_open(&writer, &output, err) && renderer_open(&renderer, params, err) &&
	    scene_reader_open(&reader, &input, err)) {
		struct progress progress = progress_start(cli);

		while (!error_failed(err) && scene_reader_next_within(&reader, params->range, err))
			if (renderer_draw(&renderer, &reader.scene, err) &&
			    image_write(&writer, &renderer.picture, err))
				progress_step(&progress, renderer.picture.tag.left);
		progress_end(&progress);
	}
	image_writer_close(&writer, err);
	renderer_close(&renderer);
	scene_reader_close(&reader);
}

int
main(int argc, char **argv)
{
	struct renderer_params params = {.width = 640, .height = 360, .range = RANGE_ALL};
	enum image_format format = IMAGE_FORMAT_AUTO;
	const struct cli_option options[] = {
		{"size", 's', "WxH", "make pictures of this size",
	         CLI_SIZE(&params.width, &params.height)},
		{"samples", 0, "N", "average exactly N camera rays in every pixel",
	         CLI_INTEGER(&params.samples, 1, 65536)},
		{"camera", 0, "NAME", "look through this camera, not the first",
	         CLI_TEXT(&params.camera)},
		{"format", 0, "FORMAT", "write this format, whatever the suffix",
	         CLI_CHOICE(&format, image_format_names)},
		CLI_OPTION_RANGE(&params.range),
		{0},
	};
	struct cli cli;

	cli_parse(&cli, argc, argv, "trace", "Ray trace a scene into images.", options);
	params.threads = cli.threads;
	trace(&cli, &params, format);
	return cli_finish(&cli);
}

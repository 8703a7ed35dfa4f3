#include "cli/tracing.h"

#include <assert.h>
#include <string.h>

#include "cli/progress.h"
#include "image/tag_layers.h"
#include "scene/reader.h"

void
tracing_begin(struct tracing *tracing, const struct cli_option *own)
{
	struct renderer_params *params = &tracing->params;
	const struct cli_option shared[] = {
		{"size", 's', "WxH", "make pictures of this size, not 640x360",
	         CLI_SIZE(&params->width, &params->height)},
		{"mode", 0, "MODE", "draw in this way",
	         CLI_CHOICE(&params->mode, render_mode_names)},
		{"samples", 0, "N", "average N camera rays in every pixel",
	         CLI_INTEGER(&params->samples, 1, 65536)},
		{"bounces", 0, "N",
	         "let light bounce at most N times on its way to a surface in view",
	         CLI_INTEGER(&params->bounces, 0, 1024)},
		{"noise", 0, "LEVEL", "stop sampling a pixel once it is this clean, such as 0.01",
	         CLI_REAL(&params->noise, 1e-5, 1)},
		{"denoise", 0, NULL, "smooth the grain of path tracing",
	         CLI_FLAG(&params->denoise)},
		{"clamp", 0, "LIMIT", "let bounced light add no more than this to a sample",
	         CLI_REAL(&params->clamp, 1e-3, 1e9)},
		{"spectral", 0, "[N]", "carry light at N wavelengths, or at 9",
	         CLI_INTEGER_OR(&params->colors.wavelengths, PALETTE_FEWEST_WAVELENGTHS,
	                        PALETTE_MOST_WAVELENGTHS, "9")},
		{"xyz", 0, NULL, "carry light as CIE XYZ", CLI_FLAG(&tracing->xyz)},
		{"texels", 0, "WAY", "draw texels in this way",
	         CLI_CHOICE(&params->texels, texel_drawing_names)},
		{"bands", 0, "N", "shade cels in N bands",
	         CLI_INTEGER(&params->sketch.bands, 1, SKETCH_MOST_BANDS)},
		{"light-map", 0, "LEVELS", "or in these, from dark to light, such as 0.3,0.7,1",
	         CLI_TEXT(&params->sketch.light_map)},
		{"line-width", 0, "PIXELS", "draw lines this wide; 0 for none",
	         CLI_REAL(&params->sketch.line_width, 0, 32)},
		{"crease", 0, "DEGREES", "draw a line where faces meet more sharply than this",
	         CLI_REAL(&params->sketch.crease, 0, 180)},
		{"camera", 0, "NAME", "look through this camera, not the first",
	         CLI_TEXT(&params->view.camera)},
		{"projection", 0, "KIND", "give the camera this projection",
	         CLI_CHOICE(&params->view.projection, projection_names)},
		{"aperture", 0, "WIDTH", "give it a lens this wide, for depth of field",
	         CLI_REAL(&params->view.aperture, 0, SCHEMA_LARGEST)},
		{"focus", 0, "DISTANCE", "focus it this far away",
	         CLI_REAL(&params->view.focus, 1e-9, SCHEMA_LARGEST)},
		{"shutter", 0, "SHARE", "blur motion over this share of a frame",
	         CLI_REAL(&params->view.shutter, 0, 1)},
		{"alpha", 0, NULL, "leave the background clear", CLI_FLAG(&params->alpha)},
		{"catch-shadows", 0, NULL, "and the planes too, but for the shadows on them",
	         CLI_FLAG(&params->planes_catch)},
		{"layers", 0, "N", "write a G-buffer of the first N surfaces along each ray",
	         CLI_INTEGER(&params->layers, 1, IMAGE_MOST_LAYERS)},
		{"format", 0, "FORMAT", "write this format, whatever the suffix",
	         CLI_CHOICE(&tracing->format, image_format_names)},
		CLI_OPTION_RANGE(&params->range),
	};
	size_t count = 0;

	*tracing = (struct tracing){.params = renderer_defaults(), .format = IMAGE_FORMAT_AUTO};
	for (; own && own[count].name; count++)
		tracing->options[count] = own[count];
	assert(count + COUNT_OF(shared) < TRACING_MOST_OPTIONS);
	memcpy(tracing->options + count, shared, sizeof shared);
}

static bool
settle(struct tracing *tracing, const struct cli *cli, struct error *err)
{
	struct renderer_params *params = &tracing->params;

	if (params->layers > 1 && tracing->format == IMAGE_FORMAT_AUTO)
		tracing->format = IMAGE_FORMAT_GBUFFER;
	params->threads = cli->threads;
	params->seed = cli->seed;
	params->colors.strategy = tracing->xyz                     ? STRATEGY_XYZ
	                          : params->colors.wavelengths > 0 ? STRATEGY_SPECTRAL
	                                                           : STRATEGY_RGB;
	return !tracing->xyz || params->colors.wavelengths == 0 ||
	       error_misuse(err, "give --spectral or --xyz, not both");
}

static bool
suit_format(struct renderer_params *params, enum image_format format, struct error *err)
{
	params->gbuffer = format == IMAGE_FORMAT_GBUFFER;
	if (params->layers > 1 && !params->gbuffer)
		return error_misuse(err, "--layers makes a G-buffer, and no other format");
	params->alpha |= params->planes_catch || format == IMAGE_FORMAT_PAM;
	return !params->alpha || params->gbuffer || format == IMAGE_FORMAT_PAM ||
	       format == IMAGE_FORMAT_PNG ||
	       error_misuse(err, "%s has no alpha; write png, pam or gbuffer",
	                    image_format_names[format]);
}

void
tracing_run(struct tracing *tracing, struct cli *cli, struct shortcut shortcut)
{
	const struct scene_reader_params input = {.paths = cli->operands, .shows_poses = true};
	struct renderer_params *params = &tracing->params;
	struct scene_reader reader = {0};
	struct image_writer writer = {0};
	struct renderer renderer = {0};
	struct error *err = &cli->err;

	if (settle(tracing, cli, err) &&
	    image_writer_open(&writer,
	                      &(struct image_writer_params){cli->output, tracing->format,
	                                                    IMAGE_FORMAT_PPM, cli->threads},
	                      err) &&
	    suit_format(params, writer.format, err) && renderer_open(&renderer, params, err) &&
	    scene_reader_open(&reader, &input, err)) {
		struct progress progress = progress_start(cli);

		renderer.shortcut = shortcut;
		while (!error_failed(err) && scene_reader_next_within(&reader, params->range, err))
			if (renderer_draw(&renderer, &reader.scene, err) &&
			    image_write(&writer, renderer_result(&renderer), err))
				progress_step(&progress, renderer.picture.tag.left);
		progress_end(&progress);
		renderer_report(&renderer, err);
	}
	image_writer_close(&writer, err);
	renderer_close(&renderer);
	scene_reader_close(&reader);
}

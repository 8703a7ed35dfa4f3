/* lightfield - pack a grid of views, and see or refocus it from anywhere */
#include "base/limits.h"
#include "cli/modes.h"
#include "lightfield/describe.h"
#include "lightfield/pack.h"
#include "lightfield/rig.h"
#include "lightfield/show.h"
#include "lightfield/viewer.h"

enum { CAMERAS, PACK, VIEW, INFO };
enum { USUAL_SIDE = 9 };

static const struct cli_mode verbs[] = {
	[CAMERAS] = {"cameras", "grid camera focus spacing around frame plain"},
	[PACK] = {"pack", "grid lossless ratio"},
	[VIEW] = {"view", "at path camera aperture focus focus-at samples size frames fps memory "
                          "format range"},
	[INFO] = {"info", ""},
	{NULL, "FILE"},
};

struct settings {
	struct lf_rig_params rig;
	struct scene_writer writer;
	struct lf_pack_params pack;
	struct lf_show_params show;
};

static void
run(int verb, struct settings *settings, struct cli *cli)
{
	struct lf_pack_params *pack = &settings->pack;
	struct lf_show_params *show = &settings->show;
	struct lf_rig_params *rig = &settings->rig;

	settings->writer.series.path = show->writer.path = cli->output;
	pack->threads = show->writer.threads = cli->threads;
	if (verb == CAMERAS) {
		rig->columns = pack->columns ? pack->columns : USUAL_SIDE;
		rig->rows = pack->rows ? pack->rows : USUAL_SIDE;
		rig->camera = show->camera;
		rig->focus = show->focus;
		lf_rig_write(rig, cli->operands, &settings->writer, &cli->err);
		scene_writer_close(&settings->writer, &cli->err);
	} else if (verb == PACK) {
		lf_pack(pack, cli->operands, cli->output, &cli->err);
	} else if (cli->operands[1]) {
		error_misuse(&cli->err, "%s takes one light field", verbs[verb].name);
	} else if (verb == VIEW) {
		lf_show(show, cli->operands[0], &cli->err);
	} else {
		lf_describe(cli->operands[0], cli->output, &cli->err);
	}
}

int
main(int argc, char **argv)
{
	struct settings settings = {
		.rig.frame = -1,
		.show = {.range = RANGE_ALL,
	                 .samples = 64,
	                 .memory = 512,
	                 .writer = {.format = IMAGE_FORMAT_AUTO, .fallback = IMAGE_FORMAT_AUTO}},
	};
	struct lf_rig_params *rig = &settings.rig;
	struct lf_pack_params *pack = &settings.pack;
	struct lf_show_params *show = &settings.show;
	const struct cli_option options[] = {
		{"grid", 0, "COLSxROWS", "cameras, pack: so many views (for cameras, 9x9)",
	         CLI_SIZE(&pack->columns, &pack->rows)},
		{"spacing", 0, "LENGTH", "cameras: set them this far apart",
	         CLI_REAL(&rig->spacing, 1e-9, 1e9)},
		{"around", 0, NULL, "cameras: make six slabs around the shapes",
	         CLI_FLAG(&rig->is_around)},
		{"frame", 0, "N", "cameras: hold this frame of a clip, not the first",
	         CLI_INTEGER(&rig->frame, 0, LIMIT_FRAMES - 1)},
		CLI_OPTION_PLAIN(&settings.writer.plain),
		{"ratio", 0, "N", "pack: be at least so many times smaller than 8-bit RGB",
	         CLI_REAL(&pack->ratio, 1, 1e6)},
		{"lossless", 0, NULL, "pack: keep every pixel", CLI_FLAG(&pack->is_lossless)},
		{"at", 0, "COL,ROW", "view: from here in the grid, or FROM:TO",
	         CLI_TEXT(&show->at)},
		{"path", 0, "SCENE", "view: through the camera of this scene",
	         CLI_TEXT(&show->path)},
		{"camera", 0, "NAME", "cameras, view: use this camera of the scene",
	         CLI_TEXT(&show->camera)},
		{"aperture", 0, "LENGTH", "view: through a lens this wide, or FROM:TO",
	         CLI_TEXT(&show->aperture)},
		{"focus", 0, "DEPTH", "view: focus here, or FROM:TO; cameras: put the window here",
	         CLI_TEXT(&show->focus)},
		{"focus-at", 0, "X,Y", "view: focus on this pixel, or FROM:TO",
	         CLI_TEXT(&show->focus_at)},
		{"samples", 0, "N", "view: take so many rays a pixel through a lens",
	         CLI_INTEGER(&show->samples, 2, LF_MOST_SAMPLES)},
		{"size", 's', "WxH", "view: this large, not the views' own size",
	         CLI_SIZE(&show->width, &show->height)},
		{"frames", 0, "N", "view: make so many frames (for a sweep, 48)",
	         CLI_INTEGER(&show->frames, 1, LIMIT_FRAMES)},
		{"fps", 0, "RATE", "view: at this rate, not the scene's or 24",
	         CLI_RATE(&show->fps)},
		{"memory", 0, "MIB", "view: keep no more decoded views than this",
	         CLI_INTEGER(&show->memory, 1, 1 << 20)},
		{"format", 0, "FORMAT", "view: write this format",
	         CLI_CHOICE(&show->writer.format, image_format_names)},
		CLI_OPTION_RANGE(&show->range),
		{0},
	};
	struct cli cli;

	const int verb = cli_parse_verb(
		&cli, argc, argv,
		&(struct cli_usage){"lightfield",
	                            "Pack a grid of views, and see or refocus it from anywhere.",
	                            "VERB", NULL},
		options, verbs);

	if (verb >= 0)
		run(verb, &settings, &cli);
	return cli_finish(&cli);
}

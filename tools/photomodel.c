/* photomodel - recover blocks and cameras from photographs, and make new views of them */
#include "base/limits.h"
#include "blocks/solve.h"
#include "cli/modes.h"
#include "facade/bake.h"
#include "facade/refine.h"
#include "facade/views.h"

enum verb { SOLVE, VIEW, BAKE, REFINE };

static const struct cli_mode verbs[] = {
	[SOLVE] = {"solve", "errors dimensions overlays ground plain"},
	[VIEW] = {"view", "detail path camera orbit size range holes format"},
	[BAKE] = {"bake", "detail texture glow plain"},
	[REFINE] = {"refine", "detail camera range relief maps"},
	{NULL, ""},
};

struct settings {
	struct solve_params solve;
	struct site_params site;
	struct views_params views;
	struct bake_params bake;
	struct refine_params refine;
	enum image_format format;
};

static void
bake(const struct site *site, const struct settings *settings, struct cli *cli)
{
	struct scene_writer writer = {.series.path = cli->output, .plain = settings->solve.plain};

	facade_bake(site, &settings->bake, &writer, &cli->err);
	scene_writer_close(&writer, &cli->err);
}

static void
make_pictures(const struct site *site, enum verb verb, const struct settings *settings,
              struct cli *cli)
{
	struct image_writer_params output = {cli->output, settings->format, IMAGE_FORMAT_PPM,
	                                     cli->threads};
	struct image_writer writer = {0};

	if (verb == REFINE)
		output.fallback =
			settings->refine.writes_maps ? IMAGE_FORMAT_PFM : IMAGE_FORMAT_GBUFFER;
	if (image_writer_open(&writer, &output, &cli->err)) {
		if (verb == VIEW)
			facade_view(site, &settings->views, &writer, &cli->err);
		else
			facade_refine(site, &settings->refine, &writer, &cli->err);
	}
	image_writer_close(&writer, &cli->err);
}

static void
run(enum verb verb, struct settings *settings, struct cli *cli)
{
	struct site site = {0};

	settings->solve.paths = settings->site.paths = cli->operands;
	settings->solve.threads = settings->site.threads = cli->threads;
	settings->solve.output = cli->output;
	settings->solve.seed = cli->seed;
	settings->refine.range = settings->views.range;
	settings->refine.camera = settings->views.camera;
	if (settings->views.path && settings->views.orbit > 0)
		error_misuse(&cli->err, "give --path or --orbit, not both");
	else if (verb == SOLVE)
		blocks_solve(&settings->solve, &cli->err);
	else if (site_open(&site, &settings->site, &cli->err) && verb == BAKE)
		bake(&site, settings, cli);
	else if (!error_failed(&cli->err))
		make_pictures(&site, verb, settings, cli);
	site_close(&site);
}

int
main(int argc, char **argv)
{
	struct settings settings = {.site.detail = 2048,
	                            .views.range = RANGE_ALL,
	                            .bake.side = 2048,
	                            .refine.relief = -1,
	                            .format = IMAGE_FORMAT_AUTO};
	const struct cli_option options[] = {
		{"errors", 0, "FILE", "solve: write how far each mark is from its edge",
	         CLI_TEXT(&settings.solve.errors)},
		{"dimensions", 0, "FILE", "solve: write every length and lens, with its deviation",
	         CLI_TEXT(&settings.solve.dimensions)},
		{"overlays", 0, "FILE",
	         "solve: draw the model on each photograph, as in over%d.png",
	         CLI_TEXT(&settings.solve.overlays)},
		{"ground", 0, "LENGTH", "solve: add a floor that reaches so far beyond the blocks",
	         CLI_REAL(&settings.solve.ground, 1e-9, 1e9)},
		{"detail", 0, "PIXELS", "halve photographs until no side is longer than this",
	         CLI_INTEGER(&settings.site.detail, 16, LIMIT_IMAGE_SIDE)},
		{"path", 0, "SCENE", "view: look through the camera of this",
	         CLI_TEXT(&settings.views.path)},
		{"camera", 0, "NAME",
	         "view through this camera, or refine only this one's photograph",
	         CLI_TEXT(&settings.views.camera)},
		{"orbit", 0, "N", "view: go round the model in so many frames",
	         CLI_INTEGER(&settings.views.orbit, 1, LIMIT_FRAMES)},
		{"size", 's', "WxH", "view: make pictures of this size, not the photograph's",
	         CLI_SIZE(&settings.views.width, &settings.views.height)},
		{"holes", 0, NULL, "view: show what no photograph sees in magenta",
	         CLI_FLAG(&settings.views.marks_holes)},
		{"format", 0, "FORMAT", "view: write this format, whatever the suffix",
	         CLI_CHOICE(&settings.format, image_format_names)},
		{"texture", 0, "PIXELS", "bake: the longest that the texture's sides may be",
	         CLI_INTEGER(&settings.bake.side, 16, 8192)},
		{"glow", 0, NULL, "bake: keep the photographs' light, by emitting the texture",
	         CLI_FLAG(&settings.bake.glows)},
		{"relief", 0, "LENGTH", "refine: look for detail so far in and out of the shapes",
	         CLI_REAL(&settings.refine.relief, 0, 1e9)},
		{"maps", 0, NULL, "refine: write depth alone, not G-buffers",
	         CLI_FLAG(&settings.refine.writes_maps)},
		CLI_OPTION_RANGE(&settings.views.range),
		CLI_OPTION_PLAIN(&settings.solve.plain),
		{0},
	};
	struct cli cli;

	const int verb = cli_parse_verb(
		&cli, argc, argv,
		&(struct cli_usage){
			"photomodel",
			"Recover blocks and cameras from photographs, and make new views of them.",
			"VERB", NULL},
		options, verbs);

	if (verb >= 0)
		run((enum verb)verb, &settings, &cli);
	return cli_finish(&cli);
}

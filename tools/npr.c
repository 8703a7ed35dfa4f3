/* npr - paint, draw and filter pictures and films */
#include "analogy/analogy.h"
#include "cli/grade_options.h"
#include "filter/filter.h"
#include "npr/painting.h"
#include "npr/studio.h"

#define STYLE " scale boil afresh lines detail "
#define DRAWING STYLE "grain tone indication guide color"

/* The verbs that follow those of enum npr_style. */
enum { BLUR = NPR_TUFTS + 1, QUANTIZE, EDGES, TEXTURE, ANALOGY };

static const struct cli_mode verbs[] = {
	[NPR_PAINT] = {"paint", STYLE
                       "grain preset brush layers threshold length opacity jitter bristles relief"},
	[NPR_INK] = {"ink", DRAWING},
	[NPR_PENCIL] = {"pencil", DRAWING},
	[NPR_CARTOON] = {"cartoon", STYLE "bands"},
	[NPR_TUFTS] = {"tufts", STYLE "bands tuft"},
	[BLUR] = {"blur", "repeat radius"},
	[QUANTIZE] = {"quantize", "levels colors palette block dither"},
	[EDGES] = {"edges", "reinforce"},
	[TEXTURE] = {"texture", "paper strength scale"},
	[ANALOGY] = {"analogy",
                     "before after example hues remap coherence likeness correction afresh"},
	{NULL, CLI_MODE_STREAM},
};

struct settings {
	struct npr_params style;
	struct filter_params plain;
	struct analogy_params analogy;
};

static bool
open_filter(struct image_filter *filter, int verb, struct settings *settings, struct cli *cli)
{
	settings->style.threads = settings->plain.threads = settings->analogy.threads =
		cli->threads;
	settings->style.seed = settings->plain.seed = settings->analogy.seed = cli->seed;
	settings->plain.scale = settings->style.scale;
	settings->analogy.afresh = settings->style.afresh;
	switch (verb) {
	case BLUR:
		return filter_blur_open(filter, &settings->plain, &cli->err);
	case QUANTIZE:
		return filter_quantize_open(filter, &settings->plain, &cli->err);
	case EDGES:
		return filter_edges_open(filter, &settings->plain, &cli->err);
	case TEXTURE:
		return filter_texture_open(filter, &settings->plain, &cli->err);
	case ANALOGY:
		return analogy_open(filter, &settings->analogy, &cli->err);
	default:
		settings->style.style = (enum npr_style)verb;
		return studio_open(filter, &settings->style, &cli->err);
	}
}

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct settings settings = {npr_defaults(), filter_defaults(), analogy_defaults()};
	struct npr_params *style = &settings.style;
	struct filter_params *plain = &settings.plain;
	struct analogy_params *analogy = &settings.analogy;
	const struct cli_option options[] = {
		{"scale", 0, "FACTOR", "make all marks so many times as large",
	         CLI_REAL(&style->scale, 0.25, 16)},
		{"boil", 0, "[PIXELS]", "let each drawing of a film stray so far from the last",
	         CLI_REAL_OR(&style->boil, 0, 16, "1")},
		{"afresh", 0, NULL, "take each frame alone, as in a slide show",
	         CLI_FLAG(&style->afresh)},
		{"lines", 0, "WEIGHT", "draw outlines so heavily; 0 for none",
	         CLI_REAL(&style->lines, 0, 4)},
		{"detail", 0, "FACTOR", "heed edges that are so many times as faint",
	         CLI_REAL(&style->detail, 0, 10)},
		{"grain", 0, "AMOUNT", "show so much of the paper's grain",
	         CLI_REAL(&style->grain, 0, 3)},
		{"preset", 0, "NAME", "paint: in this manner",
	         CLI_CHOICE(&style->preset, paint_preset_names)},
		{"brush", 0, "RADIUS", "paint: start with a brush this large, in pixels at 720p",
	         CLI_REAL(&style->brush, 1, 200)},
		{"layers", 0, "N", "paint: use so many brushes",
	         CLI_INTEGER(&style->layers, 1, PAINTING_MOST_LAYERS)},
		{"threshold", 0, "DIFFERENCE", "paint: go over what is this far from the picture",
	         CLI_REAL(&style->threshold, 0, 2)},
		{"length", 0, "WIDTHS", "paint: let strokes be this long; 0 for round dabs",
	         CLI_REAL(&style->length, 0, 30)},
		{"opacity", 0, "SHARE", "paint: let a stroke cover this much",
	         CLI_REAL(&style->opacity, 0, 1)},
		{"jitter", 0, "AMOUNT", "paint: vary the strokes' colours",
	         CLI_REAL(&style->jitter, 0, 4)},
		{"bristles", 0, "AMOUNT", "paint: streak the strokes",
	         CLI_REAL(&style->bristles, 0, 1)},
		{"relief", 0, "AMOUNT", "paint: light the ridges of the paint",
	         CLI_REAL(&style->relief, 0, 4)},
		{"tone", 0, "WEIGHT", "ink, pencil: shade so heavily; 0 for outlines alone",
	         CLI_REAL(&style->tone, 0, 4)},
		{"indication", 0, "SHARE",
	         "ink, pencil: let this much shading fade away from guide lines",
	         CLI_REAL(&style->indication, 0, 1)},
		{"guide", 0, "FILE", "ink, pencil: take the guide lines from this picture",
	         CLI_TEXT(&style->guide)},
		{"color", 0, "[SHARE]", "ink, pencil: add this much of the picture's colour",
	         CLI_REAL_OR(&style->color, 0, 1, "1")},
		{"bands", 0, "N", "cartoon, tufts: shade in so many steps; 0 for smoothly",
	         CLI_INTEGER(&style->bands, 0, 64)},
		{"tuft", 0, "SHAPE", "tufts: grow these",
	         CLI_CHOICE(&style->tuft, tuft_shape_names)},
		{"repeat", 0, "N", "blur: so many times", CLI_INTEGER(&plain->repeat, 1, 1000)},
		{"radius", 0, "PIXELS", "blur: by a Gaussian with this deviation",
	         CLI_REAL(&plain->radius, 0.1, 32768)},
		{"levels", 0, "N", "quantize: keep so many levels a channel (default 4)",
	         CLI_INTEGER(&plain->levels, 2, 65536)},
		{"colors", 0, "N", "quantize: find a palette of so many colours",
	         CLI_INTEGER(&plain->colors, 1, FILTER_MOST_COLORS)},
		{"palette", 0, "COLORS",
	         "quantize: use this list of #rrggbb, or this picture's colours",
	         CLI_TEXT(&plain->palette)},
		{"block", 0, "SIZE", "quantize: average blocks of N or WxH pixels",
	         CLI_TEXT(&plain->block)},
		{"dither", 0, NULL, "quantize: mix colours in an ordered pattern",
	         CLI_FLAG(&plain->dither)},
		{"reinforce", 0, "AMOUNT", "edges: darken the picture by them",
	         CLI_REAL(&plain->reinforce, 0, 100)},
		{"paper", 0, "PAPER",
	         "texture: paper (the default), canvas, linen, or a picture to tile",
	         CLI_TEXT(&plain->paper)},
		{"strength", 0, "AMOUNT", "texture: show it so much",
	         CLI_REAL(&plain->strength, 0, 4)},
		{"before", 0, "FILE", "analogy: an example picture, as it was",
	         CLI_TEXT(&analogy->before)},
		{"after", 0, "FILE", "analogy: the same in the style to learn; or alone, a texture",
	         CLI_TEXT(&analogy->after)},
		{"example", 0, "KIND", "analogy: what the example is",
	         CLI_CHOICE(&analogy->kind, analogy_kind_names)},
		{"hues", 0, "SOURCE", "analogy: where the colours come from",
	         CLI_CHOICE(&analogy->hues, analogy_hues_names)},
		{"remap", 0, "WHEN", "analogy: match tones as if they had the example's range",
	         CLI_CHOICE(&analogy->remap, analogy_remap_names)},
		{"coherence", 0, "K", "analogy: favour whole patches of the example",
	         CLI_REAL(&analogy->coherence, 0, 100)},
		{"likeness", 0, "SHARE", "analogy: favour the input over the example's texture",
	         CLI_REAL(&analogy->likeness, 0, 1)},
		{"correction", 0, "SHARE", "analogy: make up for poor matches with a linear filter",
	         CLI_REAL(&analogy->correction, 0, 1)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;
	struct image_filter filter = {0};

	const int verb = cli_parse_verb(
		&cli, argc, argv,
		&(struct cli_usage){"npr", "Paint, draw and filter pictures and films.", "STYLE",
	                            NULL},
		options, verbs);

	if (verb >= 0 && open_filter(&filter, verb, &settings, &cli))
		image_pass(&filter,
		           &(struct image_reader_params){.paths = cli.operands,
		                                         .range = job.range,
		                                         .partial = job.partial},
		           &(struct image_writer_params){cli.output, job.format, IMAGE_FORMAT_AUTO,
		                                         cli.threads},
		           &cli.err);
	image_filter_close(&filter);
	return cli_finish(&cli);
}

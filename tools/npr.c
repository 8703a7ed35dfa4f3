/* npr - paint, draw and filter pictures and films */
#include "cli/grade_options.h"
#include "npr/painting.h"
#include "npr/studio.h"

#define STYLE " scale boil afresh lines detail "
#define DRAWING STYLE "grain tone indication guide color"

static const struct cli_mode verbs[] = {
	[NPR_PAINT] = {"paint", STYLE
                       "grain preset brush layers threshold length opacity jitter bristles relief"},
	[NPR_INK] = {"ink", DRAWING},
	[NPR_PENCIL] = {"pencil", DRAWING},
	[NPR_CARTOON] = {"cartoon", STYLE "bands"},
	[NPR_TUFTS] = {"tufts", STYLE "bands tuft"},
	{NULL, CLI_MODE_STREAM},
};

int
main(int argc, char **argv)
{
	struct grade_job job = grade_job_defaults();
	struct npr_params style = npr_defaults();
	const struct cli_option options[] = {
		{"scale", 0, "FACTOR", "make all marks so many times as large",
	         CLI_REAL(&style.scale, 0.25, 16)},
		{"boil", 0, "PIXELS", "let each drawing of a film stray so far from the last",
	         CLI_REAL_OR(&style.boil, 0, 16, "1")},
		{"afresh", 0, NULL, "take each frame alone, as in a slide show",
	         CLI_FLAG(&style.afresh)},
		{"lines", 0, "WEIGHT", "draw outlines so heavily; 0 for none",
	         CLI_REAL(&style.lines, 0, 4)},
		{"detail", 0, "FACTOR", "heed edges that are so many times as faint",
	         CLI_REAL(&style.detail, 0, 10)},
		{"grain", 0, "AMOUNT", "show so much of the paper's grain",
	         CLI_REAL(&style.grain, 0, 3)},
		{"preset", 0, "NAME", "paint: in this manner",
	         CLI_CHOICE(&style.preset, paint_preset_names)},
		{"brush", 0, "RADIUS", "paint: start with a brush this large, in pixels at 720p",
	         CLI_REAL(&style.brush, 1, 200)},
		{"layers", 0, "N", "paint: use so many brushes",
	         CLI_INTEGER(&style.layers, 1, PAINTING_MOST_LAYERS)},
		{"threshold", 0, "DIFFERENCE", "paint: go over what is this far from the picture",
	         CLI_REAL(&style.threshold, 0, 2)},
		{"length", 0, "WIDTHS", "paint: let strokes be this long; 0 for round dabs",
	         CLI_REAL(&style.length, 0, 30)},
		{"opacity", 0, "SHARE", "paint: let a stroke cover this much",
	         CLI_REAL(&style.opacity, 0, 1)},
		{"jitter", 0, "AMOUNT", "paint: vary the strokes' colours",
	         CLI_REAL(&style.jitter, 0, 4)},
		{"bristles", 0, "AMOUNT", "paint: streak the strokes",
	         CLI_REAL(&style.bristles, 0, 1)},
		{"relief", 0, "AMOUNT", "paint: light the ridges of the paint",
	         CLI_REAL(&style.relief, 0, 4)},
		{"tone", 0, "WEIGHT", "ink, pencil: shade so heavily; 0 for outlines alone",
	         CLI_REAL(&style.tone, 0, 4)},
		{"indication", 0, "SHARE",
	         "ink, pencil: let this much shading fade away from guide lines",
	         CLI_REAL(&style.indication, 0, 1)},
		{"guide", 0, "FILE", "ink, pencil: take the guide lines from this picture",
	         CLI_TEXT(&style.guide)},
		{"color", 0, "SHARE", "ink, pencil: add this much of the picture's colour",
	         CLI_REAL_OR(&style.color, 0, 1, "1")},
		{"bands", 0, "N", "cartoon, tufts: shade in so many steps; 0 for smoothly",
	         CLI_INTEGER(&style.bands, 0, 64)},
		{"tuft", 0, "SHAPE", "tufts: grow these",
	         CLI_CHOICE(&style.tuft, tuft_shape_names)},
		CLI_OPTIONS_GRADE(&job),
		{0},
	};
	struct cli cli;
	struct studio studio = {0};
	struct image_filter filter;

	cli_parse_verb(&cli, argc, argv, "npr", "STYLE",
	               "Paint, draw and filter pictures and films.", options);
	const int verb = cli_take_verb(&cli, argc, argv, options, verbs);

	style.style = (enum npr_style)verb;
	if (verb >= 0 &&
	    studio_open(&studio, &filter, &style, cli.threads, (uint64_t)cli.seed, &cli.err))
		image_pass(&filter,
		           &(struct image_reader_params){.paths = cli.operands,
		                                         .range = job.range,
		                                         .partial = job.partial},
		           &(struct image_writer_params){cli.output, job.format, IMAGE_FORMAT_AUTO,
		                                         cli.threads},
		           &cli.err);
	studio_close(&studio);
	return cli_finish(&cli);
}

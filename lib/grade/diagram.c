#include "grade/diagram.h"

#include <stdio.h>

#include "grade/gamuts.h"
#include "grade/hexcone.h"
#include "grade/scatter.h"

const char *const diagram_solid_names[] = {"xyy", "hsv", NULL};

/* Start zeroed. */
struct diagram {
	struct sheet sheet;
	struct gamuts gamuts;
};

static bool
start(struct diagram *diagram, const struct grade_job *job, const struct diagram_params *params,
      struct error *err)
{
	return gamuts_resolve(&diagram->gamuts, params->gamuts, params->gamut_count, err) &&
	       sheet_open(&diagram->sheet, job, params->size, CANVAS_WHITE, err);
}

static bool
finish(struct diagram *diagram, struct error *err)
{
	gamuts_free(&diagram->gamuts);
	return sheet_close(&diagram->sheet, err);
}

/* A cloud of pixels would hide the lines, and the lines would hide single colours. */
static void
draw_plane(const struct diagram *diagram, const struct scatter *scatter)
{
	const struct graph graph = graph_start(&diagram->sheet.canvas);

	graph_fill_locus(&graph, scatter ? 0.35 : 0.93);
	if (scatter && !scatter->is_text)
		scatter_draw(scatter, &graph);
	graph_draw_locus(&graph);
	gamuts_outline(&diagram->gamuts, &graph, 0, 1);
	gamuts_mark_whites(&diagram->gamuts, &graph);
	gamuts_draw_key(&diagram->gamuts, &graph, "CIE 1931");
	if (scatter && scatter->is_text)
		scatter_draw(scatter, &graph);
}

static void
draw_slice(const struct diagram *diagram, double luminance)
{
	const struct graph graph = graph_start(&diagram->sheet.canvas);
	char title[40];

	gamuts_outline(&diagram->gamuts, &graph, 0, 0.3);
	gamuts_fill(&diagram->gamuts, &graph, luminance);
	graph_draw_locus(&graph);
	gamuts_outline(&diagram->gamuts, &graph, luminance, 1);
	gamuts_mark_whites(&diagram->gamuts, &graph);
	snprintf(title, sizeof title, "xyY at Y = %g", luminance);
	gamuts_draw_key(&diagram->gamuts, &graph, title);
}

bool
diagram_write(const struct grade_job *job, const struct diagram_params *params, struct error *err)
{
	struct diagram diagram = {0};

	if (start(&diagram, job, params, err))
		draw_plane(&diagram, NULL);
	return finish(&diagram, err);
}

bool
diagram_plot(const struct grade_job *job, const struct diagram_params *params,
             struct space_wish from, struct error *err)
{
	struct diagram diagram = {0};
	struct scatter scatter = {.meter.from = from};

	if (start(&diagram, job, params, err) && scatter_read(&scatter, job, err))
		draw_plane(&diagram, &scatter);
	scatter_free(&scatter);
	return finish(&diagram, err);
}

bool
diagram_slice(const struct grade_job *job, const struct diagram_params *params,
              enum diagram_solid solid, double level, struct error *err)
{
	struct diagram diagram = {0};

	if (solid == DIAGRAM_HSV && params->gamut_count > 0)
		return error_misuse(err, "--show does not go with --slice hsv, which is of sRGB");
	if (!start(&diagram, job, params, err))
		return finish(&diagram, err);
	if (solid == DIAGRAM_HSV)
		hexcone_draw(&diagram.sheet.canvas, level);
	else
		draw_slice(&diagram, level);
	return finish(&diagram, err);
}

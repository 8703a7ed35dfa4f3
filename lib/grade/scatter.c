#include "grade/scatter.h"

/* The cells cover a unit square that holds the graph. */
enum { CELLS_PER_UNIT = 400, SIDE = CELLS_PER_UNIT + 1, CELL_COUNT = SIDE * SIDE };

/* Weighted sums, whose mean places the cell's dot more finely than the grid could. */
struct scatter_cell {
	double weight, x, y;
};

static void
add_color(struct scatter *scatter, struct vec3 xyz)
{
	/* Dim pixels are mostly noise, and one very bright must not outweigh the picture. */
	const double weight = fmin(xyz.x + xyz.y + xyz.z, 1);

	if (!(weight > 0))
		return;
	const struct chromaticity place = chromaticity_of(xyz);
	if (!graph_holds(place)) {
		scatter->strays++;
		return;
	}
	const int column = (int)((place.x - GRAPH_LEAST) * CELLS_PER_UNIT),
		  row = (int)((place.y - GRAPH_LEAST) * CELLS_PER_UNIT);
	struct scatter_cell *cell = &scatter->cells[row * SIDE + column];

	cell->weight += weight;
	cell->x += weight * place.x;
	cell->y += weight * place.y;
	scatter->total += weight;
}

static bool
add_row(void *context, struct grade_row *row, struct error *err)
{
	struct scatter *scatter = context;

	if (!grade_check_color(row, err))
		return false;
	scatter->is_text = true;
	add_color(scatter, meter_color(&scatter->meter, vec3_load(row->numbers)));
	return true;
}

static const struct image *
add_image(void *context, const struct image *frame, enum sample_type type, struct error *err)
{
	struct scatter *scatter = context;
	const size_t pixels = image_pixel_count(frame);
	struct vec3 xyz[FIT_SPAN];

	(void)type;
	if (!meter_prepare(&scatter->meter, frame, err))
		return NULL;
	for (size_t i = 0; i < pixels; i++) {
		if (i % FIT_SPAN == 0)
			scatter->found_nan |=
				meter_read(&scatter->meter, frame, i,
			                   pixels - i < FIT_SPAN ? pixels - i : FIT_SPAN, xyz);
		if (!image_is_transparent(frame) ||
		    image_sample(frame, (i + 1) * (size_t)frame->channels - 1) > 0)
			add_color(scatter, xyz[i % FIT_SPAN]);
	}
	return frame;
}

static void
report_nothing(void *context, long frame, struct buffer *text)
{
	(void)context, (void)frame, (void)text;
}

bool
scatter_read(struct scatter *scatter, const struct grade_job *job, struct error *err)
{
	const struct grade_handlers handlers = {scatter, add_row, .image = add_image,
	                                        .report = report_nothing};
	struct grade_job reading = *job;

	reading.output = NULL;
	reading.format = IMAGE_FORMAT_AUTO;
	scatter->cells = memory_new(CELL_COUNT, sizeof *scatter->cells, err);
	if (!scatter->cells || !meter_prepare(&scatter->meter, NULL, err) ||
	    !grade_run(&reading, &handlers, err))
		return false;
	if (scatter->found_nan)
		error_warn(err, NOWHERE, "some pixels are NaN, and were left out");
	if (scatter->strays > 0)
		error_warn(err, NOWHERE, "%zu of the colours lay off the diagram", scatter->strays);
	return true;
}

static void
draw_cell(const struct scatter *scatter, const struct graph *graph, const struct scatter_cell *cell)
{
	const struct chromaticity place = {cell->x / cell->weight, cell->y / cell->weight};
	const struct point at = graph_point(graph, place);
	const struct vec3 tint = graph_tint(graph, place);

	if (scatter->is_text) {
		canvas_disc(&graph->inside, at, 0.42 * graph->text + 0.3, CANVAS_BLACK);
		canvas_disc(&graph->inside, at, 0.32 * graph->text - 0.3, tint);
	} else {
		const double cells = 0.4 + 2.2 * pow(cell->weight / scatter->total, 0.25);

		canvas_disc(&graph->inside, at, cells * graph->unit / CELLS_PER_UNIT,
		            vec3_scale(vec3_mul(tint, tint), 0.3));
	}
}

void
scatter_draw(const struct scatter *scatter, const struct graph *graph)
{
	for (size_t i = 0; i < CELL_COUNT && scatter->cells; i++)
		if (scatter->cells[i].weight > 0)
			draw_cell(scatter, graph, &scatter->cells[i]);
}

void
scatter_free(struct scatter *scatter)
{
	meter_free(&scatter->meter);
	free(scatter->cells);
	scatter->cells = NULL;
}

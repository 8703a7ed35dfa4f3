#include "lightfield/chart.h"

struct lf_chart
lf_chart_make(const struct lf_layout *layout, int slab)
{
	const struct lf_slab *own = &layout->slabs[slab];
	struct lf_chart chart = {
		.middle = projector_make(&own->camera, layout->width, layout->height),
		.centre = {(layout->columns - 1) / 2.0, (layout->rows - 1) / 2.0},
		.far = own->far,
		.range = own->near - own->far,
	};

	for (int axis = 0; axis < 2; axis++)
		for (int i = 0; i < 2; i++) {
			const struct lf_parallax *parallax = axis ? &own->down : &own->across;

			chart.base[axis][i] = (double)parallax->base[i] / LF_PIXEL;
			chart.span[axis][i] = (double)parallax->span[i] / LF_PIXEL;
			chart.steps[axis][i] = (i ? 1 : -1) * chart.span[axis][i] *
			                       chart.middle.pixel / chart.range;
		}
	const double area =
		chart.steps[0][0] * chart.steps[1][1] - chart.steps[0][1] * chart.steps[1][0];

	for (int axis = 0; axis < 2; axis++)
		for (int i = 0; i < 2; i++)
			chart.to_grid[axis][i] =
				(axis == i ? 1 : -1) * chart.steps[!axis][!i] / area;
	return chart;
}

struct camera
lf_chart_camera(const struct lf_chart *chart, double column, double row)
{
	const double across = column - chart->centre[0], down = row - chart->centre[1];
	struct camera camera = chart->middle.camera;

	for (int i = 0; i < 2; i++) {
		const double aside = across * chart->steps[0][i] + down * chart->steps[1][i];
		const double pixels = across * chart->base[0][i] + down * chart->base[1][i];

		camera.position = vec3_step(camera.position,
		                            i ? chart->middle.up : chart->middle.right, aside);
		camera.shift[i] +=
			(i ? pixels : -pixels) * chart->middle.pixel - aside * chart->far;
	}
	return camera;
}

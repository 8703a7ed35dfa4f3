/*
 * The rays of the world in a slab's terms. A ray crosses the plane of the cameras at some column
 * and row, and its points at successive depths fall along a line in each view.
 */
#pragma once

#include "lightfield/layout.h"

struct lf_chart {
	struct projector middle; /* the camera at the middle of the grid */
	double centre[2];        /* its column and row */
	double steps[2][2];      /* to the next column and the next row: lengths right and up */
	double to_grid[2][2];    /* the inverse: columns, and rows, for each length right and up */
	double base[2][2], span[2][2]; /* the slab's parallax across and down, in pixels */
	double far, range; /* the inverse depth of level 0, and what all the levels add */
};

struct lf_chart lf_chart_make(const struct lf_layout *layout, int slab);

/* The camera at a column and a row, which need not be whole, nor within the grid. */
struct camera lf_chart_camera(const struct lf_chart *chart, double column, double row);

/* A vector of the world as right, up and ahead. */
static inline struct vec3
lf_chart_vector(const struct lf_chart *chart, struct vec3 v)
{
	return vec3(vec3_dot(v, chart->middle.right), vec3_dot(v, chart->middle.up),
	            -vec3_dot(v, chart->middle.back));
}

static inline struct sightline
lf_chart_line(const struct lf_chart *chart, struct sightline line)
{
	return (struct sightline){
		lf_chart_vector(chart, vec3_sub(line.origin, chart->middle.camera.position)),
		lf_chart_vector(chart, line.step)};
}

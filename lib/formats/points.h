/* The places of joints or markers, frame by frame, made into nodes with tracks. */
#pragma once

#include "base/spool.h"
#include "formats/import.h"

enum { POINTS_MOST = 1 << 16 };

/* Start with the first two, and what else the file tells. */
struct points {
	const char *file;
	size_t count;
	const char *const *names; /* or NULL */
	struct rate rate;         /* or unknown */
	double unit;              /* in metres, or 0 */
	bool in_seconds;          /* the rows' stamps are times, and not the numbers of frames */

	struct spool rows; /* each a stamp, and x, y and z for every point */
	long row_count;
	double first_stamp, last_stamp, shortest_step, longest_step;
};

/* Stamps must rise. A point with a NaN is missing from this row. The error is not located. */
bool points_add_row(struct points *points, double stamp, const double *places, struct error *err);

/* Fills a new scene with a node for each point, whose place in the world is the point's. */
bool points_make_scene(const struct points *points, struct scene *scene,
                       const struct import_params *params, struct error *err);

void points_free(struct points *points);

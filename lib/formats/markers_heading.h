/* What the headings of a table of markers say about its columns. */
#pragma once

#include <stdint.h>

#include "base/rate.h"
#include "stream/table.h"

#define NO_COLUMN SIZE_MAX

struct marker {
	char *name; /* "" if it has none */
	size_t columns[3];
};

struct heading {
	LIST(struct marker) markers;
	size_t width;       /* how many columns are spoken for */
	size_t frame, time; /* columns, or NO_COLUMN */
	size_t name;        /* where a row is for one marker only, the column that says which */
	double second;      /* in the time column's unit */
	double unit;        /* in metres, or 0 */
	struct rate rate;
};

/* Where the headings name no axes, the present row shows how many markers there are. */
bool heading_read(struct heading *heading, const struct table *table, struct error *err);

/* Safe on a zeroed struct. */
void heading_free(struct heading *heading);

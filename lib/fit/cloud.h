/* A clip of points, set aside in a temporary file: a row of sightings for each frame. */
#pragma once

#include "anim/timeline.h"
#include "base/spool.h"

enum { NO_POINT = -1, CLOUD_MOST_POINTS = 1024 };

enum sight {
	SIGHT_SEEN,
	SIGHT_DOUBTFUL, /* it may only be crossing a gap */
	SIGHT_MISSING,
	SIGHT_BRIDGED, /* missing, but given a likely place */
};

struct sighting {
	struct vec3 place; /* in the world */
	enum sight sight;
	int age; /* for gaps to be bridged: the frames since it was seen, or 0 if it never was */
};

struct cloud_point {
	char *name;   /* NULL for a joint that was found under markers */
	int parent;   /* as the input has it, or NO_POINT */
	int parts[2]; /* from 1, or 0: the rigid part that a marker is on, or the two of such a
	                 joint */
};

/* The rows from one cut up to the next. */
struct cloud_shot {
	long first, end;
	bool is_cut;
};

/* Empty when zeroed. */
struct cloud {
	LIST(struct cloud_point) points;
	struct spool rows, shots;
	long row_count, shot_count;
	long first_frame;
	bool is_framed; /* false for a still, which has one row */
	struct rate rate;
	double unit;
	enum up_axis up;
};

/*
 * Runs the input's motion and reads it to its end. The points are its joints and empty nodes. One
 * that is dropped, or has visible=0 of its own, is missing.
 */
bool cloud_load(struct cloud *cloud, const struct timeline_params *input, struct error *err);

bool cloud_has_parents(const struct cloud *cloud);

static inline bool
cloud_is_on_part(const struct cloud_point *point, int part)
{
	return part > 0 && (point->parts[0] == part || point->parts[1] == part);
}

/* Whether two points are on one rigid part. */
static inline bool
cloud_share_part(const struct cloud *cloud, int a, int b)
{
	const struct cloud_point *points = cloud->points.items;

	return cloud_is_on_part(&points[a], points[b].parts[0]) ||
	       cloud_is_on_part(&points[a], points[b].parts[1]);
}

/* Room for so many rows, which the caller frees. */
struct sighting *cloud_new_rows(const struct cloud *cloud, long count, struct error *err);

bool cloud_read(const struct cloud *cloud, long first, long count, struct sighting *rows,
                struct error *err);

/* False after the last shot, or on error. */
bool cloud_shot(const struct cloud *cloud, long index, struct cloud_shot *shot, struct error *err);

/* To change the rows, add every one to a new spool, and hand that over. */
bool cloud_add_row(const struct cloud *cloud, struct spool *rows, const struct sighting *row,
                   struct error *err);
bool cloud_replace_rows(struct cloud *cloud, struct spool *rows, struct error *err);

/* Turns every place about the origin, and scales it. */
bool cloud_transform(struct cloud *cloud, struct quat turn, double scale, struct error *err);

/* Up to `most` rows, evenly spread, which the caller frees. They lack no point if enough do not. */
struct sighting *cloud_sample(const struct cloud *cloud, long most, long *count, struct error *err);

void cloud_close(struct cloud *cloud);

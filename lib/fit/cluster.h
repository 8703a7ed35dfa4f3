/* Groups of markers that move as one rigid part, such as those on a thigh. */
#pragma once

#include "fit/spacing.h"
#include "math/align.h"

struct cluster {
	int count, points[ALIGN_MOST];
	struct vec3 shape[ALIGN_MOST]; /* their places about their centroid, in one frame */
};

typedef LIST(struct cluster) clusters;

/* Where a cluster's centroid is in a frame, and how its shape is turned. */
struct cluster_pose {
	struct vec3 place;
	struct quat turn;
	bool is_known; /* enough of it is seen */
};

/*
 * Lists the clusters of three or more points that are not in a line, and that one of these rows
 * shows whole. No point is in two.
 */
bool cluster_find(clusters *found, const struct spacing *spacing, const struct sighting *rows,
                  long row_count, struct error *err);

struct cluster_pose cluster_locate(const struct cluster *cluster, const struct sighting *row);

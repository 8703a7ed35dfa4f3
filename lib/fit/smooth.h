/* Takes the jitter out of noisy points, without making them late. */
#pragma once

#include "fit/spacing.h"

/* Empty when zeroed. */
struct smoother {
	const struct cloud *cloud;
	double noise;
	long reach; /* the frames that it looks to either side; 0 for points that are exact */
	struct sighting *window;
	struct sighting *raw, *smooth; /* the latest row, before and after */
};

bool smoother_open(struct smoother *smoother, const struct cloud *cloud,
                   const struct spacing *spacing, struct error *err);

/* Reads one row of a shot. */
bool smoother_read(struct smoother *smoother, struct cloud_shot shot, long at, struct error *err);

void smoother_free(struct smoother *smoother);

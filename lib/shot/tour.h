/* A scene stream that is read only for its camera, by programs that make views from pictures. */
#pragma once

#include "image/tag.h"
#include "scene/reader.h"
#include "shot/view.h"

struct tour {
	struct eye eye;       /* of the present frame */
	struct image_tag tag; /* its number and rate, and how many of the range are left */

	const char *paths[2];
	struct range range;
	struct scene_reader reader; /* without frames, it is a still that yields one */
	placements placed;
	struct viewfinder finder;
};

/* `camera` is a name, or NULL for the first visible one. The tour must not move. */
bool tour_open(struct tour *tour, const char *path, const char *camera, struct range range,
               struct error *err);

/* Moves to the next frame in the range. False at the end, or on error, as when it has no camera. */
bool tour_next(struct tour *tour, double aspect, struct error *err);

/* Safe on a zeroed struct. */
void tour_close(struct tour *tour);

/* Points that are matched between two photographs, and the cameras that they call for. */
#pragma once

#include "base/memory.h"
#include "geom/camera.h"

struct warp_match {
	double places[2][2]; /* x and y in each, in pixels from the top left corner */
	long line;
};

typedef LIST(struct warp_match) warp_matches;

/* From a table of four columns. */
bool matches_read(warp_matches *matches, const char *path, struct error *err);

/*
 * Finds how the second camera stands to the first, which stays where it is, and unless `knows_fov`
 * the lenses of both (Fusiello and Irsara 2008). They keep their distance. Warns of each match that
 * fits badly.
 */
bool matches_fit_cameras(struct projector pair[2], const warp_matches *matches, bool knows_fov,
                         const char *path, struct error *err);

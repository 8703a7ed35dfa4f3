/* Where the eye is and how it looks, frame by frame, from the options or a scene's camera. */
#pragma once

#include "image/selection.h"
#include "panorama/vista.h"
#include "shot/tour.h"

/* The texts are FROM or FROM:TO, or NULL. The rest are 0 if they are not given. */
struct cruise_params {
	const char *yaw, *pitch, *roll, *fov, *at;
	const char *path, *camera;
	int to; /* a place in vista_names, or -1 */
	int width, height;
	int frames;
	struct rate fps;
	struct range range;
};

/* Up to three numbers, in the first frame and in the last. */
struct cruise_sweep {
	double from[3], to[3];
};

struct cruise {
	struct cruise_params params;
	struct cruise_sweep yaw, pitch, roll, fov, at;
	bool sweeps;
	struct tour tour;
	bool is_toured; /* the scene has frames, so they are the clip's */
	long count;     /* of the frames so far */
	double share;   /* of the way through the clip */

	struct image_tag tag;       /* the present frame's number, rate and count of those left */
	struct selection selection; /* whether it is wanted */
};

/* The cruise must not move. A faulty option is misuse. */
bool cruise_open(struct cruise *cruise, const struct cruise_params *params, struct error *err);

/* Whether --frames or the scene sets the length of the clip. If not, the input does. */
static inline bool
cruise_leads(const struct cruise *cruise)
{
	return cruise->params.frames > 0 || cruise->is_toured;
}

/* Moves on, given the tag of the latest input. False if the cruise leads and is over, or on error.
 */
bool cruise_next(struct cruise *cruise, const struct image_tag *input, struct error *err);

/* The present frame's vista. Without a scene, angles start from the source's front. */
bool cruise_vista(const struct cruise *cruise, const struct vista *source, struct vista *vista,
                  struct error *err);

/* Puts the present frame and its vista in a tag. */
void cruise_label(const struct cruise *cruise, const struct vista *vista, struct image_tag *tag);

/* Whether the range has no more frames. */
static inline bool
cruise_is_over(const struct cruise *cruise)
{
	return cruise->selection.number >= cruise->selection.range.last;
}

/* Reads the rest of the scene, so that its writer can end well. Fails if no frame was wanted. */
bool cruise_finish(struct cruise *cruise, struct error *err);

void cruise_close(struct cruise *cruise);

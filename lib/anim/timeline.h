/* The frames that a program works on: those that arrive, resampled on request, or else new ones. */
#pragma once

#include "anim/resampler.h"

struct timeline_params {
	struct scene_reader_params input;
	struct rate fps;  /* unknown: the scene's own */
	int frames;       /* exactly so many; 0: the scene's own length */
	struct edit edit; /* zeroed: none */
};

struct timeline {
	struct scene *scene; /* the declarations, and then each frame */
	struct edit edit;    /* from the time of a frame to that of the motion */

	struct scene_reader reader;
	struct resampler resampler;
	long next, end; /* frame numbers; the end is 0 while it is left to the input */
};

/* Reads the declarations. The timeline must not move, and must be closed. */
bool timeline_open(struct timeline *timeline, const struct timeline_params *params,
                   struct error *err);

/* Says that the motion ends at this time, unless something else has given the clip a length. */
bool timeline_offer_length(struct timeline *timeline, double seconds, struct error *err);

/* Whether it has neither frames that arrive nor a length. */
static inline bool
timeline_is_still(const struct timeline *timeline)
{
	return !timeline->reader.has_frames && timeline->end == 0;
}

/* Moves to the next frame. A scene with no frames and no length yields once, as a still. */
bool timeline_next(struct timeline *timeline, struct error *err);

/*
 * After the last frame, reads the rest of the input: no writer is left with a broken pipe, no
 * cut-off input goes unnoticed, and the scene gets its trailer.
 */
bool timeline_finish(struct timeline *timeline, struct error *err);

void timeline_close(struct timeline *timeline);

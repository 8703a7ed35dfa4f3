/* Makes frames at a new rate from the frames that arrive, blending the two on either side. */
#pragma once

#include "anim/edit.h"
#include "scene/replay.h"

struct resampler {
	struct scene scene; /* the result */

	struct scene_reader *reader; /* its scene is the frame after */
	const struct edit *edit;
	struct scene before;
	struct notes notes;      /* of the frames passed since the last that was made, */
	struct thing frame_keys; /* their x- keys, the latest of each, */
	bool cut;                /* and whether any was a cut */
	uint64_t kept, shown;    /* the last ticks copied into `before`, and out of it */
	bool started, is_ahead;  /* the reader holds a frame that `before` has not reached */

	/* For loops, which read the frames again in each lap. */
	struct replay replay;
	struct scene_reader again;
	long lap;
};

/*
 * Copies the declarations of a reader that has frames. The edit is borrowed, and must not reverse
 * or travel. If it loops, the reader is read to its end at once. The resampler must not move.
 */
bool resampler_open(struct resampler *resampler, struct scene_reader *reader, struct rate rate,
                    const struct edit *edit, struct error *err);

/*
 * Makes this frame; the numbers must rise. Past the last frame that arrives it holds that pose if
 * `hold` or if it has made none yet, and otherwise returns false, as it does on error.
 */
bool resampler_make(struct resampler *resampler, long frame, bool hold, struct error *err);

/* Once the reader has ended, gives the scene a trailer: the x- records that no frame has carried.
 */
bool resampler_finish(struct resampler *resampler, struct error *err);

/* Safe on a zeroed struct. */
void resampler_close(struct resampler *resampler);

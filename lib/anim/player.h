/* One clip, ready to pose a figure at any of the clip's own times. */
#pragma once

#include "anim/mixer.h"
#include "anim/retarget.h"

/* Empty when zeroed. It must not move. */
struct player {
	struct puppet source;
	bool is_own; /* the mixer's own motion */

	bool converts; /* the clip is of mere points, which are copied through this map */
	struct affine conversion;

	/* If the figure is built like the source, values are copied; otherwise retargeted. */
	size_t *twins; /* for each string, the index of the thing that it moves; or NULL */
	struct retarget retarget;
};

struct player_job {
	struct score *score;
	struct scene *scene;
	const struct thing *source, *target;
	const char *pairs; /* or "" */
};

/* Claims in the mixer what the clip will move. The error is not located. */
bool player_open(struct player *player, const struct player_job *job, struct mixer *mixer,
                 struct error *err);

/* Sets one of the mixer's poses. See puppet_seek for `head`. */
bool player_pose(struct player *player, double time, int head, const struct mixer *mixer,
                 struct scene *pose, struct error *err);

void player_free(struct player *player);

/* A clip that has been recorded, surveyed and planned for, and the passes through it. */
#pragma once

#include "scene/replay.h"
#include "stage/dresser.h"
#include "stage/plan.h"

/* Empty when zeroed. It must not move. */
struct study {
	struct replay replay;
	struct survey survey;
	struct plan plan;
	unsigned replaced; /* parts */
};

/* Takes the declarations, and states on them the unit and up axis that the user gave. */
bool study_begin(struct study *study, const struct stage_params *params, struct scene *scene,
                 struct error *err);
bool study_watch(struct study *study, struct scene *scene, struct error *err);
bool study_finish(struct study *study, const struct stage_params *params, const struct scene *scene,
                  struct error *err);
void study_free(struct study *study);

struct pass {
	struct scene_reader reader;
	struct scene *scene;
	long index; /* of the present frame, from the first; -1 for the declarations */

	struct study *study;
	struct dresser dresser;
};

/* One at a time. It must not move, and must be closed. */
bool pass_open(struct pass *pass, struct study *study, bool plain, struct error *err);

/* The next frame of the clip, or of the turntable that a single picture becomes. */
bool pass_next(struct pass *pass, struct error *err);

/* Gives bare skeletons their bodies in the present frame. */
bool pass_dress(struct pass *pass, struct error *err);

/* Safe on a zeroed struct. */
void pass_close(struct pass *pass);

/* The decisions that follow from a survey and the user's wishes. */
#pragma once

#include "stage/ground.h"
#include "stage/stage.h"
#include "stage/survey.h"

/* Empty when zeroed. */
struct plan {
	unsigned parts; /* that are both wanted and missing */
	enum up_axis up_axis;
	struct vec3 up;
	struct mannequin mannequin;

	double size; /* of the subject, across */
	struct ground floor;
	bool figures_only; /* the scenery is too large to be framed with them */
	bool has_figure, has_front, travels;
	struct vec3 front,
		start; /* the way that the subject faces, and where its middle first is */

	struct vec3 back; /* from the subject to the camera, in the first frame */
	double turn;      /* degrees a frame, on a turntable */
	long made_frames; /* how many a still or a single frame becomes; otherwise 0 */
};

/* `scene` is the surveyed one. The plan borrows the survey's skeleton, and finds its sides. */
bool plan_make(struct plan *plan, const struct stage_params *params, struct survey *survey,
               const struct scene *scene, struct error *err);

/* From the subject to the camera, in a frame counted from the first. */
struct vec3 plan_back(const struct plan *plan, long index);

void plan_free(struct plan *plan);

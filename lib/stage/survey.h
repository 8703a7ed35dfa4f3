/* What one pass over a clip shows: what it has, what it lacks, and how large it is. */
#pragma once

#include "anim/opening.h"
#include "scene/placement.h"

enum { SURVEY_SAMPLES = 128 };

/* Ready when zeroed. */
struct survey {
	struct skeleton skeleton; /* as found in the first frame */
	long opening_frames;      /* that come before the motion; known once finished */
	size_t firm_poses; /* of the skeleton's, up to where a rag doll goes limp; likewise */

	struct bounds shapes;  /* swept by every shape but planes */
	struct bounds scenery; /* by those that are not worn */
	struct bounds rigid;   /* by those that are not skinned */
	struct bounds
		skins[SURVEY_SAMPLES]; /* around those that are, in frames spread over the clip */
	size_t skin_count;
	double largest; /* the diagonal of the largest box around one shape */
	double largest_worn;

	bool has_mesh, has_plane, has_light, has_camera;
	bool has_unrun_keys;
	bool moves;              /* anything changes after the first frame */
	struct vec3 camera_back; /* from the first camera's subject towards it */
	long frame_count, last_frame;

	long skin_frames, skin_stride;
	struct opening opening;
	long first_poses;  /* how many the skeleton was shown while the first was held */
	long firm_watched; /* and by the time that a bone went limp; 0 if none has */
	bool *is_seen;     /* by bone */
	struct names movers;
	LIST(char *) mover_names;
	placements placed;
	uint64_t tick;
};

/* Call it for every frame. */
bool survey_watch(struct survey *survey, struct scene *scene, struct error *err);

/* Measures the skeleton, without its opening pose. */
void survey_finish(struct survey *survey);

/* Whether a shape hangs from a joint or is skinned, and so is part of a figure. */
bool survey_is_worn(const struct placement *placement);

/* Whether it is that, or moves at some time. */
bool survey_is_subject(const struct survey *survey, const struct placement *placement);

void survey_free(struct survey *survey);

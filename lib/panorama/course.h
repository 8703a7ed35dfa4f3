/* Where the eye is and how it looks, frame by frame, from the options or a scene's camera. */
#pragma once

#include "image/selection.h"
#include "panorama/chart.h"
#include "shot/tour.h"

/* The texts are FROM or FROM:TO, or NULL. The rest are 0 if they are not given. */
struct course_params {
	const char *yaw, *pitch, *roll, *fov, *at;
	const char *path, *camera;
	int to; /* a place in chart_names, or -1 */
	int width, height;
	int frames;
	struct rate fps;
	struct range range;
};

/* Up to three numbers, in the first frame and in the last. */
struct course_sweep {
	double from[3], to[3];
};

struct course {
	struct course_params params;
	struct course_sweep yaw, pitch, roll, fov, at;
	bool sweeps;
	struct tour tour;
	bool is_toured; /* the scene has frames, so they are the clip's */
	long count;     /* of the frames so far */
	double share;   /* of the way through the clip */

	struct image_tag tag;       /* the present frame's number, rate and count of those left */
	struct selection selection; /* whether it is wanted */
};

/* The course must not move. A faulty option is misuse. */
bool course_open(struct course *course, const struct course_params *params, struct error *err);

/* Whether --frames or the scene sets the length of the clip. If not, the input does. */
static inline bool
course_leads(const struct course *course)
{
	return course->params.frames > 0 || course->is_toured;
}

/* Moves on, given the tag of the latest input. False if the course leads and is over, or on error.
 */
bool course_next(struct course *course, const struct image_tag *input, struct error *err);

/* The present frame's chart. Without a scene, angles start from the source's front. */
bool course_chart(const struct course *course, const struct chart *source, struct chart *chart,
                  struct error *err);

/* Puts the present frame and its chart in a tag. */
void course_label(const struct course *course, const struct chart *chart, struct image_tag *tag);

/* Whether the range has no more frames. */
static inline bool
course_is_over(const struct course *course)
{
	return course->selection.number >= course->selection.range.last;
}

/* Reads the rest of the scene, so that its writer can end well. Fails if no frame was wanted. */
bool course_finish(struct course *course, struct error *err);

void course_close(struct course *course);

/* What ffprobe can tell about a video before it is decoded. */
#pragma once

#include "image/tag.h"

struct video_survey {
	long width, height;   /* as stored, before any rotation */
	struct image_tag tag; /* the rate, and the colour space of the decoded RGB */
};

/* Surveys the first video stream. `input` is ffprobe's standard input, in case the path means it.
 */
bool video_survey(struct video_survey *survey, const char *path, int input, struct error *err);

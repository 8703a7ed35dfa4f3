/* What the two halves of a survey share. */
#pragma once

#include "shot/shot.h"

/* A run of pixels in one row. */
enum { SURVEY_RUN = 64 };

/* Where their rays landed, as in a struct hits. */
struct survey_run {
	int32_t items[SURVEY_RUN], faces[SURVEY_RUN];
	float u[SURVEY_RUN], v[SURVEY_RUN];
	float depths[SURVEY_RUN], normals[3][SURVEY_RUN]; /* as in a struct gbuffer_pixel */
};

/* Fills in the first `count`. The view must have no lens. */
SIMD_DECLARE(void, survey_cast,
             (struct survey_run * run, const struct shot *shot, const struct view *view, int left,
              int y, int count));

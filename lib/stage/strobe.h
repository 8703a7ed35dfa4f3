/* Many poses of a clip in one still, as in Marey's chronophotographs. */
#pragma once

#include "stage/study.h"
#include "stage/trail.h"

/*
 * Fills an empty scene with what stands still, once, and with what moves in evenly spaced frames,
 * the earlier ones paler. A subject that stays in one place is set out from left to right.
 */
bool strobe_expose(struct scene *still, struct study *study, const struct stage_params *params,
                   struct trails *trails, struct error *err);

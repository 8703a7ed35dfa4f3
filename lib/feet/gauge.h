/* Measures how far a foot slides and sinks, from the poses of a scene. */
#pragma once

#include "base/buffer.h"
#include "feet/walker.h"

/* Adds the posed scene's present frame to each foot's gauge of this kind. */
void gauge_watch(struct walker *walker, enum reading reading, const struct scene *scene,
                 long frame);

/* Writes the table, with a row for each foot. `metre` is in the scene's unit. */
void gauge_report(const walker_list *walkers, double metre, struct buffer *text);

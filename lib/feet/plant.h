/* Cleans up the feet of a clip: finds their contacts, locks them, and keeps them above the floor.
 */
#pragma once

#include "anim/timeline.h"
#include "base/spool.h"
#include "scene/writer.h"

struct plant_params {
	const char *const *feet; /* ankles by name; with none, they are found */
	size_t foot_count;
	double floor; /* its height in the scene's unit, or NaN to have it found */
};

/* Writes the whole stream, but leaves the writer open. A table goes to `report`, unless NULL. */
bool plant_stream(const struct plant_params *params, const struct timeline_params *input,
                  struct scene_writer *writer, struct spool *report, struct error *err);

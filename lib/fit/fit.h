/* Fits a skeleton, with steady bones and with rotations, to a clip of points. */
#pragma once

#include "anim/timeline.h"
#include "base/spool.h"
#include "scene/writer.h"

struct fit_params {
	const char *skeleton; /* a file with the skeleton to fit, or NULL to have one found */
};

/* Writes the whole stream, but leaves the writer open. A table goes to `report`, unless NULL. */
bool fit_stream(const struct fit_params *params, const struct timeline_params *input,
                struct scene_writer *writer, struct spool *report, struct error *err);

/* Foreign models, coming in. */
#pragma once

#include "scene/writer.h"
#include "stream/sniff.h"

/* What the user may say of a file. Zeroed, it says nothing. */
struct import_params {
	const char *clip;    /* the name or number of an animation */
	const char *parents; /* of the joints in an array or a table */
	struct rate fps;     /* of a file that has none of its own */
	bool plain;          /* tracks are to be written as decimals */

	struct buffer
		*listing; /* if not NULL, gets a row for each animation: see import_list_clip */
};

/* Adds the row of --list that tells of one animation. */
void import_list_clip(const struct import_params *params, size_t index, const char *name,
                      double seconds);

/* Writes the model as a scene stream, and leaves the writer to be closed. */
bool import_model(struct input *input, enum model_format format, const struct import_params *params,
                  struct scene_writer *writer, struct error *err);

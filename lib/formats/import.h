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

	/* For the files of a sequence, which must agree. */
	const char *name;           /* for what the file leaves unnamed, in place of the file's */
	const struct scene *before; /* the frame before */

	/* If not NULL, gets a row for each animation: see import_list_clip. */
	struct buffer *listing;
};

/* Adds the row of --list that tells of one animation. */
void import_list_clip(const struct import_params *params, size_t index, const char *name,
                      double seconds);

/* Finds the clip that the params ask for, or else the first. The error is not located. */
bool import_choose_clip(const struct import_params *params, const char *const *names, size_t count,
                        size_t *clip, struct error *err);

/* Fills a new scene, and settles it. The format is any but MODEL_SCENE. */
bool import_read(struct scene *scene, struct input *input, enum model_format format,
                 const struct import_params *params, struct error *err);

/* Writes the model, or the sequence, as a scene stream, and leaves the writer to be closed. */
bool import_model(struct input *input, enum model_format format, const struct import_params *params,
                  struct scene_writer *writer, struct error *err);

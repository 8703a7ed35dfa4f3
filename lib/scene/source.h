/* The records of one file, converted if it is a foreign model, with its seal checked. */
#pragma once

#include "base/process.h"
#include "base/text.h"
#include "scene/thing.h"

struct source {
	struct input input;
	struct text_reader text;
	struct process converter;
	struct buffer line;

	/* The current record. */
	struct record record;
	enum kind kind;

	bool sealed;     /* a seal is open */
	bool was_sealed; /* one has been opened */
	bool any_record;
};

/* Takes the input over, even on failure. The source must not move afterwards. */
bool source_open(struct source *source, struct input *input, struct error *err);

/* The same for the file that a record names. Its clip, parents and fps go to the converter. */
bool source_open_for(struct source *source, struct input *input, const struct record *record,
                     struct error *err);

/* The same for input that is to be read as a scene, whatever it looks like. */
void source_open_scene(struct source *source, struct input *input);

/*
 * Reads the next record other than `pegbar` and `done`. False at the end, where an open seal, an
 * empty file and a failed conversion are errors.
 */
bool source_next(struct source *source, struct error *err);

/* Safe on a zeroed struct. */
void source_close(struct source *source);

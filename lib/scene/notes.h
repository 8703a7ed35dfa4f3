/* Records held as text: motion until it is run, and the user's x- records. */
#pragma once

#include "base/spool.h"
#include "scene/schema.h"
#include "stream/record.h"

/* Empty when zeroed. They may be as long as the clip, so they overflow to a temporary file. */
struct notes {
	struct spool spool;
	size_t motion_count; /* all but the user's */
};

/* One note, read back. Start zeroed; note_free releases it. */
struct note {
	size_t next; /* the offset of the note to read next */
	enum kind kind;
	const char *prefix; /* for its names: see struct value_options */
	struct buffer line;
	struct record record; /* `where` always; the rest once note_parse consumes the line */
};

/* The location's file and the prefix are borrowed. */
bool notes_add(struct notes *notes, enum kind kind, struct location where, const char *prefix,
               const struct buffer *line, struct error *err);

/* Adds a note that was read back and not parsed. */
bool notes_add_note(struct notes *notes, const struct note *note, struct error *err);

/* Adds those of the user's records that are in `from`. */
bool notes_copy_users(struct notes *notes, const struct notes *from, struct error *err);

/* Reads the note at note->next. False after the last, or on error. */
bool notes_read(const struct notes *notes, struct note *note, struct error *err);

/* Warns if they hold motion that was never run, and returns whether they do. */
bool notes_warn_of_motion(const struct notes *notes, const struct error *err);

void notes_clear(struct notes *notes);
void notes_free(struct notes *notes);

bool note_parse(struct note *note, struct error *err);
void note_free(struct note *note);

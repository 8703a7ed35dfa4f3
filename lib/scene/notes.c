#include "scene/notes.h"

/* Stands before each line. Its pointers are good because a spool never outlives the process. */
struct heading {
	struct location where;
	const char *prefix;
	size_t length, kind;
};

bool
notes_add(struct notes *notes, enum kind kind, struct location where, const char *prefix,
          const struct buffer *line, struct error *err)
{
	const struct heading heading = {where, prefix, line->length, kind};

	notes->motion_count += kind != KIND_USER;
	return buffer_check(line, err) && spool_add(&notes->spool, &heading, sizeof heading, err) &&
	       spool_add(&notes->spool, line->bytes, line->length, err);
}

bool
notes_add_note(struct notes *notes, const struct note *note, struct error *err)
{
	return notes_add(notes, note->kind, note->record.where, note->prefix, &note->line, err);
}

bool
notes_read(const struct notes *notes, struct note *note, struct error *err)
{
	struct heading heading;

	if (note->next >= spool_size(&notes->spool) ||
	    !spool_read(&notes->spool, note->next, &heading, sizeof heading, err))
		return false;
	const size_t offset = note->next + sizeof heading;
	note->next = offset + heading.length;
	note->kind = (enum kind)heading.kind;
	note->prefix = heading.prefix;
	note->record.where = heading.where;
	buffer_truncate(&note->line, 0);
	char *room = buffer_extend(&note->line, heading.length);
	return buffer_check(&note->line, err) &&
	       spool_read(&notes->spool, offset, room, heading.length, err);
}

bool
notes_warn_of_motion(const struct notes *notes, const struct error *err)
{
	if (notes->motion_count > 0)
		error_warn(err, NOWHERE,
		           "the scene has keys or tracks that were never run; pipe it through "
		           "animate first");
	return notes->motion_count > 0;
}

bool
notes_copy_users(struct notes *notes, const struct notes *from, struct error *err)
{
	struct note note = {0};

	while (notes_read(from, &note, err) &&
	       (note.kind != KIND_USER || notes_add_note(notes, &note, err)))
		continue;
	note_free(&note);
	return !error_failed(err);
}

void
notes_clear(struct notes *notes)
{
	spool_clear(&notes->spool);
	notes->motion_count = 0;
}

void
notes_free(struct notes *notes)
{
	spool_free(&notes->spool);
	notes->motion_count = 0;
}

bool
note_parse(struct note *note, struct error *err)
{
	return record_parse(&note->record, note->line.bytes, err);
}

void
note_free(struct note *note)
{
	buffer_free(&note->line);
	record_free(&note->record);
}

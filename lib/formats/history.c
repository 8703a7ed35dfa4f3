#include "formats/history.h"

#include <math.h>

enum { BLOCK_CHANGES = 128 };

static bool
differ(const struct change *a, const struct change *b)
{
	float size = 0, step = 0;

	for (int i = 0; i < HISTORY_WIDTH; i++) {
		size = fmaxf(size, fabsf(a->numbers[i]));
		step = fmaxf(step, fabsf(a->numbers[i] - b->numbers[i]));
	}
	return step > 1e-7f * size;
}

bool
history_note(struct history *history, struct spool *spool, struct change change, struct error *err)
{
	if (history->count > 0 && !differ(&history->latest, &change))
		return true;
	if (history->recent.count == BLOCK_CHANGES) {
		if (!list_push(&history->filed, spool_size(spool), err) ||
		    !spool_add(spool, history->recent.items, BLOCK_CHANGES * sizeof change, err))
			return false;
		history->recent.count = 0;
	}
	if (!list_push(&history->recent, change, err))
		return false;
	history->latest = change;
	history->count++;
	return true;
}

void
history_free(struct history *history)
{
	list_free(&history->filed);
	list_free(&history->recent);
}

/* The change that comes next; NULL after the last, or on error. */
static const struct change *
peek(struct history_reader *reader, struct error *err)
{
	const struct history *history = reader->history;
	const size_t block = reader->next / BLOCK_CHANGES, place = reader->next % BLOCK_CHANGES;

	if (reader->next == history->count || error_failed(err))
		return NULL;
	if (block == history->filed.count)
		return &history->recent.items[place];
	if (!reader->block)
		reader->block = memory_new(BLOCK_CHANGES, sizeof *reader->block, err);
	if (reader->block && block == reader->blocks_read)
		spool_read(reader->spool, history->filed.items[reader->blocks_read++],
		           reader->block, BLOCK_CHANGES * sizeof *reader->block, err);
	return error_failed(err) ? NULL : reader->block + place;
}

bool
history_next(struct history_reader *reader, struct error *err)
{
	const struct change *change = peek(reader, err);

	if (!change)
		return false;
	reader->now = *change;
	reader->next++;
	return true;
}

void
history_seek(struct history_reader *reader, size_t frame, struct error *err)
{
	for (const struct change *change;
	     (change = peek(reader, err)) && (reader->next == 0 || change->frame <= frame);)
		history_next(reader, err);
}

void
history_reader_free(struct history_reader *reader)
{
	free(reader->block);
	reader->block = NULL;
}

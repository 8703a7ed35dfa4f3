/* How a few numbers changed over a clip, kept in a spool so that memory does not follow it. */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "base/spool.h"

enum { HISTORY_WIDTH = 4 };

struct change {
	uint32_t frame;
	float numbers[HISTORY_WIDTH]; /* those that are not needed are 0 */
};

/* Empty when zeroed. Many may share a spool. */
struct history {
	struct change latest;
	size_t count;       /* of changes, with the first value */
	LIST(size_t) filed; /* where the full blocks of them are */
	LIST(struct change) recent;
};

/* Notes the value in a frame, unless only rounding tells it from the last. Frames must rise. */
bool history_note(struct history *history, struct spool *spool, struct change change,
                  struct error *err);

void history_free(struct history *history);

/* Start with {.history = ..., .spool = ...}; history_reader_free releases it. */
struct history_reader {
	const struct history *history;
	const struct spool *spool;
	struct change *block;
	size_t blocks_read, next;
	struct change now;
};

/* Moves `now` to the next change. False after the last, or on error. */
bool history_next(struct history_reader *reader, struct error *err);

/* Moves `now` to the change in force in a frame; before the first, that is the first. */
void history_seek(struct history_reader *reader, size_t frame, struct error *err);

void history_reader_free(struct history_reader *reader);

/* A scene's keys, tracks and paths, sorted by what they move, to be read at any time. */
#pragma once

#include "anim/take.h"

/* A reader's place in a channel. Only the track that it is in is unpacked. Start zeroed. */
struct cursor {
	size_t serial; /* of that track's cue, or 0 */
	struct take take;
};

/* All the motion of one key of one thing. Keys that replace each other share one. */
struct channel {
	char *label, *name;
	enum kind kind;
	const struct key_spec *spec; /* of the first key met */
	char *user_key;
	double end; /* the time of its last key or sample, or 0 */
	struct location end_where;

	LIST(struct keyframe) keys; /* not yet cued */
	LIST(struct cue) cues;      /* the soonest last */
	size_t cue_total;
	bool unsorted;

	/* For the score's owner. */
	struct cursor cursor;
	bool is_muted;  /* it does not move its own thing */
	bool is_shared; /* others read it, at other times */
};

/* Empty when zeroed. */
struct score {
	LIST(struct channel *) channels; /* as first met */
	struct names by_label;
	struct notes tracks; /* kept as text until they are needed */
	struct note note;
	struct motion motion;
};

/* Adds the key, track or path in a note, which this parses. */
bool score_add(struct score *score, struct note *note, struct scene *scene, struct error *err);

/* Makes ready what has been added. */
bool score_cue(struct score *score, struct error *err);

/* Gives the channel's thing, if this scene has it, its value at this time. */
bool score_apply(struct score *score, struct channel *channel, struct cursor *cursor, double time,
                 struct scene *scene, struct error *err);

/* Frees what comes before this time, and lets anything added later take over from what is left. */
void score_forget(struct channel *channel, double time);

void cursor_free(struct cursor *cursor);
void score_free(struct score *score);

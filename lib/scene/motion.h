/* The records of pegbar-motion(5), read against the thing that they move. */
#pragma once

#include "scene/scene.h"

/* Start zeroed; reusable. */
struct motion {
	struct rate rate; /* for tracks that give none; if unknown, the scene's */

	struct thing *target;
	struct thing timing; /* the record's own keys: time, interp and so on */
	struct thing moved;  /* the target's keys; each holds a track's samples or a drive's text */
	size_t samples;      /* 1 for a key */
	struct record part;
};

/* Parses a note and checks it against the scene. */
bool motion_parse(struct motion *motion, const struct scene *scene, struct note *note,
                  bool leave_packed, struct error *err);

/* Of a key or of a track's sample, in seconds. The times must not have been left packed. */
double motion_time(const struct motion *motion, size_t sample);

/* Writes the record in its clean form. */
void motion_format(const struct motion *motion, bool plain, struct buffer *line);

void motion_free(struct motion *motion);

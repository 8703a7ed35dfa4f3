/* Places that keep their distance from each other. */
#pragma once

#include "npr/subject.h"

struct spread_member {
	float x, y;
	int32_t next; /* in its cell, or -1 */
};

/* Empty when zeroed. */
struct spread {
	float cell;
	int columns, rows;
	LIST(int32_t) firsts;
	LIST(struct spread_member) members;
};

/* Empties it. No room is asked for beyond `cell`, in pixels. Places may be outside the frame. */
bool spread_start(struct spread *spread, const struct subject *subject, float cell,
                  struct error *err);

bool spread_add(struct spread *spread, float x, float y, struct error *err);

/* Whether none is within this distance. */
bool spread_has_room(const struct spread *spread, float x, float y, float distance);

void spread_free(struct spread *spread);

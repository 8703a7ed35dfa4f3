/* The points that two photographs have in common, each to a small part of a pixel. */
#pragma once

#include "panorama/guess.h"

/*
 * Knowing nothing of the turn but, if it is not NULL, what the last one was. Gives the link its
 * turn and ties, and the pair its lens. If the two do not overlap the link has no ties.
 */
bool link_find(struct link *link, struct pairing *pair, const struct quat *usual,
               struct error *err);

/* The same where the link's turn and the pair's lens are right to a few pixels. They stay. */
bool link_follow(struct link *link, const struct pairing *pair, struct error *err);

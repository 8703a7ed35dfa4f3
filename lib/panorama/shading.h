/*
 * Linking two photographs that have too few corners in common, as across a wall or the sea, by all
 * their faint shading at once (after Szeliski and Shum 1997).
 */
#pragma once

#include "panorama/guess.h"

/*
 * As link_find. If the overlap that `usual` would give is blank in both, or fits as well as any
 * other, that step is assumed. The ties are made up from the turn, and weigh little.
 */
bool link_find_by_shading(struct link *link, struct pairing *pair, const struct quat *usual,
                          struct error *err);

/* Fits such a link again, to the pair's lens. */
bool link_follow_by_shading(struct link *link, const struct pairing *pair, struct error *err);

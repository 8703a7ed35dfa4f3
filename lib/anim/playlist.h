/* The clips that one node plays, one after another, as its play records say. */
#pragma once

#include "anim/edit.h"
#include "anim/player.h"
#include "anim/travel.h"

/* Empty when zeroed. It must not move. */
struct playlist {
	const struct thing *node; /* good only until the declarations end */
	struct mixer mixer;
	struct travel travel;
	LIST(struct play *) plays; /* in order of their starts */
	double end;
	struct location end_where;
};

/* Silences the node's own motion, which from now on shows only if it is played. */
bool playlist_open(struct playlist *list, const struct thing *node, struct score *score,
                   const struct scene *scene, struct error *err);

/* Adds a play record, whose source is that of the job. The error is not located. */
bool playlist_add(struct playlist *list, const struct player_job *job, const struct motion *record,
                  struct error *err);

/* Adds the node's own motion, under a closed edit. */
bool playlist_add_own(struct playlist *list, const struct player_job *job, const struct edit *edit,
                      struct error *err);

/* Once all are added, works out where on the ground each of them goes. */
bool playlist_join(struct playlist *list, const struct scene *scene, struct error *err);

/* Poses the real things as at this time. */
bool playlist_apply(struct playlist *list, double time, struct scene *scene, struct error *err);

void playlist_free(struct playlist *list);

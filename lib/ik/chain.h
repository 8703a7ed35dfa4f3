/* Which nodes each goal may move, and so which goals are solved together, and in what order. */
#pragma once

#include "scene/scene.h"

struct chain {
	const struct thing *goal;
	struct thing *end, *base; /* the base is known even if the goal names none */
	struct thing *top; /* the highest node that moves: the base, unless it is re-rooted */
	bool is_free, is_rerooted;
	size_t first, count; /* the joints that it turns or slides, among `joints` */
	size_t leader_count; /* after those come the ones elsewhere that they mimic */
	double weight;       /* its goal's, with those of its rivals */

	size_t team; /* the same for all chains that share a node */
	int turn;    /* later than that of any team that carries this one */
};

/* Empty when zeroed. */
struct chains {
	LIST(struct chain) list;
	LIST(struct thing *) joints;
	LIST(size_t) owners; /* for each of the scene's things, 1 more than a chain that moves it */
};

void chains_clear(struct chains *chains);

/* Fails if the goal makes no sense. */
bool chains_add(struct chains *chains, const struct thing *goal, struct error *err);

/* Sorts the list by turn, then by team, and then with the goals of full weight first. */
bool chains_arrange(struct chains *chains, const struct scene *scene, struct error *err);

void chains_free(struct chains *chains);

/* Whether two goals pull on one end, and one of them only in part: they then act as one, between
 * them. */
bool chains_are_rivals(const struct chain *a, const struct chain *b);

/* Whether a goal asks for the orientation of its end. */
bool goal_turns(const struct thing *goal);

/* A light copy of one node and all under it, which its own motion can pose at any time. */
#pragma once

#include "anim/score.h"

enum { PUPPET_HEADS = 2 }; /* so many stretches of a track can be read in turn, without rereading */

struct puppet_string {
	struct channel *channel;
	struct thing *thing; /* the copy that it moves */
	struct cursor cursors[PUPPET_HEADS];
};

/* Empty when zeroed. It must not move. */
struct puppet {
	struct scene scene; /* whose world is the space of the node's parent */
	struct vec3 up;     /* see puppet_up */
	struct score *score;
	LIST(struct puppet_string) strings;
	double end; /* of its motion */
};

/*
 * Whether a thing belongs to a node's clip: the node and all under it or, for a model, all that
 * came from its file.
 */
bool puppet_covers(const struct scene *scene, const struct thing *node, const struct thing *thing);

/*
 * Copies those things into a zeroed scene, in the same order every time, and poses them. They keep
 * their numbers, parents and mimics, but no arrays or other links.
 */
bool puppet_copy(struct scene *copy, const struct scene *scene, const struct thing *node,
                 struct error *err);

/* The one node of such a copy that has no parent. */
static inline struct thing *
puppet_top(const struct scene *copy)
{
	return copy->nodes.items[0];
}

/* The thing that a name means within a copy: within a model, the prefix may be left out. */
struct thing *puppet_find(const struct scene *copy, const char *name, struct error *err);

/* The thing of another copy that has the same name but for its model's prefix, or NULL. */
struct thing *puppet_namesake(const struct scene *copy, const struct thing *thing,
                              const struct scene *other);

/* The axis of the space of a posed node's parent that is nearest to the world's up. */
struct vec3 puppet_up(const struct scene *scene, const struct thing *node);

bool puppet_open(struct puppet *puppet, struct score *score, struct scene *scene,
                 const struct thing *node, struct error *err);

/* Poses it as at this time. */
bool puppet_seek(struct puppet *puppet, double time, int head, struct error *err);

/* The same for one of `count` times spread over its motion, none of them its very first frame. */
bool puppet_sample(struct puppet *puppet, int sample, int count, struct error *err);

/* Frees the tracks that it has unpacked. */
void puppet_rest(struct puppet *puppet);

void puppet_free(struct puppet *puppet);

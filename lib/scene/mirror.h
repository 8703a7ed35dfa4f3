/* Copying things from one scene into another. */
#pragma once

#include "scene/scene.h"

/* Copies the keys that are newer than tick `since` and that `to` has, with a prefix on names. */
bool mirror_keys(struct scene *scene, struct thing *to, const struct thing *from,
                 const char *prefix, uint64_t since, struct error *err);

/* Keeps a copy of a scene under one node of another. Start with the first three members. */
struct mirror {
	const char *prefix; /* of every copied name */
	const char *holder; /* the name of that node */
	bool shapes_only;   /* cameras, lights and planes become empty nodes */
	uint64_t tick;      /* the original's, when it was last copied */
};

/* Call it for every tick of the original. The copy is left to be settled. */
bool mirror_update(struct mirror *mirror, struct scene *copy, const struct scene *original,
                   struct error *err);

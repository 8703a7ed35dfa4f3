/* Applies records to a scene: declarations, set and drop, keys, include and model. */
#pragma once

#include "scene/motion.h"
#include "scene/source.h"

/* A file placed by `model`. */
struct model {
	char *prefix;              /* "NAME/", which also names the node that converts its units */
	struct thing world;        /* its own */
	const struct model *outer; /* or NULL */
	uint64_t tick;
};

/* Start with the first three members. */
struct loader {
	struct scene *scene;
	bool leave_packed; /* see array_parse */
	bool plain;        /* for the arrays in notes, which a writer copies as they are */

	struct thing parsed;
	struct notes unchecked; /* keys may come before their targets, so they wait */
	struct buffer line;
	LIST(char *) paths; /* of included files, which locations point at */
	LIST(struct model *) models;
};

/* Applies the source's current record, which is neither `frame` nor `end`. */
bool loader_apply(struct loader *loader, const struct source *source, struct error *err);

/* Ends the declarations or a frame, and settles the scene. */
bool loader_finish(struct loader *loader, struct error *err);

void loader_free(struct loader *loader);

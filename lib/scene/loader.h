/* Applies records to a scene: declarations, set and drop, keys, include and model. */
#pragma once

#include "scene/model.h"
#include "scene/motion.h"
#include "scene/source.h"

/* Start with the first three members. */
struct loader {
	struct scene *scene;
	bool leave_packed; /* see array_parse */
	bool plain;        /* for the arrays in notes, which a writer copies as they are */

	struct thing parsed;
	struct notes unchecked; /* keys may come before their targets, so they wait */
	struct buffer line;
	LIST(char *) paths;          /* of included files, which locations point at */
	LIST(struct model *) models; /* of this tick */
};

/* Applies the source's current record, which is neither `frame` nor `end`. */
bool loader_apply(struct loader *loader, const struct source *source, struct error *err);

/* Ends the declarations or a frame, and settles the scene. */
bool loader_finish(struct loader *loader, struct error *err);

/* Ends the stream: the x- records that no frame followed become the scene's trailer. */
void loader_end(struct loader *loader);

void loader_free(struct loader *loader);

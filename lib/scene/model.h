/* A file placed by a `model` record, which keeps its own names, unit, up axis and rate. */
#pragma once

#include "scene/scene.h"

struct model {
	char *prefix;              /* "NAME/", which also names the node that converts its units */
	const char *path;          /* of its file; borrowed */
	struct thing world;        /* its own */
	struct rate rate;          /* its own, if it gives one */
	const struct model *outer; /* or NULL */
};

/* Starts a model under the node that its record declared. NULL on failure. */
struct model *model_create(struct scene *scene, const struct thing *node, const struct model *outer,
                           struct error *err);

/* Scales and turns a model to the world that holds it, once both worlds have been read. */
bool model_convert(const struct model *model, struct scene *scene, struct error *err);

/* Frees the struct too. Safe on NULL. */
void model_destroy(struct model *model);

/* New coordinates for a scene, in which everything keeps its true size and stays upright. */
#pragma once

#include "scene/writer.h"

struct conversion {
	double scale;    /* of the numbers; the unit changes the other way */
	enum up_axis up; /* UP_UNKNOWN keeps the scene's */
};

#define CONVERSION_NONE ((struct conversion){1, UP_UNKNOWN})

/* The name of a node that is put above all the others. */
#define CONVERSION_NODE "sceneconv/world"

static inline bool
conversion_is_asked(struct conversion conversion)
{
	return conversion.scale != 1 || conversion.up != UP_UNKNOWN;
}

/* The turn that goes with the scale, from the scene's coordinates to the new. */
struct quat conversion_turn(struct conversion conversion, const struct scene *scene);

/*
 * Call it after the declarations and after each frame. It restates the world, and hangs the scene
 * from a node that scales and turns it, so that keys and tracks stay true as they are. *hanger
 * starts as NULL and keeps that node's name, which the caller frees.
 */
bool conversion_apply(struct conversion conversion, struct scene *scene, char **hanger,
                      struct error *err);

/* Then call this for scene_write. It scales the few lengths that the node does not. */
bool conversion_write(struct conversion conversion, struct scene_writer *writer,
                      struct scene *scene, struct error *err);

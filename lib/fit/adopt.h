/* Takes the armature from a model of the user's. */
#pragma once

#include "fit/armature.h"

/*
 * Fills an empty armature with the model's nodes that have a point, and all above them, and
 * prepares it. The points are turned to the model's up axis, scaled to its size, and measured
 * again.
 */
bool adopt_model(struct armature *armature, struct scene *model, const char *path,
                 struct cloud *cloud, struct spacing *spacing, struct error *err);

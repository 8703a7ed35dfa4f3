/* Finds the ball joints that act as knees and elbows. */
#pragma once

#include "fit/armature.h"

/*
 * They lie between two long bones, and keep bending the same way. Trees that have such joints
 * already are left alone. The armature must be prepared, and is so again afterwards.
 */
bool hinges_find(struct armature *armature, const struct cloud *cloud, struct vec3 up,
                 struct error *err);

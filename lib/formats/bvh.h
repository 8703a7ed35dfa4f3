/* Biovision hierarchy files: a skeleton, and then a row of channel values for each frame. */
#pragma once

#include "base/input.h"
#include "scene/scene.h"

/*
 * Fills a new scene with joints at their offsets, a node for each End Site, tracks, the clip's rate
 * and length, and a guess at the world's unit and up axis. `plain` is as for array_format.
 */
bool bvh_read(struct scene *scene, struct input *input, bool plain, struct error *err);

/* Makes a rig from a team of chains. */
#pragma once

#include "ik/chain.h"
#include "ik/recall.h"

/* Takes `count` chains from the first, and the present pose of a posed scene. */
bool rig_build(struct rig *rig, const struct scene *scene, const struct chains *chains,
               size_t first, size_t count, struct recall *recall, struct error *err);

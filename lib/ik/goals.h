/* Reads what a team's goals ask for into the rig that is being built for them. */
#pragma once

#include "ik/chain.h"
#include "ik/rig.h"

bool goals_add(struct rig *rig, const struct chains *chains, const struct chain *team, size_t count,
               struct vec3 up, struct error *err);

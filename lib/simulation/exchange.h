/* What passes between a scene and its world in every frame. */
#pragma once

#include "simulation/build.h"

/* Gives each body that is not dynamic the motion that takes it to where the scene now has it. */
bool exchange_follow(struct build *build, double seconds, struct error *err);

/* At a cut, puts them there at once, with all that is joined to them. */
bool exchange_cut(struct build *build, struct error *err);

/* Brings flexing terrains to the end of their way, once the world has moved on. */
bool exchange_stop(struct build *build, struct error *err);

/* Poses the nodes of the dynamic bodies. */
bool exchange_publish(const struct build *build, struct error *err);

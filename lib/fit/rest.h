/* Gives a tree of points its bones and its rest pose. */
#pragma once

#include "fit/armature.h"

/*
 * Sets the offsets of sorted struts, prepares them, and declares them in a new scene whose world is
 * set. A person rests in a T at the origin, facing the front. Anything else rests as first seen.
 */
bool rest_build(struct armature *armature, struct scene *scene, const struct cloud *cloud,
                const struct spacing *spacing, struct error *err);

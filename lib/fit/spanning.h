/* The trees of steadiest distances among points (Kirk, O'Brien and Forsyth 2005). */
#pragma once

#include "fit/armature.h"

/*
 * Gives parents to the struts, which are one for each point, in order. A tree has its root at the
 * pelvis, or what is most like one. Points that coincide hang from the first of them.
 */
bool spanning_join(struct armature *armature, const struct cloud *cloud,
                   const struct spacing *spacing, struct error *err);

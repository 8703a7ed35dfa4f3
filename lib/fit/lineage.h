/* Decides which point hangs from which. */
#pragma once

#include "fit/armature.h"

/*
 * Fills an empty armature with sorted struts that have no offsets yet. It follows the input's own
 * parents, if there are any. Otherwise it finds a tree for each figure, which leaves out points
 * that are never seen, and may have struts without a point that are where their parents are.
 */
bool lineage_find(struct armature *armature, const struct cloud *cloud,
                  const struct spacing *spacing, struct error *err);

/* Whether a span changes too much to be a bone. Less will do if its top may be a mere mark. */
bool lineage_is_loose(const struct spacing *spacing, const struct span *span, bool from_mark);

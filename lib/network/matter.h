/* From the record of a matter to its points and their laws. */
#pragma once

#include "network/lump.h"

/* Starts it if it is new or its points have been asked for afresh, and takes in its other keys. */
bool matter_heed(struct lump *lump, const struct setting *setting, struct error *err);

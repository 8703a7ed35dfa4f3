/* What no single key shows to be wrong, such as a face that points past the vertices. */
#pragma once

#include "scene/thing.h"

/* The thing's names must be resolved. Arrays that were left packed are only counted. */
bool thing_check(const struct thing *thing, struct error *err);

/* What a pack holds, as text. */
#pragma once

#include "base/error.h"

/* Checks every view's checksum, and describes the pack. `output` is -o or NULL. */
bool lf_describe(const char *pack, const char *output, struct error *err);

/* The names that a scene is not written under, since they promise something else. */
#pragma once

#include "base/error.h"

/* Whether the suffix is that of a picture, a film, a model or a table. The path may be NULL. */
bool scene_suffix_is_foreign(const char *path);

/* Fails, as misuse, if it is. */
bool scene_check_suffix(const char *path, struct error *err);

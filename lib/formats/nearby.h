/* The files that a model refers to, by paths that were often true only on its author's machine. */
#pragma once

#include "base/error.h"

/*
 * Looks for a regular file around the one that names it, in any letter case and with either slash,
 * dropping any scheme such as package:// and then one leading folder after another. Returns its
 * path for the caller to free. NULL if there is none, which is no error.
 */
char *nearby_find(const char *holder, const char *written, struct error *err);

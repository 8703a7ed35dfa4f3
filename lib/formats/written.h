/* The paths that a model holds, as they were written on any system or in a URI. */
#pragma once

#include "base/buffer.h"

/* Adds the text with escapes such as %20 undone. A percent sign that starts none stays. */
void written_unescape(struct buffer *bytes, const char *text);

/* Makes each backslash a slash. */
void written_turn_slashes(struct buffer *path);

/* What follows the last slash of either kind. */
const char *written_base(const char *path);

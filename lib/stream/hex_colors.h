/* Colours that are written as #rgb or #rrggbb in a row of a table. */
#pragma once

#include "base/buffer.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* How long the word after a # is, if it is meant for a colour, even a mistyped one; otherwise 0. */
size_t hex_color_length(const char *word);

/* Makes each three numbers from 0 to 1, parted by the row's own separator or else by this. */
bool hex_colors_spell_out(struct buffer *row, char separator, struct location where,
                          struct error *err);

/* Colours that are written as #rgb or #rrggbb. */
#pragma once

#include "base/buffer.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Reads three or six digits, without their #, as stored values from 0 to 1. */
bool hex_color_parse(const char *digits, size_t length, double rgb[3]);

/* How long the word after a # is, if it is meant for a colour, even a mistyped one; otherwise 0. */
size_t hex_color_length(const char *word);

/* Makes each in a table's row three numbers, parted by the row's own separator or else by this. */
bool hex_colors_spell_out(struct buffer *row, char separator, struct location where,
                          struct error *err);

/* ICC profiles, by way of lcms2. Colours are matched relative to the profile's white. */
#pragma once

#include "base/buffer.h"
#include "color/space.h"

/* Makes an RGB space of a profile for RGB or grey. Release it with space_free. */
bool icc_open(struct color_space *space, const void *bytes, size_t count, struct error *err);

/* Whether a space's name is rather a file's: it ends in .icc or .icm, or holds a slash. */
bool icc_is_path(const char *text);

/* As space_parse, but opens such a file. */
bool icc_parse_space(struct color_space *space, const char *text, struct error *err);

/* Adds the bytes of a profile that describes the space; nothing if no profile can. */
bool icc_describe(const struct color_space *space, struct buffer *bytes, struct error *err);

/* The same for a picture of greys, which takes another kind of profile. */
bool icc_describe_grey(const struct color_space *space, struct buffer *bytes, struct error *err);

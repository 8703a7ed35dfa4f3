/* The colour spaces that a user names, and those that images come in. */
#pragma once

#include "color/space.h"
#include "image/image.h"

/* As typed. NULL for what was not given. */
struct space_wish {
	const char *name, *curve;
	const char *white; /* of lab, lch and luv: x,y, or a standard illuminant's name */
};

/* `fallback` is the name to use if there is none. A bad wish is misuse. Release with space_free. */
bool spaces_resolve(struct color_space *space, struct space_wish wish, const char *fallback,
                    struct error *err);

/* The same, for a space that colours are to be written in. */
bool spaces_resolve_target(struct color_space *space, struct space_wish wish, const char *fallback,
                           struct error *err);

/* The same, where the image's tag, or else its profile, fills in what the wish leaves out. */
bool spaces_of_image(struct color_space *space, struct space_wish wish, const struct image *image,
                     struct error *err);

/* States the space in the image's tag and, unless it is sRGB, as a profile for PNG files. */
bool spaces_label(struct image *image, const struct color_space *space, struct error *err);

/* Whether two tags name the same white, or neither names one. */
bool spaces_share_white(const struct image_tag *a, const struct image_tag *b);

/* The one-line comment that travels with a picture: `pegbar frame=12 left=36 fps=24 space=srgb`. */
#pragma once

#include "base/error.h"
#include "base/rate.h"

enum { TAG_UNKNOWN = -1 };

/* Room for the text of a tag, which stays under 240 bytes with its "# " and newline. */
enum { TAG_LENGTH = 237, TAG_SPACE_LENGTH = 112, TAG_CURVE_LENGTH = 32 };

/* Owns no memory: a filter carries it along by assignment. */
struct image_tag {
	long frame;      /* or TAG_UNKNOWN */
	long left;       /* frames still to come in this stream, or TAG_UNKNOWN */
	struct rate fps; /* or unknown */
	bool backdrop;   /* only between a header and its image, which has has_backdrop for this */

	char space[TAG_SPACE_LENGTH]; /* "" means srgb for integers and linear for floats */
	char curve[TAG_CURVE_LENGTH]; /* "" means the space's own */
	char others[TAG_LENGTH];      /* any further fields, each as ` key=value` */
};

/* No frame, left or rate, and the default colour space for the sample type. */
struct image_tag image_tag_unknown(void);

/*
 * Reads the text of a comment, which it splits in place. One that does not start with the word
 * "pegbar" and a field is someone else's, and leaves the tag alone.
 */
bool image_tag_parse(struct image_tag *tag, char *comment, struct error *err);

/* Writes the text of the comment. The further fields are left out if they do not all fit. */
bool image_tag_format(char text[TAG_LENGTH], const struct image_tag *tag, struct error *err);

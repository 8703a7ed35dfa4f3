#include "grade/spaces.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "color/icc.h"

_Static_assert((int)SPACE_NAME_LENGTH <= (int)TAG_SPACE_LENGTH &&
                       (int)TRANSFER_NAME_LENGTH <= (int)TAG_CURVE_LENGTH,
               "names must fit in a tag");

/* CIE 15's for the 2 degree observer, but D50 and D65 as the RGB standards round them. */
static const char *const white_names[] = {"a",   "c", "d50", "d55", "d65",
                                          "d75", "e", "f2",  "f11", NULL};
static const struct chromaticity whites[] = {
	{0.44757, 0.40745}, {0.31006, 0.31616}, {0.3457, 0.3585},
	{0.33242, 0.34743}, {0.3127, 0.3290},   {0.29902, 0.31485},
	{1 / 3.0, 1 / 3.0}, {0.37207, 0.37512}, {0.38054, 0.37691},
};

static bool
parse_white(struct chromaticity *white, const char *text, struct error *err)
{
	const int place = words_find(white_names, text);
	char list[WORDS_LENGTH];
	double xy[2];

	if (place >= 0)
		*white = whites[place];
	else if (number_parse_list(text, xy, 2) == 2 && xy[0] > 0.1 && xy[1] > 0.1 &&
	         xy[0] + xy[1] < 0.99)
		*white = (struct chromaticity){xy[0], xy[1]};
	else
		return error_set(err, "unknown white \"%.60s\"; give x,y or %s", text,
		                 words_join(list, white_names));
	return true;
}

static bool
has_own_white(const struct color_space *space)
{
	return space->model == COLOR_LAB || space->model == COLOR_LCH || space->model == COLOR_LUV;
}

static bool
adjust(struct color_space *space, struct space_wish wish, struct error *err)
{
	struct chromaticity white = space->white;

	if (wish.white && parse_white(&white, wish.white, err) && has_own_white(space))
		space->white = white;
	if (wish.curve && (space->profile || !color_model_is_of_rgb(space->model)))
		return error_set(err, "%s takes no transfer curve",
		                 space->profile ? "a profile" : space->name);
	return !error_failed(err) &&
	       (!wish.curve || transfer_parse(&space->transfer, wish.curve, err));
}

bool
spaces_resolve(struct color_space *space, struct space_wish wish, const char *fallback,
               struct error *err)
{
	const char *name = wish.name ? wish.name : fallback;

	if (icc_parse_space(space, name, err) && adjust(space, wish, err))
		return true;
	if (space->profile ? wish.curve != NULL : !icc_is_path(name))
		err->kind = ERROR_MISUSE;
	return false;
}

bool
spaces_resolve_target(struct color_space *space, struct space_wish wish, const char *fallback,
                      struct error *err)
{
	return spaces_resolve(space, wish, fallback, err) &&
	       (!space->profile || space->profile->encode ||
	        error_set(err, "%s: the profile can only be converted from", wish.name));
}

/* The value of the tag's white= field, which goes last; or NULL. */
static const char *
tagged_white(const struct image_tag *tag)
{
	const char *field = strstr(tag->others, " white=");

	return field && !strchr(field + 1, ' ') ? field + strlen(" white=") : NULL;
}

bool
spaces_share_white(const struct image_tag *a, const struct image_tag *b)
{
	const char *first = tagged_white(a), *second = tagged_white(b);

	return first && second ? strcmp(first, second) == 0 : first == second;
}

/* A curve that is wished for replaces the profile's, and leaves its primaries. */
static bool
open_embedded(struct color_space *space, struct space_wish wish, const struct image *image,
              struct error *err)
{
	if (image->profile_is_broken)
		return error_set(err,
		                 "its ICC profile is broken; say what space it is in with --from");
	if (image->profile.length == 0)
		return error_set(err,
		                 "it is in the space of an ICC profile; name the file with --from");
	if (!icc_open(space, image->profile.bytes, image->profile.length, err))
		return error_prefix(err, NOWHERE, "without --from, ");
	if (wish.curve)
		space_free(space);
	return adjust(space, wish, err);
}

/* A filter that knows nothing of colour passes a profile on, and tags it all as sRGB. */
static bool
goes_by_profile(const struct image *image)
{
	return words_equal(image->tag.space, SPACE_OF_PROFILE) ||
	       (image_is_srgb(image) && (image->profile.length > 0 || image->profile_is_broken));
}

bool
spaces_of_image(struct color_space *space, struct space_wish wish, const struct image *image,
                struct error *err)
{
	const struct image_tag *tag = &image->tag;

	*space = (struct color_space){0};
	if (wish.name && !words_equal(wish.name, tag->space))
		return spaces_resolve(space, wish, NULL, err);
	if (!wish.name && goes_by_profile(image))
		return open_embedded(space, wish, image, err);
	if (!wish.curve && *tag->curve)
		wish.curve = tag->curve;
	if (tagged_white(tag))
		wish.white = tagged_white(tag);
	return space_parse(space, image_space(image), err) && adjust(space, wish, err);
}

bool
spaces_label(struct image *image, const struct color_space *space, struct error *err)
{
	struct image_tag *tag = &image->tag;
	const size_t end = tagged_white(tag)
	                           ? (size_t)(strstr(tag->others, " white=") - tag->others)
	                           : strlen(tag->others);

	snprintf(tag->space, sizeof tag->space, "%s", space->name);
	tag->curve[0] = tag->others[end] = '\0';
	if (!transfer_equal(space->transfer, space->own_transfer))
		transfer_name(tag->curve, space->transfer);
	if (has_own_white(space) &&
	    (space->white.x != WHITE_D65.x || space->white.y != WHITE_D65.y))
		snprintf(tag->others + end, sizeof tag->others - end, " white=%.6g,%.6g",
		         space->white.x, space->white.y);
	return image->profile.length > 0 || image_is_srgb(image) ||
	       (image_has_color(image) ? icc_describe : icc_describe_grey)(space, &image->profile,
	                                                                   err);
}

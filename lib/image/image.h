/* A picture in memory, and the tag that travels with it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "image/gbuffer.h"
#include "image/tag.h"

enum sample_type { SAMPLE_U8, SAMPLE_U16, SAMPLE_FLOAT };

/* Rows run from the top, without padding; samples are interleaved, in the machine's byte order. */
struct image {
	int width, height;
	int channels; /* 1 grey, 2 grey and alpha, 3 RGB, 4 RGB and straight alpha */
	enum sample_type type;
	unsigned maxval; /* of integer samples */
	void *samples;
	size_t capacity; /* in bytes */
	struct image_tag tag;

	LIST(struct gbuffer_pixel) geometry; /* one for each pixel of a G-buffer; else empty */
	bool has_backdrop; /* its colours include the background, so alpha is only coverage */

	struct buffer profile;  /* the ICC profile of a PNG or JPEG file; usually empty */
	bool profile_is_broken; /* the file had one that could not even be taken out */

	double focal; /* in pixels, as a JPEG file's EXIF has it; or 0 */
};

/*
 * Gives the image this shape and the type's full maxval, reusing its memory. The samples are left
 * undefined, the geometry empty and the tag alone. A size beyond base/limits.h is an error.
 */
bool image_resize(struct image *image, int width, int height, int channels, enum sample_type type,
                  struct error *err);

/* The same with the shape, maxval and tag of another image. */
bool image_shape_like(struct image *image, const struct image *model, struct error *err);

void image_free(struct image *image);

/* Fails if the size is empty or beyond base/limits.h. */
bool image_check_size(long width, long height, struct error *err);

/* The name of the colour space, with the default filled in. */
const char *image_space(const struct image *image);

/* Whether equal samples mean equal colours: the space and the curve are the same. */
bool image_same_space(const struct image *a, const struct image *b);

/* Whether the samples are Rec. 709 primaries under the sRGB curve, or under none. */
bool image_is_srgb(const struct image *image);
bool image_is_linear(const struct image *image);

/* Whether only a profile says that its colours are not sRGB. That is told by the profile's name. */
bool image_has_foreign_profile(const struct image *image);

/*
 * A filter's picture with the geometry and backdrop of the frame that it was made from. The result
 * borrows from both, and is not to be freed.
 */
struct image image_with_geometry(const struct image *picture, const struct image *frame);

static inline size_t
sample_size(enum sample_type type)
{
	return type == SAMPLE_U8 ? 1 : type == SAMPLE_U16 ? 2 : 4;
}

static inline bool
image_has_alpha(const struct image *image)
{
	return image->channels % 2 == 0;
}

/* Whether its alpha lets anything show through. */
static inline bool
image_is_transparent(const struct image *image)
{
	return image_has_alpha(image) && !image->has_backdrop;
}

static inline bool
image_has_color(const struct image *image)
{
	return image->channels >= 3;
}

static inline size_t
image_pixel_count(const struct image *image)
{
	return (size_t)image->width * (size_t)image->height;
}

static inline size_t
image_sample_count(const struct image *image)
{
	return image_pixel_count(image) * (size_t)image->channels;
}

static inline size_t
image_row_size(const struct image *image)
{
	return (size_t)image->width * (size_t)image->channels * sample_size(image->type);
}

static inline size_t
image_size(const struct image *image)
{
	return image_row_size(image) * (size_t)image->height;
}

static inline void *
image_row(const struct image *image, int y)
{
	return (char *)image->samples + image_row_size(image) * (size_t)y;
}

/* A sample of an integer image. The index counts samples from the start. */
static inline unsigned
image_code(const struct image *image, size_t index)
{
	return image->type == SAMPLE_U8 ? ((const uint8_t *)image->samples)[index]
	                                : ((const uint16_t *)image->samples)[index];
}

/* A sample of any image, with integers running from 0 to 1. */
static inline double
image_sample(const struct image *image, size_t index)
{
	return image->type == SAMPLE_FLOAT ? ((const float *)image->samples)[index]
	                                   : image_code(image, index) / (double)image->maxval;
}

/* The reverse. Integers are rounded to nearest, and the result is false if one is clipped. */
static inline bool
image_set_sample(struct image *image, size_t index, double value)
{
	if (image->type == SAMPLE_FLOAT) {
		((float *)image->samples)[index] = (float)value;
		return true;
	}
	const double scaled = value * image->maxval + 0.5;
	const unsigned code = scaled > image->maxval ? image->maxval
	                      : scaled > 0           ? (unsigned)scaled
	                                             : 0;
	if (image->type == SAMPLE_U8)
		((uint8_t *)image->samples)[index] = (uint8_t)code;
	else
		((uint16_t *)image->samples)[index] = (uint16_t)code;
	return scaled >= 0 && scaled <= image->maxval + 1;
}

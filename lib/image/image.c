#include "image/image.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

#include "base/limits.h"
#include "base/memory.h"
#include "base/words.h"

bool
image_check_size(long width, long height, struct error *err)
{
	if (width < 1 || height < 1)
		return error_set(err, "an image of %ldx%ld has no pixels", width, height);
	if (width > LIMIT_IMAGE_SIDE || height > LIMIT_IMAGE_SIDE ||
	    width * height > LIMIT_IMAGE_PIXELS)
		return error_set(err, "%ldx%ld is over the limit of %d pixels a side and %d in all",
		                 width, height, LIMIT_IMAGE_SIDE, LIMIT_IMAGE_PIXELS);
	return true;
}

bool
image_resize(struct image *image, int width, int height, int channels, enum sample_type type,
             struct error *err)
{
	assert(channels >= 1 && channels <= 4);
	if (!image_check_size(width, height, err))
		return false;

	const size_t pixels = (size_t)width * (size_t)height;
	const size_t pixel_size = (size_t)channels * sample_size(type);
	if (pixels > image->capacity / pixel_size) {
		void *samples = memory_new(pixels, pixel_size, err);
		if (!samples)
			return false;
		free(image->samples);
		image->samples = samples;
		image->capacity = pixels * pixel_size;
	}
	image->geometry.count = 0;
	image->width = width;
	image->height = height;
	image->channels = channels;
	image->type = type;
	image->maxval = type == SAMPLE_U8 ? UINT8_MAX : type == SAMPLE_U16 ? UINT16_MAX : 1;
	return true;
}

bool
image_shape_like(struct image *image, const struct image *model, struct error *err)
{
	if (!image_resize(image, model->width, model->height, model->channels, model->type, err))
		return false;
	image->maxval = model->maxval;
	image->tag = model->tag;
	return true;
}

void
image_free(struct image *image)
{
	free(image->samples);
	list_free(&image->geometry);
	buffer_free(&image->profile);
	*image = (struct image){0};
}

struct image
image_with_geometry(const struct image *picture, const struct image *frame)
{
	struct image joined = *picture;

	joined.geometry = frame->geometry;
	joined.has_backdrop = frame->has_backdrop;
	return joined;
}

const char *
image_space(const struct image *image)
{
	if (*image->tag.space)
		return image->tag.space;
	return image->type == SAMPLE_FLOAT ? "linear" : "srgb";
}

bool
image_same_space(const struct image *a, const struct image *b)
{
	return strcmp(image_space(a), image_space(b)) == 0 &&
	       strcmp(a->tag.curve, b->tag.curve) == 0;
}

/* The spaces srgb and linear share their primaries, and each is named after its own curve. */
static bool
is_rec709_under(const struct image *image, const char *curve)
{
	const char *space = image_space(image);

	return (words_equal(space, "srgb") || words_equal(space, "linear")) &&
	       words_equal(*image->tag.curve ? image->tag.curve : space, curve);
}

bool
image_is_srgb(const struct image *image)
{
	return is_rec709_under(image, "srgb");
}

bool
image_is_linear(const struct image *image)
{
	return is_rec709_under(image, "linear");
}

static bool
holds(const struct buffer *bytes, const char *part, size_t length)
{
	for (size_t at = 0; at + length <= bytes->length; at++)
		if (memcmp(bytes->bytes + at, part, length) == 0)
			return true;
	return false;
}

/* Newer profiles spell their names in UTF-16. */
bool
image_has_foreign_profile(const struct image *image)
{
	return image->profile.length > 0 && image_has_color(image) && image_is_srgb(image) &&
	       !holds(&image->profile, "sRGB", 4) && !holds(&image->profile, "s\0R\0G\0B", 7);
}

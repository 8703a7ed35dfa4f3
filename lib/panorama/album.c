#include "panorama/album.h"

#include <string.h>

bool
album_add(struct album *album, const struct image *image, struct error *err)
{
	const struct album_page page = {{.width = image->width,
	                                 .height = image->height,
	                                 .channels = image->channels,
	                                 .type = image->type,
	                                 .maxval = image->maxval,
	                                 .tag = image->tag,
	                                 .has_backdrop = image->has_backdrop},
	                                spool_size(&album->spool)};

	if (album->pages.count == 0 && image->profile.length > 0)
		buffer_add(&album->profile, image->profile.bytes, image->profile.length);
	return buffer_check(&album->profile, err) && list_push(&album->pages, page, err) &&
	       spool_add(&album->spool, image->samples, image_size(image), err);
}

bool
album_fetch(const struct album *album, size_t page, struct image *image, struct error *err)
{
	const struct image *shape = &album->pages.items[page].shape;

	if (!image_resize(image, shape->width, shape->height, shape->channels, shape->type, err))
		return false;
	image->maxval = shape->maxval;
	image->tag = shape->tag;
	image->has_backdrop = shape->has_backdrop;
	return spool_read(&album->spool, album->pages.items[page].offset, image->samples,
	                  image_size(image), err);
}

bool
album_check_alike(const struct album *album, const struct image *image, struct error *err)
{
	const struct image *first = album->pages.count ? &album->pages.items[0].shape : image;

	return image_same_space(first, image) ||
	       error_set(err,
	                 "its colour space or curve is not that of the first picture; colorconv "
	                 "can make them alike");
}

bool
album_shape(const struct album *album, struct image *image, int width, int height, bool has_alpha,
            struct error *err)
{
	const struct image *deepest = &album->pages.items[0].shape;
	bool has_color = false;

	for (size_t i = 0; i < album->pages.count; i++) {
		const struct image *shape = &album->pages.items[i].shape;

		has_color |= image_has_color(shape);
		has_alpha |= image_is_transparent(shape);
		if (shape->type > deepest->type)
			deepest = shape;
	}
	image->tag = deepest->tag;
	if (image->profile.length == 0 && album->profile.length > 0)
		buffer_add(&image->profile, album->profile.bytes, album->profile.length);
	return buffer_check(&image->profile, err) &&
	       image_resize(image, width, height, (has_color ? 3 : 1) + has_alpha, deepest->type,
	                    err);
}

void
album_free(struct album *album)
{
	spool_free(&album->spool);
	buffer_free(&album->profile);
	list_free(&album->pages);
}

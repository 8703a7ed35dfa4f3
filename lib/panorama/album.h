/* Pictures set aside, so that memory need hold only those in use. */
#pragma once

#include "base/spool.h"
#include "image/image.h"

struct album_page {
	struct image shape; /* without samples, geometry or profile */
	size_t offset;
};

/* Empty when zeroed. */
struct album {
	struct spool spool;
	LIST(struct album_page) pages;
	struct buffer profile; /* of the first page */
};

bool album_add(struct album *album, const struct image *image, struct error *err);

/* Replaces the image, reusing its memory. */
bool album_fetch(const struct album *album, size_t page, struct image *image, struct error *err);

/* Fails unless the image's numbers mean what those on the first page do. */
bool album_check_alike(const struct album *album, const struct image *image, struct error *err);

/* Gives an image a size, the album's colour space, and a pixel that loses nothing of any page. */
bool album_shape(const struct album *album, struct image *image, int width, int height,
                 bool has_alpha, struct error *err);

void album_free(struct album *album);

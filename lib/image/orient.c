#include "image/orient.h"

#include <stdlib.h>
#include <string.h>

#include "image/tag_camera.h"

static void
copy_pixels(const struct image *stored, struct orientation orientation, struct image *upright)
{
	const size_t size = (size_t)stored->channels * sample_size(stored->type);
	char *to = upright->samples;

	for (int y = 0; y < upright->height; y++) {
		const int down = orientation.from_bottom ? upright->height - 1 - y : y;

		for (int x = 0; x < upright->width; x++, to += size) {
			const int across = orientation.from_right ? upright->width - 1 - x : x;
			const char *row = image_row(stored, orientation.transposed ? across : down);

			memcpy(to, row + size * (size_t)(orientation.transposed ? down : across),
			       size);
		}
	}
}

bool
image_orient(struct image *image, struct orientation orientation, struct error *err)
{
	const int width = orientation.transposed ? image->height : image->width;
	const int height = orientation.transposed ? image->width : image->height;
	struct image upright = {.tag = image->tag, .focal = image->focal};

	if (!orientation.transposed && !orientation.from_right && !orientation.from_bottom)
		return true;
	if (!image_resize(&upright, width, height, image->channels, image->type, err))
		return false;
	image_tag_drop_camera(&upright.tag);
	upright.maxval = image->maxval;
	copy_pixels(image, orientation, &upright);
	upright.profile = image->profile;
	upright.profile_is_broken = image->profile_is_broken;
	free(image->samples);
	list_free(&image->geometry);
	*image = upright;
	return true;
}

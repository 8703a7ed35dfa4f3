#include "panorama/crop.h"

#include <string.h>

struct window {
	int left, top, width, height;
};

static void
keep_larger(struct window *best, struct window other)
{
	if ((long)other.width * other.height > (long)best->width * best->height)
		*best = other;
}

/* Those that end at this row, given how far up each column is filled. The last height is 0. */
static void
try_row(struct window *best, const int *heights, int *stack, int width, int y, bool wraps)
{
	for (int x = 0, depth = 0; x <= width; stack[depth++] = x++)
		while (depth > 0 && heights[stack[depth - 1]] >= heights[x]) {
			const int height = heights[stack[--depth]],
				  left = depth ? stack[depth - 1] + 1 : 0;

			if (!wraps || x - left == width)
				keep_larger(best, (struct window){left, y + 1 - height, x - left,
				                                  height});
		}
}

static bool
find_window(struct window *best, const struct image *picture, const uint16_t *weights, bool wraps,
            struct error *err)
{
	const size_t room = (size_t)picture->width + 1;
	int *heights = memory_new(2 * room, sizeof(int), err);

	if (!heights)
		return false;
	for (int y = 0; y < picture->height; y++) {
		for (int x = 0; x < picture->width; x++)
			heights[x] = *weights++ ? heights[x] + 1 : 0;
		try_row(best, heights, heights + room, picture->width, y, wraps);
	}
	free(heights);

	/* The outermost pixels may be only partly covered. */
	*best = (struct window){best->left + !wraps, best->top + 1, best->width - 2 * !wraps,
	                        best->height - 2};
	return (best->width > 0 && best->height > 0) ||
	       error_set(err, "--crop would leave nothing");
}

bool
crop_cylinder(struct image *picture, struct vista *vista, const uint16_t *weights,
              struct error *err)
{
	const size_t pixel = (size_t)picture->channels * sample_size(picture->type);
	struct camera camera = vista->projector.camera;
	struct window kept = {0};

	if (!find_window(&kept, picture, weights, vista_wraps(vista), err))
		return false;
	for (size_t y = 0; y < (size_t)kept.height; y++)
		memmove((char *)picture->samples + y * (size_t)kept.width * pixel,
		        (char *)image_row(picture, kept.top + (int)y) + (size_t)kept.left * pixel,
		        (size_t)kept.width * pixel);
	const double moved =
		(kept.left + (kept.width - picture->width) / 2.0) * camera.span / picture->width;

	camera.rotation = quat_mul(camera.rotation, quat_about(vec3_axis(1), -moved));
	camera.span *= (double)kept.width / picture->width;
	vista->heading -= moved;
	vista->horizon += (picture->height - kept.height) / 2.0 - kept.top;
	vista->projector = projector_make(&camera, kept.width, kept.height);
	picture->width = kept.width;
	picture->height = kept.height;
	return true;
}

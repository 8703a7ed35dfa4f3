#include "panorama/photo.h"

#include <string.h>

#include "plane/channels.h"
#include "plane/filter.h"

/* The longest sides, in working pixels and in cells. */
enum { MOST_PIXELS = 800, MOST_CELLS = 256, RUN = 1024 };

struct photo_scale
photo_scale_for(const struct image *image)
{
	const int side = greater_int(image->width, image->height);
	struct photo_scale scale = {.reduction = (side + MOST_PIXELS - 1) / MOST_PIXELS};

	while (side / scale.reduction >> scale.halvings > MOST_CELLS)
		scale.halvings++;
	return scale;
}

struct reducing {
	const struct image *image;
	int reduction;
	const struct plane *colors, *grey;
};

/* The mean of each square, for so many from x, y on. */
static void
average_squares(const struct reducing *job, int x, int y, int count, rgba *means)
{
	const struct image *image = job->image;
	const int across = lesser_int(job->reduction, image->width);
	const int down = lesser_int(job->reduction, image->height);
	rgba run[RUN];

	memset(means, 0, (size_t)count * sizeof *means);
	for (int row = 0; row < down; row++) {
		SIMD_PICK(rgba_load)(run, image, x * across, y * down + row, count * across);
		for (int i = 0; i < count; i++) {
			rgba sum = {0};

			for (int j = 0; j < across; j++)
				sum += run[i * across + j];
			means[i] += sum * (1 / (float)(across * down));
		}
	}
}

/* Linear light is given a curve, so that the shadows count and the sun does not count alone. */
static float
grey_of(rgba color, bool is_linear)
{
	const float luma = LUMA_OF(color[0], color[1], color[2]);

	return is_linear ? 0.2f * logf(1 + 100 * greater(luma, 0.0f)) : luma;
}

static void
reduce_row(const void *context, int y)
{
	const struct reducing *job = context;
	const int width = job->grey->width, most = RUN / job->reduction;
	rgba means[RUN];

	for (int x = 0; x < width; x += most) {
		const int count = lesser_int(width - x, most);

		average_squares(job, x, y, count, means);
		for (int i = 0; i < count; i++) {
			for (int channel = 0; channel < 4; channel++)
				plane_row(&job->colors[channel], y)[x + i] = means[i][channel];
			plane_row(job->grey, y)[x + i] =
				grey_of(means[i], job->image->type == SAMPLE_FLOAT);
		}
	}
}

static bool
shrink(struct plane *plane, int halvings, int threads, struct error *err)
{
	plane_pad(plane);
	for (int i = 0; i < halvings; i++) {
		struct plane half = {0};
		const bool is_done = plane_halve(&half, plane, threads, err);

		plane_swap(&half, plane);
		planes_free(&half, 1);
		if (!is_done)
			return false;
	}
	return true;
}

bool
photo_study(struct photo *photo, const struct image *image, struct photo_scale scale, int threads,
            struct error *err)
{
	struct plane sharp = {0};

	photo->width = (double)image->width / scale.reduction;
	photo->height = (double)image->height / scale.reduction;
	photo->cells_per_pixel = 1 / (float)(1 << scale.halvings);
	photo->white = image->type == SAMPLE_FLOAT ? INFINITY : 0.96f;
	const int width = (int)fmax(photo->width, 1), height = (int)fmax(photo->height, 1);
	bool is_done = planes_resize(&sharp, 1, width, height, err) &&
	               planes_resize(photo->cells, 4, width, height, err);

	if (is_done) {
		each_row(threads, height, reduce_row,
		         &(struct reducing){image, scale.reduction, photo->cells, &sharp});
		plane_pad(&sharp);
	}
	for (int i = 0; is_done && i < 4; i++)
		is_done = shrink(&photo->cells[i], scale.halvings, threads, err);
	is_done = is_done && plane_blur(&photo->grey, &sharp, 1, threads, err) &&
	          photo_find_corners(photo, &sharp, threads, err);
	planes_free(&sharp, 1);
	return is_done;
}

void
photo_free(struct photo *photo)
{
	planes_free(&photo->grey, 1);
	planes_free(photo->cells, 4);
	list_free(&photo->corners);
}

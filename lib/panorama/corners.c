/* Corners after Shi and Tomasi (1994), with looks after Brown, Szeliski and Winder (2005). */
#include "panorama/photo.h"
#include "plane/filter.h"

enum {
	SQUARES = 1000,
	LEAST_SQUARE = 6,
	MARGIN = PHOTO_PATCH / 2 + 1,
	LOOK_SIDE = 8,
	LOOK_STEP = 3
};

/* The deviation of white noise, from the lower quartile of what blurring takes away. */
static float
measure_noise(const struct plane *sharp, const struct plane *blurred)
{
	enum { BINS = 1024, PER_UNIT = 8192 };
	long counts[BINS] = {0}, total = 0;
	int bin = 0;

	for (int y = 0; y < sharp->height; y += 2)
		for (int x = 0; x < sharp->width; x += 2) {
			const float size =
				fabsf(plane_row(sharp, y)[x] - plane_row(blurred, y)[x]) * PER_UNIT;

			counts[(int)lesser(size, BINS - 1.0f)]++;
			total++;
		}
	for (long below = counts[0]; 4 * below < total; below += counts[bin])
		bin++;
	return (float)bin * (3.6f / PER_UNIT);
}

struct slopes {
	const struct plane *grey;
	struct plane products[3], means[3]; /* xx, xy and yy */
};

static void
multiply_row(const void *context, int y)
{
	const struct slopes *job = context;
	const float *grey = plane_row(job->grey, y);
	const ptrdiff_t stride = job->grey->stride;
	float *xx = plane_row(&job->products[0], y), *xy = plane_row(&job->products[1], y),
	      *yy = plane_row(&job->products[2], y);

	for (int x = 0; x < job->grey->width; x++) {
		const float across = (grey[x + 1] - grey[x - 1]) / 2,
			    down = (grey[x + stride] - grey[x - stride]) / 2;

		xx[x] = across * across;
		xy[x] = across * down;
		yy[x] = down * down;
	}
}

/* In place of the first mean. */
static void
rate_row(const void *context, int y)
{
	const struct slopes *job = context;
	float *xx = plane_row(&job->means[0], y);
	const float *xy = plane_row(&job->means[1], y), *yy = plane_row(&job->means[2], y);

	for (int x = 0; x < job->grey->width; x++)
		xx[x] = photo_firmness(xx[x], xy[x], yy[x]);
}

static bool
is_peak(const float *at, ptrdiff_t stride)
{
	for (ptrdiff_t y = -1; y <= 1; y++)
		for (ptrdiff_t x = -1; x <= 1; x++)
			if (at[y * stride + x] > *at)
				return false;
	return true;
}

/* The strongest peak over `least` in the square that starts at the corner's place. */
static bool
find_peak(const struct plane *strength, int side, float least, struct corner *corner)
{
	const int left = corner->x, top = corner->y;
	float best = least;

	for (int y = top; y < top + side && y < strength->height - MARGIN; y++)
		for (int x = left; x < left + side && x < strength->width - MARGIN; x++) {
			const float *at = plane_row(strength, y) + x;

			if (*at > best && is_peak(at, strength->stride)) {
				best = *at;
				corner->x = x;
				corner->y = y;
			}
		}
	return best > least;
}

static void
describe(struct corner *corner, const struct plane *soft)
{
	const int reach = (LOOK_SIDE - 1) * LOOK_STEP / 2;
	float mean = 0, square = 1e-12f;

	for (int i = 0; i < PHOTO_LOOK; i++) {
		const float *row = plane_row(soft, corner->y - reach + i / LOOK_SIDE * LOOK_STEP);

		corner->look[i] = row[corner->x - reach + i % LOOK_SIDE * LOOK_STEP];
		mean += corner->look[i] / PHOTO_LOOK;
	}
	for (int i = 0; i < PHOTO_LOOK; i++) {
		corner->look[i] -= mean;
		square += corner->look[i] * corner->look[i];
	}
	for (int i = 0; i < PHOTO_LOOK; i++)
		corner->look[i] /= sqrtf(square);
}

static bool
pick_corners(struct photo *photo, const struct plane *strength, const struct plane *soft,
             float noise, struct error *err)
{
	const int side = (int)fmax(sqrt(photo->width * photo->height / SQUARES), LEAST_SQUARE);
	const float least = 0.05f * noise * noise + 2e-7f;

	for (int y = MARGIN; y < strength->height - MARGIN; y += side)
		for (int x = MARGIN; x < strength->width - MARGIN; x += side) {
			struct corner corner = {.x = x, .y = y};

			if (!find_peak(strength, side, least, &corner))
				continue;
			describe(&corner, soft);
			if (!list_push(&photo->corners, corner, err))
				return false;
		}
	return true;
}

bool
photo_find_corners(struct photo *photo, const struct plane *sharp, int threads, struct error *err)
{
	struct slopes slopes = {.grey = &photo->grey};
	struct plane *soft = &slopes.products[0];
	bool is_done = planes_resize(slopes.products, 3, sharp->width, sharp->height, err);

	if (is_done)
		each_row(threads, sharp->height, multiply_row, &slopes);
	for (int i = 0; is_done && i < 3; i++) {
		plane_pad(&slopes.products[i]);
		is_done = plane_blur(&slopes.means[i], &slopes.products[i], 2, threads, err);
	}
	if (is_done)
		each_row(threads, sharp->height, rate_row, &slopes);
	is_done = is_done && plane_blur(soft, &photo->grey, 1.3f, threads, err) &&
	          pick_corners(photo, &slopes.means[0], soft, measure_noise(sharp, &photo->grey),
	                       err);
	planes_free(slopes.products, 3);
	planes_free(slopes.means, 3);
	return is_done;
}

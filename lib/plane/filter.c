#include "plane/filter.h"

#include <math.h>

#include "math/least.h"

/* Halving and enlarging again blur by a variance of 3/4 each, in the larger plane's pixels. */
static bool
blur_smaller(struct plane *to, const struct plane *from, float sigma, int threads,
             struct error *err)
{
	struct plane small[2] = {0};
	const bool is_done =
		plane_halve(&small[0], from, threads, err) &&
		plane_blur(&small[1], &small[0], sqrtf(sigma * sigma - 1.5f) / 2, threads, err) &&
		plane_enlarge(to, &small[1], 1, from->width, from->height, threads, err);

	planes_free(small, 2);
	return is_done;
}

bool
plane_blur(struct plane *to, const struct plane *from, float sigma, int threads, struct error *err)
{
	float weights[PLANE_BORDER + 1] = {1}, sum = 1;

	if (sigma > PLANE_WIDEST_BLUR)
		return blur_smaller(to, from, sigma, threads, err);
	const int reach = (int)(3 * sigma + 0.4f);

	for (int i = 1; i <= reach; i++) {
		weights[i] = expf(-(float)(i * i) / (2 * sigma * sigma));
		sum += 2 * weights[i];
	}
	for (int i = 0; i <= reach; i++)
		weights[i] /= sum;
	return plane_convolve(to, from, weights, reach, threads, err);
}

void
plane_median(const struct plane *to, const struct plane *from)
{
	for (int y = 0; y < from->height; y++)
		for (int x = 0; x < from->width; x++) {
			const float *at = plane_row(from, y) + x, *up = at - from->stride,
				    *down = at + from->stride;

			plane_row(to, y)[x] =
				middle_float(middle_float(up[-1], up[0], up[1]),
			                     middle_float(at[-1], at[0], at[1]),
			                     middle_float(down[-1], down[0], down[1]));
		}
	plane_pad(to);
}

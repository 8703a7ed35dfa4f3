/*
 * Planes against brute force, at awkward sizes and at each level of vector instructions. The
 * inline sampling is tried at the level that this file is compiled for, and at the others by way of
 * plane_enlarge.
 */
#include "support.h"

#include "plane/channels.h"
#include "plane/filter.h"
#include "plane/sample.h"

enum { THREADS = 2 };

#define ROUNDING 1e-5

typedef void check(const struct plane *from, struct plane *to, struct error *err);

/* The pixel, or the nearest to it, without reading the border. */
static double
at(const struct plane *plane, int x, int y)
{
	x = x < 0 ? 0 : x < plane->width ? x : plane->width - 1;
	y = y < 0 ? 0 : y < plane->height ? y : plane->height - 1;
	return plane_row(plane, y)[x];
}

static double
between(const struct plane *plane, double x, double y)
{
	const int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);
	const double u = x - 0.5 - left, v = y - 0.5 - top;

	return (at(plane, left, top) * (1 - u) + at(plane, left + 1, top) * u) * (1 - v) +
	       (at(plane, left, top + 1) * (1 - u) + at(plane, left + 1, top + 1) * u) * v;
}

/* The same weights across and down, from this pixel on. */
static double
weighed(const struct plane *plane, int left, int top, const double *weights, int count)
{
	double sum = 0;

	for (int j = 0; j < count; j++)
		for (int i = 0; i < count; i++)
			sum += weights[i] * weights[j] * at(plane, left + i, top + j);
	return sum;
}

static void
assert_shape(const struct plane *plane, int width, int height)
{
	int wrong = 0;

	assert_int_equal(plane->width, width);
	assert_int_equal(plane->height, height);
	for (int y = -PLANE_BORDER; y < height + PLANE_BORDER; y++)
		for (int x = -PLANE_BORDER; x < plane->stride - PLANE_BORDER; x++)
			wrong += plane_row(plane, y)[x] != at(plane, x, y);
	assert_int_equal(wrong, 0);
}

/* The planes are reused from large to small and back, as in a stream that changes size. */
static void
try_everywhere(check *run)
{
	static const char *const levels[] = {"baseline", "avx2", "avx512"};
	static const int sizes[][2] = {{1, 1}, {17, 3}, {513, 2}, {1030, 40}, {2, 35}, {18, 1}};
	struct plane planes[2] = {0};
	struct error err = {0};
	uint64_t seed = 1;

	for (size_t level = 0; level < COUNT_OF(levels); level++)
		for (size_t i = 0; i < COUNT_OF(sizes); i++) {
			setenv("PEGBAR_SIMD", levels[level], 1);
			assert_true(planes_resize(planes, 2, sizes[i][0], sizes[i][1], &err));
			plane_fill(&planes[1], NAN);
			for (int y = 0; y < planes->height; y++)
				for (int x = 0; x < planes->width; x++)
					plane_row(planes, y)[x] =
						(float)random_between(&seed, 0, 1);
			plane_pad(planes);
			run(&planes[0], &planes[1], &err);
		}
	unsetenv("PEGBAR_SIMD");
	planes_free(planes, 2);
}

/* Wide kernels are tried on the first and last rows and a few between. */
static void
assert_filtered(const struct plane *from, const struct plane *to, const double *weights, int reach,
                double tolerance)
{
	assert_shape(to, from->width, from->height);
	for (int y = 0; y<to->height; y += reach> 2 && to->height > 13 ? 13 : 1)
		for (int x = 0; x < to->width; x++)
			assert_near(at(to, x, y),
			            weighed(from, x - reach, y - reach, weights, 2 * reach + 1),
			            tolerance);
}

static void
check_convolve(const struct plane *from, struct plane *to, struct error *err)
{
	static const int reaches[] = {0, 1, 5, PLANE_BORDER};
	float half[PLANE_BORDER + 1];
	double whole[2 * PLANE_BORDER + 1];
	uint64_t seed = 2;

	for (size_t k = 0; k < COUNT_OF(reaches); k++) {
		const int reach = reaches[k];

		for (int i = 0; i <= reach; i++)
			whole[reach - i] = whole[reach + i] = half[i] =
				(float)random_between(&seed, -0.2, 0.2);
		assert_true(plane_convolve(to, from, half, reach, THREADS, err));
		assert_filtered(from, to, whole, reach, ROUNDING);
	}
}

static void
check_halve(const struct plane *from, struct plane *to, struct error *err)
{
	static const double weights[] = {0.125, 0.375, 0.375, 0.125};

	assert_true(plane_halve(to, from, THREADS, err));
	assert_shape(to, (from->width + 1) / 2, (from->height + 1) / 2);
	for (int y = 0; y < to->height; y++)
		for (int x = 0; x < to->width; x++)
			assert_near(at(to, x, y), weighed(from, 2 * x - 1, 2 * y - 1, weights, 4),
			            ROUNDING);
}

static void
check_enlarge(const struct plane *from, struct plane *to, struct error *err)
{
	for (int halvings = 0; halvings <= (from->height < 4 ? 4 : 1); halvings++) {
		const int factor = 1 << halvings, width = from->width * factor - halvings,
			  height = from->height * factor - halvings / 2;

		assert_true(plane_enlarge(to, from, halvings, width, height, THREADS, err));
		assert_shape(to, width, height);
		for (int y = 0; y < height; y++)
			for (int x = 0; x < width; x++)
				assert_near(at(to, x, y),
				            between(from, (x + 0.5) / factor, (y + 0.5) / factor),
				            ROUNDING);
	}
}

static void
check_small_blur(const struct plane *from, struct plane *to, struct error *err)
{
	static const float sigmas[] = {0.1f, 0.7f, 2, PLANE_WIDEST_BLUR};
	double weights[8 * PLANE_BORDER] = {0};

	for (size_t k = 0; k < COUNT_OF(sigmas); k++) {
		const int reach = (int)ceilf(4 * sigmas[k]);
		double sum = 0;

		for (int i = -reach; i <= reach; i++)
			sum += weights[reach + i] = exp(-0.5 * i * i / sigmas[k] / sigmas[k]);
		for (int i = 0; i <= 2 * reach; i++)
			weights[i] /= sum;
		assert_true(plane_blur(to, from, sigmas[k], THREADS, err));
		assert_filtered(from, to, weights, reach, 0.003);
	}
}

/* What a Gaussian makes of a step up at the edge between two pixels. */
static double
blurred_step(int x, int edge, double sigma)
{
	return edge > 0 ? erfc((edge - x - 0.5) / sigma / sqrt(2)) / 2 : 1;
}

/* The outermost pixels of a smaller plane are enlarged flat, so the rim is less exact. */
static double
rim_tolerance(const struct plane *plane, int x, int y, double sigma)
{
	return fmin(fmin(x, plane->width - 1 - x), fmin(y, plane->height - 1 - y)) < sigma / 4
	               ? 0.02
	               : 0.003;
}

static void
check_large_blur(const struct plane *from, struct plane *to, struct error *err)
{
	static const float sigmas[] = {5.4f, 11, 30, 3000};

	for (size_t k = 0; k < COUNT_OF(sigmas); k++) {
		const int left = (float)from->width > 3 * sigmas[k] ? from->width / 2 : 0,
			  top = (float)from->height > 3 * sigmas[k] ? from->height / 2 : 0;

		for (int y = 0; y < from->height; y++)
			for (int x = 0; x < from->width; x++)
				plane_row(from, y)[x] = (float)(x >= left && y >= top);
		plane_pad(from);
		assert_true(plane_blur(to, from, sigmas[k], THREADS, err));
		assert_shape(to, from->width, from->height);
		for (int y = 0; y < to->height; y++)
			for (int x = 0; x < to->width; x++)
				assert_near(at(to, x, y),
				            blurred_step(x, left, sigmas[k]) *
				                    blurred_step(y, top, sigmas[k]),
				            rim_tolerance(to, x, y, sigmas[k]));
	}
}

/* Every other vector is a run along a row, and some places lie outside. */
static void
check_taps(const struct plane *from, struct plane *to, struct error *err)
{
	uint64_t seed = 3;

	(void)to;
	(void)err;
	for (int trial = 0; trial < 400; trial++) {
		floats x = {0}, y = {0};

		for (int i = 0; i < LANES; i++) {
			const bool follows = i > 0 && trial % 2;

			x[i] = follows ? x[0] + (float)i
			               : (float)random_between(&seed, -3, from->width + 3);
			y[i] = follows ? y[0] : (float)random_between(&seed, -3, from->height + 3);
		}
		const struct taps taps = plane_taps(from, x, y);
		const floats gathered = plane_gather(from, &taps);

		for (int i = 0; i < LANES; i++) {
			assert_near(gathered[i], between(from, x[i], y[i]), ROUNDING);
			assert_near(plane_sample(from, x[i], y[i]), between(from, x[i], y[i]),
			            ROUNDING);
			assert_near(plane_pick(from, x[i], y[i]),
			            at(from, (int)floorf(x[i]), (int)floorf(y[i])), 0);
		}
	}
	assert_near(plane_sample(from, NAN, -INFINITY), at(from, 0, 0), 0);
}

static void
assert_round_trip(const struct image *image, struct error *err)
{
	struct plane planes[4] = {0};
	struct image back = {0};
	size_t index = 0;

	assert_true(planes_from_image(planes, image->channels, image, THREADS, err));
	for (int y = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++)
			for (int c = 0; c < image->channels; c++)
				assert_near(at(&planes[c], x, y), image_sample(image, index++),
				            2e-7);
	assert_shape(&planes[image->channels - 1], image->width, image->height);
	assert_true(image_shape_like(&back, image, err));
	planes_to_image(&back, planes, image->channels, THREADS);
	assert_memory_equal(back.samples, image->samples, image_size(image));
	planes_free(planes, 4);
	image_free(&back);
}

static void
check_channels(const struct plane *from, struct plane *to, struct error *err)
{
	static const struct {
		enum sample_type type;
		unsigned maxval;
	} depths[] = {{SAMPLE_U8, 255},
	              {SAMPLE_U8, 7},
	              {SAMPLE_U16, 65535},
	              {SAMPLE_U16, 1000},
	              {SAMPLE_FLOAT, 0}};
	struct image image = {0};
	uint64_t seed = 4;

	(void)to;
	for (size_t k = 0; k < COUNT_OF(depths); k++)
		for (int channels = 1; channels <= 4; channels++) {
			assert_true(image_resize(&image, from->width, from->height, channels,
			                         depths[k].type, err));
			image.maxval = depths[k].maxval;
			for (size_t i = 0; i < image_sample_count(&image); i++)
				image_set_sample(&image, i, random_between(&seed, -0.1, 1.1));
			assert_round_trip(&image, err);
		}
	image_free(&image);
}

static void
check_clipping(const struct plane *from, struct plane *to, struct error *err)
{
	struct plane planes[3] = {0};
	struct image image = {0};

	assert_true(planes_resize(planes, 3, from->width, from->height, err));
	plane_fill(&planes[0], 7);
	plane_fill(&planes[1], -7);
	plane_fill(&planes[2], NAN);
	assert_true(image_resize(&image, from->width, from->height, 3, SAMPLE_U8, err));
	planes_to_image(&image, planes, 3, THREADS);
	for (size_t i = 0; i < image_sample_count(&image); i++)
		assert_int_equal(image_code(&image, i), i % 3 ? 0 : 255);
	assert_true(image_resize(&image, 1, 1, 1, SAMPLE_FLOAT, err));
	image_set_sample(&image, 0, INFINITY);
	assert_true(planes_from_image(to, 1, &image, THREADS, err));
	assert_near(at(to, 0, 0), 0, 0);
	planes_free(planes, 3);
	image_free(&image);
}

static void
convolution_is_the_sum_of_products(void **state)
{
	(void)state;
	try_everywhere(check_convolve);
}

static void
halving_takes_the_kernel_1_3_3_1(void **state)
{
	(void)state;
	try_everywhere(check_halve);
}

static void
enlarging_is_bilinear(void **state)
{
	(void)state;
	try_everywhere(check_enlarge);
}

static void
a_small_blur_is_a_gaussian(void **state)
{
	(void)state;
	try_everywhere(check_small_blur);
}

static void
a_large_blur_turns_a_step_into_the_error_function(void **state)
{
	(void)state;
	try_everywhere(check_large_blur);
}

static void
taps_are_bilinear(void **state)
{
	(void)state;
	try_everywhere(check_taps);
}

static void
channels_come_back_unchanged(void **state)
{
	(void)state;
	try_everywhere(check_channels);
}

static void
what_is_out_of_range_is_clipped(void **state)
{
	(void)state;
	try_everywhere(check_clipping);
}

int
main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(convolution_is_the_sum_of_products),
		cmocka_unit_test(halving_takes_the_kernel_1_3_3_1),
		cmocka_unit_test(enlarging_is_bilinear),
		cmocka_unit_test(a_small_blur_is_a_gaussian),
		cmocka_unit_test(a_large_blur_turns_a_step_into_the_error_function),
		cmocka_unit_test(taps_are_bilinear),
		cmocka_unit_test(channels_come_back_unchanged),
		cmocka_unit_test(what_is_out_of_range_is_clipped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The denoiser, on made-up estimates whose true picture is known. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "render/denoise.h"
#include "support.h"

enum { WIDTH = 75, HEIGHT = 50, PIXELS = WIDTH * HEIGHT };

typedef float picture[PIXELS][4];

/* The left 60 columns are a checked wall with a shadow on it, and the rest is a glowing sky. */
enum { SHADOW_EDGE = 30, SKY = 60 };

static float
coverage_at(int x)
{
	return x < SKY ? 1 : x == SKY ? 0.5f : 0;
}

static float
albedo_at(int x, int y)
{
	return coverage_at(x) * ((x / 3 + y / 3) % 2 ? 0.8f : 0.3f);
}

static float
light_at(int x, int y)
{
	return (x < SHADOW_EDGE ? 0.2f : 1) * (1 + (float)y / HEIGHT);
}

static float
glow_at(int x, int y)
{
	return (1 - coverage_at(x)) * (float)(y % 3);
}

static float
truth_at(int x, int y)
{
	return albedo_at(x, y) * light_at(x, y) + glow_at(x, y);
}

/* From -1 to 1. */
static float
chance(uint64_t *state)
{
	*state = *state * 6364136223846793005U + 1442695040888963407U;
	return (float)(*state >> 40) * 0x1p-23f - 1;
}

/* The light in each half is out by up to this share. */
static struct estimate
make_estimate(int samples, float noise)
{
	struct estimate estimate;
	uint64_t state = 1;

	assert_true(estimate_open(&estimate, WIDTH, HEIGHT, true, &(struct error){0}));
	for (int i = 0; i < PIXELS; i++) {
		const int x = i % WIDTH, y = i / WIDTH;
		const float albedo = albedo_at(x, y), glow = glow_at(x, y), cover = coverage_at(x);
		float color = 0;

		estimate.counts[i] = samples;
		for (int half = 0; half < 2; half++) {
			if (half < samples)
				color = glow +
				        albedo * light_at(x, y) * (1 + noise * chance(&state));
			memcpy(estimate.halves[half][i], (float[]){color, color, color, cover},
			       sizeof(float[4]));
			estimate.guides[half][i] = (struct guide){{albedo, albedo, albedo},
			                                          {0, 0, cover},
			                                          {glow, glow, glow},
			                                          5 * cover,
			                                          0};
		}
	}
	return estimate;
}

static void
clean(const struct estimate *estimate, picture result, int threads)
{
	assert_true(denoise(estimate, false, result[0], 4, threads, &(struct error){0}));
}

static void
average(const struct estimate *estimate, picture result)
{
	for (int i = 0; i < PIXELS; i++)
		for (int channel = 0; channel < 4; channel++)
			result[i][channel] = (estimate->halves[0][i][channel] +
			                      estimate->halves[1][i][channel]) /
			                     2;
}

/* The root of the mean squared error in these columns. */
static double
error_of(picture result, int left, int right)
{
	double sum = 0;

	for (int y = 0; y < HEIGHT; y++)
		for (int x = left; x < right; x++)
			sum += pow(result[y * WIDTH + x][0] - truth_at(x, y), 2);
	return sqrt(sum / (HEIGHT * (right - left)));
}

static double
total_of(picture result, int channel)
{
	double sum = 0;

	for (int i = 0; i < PIXELS; i++)
		sum += result[i][channel];
	return sum;
}

static void
noise_goes_and_detail_stays(void **state)
{
	static picture raw, result;
	struct estimate estimate = make_estimate(16, 0.4f);

	(void)state;
	average(&estimate, raw);
	clean(&estimate, result, 1);
	assert_true(error_of(result, 0, SKY) < error_of(raw, 0, SKY) / 4);
	assert_true(error_of(result, SHADOW_EDGE - 1, SHADOW_EDGE + 1) <
	            error_of(raw, SHADOW_EDGE - 1, SHADOW_EDGE + 1) / 1.5);
	assert_true(error_of(result, SKY, SKY + 1) < error_of(raw, SKY, SKY + 1) / 1.5);
	assert_true(error_of(result, SKY + 1, WIDTH) < 1e-4);
	assert_true(fabs(total_of(result, 0) / total_of(raw, 0) - 1) < 1e-4);
	for (int i = 0; i < PIXELS; i++)
		assert_true(result[i][3] == raw[i][3]);
	estimate_free(&estimate);
}

static void
less_noise_means_less_change(void **state)
{
	static const float levels[] = {0.1f, 0.01f, 0.001f, 0};
	static picture result;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(levels); i++) {
		struct estimate estimate = make_estimate(16, levels[i]);

		clean(&estimate, result, 1);
		assert_true(error_of(result, 0, WIDTH) < 0.15 * levels[i] + 1e-6);
		estimate_free(&estimate);
	}
}

static void
one_sample_is_enough(void **state)
{
	static picture raw, result;
	struct estimate estimate = make_estimate(1, 1);

	(void)state;
	average(&estimate, raw);
	clean(&estimate, result, 1);
	assert_true(error_of(result, 0, WIDTH) < error_of(raw, 0, WIDTH) / 3);
	estimate_free(&estimate);
}

static void
a_firefly_is_spread_and_a_glint_stays(void **state)
{
	enum { FIREFLY = 10 * WIDTH + 45, GLINT = 40 * WIDTH + 10 };
	static picture raw, result;
	struct estimate estimate = make_estimate(16, 0.4f);

	(void)state;
	estimate.halves[0][FIREFLY][0] += 40;
	estimate.halves[1][GLINT][0] += 2000;
	estimate.halves[0][GLINT - 1][0] += 2000;
	average(&estimate, raw);
	clean(&estimate, result, 1);
	assert_true(fabs(total_of(result, 0) / total_of(raw, 0) - 1) < 1e-4);
	assert_true(result[FIREFLY][0] < 1.3 * truth_at(45, 10));
	assert_true(result[GLINT][0] > 990);
	assert_true(result[GLINT + 1][0] < 2 * truth_at(11, 40));
	estimate_free(&estimate);
}

static void
negative_colours_are_kept(void **state)
{
	static picture result;
	struct estimate estimate = make_estimate(16, 0.4f);

	(void)state;
	for (int i = 0; i < 2 * PIXELS; i++) {
		estimate.halves[i % 2][i / 2][2] *= -0.05f;
		estimate.guides[i % 2][i / 2].albedo[2] *= -0.05f;
		estimate.guides[i % 2][i / 2].glow[2] *= -0.05f;
	}
	clean(&estimate, result, 1);
	assert_true(fabs(total_of(result, 2) / total_of(result, 0) + 0.05) < 1e-4);
	estimate_free(&estimate);
}

/* In a blur, each sample of a grey between black and white sees only the one or the other. */
static void
noisy_guides_are_cleaned_too(void **state)
{
	static picture result;
	struct estimate estimate = make_estimate(16, 0);
	uint64_t seed = 2;
	double before = 0, after[2] = {0};

	(void)state;
	for (int i = 0; i < 2 * PIXELS; i++) {
		const float cover = 0.5f + 0.3f * chance(&seed);

		memcpy(estimate.halves[i % 2][i / 2], (float[]){cover, cover, cover, cover},
		       sizeof(float[4]));
		estimate.guides[i % 2][i / 2] =
			(struct guide){{cover, cover, cover}, {0, 0, cover}, {0}, cover, 0};
		before += pow(cover - 0.5, 2) / 4;
	}
	assert_true(denoise(&estimate, true, result[0], 4, 1, &(struct error){0}));
	for (int i = 0; i < PIXELS; i++) {
		after[0] += pow(result[i][0] - 0.5, 2);
		after[1] += pow(result[i][3] - 0.5, 2);
	}
	assert_true(after[0] < before / 8 && after[1] < before / 8);
	estimate_free(&estimate);
}

static void
a_small_change_makes_a_small_change(void **state)
{
	static picture before, after;
	struct estimate estimate = make_estimate(4, 1);
	uint64_t seed = 3;

	(void)state;
	clean(&estimate, before, 1);
	for (int i = 0; i < 2 * PIXELS; i++)
		estimate.halves[i % 2][i / 2][0] *= 1 + 1e-3f * chance(&seed);
	clean(&estimate, after, 1);
	for (int i = 0; i < PIXELS; i++)
		assert_true(fabsf(after[i][0] - before[i][0]) < 4e-3);
	clean(&estimate, before, 3);
	assert_memory_equal(before, after, sizeof before);
	estimate_free(&estimate);
}

static void
wild_numbers_and_tiny_pictures_stay_finite(void **state)
{
	static const float wild[] = {0, 0, 1e-30f, -1, 1, 1e9f, 3e38f, -3e38f};
	static const int sizes[][2] = {{1, 1}, {1, 40}, {33, 1}, {WIDTH, HEIGHT}};
	static picture result;
	struct estimate estimate = make_estimate(16, 0);
	uint64_t seed = 4;

	(void)state;
	for (int i = 0; i < 2 * PIXELS; i++) {
		struct guide *guide = &estimate.guides[i % 2][i / 2];
		float *const places[] = {estimate.halves[i % 2][i / 2], guide->albedo, guide->glow,
		                         &guide->depth};

		for (size_t place = 0; place < COUNT_OF(places); place++)
			*places[place] = wild[(int)(4 * (1 + chance(&seed))) % 8];
	}
	for (size_t size = 0; size < COUNT_OF(sizes); size++) {
		estimate.width = sizes[size][0];
		estimate.height = sizes[size][1];
		clean(&estimate, result, 2);
		assert_true(isfinite(total_of(result, 0) + total_of(result, 1)));
	}
	estimate_free(&estimate);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(noise_goes_and_detail_stays),
		cmocka_unit_test(less_noise_means_less_change),
		cmocka_unit_test(one_sample_is_enough),
		cmocka_unit_test(a_firefly_is_spread_and_a_glint_stays),
		cmocka_unit_test(negative_colours_are_kept),
		cmocka_unit_test(noisy_guides_are_cleaned_too),
		cmocka_unit_test(a_small_change_makes_a_small_change),
		cmocka_unit_test(wild_numbers_and_tiny_pictures_stay_finite),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

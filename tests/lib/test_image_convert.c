/* Changes of pixel format, against the formulas of IEC 61966-2-1. */
#include <math.h>

#include "image/convert.h"
#include "image/quantize.h"
#include "test_image.h"

static double
stored_for(double light)
{
	if (light <= 0.0031308)
		return fmax(12.92 * light, 0);
	return fmin(1.055 * pow(light, 1 / 2.4) - 0.055, 1);
}

static struct image
random_floats(int width, int height)
{
	struct image image = {.tag = image_tag_unknown()};
	struct error err = {0};
	uint64_t random = 1;

	assert_true(image_resize(&image, width, height, 3, SAMPLE_FLOAT, &err));
	for (size_t i = 0; i < image_sample_count(&image); i++)
		((float *)image.samples)[i] = (float)pow(random_between(&random, -0.1, 1.05), 3);
	return image;
}

static void
expect(struct bytes file, struct pixel_format format, const char *pixels, const char *space)
{
	struct image image = decoded(file);
	struct converter converter = {.threads = 1};
	struct error err = {0};
	const struct image *result = image_convert(&converter, &image, format, &err);

	assert_image(result, pixels);
	assert_string_equal(image_space(result), space);
	converter_free(&converter);
	image_free(&image);
}

static void
floats_round_to_the_nearest_code_on_any_threads(void **state)
{
	struct image image = random_floats(641, 421);
	struct converter converter = {.threads = 3};
	struct error err = {0};

	(void)state;
	for (enum sample_type type = SAMPLE_U8; type <= SAMPLE_U16; type++) {
		const struct image *codes =
			image_convert(&converter, &image, (struct pixel_format){3, type}, &err);

		for (size_t i = 0; i < image_sample_count(&image); i++)
			assert_near(sample_at(codes, i),
			            stored_for(sample_at(&image, i)) * codes->maxval, 0.5 + 1e-6);
	}
	converter_free(&converter);
	image_free(&image);
}

static void
every_vector_level_gives_those_codes(void **state)
{
	struct image image = random_floats(1001, 1);
	struct quantize_table table;
	uint8_t codes[3 * 1001];

	(void)state;
	assert_true(quantize_prepare(&table, (struct transfer){.type = TRANSFER_SRGB}));
	for (enum simd_level level = SIMD_BASELINE; level <= simd_level(); level++) {
		assert_false(
			SIMD_AT(level, quantize_run)(&table, image.samples, codes, sizeof codes));
		for (size_t i = 0; i < sizeof codes; i++)
			assert_near(codes[i], stored_for(sample_at(&image, i)) * 255, 0.5 + 1e-6);
	}
	image_free(&image);
}

static void
depth_and_channels(void **state)
{
	const struct bytes clear = BYTES("P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 5\nENDHDR\n\5\1");

	(void)state;
	expect(BYTES("P2 3 1 15 0 5 15\n"), (struct pixel_format){1, SAMPLE_U8},
	       "3x1x1/255: 0 85 255", "srgb");
	expect(BYTES("P2 1 1 255 2\n"), (struct pixel_format){4, SAMPLE_U16},
	       "1x1x4/65535: 514 514 514 65535", "srgb");
	expect(BYTES("P2 1 1 255 128\n"), (struct pixel_format){1, SAMPLE_FLOAT},
	       "1x1x1/0: 0.215861", "linear");
	expect(clear, (struct pixel_format){3, SAMPLE_U8}, "1x1x3/255: 255 255 255", "srgb");
	expect(clear, (struct pixel_format){2, SAMPLE_FLOAT}, "1x1x2/0: 1 0.2", "linear");
}

static void
grey_is_luminance(void **state)
{
	(void)state;
	expect(BYTES("P3 3 1 1  1 0 0  0 1 0  0 0 1\n"), (struct pixel_format){1, SAMPLE_U8},
	       "3x1x1/255: 127 220 76", "srgb");
}

static void
other_spaces_are_only_rescaled(void **state)
{
	(void)state;
	expect(BYTES("P2\n# pegbar space=p3\n1 1 4 1\n"), (struct pixel_format){1, SAMPLE_FLOAT},
	       "1x1x1/0: 0.25", "p3");
}

static void
count_nan_warning(const void *context, const char *message)
{
	*(int *)context += strstr(message, "NaN") != NULL;
}

static void
nan_is_black_with_one_warning(void **state)
{
	float values[] = {1, NAN, 1, INFINITY, -INFINITY, 0.5f};
	const struct image image = {
		.width = 2, .height = 1, .channels = 3, .type = SAMPLE_FLOAT, .samples = values};
	struct converter converter = {.threads = 1};
	int warnings = 0;
	struct error err = {.warn = count_nan_warning, .context = &warnings};

	(void)state;
	assert_image(image_convert(&converter, &image, (struct pixel_format){3, SAMPLE_U8}, &err),
	             "2x1x3/255: 0 0 0 255 0 188");
	assert_image(image_convert(&converter, &image, (struct pixel_format){3, SAMPLE_U16}, &err),
	             "2x1x3/65535: 0 0 0 65535 0 48192");
	assert_int_equal(warnings, 1);
	converter_free(&converter);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(floats_round_to_the_nearest_code_on_any_threads),
		cmocka_unit_test(every_vector_level_gives_those_codes),
		cmocka_unit_test(depth_and_channels),
		cmocka_unit_test(grey_is_luminance),
		cmocka_unit_test(other_spaces_are_only_rescaled),
		cmocka_unit_test(nan_is_black_with_one_warning),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

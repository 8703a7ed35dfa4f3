/* The channels of a G-buffer. */
#include <math.h>

#include "color/srgb.h"
#include "image/convert.h"
#include "image/orient.h"
#include "test_image.h"

#define HEADER(tag, depth, maxval, version)                               \
	"P7\n" tag "WIDTH 1\nHEIGHT 1\nDEPTH " #depth "\nMAXVAL " #maxval \
	"\nTUPLTYPE PEGBAR_GBUFFER" version "\nENDHDR\n"
#define PIXEL                \
	"\0\1\0\2\0\3\0\4"   \
	"\x40\x20\0\0"       \
	"\0\0\x80\0\xff\xff" \
	"\0\1\0\2"           \
	"\x80\x18\x7f\xfc"
#define WHOLE BYTES(HEADER("# pegbar backdrop=1\n", 13, 65535, "1") PIXEL)

static void
each_channel_has_its_meaning(void **state)
{
	struct image image = decoded(WHOLE);
	const struct gbuffer_pixel expected = {2.5f, {-1, 0, 1}, 0x10002, {1.5f, -0.25f}};

	(void)state;
	assert_image(&image, "1x1x4/65535: 1 2 3 4");
	assert_true(image.has_backdrop);
	assert_int_equal(image.geometry.count, 1);
	assert_memory_equal(image.geometry.items, &expected, sizeof expected);
	image_free(&image);
}

static void
geometry_does_not_outlive_its_frame(void **state)
{
	struct image image = decoded(WHOLE);

	(void)state;
	assert_int_equal(try_decode(BYTES("P2 # pegbar backdrop=1\n1 1 9 9"), &image).kind,
	                 ERROR_NONE);
	assert_int_equal(image.geometry.count, 0);
	assert_false(image.has_backdrop);
	assert_int_equal(try_decode(WHOLE, &image).kind, ERROR_NONE);
	assert_true(image_resize(&image, 1, 1, 4, SAMPLE_U16, &(struct error){0}));
	assert_int_equal(image.geometry.count, 0);
	image_free(&image);
}

static void
turning_drops_what_is_no_longer_true(void **state)
{
	struct image image = decoded(
		BYTES(HEADER("# pegbar pos=0,1,4 fov=40 x-take=2\n", 13, 65535, "1") PIXEL));

	(void)state;
	assert_true(
		image_orient(&image, (struct orientation){.from_right = true}, &(struct error){0}));
	assert_int_equal(image.geometry.count, 0);
	assert_string_equal(image.tag.others, " x-take=2");
	image_free(&image);
}

static void
every_code_comes_back(void **state)
{
	(void)state;
	for (unsigned code = 0; code <= UINT16_MAX; code++) {
		uint16_t channels[GBUFFER_CHANNELS], again[GBUFFER_CHANNELS], colors[4];
		struct gbuffer_pixel pixel;

		for (unsigned i = 0; i < GBUFFER_CHANNELS; i++)
			channels[i] = (uint16_t)(code + 5000 * i);
		gbuffer_unpack(channels, colors, &pixel, 1);
		gbuffer_pack(colors, &pixel, again, 1);
		assert_memory_equal(channels, again, sizeof again);
	}
}

static void
wild_values_saturate(void **state)
{
	const struct gbuffer_pixel pixel = {INFINITY, {NAN, 1.01f, -INFINITY}, 0, {-3000, 1e30f}};
	const uint16_t expected[] = {0, 0, 0, 0, 0x7f80, 0, 32768, 65535, 0, 0, 0, 0, 65535};
	uint16_t channels[GBUFFER_CHANNELS];

	(void)state;
	gbuffer_pack(expected, &pixel, channels, 1);
	assert_memory_equal(channels, expected, sizeof expected);
}

static void
light_is_rounded_to_the_nearest_of_16_bits(void **state)
{
	struct image light = {.tag = image_tag_unknown()};
	struct converter converter = {.threads = 1};
	struct error err = {0};

	(void)state;
	assert_true(image_resize(&light, 999, 301, 1, SAMPLE_FLOAT, &err));
	const size_t count = image_sample_count(&light);
	for (size_t i = 0; i < count; i++)
		image_set_sample(&light, i, pow(1.2 * (double)i / (double)count - 0.1, 3));
	const struct image *codes =
		image_convert(&converter, &light, (struct pixel_format){1, SAMPLE_U16}, &err);
	for (size_t i = 0; i < count; i++)
		assert_int_equal(image_code(codes, i),
		                 lround(UINT16_MAX *
		                        srgb_encode(fmin(fmax(image_sample(&light, i), 0), 1))));
	converter_free(&converter);
	image_free(&light);
}

static void
bad_files_are_refused(void **state)
{
	(void)state;
	assert_refused(BYTES(HEADER("", 15, 65535, "2") PIXEL), "version 2, and needs a newer");
	assert_refused(BYTES(HEADER("", 13, 65535, "12") PIXEL), "version 12");
	assert_refused(BYTES(HEADER("", 13, 65535, "") PIXEL), "must be PEGBAR_GBUFFER1");
	assert_refused(BYTES(HEADER("", 4, 65535, "1") PIXEL), "not 4 and 65535");
	assert_refused(BYTES(HEADER("", 13, 255, "1") PIXEL), "not 13 and 255");
	assert_refused(BYTES(HEADER("# pegbar backdrop=2\n", 13, 65535, "1") PIXEL), "0 or 1");
	assert_every_cut_refused(WHOLE);
	assert_true(count_refused_flips(WHOLE) > 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_channel_has_its_meaning),
		cmocka_unit_test(geometry_does_not_outlive_its_frame),
		cmocka_unit_test(turning_drops_what_is_no_longer_true),
		cmocka_unit_test(every_code_comes_back),
		cmocka_unit_test(wild_values_saturate),
		cmocka_unit_test(light_is_rounded_to_the_nearest_of_16_bits),
		cmocka_unit_test(bad_files_are_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

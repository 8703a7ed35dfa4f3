/* The bytes that the image writer makes, and the filter loop that drives it. */
#include "image/reader.h"
#include "image/writer.h"
#include "test_image.h"

#define PAM(depth, type) \
	"WIDTH 1\nHEIGHT 1\nDEPTH " #depth "\nMAXVAL 255\nTUPLTYPE " #type "\nENDHDR\n"
#define SRGB "# pegbar space=srgb\n"

static const struct image *
keep(void *context, struct image *frame, struct error *err)
{
	(void)context;
	(void)err;
	return frame;
}

/* Returns the picture to write, or NULL on failure. */
typedef const struct image *image_filter(void *context, struct image *frame, struct error *err);

static bool
image_filter_run(const struct image_reader_params *input, const struct image_writer_params *output,
                 image_filter *filter, void *context, struct error *err)
{
	struct image_reader reader = image_reader_start(input);
	struct image_writer writer;

	if (image_writer_open(&writer, output, err))
		while (image_read(&reader, err)) {
			const struct image *result = filter(context, &reader.image, err);

			if (!result || !image_write(&writer, result, err))
				break;
		}
	image_reader_close(&reader);
	return image_writer_close(&writer, err);
}

/* Returns what the output holds afterwards. It held "old" before. */
static struct buffer
run(struct bytes stream, enum image_format format, image_filter *filter, struct error *err)
{
	char *from = make_file(stream), *to = make_file(BYTES("old"));
	const char *const paths[] = {from, NULL};
	const struct image_writer_params output = {
		.path = to, .format = format, .fallback = IMAGE_FORMAT_AUTO, .threads = 1};
	const bool done = image_filter_run(&(struct image_reader_params){.paths = paths}, &output,
	                                   filter, NULL, err);
	struct buffer written = {0};
	FILE *file = fopen(to, "rb");

	assert_true(done != error_failed(err));
	for (int c; (c = getc(file)) != EOF;)
		buffer_add_char(&written, (char)c);
	fclose(file);
	remove_file(from);
	remove_file(to);
	return written;
}

static void
expect(struct bytes stream, enum image_format format, struct bytes expected)
{
	struct error err = {0};
	struct buffer written = run(stream, format, keep, &err);

	assert_string_equal(err.message, "");
	assert_string_equal(buffer_text(&written), expected.data);
	assert_int_equal(written.length, expected.count);
	assert_memory_equal(written.bytes, expected.data, expected.count);
	buffer_free(&written);
}

static void
each_format_byte_for_byte(void **state)
{
	const struct bytes grey = BYTES("P2 1 1 255 97\n"), white_on_black = BYTES("P1 1 2 0 1\n");

	(void)state;
	expect(grey, IMAGE_FORMAT_PPM, BYTES("P6\n" SRGB "1 1\n255\naaa"));
	expect(grey, IMAGE_FORMAT_PGM, BYTES("P5\n" SRGB "1 1\n255\na"));
	expect(grey, IMAGE_FORMAT_PAM, BYTES("P7\n" SRGB PAM(2, GRAYSCALE_ALPHA) "a\xff"));
	expect(BYTES("P3 1 1 65535 1 256 65534\n"), IMAGE_FORMAT_PPM16,
	       BYTES("P6\n" SRGB "1 1\n65535\n\0\1\1\0\xff\xfe"));
	expect(white_on_black, IMAGE_FORMAT_PFM, BYTES("Pf\n1 2\n-1.0\n\0\0\0\0\0\0\x80\x3f"));
	expect(white_on_black, IMAGE_FORMAT_FLOAT,
	       BYTES("Pf\n# pegbar space=linear\n1 2\n-1.0\n\0\0\0\0\0\0\x80\x3f"));
}

static void
a_filter_keeps_depth_alpha_and_tag(void **state)
{
	const struct bytes streams[] = {
		BYTES("P5\n" SRGB "1 1\n65535\nab"),
		BYTES("P7\n" SRGB PAM(4, RGB_ALPHA) "abcd"),
		BYTES("PF\n1 1\n-1.0\nabcdefghijkl"),
		BYTES("Pf\n# pegbar frame=2 space=acescg\n1 1\n-1.0\nabcd"),
		BYTES("P6\n# pegbar frame=8 left=1 fps=29.97 space=p3 curve=pq x-by=\"a b\"\n1 "
	              "1\n255\nabc"
	              "P6\n# pegbar frame=9 left=0 fps=30000/1001 space=srgb\n1 1\n255\ndef"),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(streams); i++)
		expect(streams[i], IMAGE_FORMAT_AUTO, streams[i]);
}

static void
a_lone_frame_omits_left(void **state)
{
	(void)state;
	expect(BYTES("P5\n# pegbar frame=4 left=0\n1 1\n255\na"), IMAGE_FORMAT_AUTO,
	       BYTES("P5\n# pegbar frame=4 space=srgb\n1 1\n255\na"));
}

static void
check_png_round_trip(int channels, int size)
{
	const int count = 5 * 3 * channels * size;
	struct buffer pam = {0};
	struct error err = {0};

	buffer_print(&pam, "P7\n# pegbar frame=6\nWIDTH 5\nHEIGHT 3\nDEPTH %d\nMAXVAL %d\nENDHDR\n",
	             channels, size == 1 ? UINT8_MAX : UINT16_MAX);
	for (int i = 0; i < count; i++)
		buffer_add_char(&pam, (char)(i * 37));
	struct buffer png = run(bytes_of(&pam), IMAGE_FORMAT_PNG, keep, &err);
	struct image before = decoded(bytes_of(&pam)), after = decoded(bytes_of(&png));

	assert_memory_equal(png.bytes, "\x89PNG", 4);
	assert_int_equal(image_size(&after), count);
	assert_int_equal(after.channels, channels);
	assert_memory_equal(after.samples, before.samples, (size_t)count);
	assert_int_equal(after.tag.frame, 6);
	image_free(&before);
	image_free(&after);
	buffer_free(&pam);
	buffer_free(&png);
}

static void
png_keeps_every_kind_of_pixel(void **state)
{
	(void)state;
	for (int channels = 1; channels <= 4; channels++)
		for (int size = 1; size <= 2; size++)
			check_png_round_trip(channels, size);
}

static const struct image *
invert_unless_black(void *context, struct image *frame, struct error *err)
{
	uint8_t *sample = frame->samples;

	(void)context;
	if (*sample == 0) {
		error_set(err, "too dark");
		return NULL;
	}
	*sample = UINT8_MAX - *sample;
	return frame;
}

static void
a_filter_changes_each_frame(void **state)
{
	struct error err = {0};
	struct buffer written = run(BYTES("P2 1 1 255 158 P2 1 1 255 157"), IMAGE_FORMAT_AUTO,
	                            invert_unless_black, &err);

	(void)state;
	assert_string_equal(written.bytes, "P5\n" SRGB "1 1\n255\naP5\n" SRGB "1 1\n255\nb");
	buffer_free(&written);
}

static void
expect_failure(struct bytes stream, enum image_format format, const char *words)
{
	struct error err = {0};
	struct buffer written = run(stream, format, invert_unless_black, &err);

	assert_error(&err, words);
	assert_string_equal(written.bytes, "old");
	buffer_free(&written);
}

static void
any_failure_leaves_the_old_file(void **state)
{
	(void)state;
	expect_failure(BYTES("P2 1 1 9 9 P2 1 1 9 0"), IMAGE_FORMAT_PPM, "too dark");
	expect_failure(BYTES("P2 1 1 9 9 P2 1 1"), IMAGE_FORMAT_PPM, "cut off");
	expect_failure(BYTES("P2 1 1 9 9 P2 1 1 9 9"), IMAGE_FORMAT_PNG, "holds one frame");
}

static void
a_tag_stays_under_240_bytes(void **state)
{
	struct image_tag tag = image_tag_unknown();
	struct error err = {0};
	char text[TAG_LENGTH];

	(void)state;
	tag.frame = 1;
	snprintf(tag.others, sizeof tag.others, " x=%0219d", 0);
	assert_true(image_tag_format(text, &tag, &err));
	assert_int_equal(strlen("# \n") + strlen(text), 239);
	tag.frame = 10;
	assert_true(image_tag_format(text, &tag, &err));
	assert_string_equal(text, "pegbar frame=10");
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_format_byte_for_byte),
		cmocka_unit_test(a_filter_keeps_depth_alpha_and_tag),
		cmocka_unit_test(a_lone_frame_omits_left),
		cmocka_unit_test(png_keeps_every_kind_of_pixel),
		cmocka_unit_test(a_filter_changes_each_frame),
		cmocka_unit_test(any_failure_leaves_the_old_file),
		cmocka_unit_test(a_tag_stays_under_240_bytes),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* JPEG input. The pictures are six flat blocks, which come through compression unchanged. */
#include "test_image.h"

#include <jpeglib.h>
#include <math.h>

enum { BLOCK = 16, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK };

struct recipe {
	J_COLOR_SPACE space;
	bool progressive;
	int marker; /* or 0 */
	struct bytes note;
};

/* Blocks count from 0, along the rows. */
static int
block_value(int block, int channel)
{
	return channel == 3 ? 204 : 30 + 35 * ((block + 2 * channel) % 6);
}

static void
write_blocks(j_compress_ptr jpeg)
{
	const int channels = jpeg->input_components;
	JSAMPLE row[WIDTH * 4];

	for (int y = 0; y < HEIGHT; y++) {
		for (int i = 0; i < WIDTH * channels; i++)
			row[i] = (JSAMPLE)block_value(y / BLOCK * 3 + i / channels / BLOCK,
			                              i % channels);
		jpeg_write_scanlines(jpeg, &(JSAMPROW){row}, 1);
	}
}

static struct buffer
make_jpeg(struct recipe recipe)
{
	struct jpeg_error_mgr errors;
	struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
	struct buffer file = {0};
	unsigned char *bytes = NULL;
	unsigned long count = 0;

	jpeg_create_compress(&jpeg);
	jpeg_mem_dest(&jpeg, &bytes, &count);
	jpeg.image_width = WIDTH;
	jpeg.image_height = HEIGHT;
	jpeg.in_color_space = recipe.space;
	jpeg.input_components = recipe.space == JCS_GRAYSCALE ? 1 : recipe.space == JCS_RGB ? 3 : 4;
	jpeg_set_defaults(&jpeg);
	jpeg_set_quality(&jpeg, 100, TRUE);
	if (recipe.progressive)
		jpeg_simple_progression(&jpeg);
	jpeg_start_compress(&jpeg, TRUE);
	if (recipe.marker)
		jpeg_write_marker(&jpeg, recipe.marker, recipe.note.data,
		                  (unsigned)recipe.note.count);
	write_blocks(&jpeg);
	jpeg_finish_compress(&jpeg);
	jpeg_destroy_compress(&jpeg);
	buffer_add(&file, bytes, count);
	free(bytes);
	return file;
}

/* `order` lists the blocks as they should appear, along the rows. */
static void
check_blocks(struct recipe recipe, int columns, const char *order)
{
	const double light = recipe.space == JCS_CMYK ? 0.8 : 1;
	struct buffer file = make_jpeg(recipe);
	struct image image = decoded(bytes_of(&file));

	assert_int_equal(image.width, columns * BLOCK);
	assert_int_equal(image.height, 6 / columns * BLOCK);
	assert_int_equal(image.channels, recipe.space == JCS_GRAYSCALE ? 1 : 3);
	for (int i = 0; i < 6; i++) {
		const uint8_t *row = image_row(&image, i / columns * BLOCK + BLOCK / 2);
		const int x = i % columns * BLOCK + BLOCK / 2;

		for (int c = 0; c < image.channels; c++)
			assert_near(row[x * image.channels + c],
			            light * block_value(order[i] - '0', c), 1.5);
	}
	image_free(&image);
	buffer_free(&file);
}

static void
grey_rgb_and_inks(void **state)
{
	(void)state;
	check_blocks((struct recipe){.space = JCS_GRAYSCALE}, 3, "012345");
	check_blocks((struct recipe){.space = JCS_RGB}, 3, "012345");
	check_blocks((struct recipe){.space = JCS_RGB, .progressive = true}, 3, "012345");
	check_blocks((struct recipe){.space = JCS_CMYK}, 3, "012345");
}

static void
exif_turns_the_picture_upright(void **state)
{
	static const char *const orders[] = {"012345", "012345", "210543", "543210", "345012",
	                                     "031425", "304152", "524130", "251403", "012345"};
	char big[] = "Exif\0\0MM\0*\0\0\0\10\0\2"
		     "\1\0\0\3\0\0\0\1\0\6\0\0"
		     "\1\22\0\3\0\0\0\1\0?\0\0";
	char little[] = "Exif\0\0II*\0\10\0\0\0\1\0"
			"\22\1\3\0\1\0\0\0?\0\0\0";

	(void)state;
	for (size_t code = 0; code < COUNT_OF(orders); code++) {
		const int columns = code >= 5 && code <= 8 ? 2 : 3;

		big[sizeof big - 4] = little[sizeof little - 5] = (char)code;
		check_blocks((struct recipe){JCS_RGB, false, JPEG_APP0 + 1, BYTES(big)}, columns,
		             orders[code]);
		check_blocks((struct recipe){JCS_GRAYSCALE, false, JPEG_APP0 + 1, BYTES(little)},
		             columns, orders[code]);
	}
}

static double
focal_in(struct bytes exif)
{
	struct buffer file = make_jpeg((struct recipe){JCS_RGB, false, JPEG_APP0 + 1, exif});
	struct image image = decoded(bytes_of(&file));
	const double share = image.focal / hypot(image.width, image.height);

	image_free(&image);
	buffer_free(&file);
	return share;
}

static void
exif_tells_the_focal_length(void **state)
{
	/* 28 mm on 35 mm film. */
	static const char film[] = "Exif\0\0MM\0*\0\0\0\10\0\1"
				   "\207\151\0\4\0\0\0\1\0\0\0\26\0\1"
				   "\244\5\0\3\0\0\0\1\0\34\0\0";

	/* The same, with the camera on its side. */
	static const char turned[] = "Exif\0\0MM\0*\0\0\0\10\0\2"
				     "\1\22\0\3\0\0\0\1\0\6\0\0"
				     "\207\151\0\4\0\0\0\1\0\0\0\42\0\1"
				     "\244\5\0\3\0\0\0\1\0\34\0\0";

	/* 9/2 mm on a sensor of 40 by 30 pixels, with 254 to the inch. */
	static const char sensor[] = "Exif\0\0MM\0*\0\0\0\10\0\1"
				     "\207\151\0\4\0\0\0\1\0\0\0\26\0\4"
				     "\222\12\0\5\0\0\0\1\0\0\0\110"
				     "\240\2\0\3\0\0\0\1\0\50\0\0"
				     "\240\3\0\4\0\0\0\1\0\0\0\36"
				     "\242\16\0\5\0\0\0\1\0\0\0\120"
				     "\0\0\0\11\0\0\0\2\0\0\0\376\0\0\0\1";

	(void)state;
	assert_near(focal_in(BYTES(film)), 28 / hypot(36, 24), 1e-4);
	assert_near(focal_in(BYTES(turned)), 28 / hypot(36, 24), 1e-4);
	assert_near(focal_in(BYTES(sensor)), 45.0 / 50, 1e-9);
	for (size_t count = 0; count < sizeof sensor - 1; count++)
		assert_near(focal_in((struct bytes){sensor, count}), 0, 0);
}

static void
damaged_exif_is_passed_over(void **state)
{
	static const char exif[] = "Exif\0\0MM\0*\0\0\0\10\377\377\1\22\0\3\0\0\0\1\0";

	(void)state;
	for (size_t count = 0; count < sizeof exif; count++)
		check_blocks((struct recipe){JCS_RGB, false, JPEG_APP0 + 1, {exif, count}}, 3,
		             "012345");
}

static void
a_marker_may_span_the_input_buffer(void **state)
{
	static const char filler[65533];

	(void)state;
	check_blocks((struct recipe){JCS_RGB, false, JPEG_APP0 + 5, {filler, sizeof filler}}, 3,
	             "012345");
}

static void
a_comment_may_be_the_tag(void **state)
{
	struct buffer file =
		make_jpeg((struct recipe){JCS_RGB, false, JPEG_COM, BYTES(" pegbar frame=9\n")});
	struct image image = decoded(bytes_of(&file));

	(void)state;
	assert_int_equal(image.tag.frame, 9);
	image_free(&image);
	buffer_free(&file);
}

static int
count_frames(struct recipe recipe, struct bytes trailer)
{
	struct buffer file = make_jpeg(recipe);
	struct error err = {0};
	int count = 0;

	buffer_add(&file, trailer.data, trailer.count);
	char *path = make_file(bytes_of(&file));
	const char *const paths[] = {path, NULL};
	struct image_reader reader =
		image_reader_start(&(struct image_reader_params){.paths = paths});
	while (image_read(&reader, &err))
		count++;
	assert_string_equal(err.message, "");
	image_reader_close(&reader);
	remove_file(path);
	buffer_free(&file);
	return count;
}

static void
what_a_camera_appends_is_no_frame(void **state)
{
	const struct recipe plain = {.space = JCS_RGB};
	struct buffer second = make_jpeg(plain);

	(void)state;
	assert_int_equal(count_frames(plain, bytes_of(&second)), 2);
	assert_int_equal(count_frames(plain, BYTES("\0\0\0\0 the maker's notes")), 1);
	assert_int_equal(
		count_frames((struct recipe){JCS_RGB, false, JPEG_APP0 + 2, BYTES("MPF\0II")},
	                     bytes_of(&second)),
		1);
	buffer_free(&second);
}

static void
every_cut_is_refused_and_no_flip_does_harm(void **state)
{
	(void)state;
	for (int progressive = 0; progressive < 2; progressive++) {
		struct buffer file =
			make_jpeg((struct recipe){.space = JCS_RGB, .progressive = progressive});

		assert_every_cut_refused(bytes_of(&file));
		assert_in_range(count_refused_flips(bytes_of(&file)), 20, file.length);
		buffer_free(&file);
	}
}

static void
lost_blocks_are_not_painted_grey(void **state)
{
	struct buffer file = make_jpeg((struct recipe){.space = JCS_RGB});

	(void)state;
	buffer_truncate(&file, file.length - 20);
	buffer_add_text(&file, "\xff\xd9");
	assert_refused(bytes_of(&file), "cannot read this JPEG");
	buffer_free(&file);
}

/* With its own tables, a flat picture is the shortest that Huffman codes allow. */
static struct buffer
make_flat_jpeg(int side, bool progressive)
{
	struct jpeg_error_mgr errors;
	struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
	struct buffer file = {0};
	unsigned char *bytes = NULL, *row = calloc((size_t)side, 3);
	unsigned long count = 0;

	jpeg_create_compress(&jpeg);
	jpeg_mem_dest(&jpeg, &bytes, &count);
	jpeg.image_width = jpeg.image_height = (JDIMENSION)side;
	jpeg.in_color_space = JCS_RGB;
	jpeg.input_components = 3;
	jpeg_set_defaults(&jpeg);
	jpeg.optimize_coding = TRUE;
	if (progressive)
		jpeg_simple_progression(&jpeg);
	jpeg_start_compress(&jpeg, TRUE);
	for (int y = 0; y < side; y++)
		jpeg_write_scanlines(&jpeg, &row, 1);
	jpeg_finish_compress(&jpeg);
	jpeg_destroy_compress(&jpeg);
	buffer_add(&file, bytes, count);
	free(bytes);
	free(row);
	return file;
}

static void
only_a_picture_that_may_be_whole_gets_memory(void **state)
{
	(void)state;
	for (int progressive = 0; progressive < 2; progressive++) {
		struct buffer file = make_flat_jpeg(1024, progressive);
		struct image whole = decoded(bytes_of(&file)), cut = {0};
		const struct error err = try_decode((struct bytes){file.bytes, 1000}, &cut);

		assert_int_equal(whole.height, 1024);
		assert_error(&err, "cut off");
		assert_int_equal(cut.capacity, 0);
		image_free(&whole);
		buffer_free(&file);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(grey_rgb_and_inks),
		cmocka_unit_test(exif_turns_the_picture_upright),
		cmocka_unit_test(exif_tells_the_focal_length),
		cmocka_unit_test(damaged_exif_is_passed_over),
		cmocka_unit_test(a_marker_may_span_the_input_buffer),
		cmocka_unit_test(a_comment_may_be_the_tag),
		cmocka_unit_test(what_a_camera_appends_is_no_frame),
		cmocka_unit_test(every_cut_is_refused_and_no_flip_does_harm),
		cmocka_unit_test(lost_blocks_are_not_painted_grey),
		cmocka_unit_test(only_a_picture_that_may_be_whole_gets_memory),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

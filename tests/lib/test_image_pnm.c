/* The formats that we parse ourselves: netpbm's, PFM and Radiance's. */
#include "test_image.h"

#define PAM(fields) "P7\nWIDTH 2\nHEIGHT 1\n" fields "ENDHDR\n"
#define RADIANCE "#?RADIANCE\n# a remark\nFORMAT=32-bit_rle_rgbe\n\n"

/* Red is a run of 1; green is 0 to 7 eighths; blue is runs of 0 and 1/2. */
#define PLANAR_ROW "\2\2\0\10\210\200\10\0\20\40\60\100\120\140\160\204\0\204\100\210\201"

static void
plain_rasters(void **state)
{
	(void)state;
	assert_decodes(BYTES("P1\n3 2\n110\n0 0 1\n"), "3x2x1/1: 0 0 1 1 1 0");
	assert_decodes(BYTES("P2\n2 # wide\n1#high\n9 # white\n3 # first\n9\n"), "2x1x1/9: 3 9");
	assert_decodes(BYTES("P3 1 1 1000\t0 999\r\n1000\r\n"), "1x1x3/1000: 0 999 1000");

	struct image image = {0};
	assert_false(try_decode(BYTES("P2 1 1 99 42"), &image).kind);
	assert_image(&image, "1x1x1/99: 42");
	image_free(&image);
}

static void
raw_rasters(void **state)
{
	(void)state;
	assert_decodes(BYTES("P4\n9 2\n\xa0\xff\x01\x00"),
	               "9x2x1/1: 0 1 0 1 1 1 1 1 0 1 1 1 1 1 1 1 0 1");
	assert_decodes(BYTES("P5 2 1 100 \0\x64"), "2x1x1/100: 0 100");
	assert_decodes(BYTES("P5\n2 1\n256\n\0\xff\1\0"), "2x1x1/256: 255 256");
	assert_decodes(BYTES("P6\n1 1\n65535\n\1\2\3\4\xff\xfe"), "1x1x3/65535: 258 772 65534");
}

static void
one_byte_ends_a_header(void **state)
{
	(void)state;
	assert_decodes(BYTES("P6\n# 7 7\n#\n\n1 1\n255\n\n #"), "1x1x3/255: 10 32 35");
	assert_decodes(BYTES("P6\n1 1\n255# late\n#\r\t"), "1x1x3/255: 35 13 9");
	assert_decodes(BYTES("P5\r1 1\r255\r\n"), "1x1x1/255: 10");
	assert_decodes(BYTES("P5\r\n1 1\r\n255\r\n\n"), "1x1x1/255: 10");
}

static void
pam_of_each_depth(void **state)
{
	(void)state;
	assert_decodes(BYTES(PAM("DEPTH 1\nMAXVAL 1\nTUPLTYPE BLACKANDWHITE\n") "\1\0"),
	               "2x1x1/1: 1 0");
	assert_decodes(BYTES(PAM("# why\nMAXVAL 300\n\nDEPTH 2\n") "\0\1\0\2\0\3\1\4"),
	               "2x1x2/300: 1 2 3 260");
	assert_decodes(BYTES(PAM("DEPTH 3\nMAXVAL 255\nTUPLTYPE\n") "\nabcde"),
	               "2x1x3/255: 10 97 98 99 100 101");
	assert_decodes(BYTES(PAM("DEPTH 4\nMAXVAL 9\nTUPLTYPE RGB_ALPHA\n") "\1\2\3\4\5\6\7\10"),
	               "2x1x4/9: 1 2 3 4 5 6 7 8");
}

static void
pfm_is_bottom_up_in_either_byte_order(void **state)
{
	(void)state;
	assert_decodes(BYTES("Pf\n#remark\n1 2\n-1\n\0\0\x80\x3f\0\0\x20\xc0"), "1x2x1/0: -2.5 1");
	assert_decodes(BYTES("Pf\n1 2\n1.0\n\x3f\x80\0\0\xc0\x20\0\0"), "1x2x1/0: -2.5 1");
	assert_decodes(BYTES("PF\n1 1\n4\n\x3f\x80\0\0\x40\x80\0\0\x43\xc8\0\0"),
	               "1x1x3/0: 0.25 1 100");
}

static void
the_tag_is_found_among_other_comments(void **state)
{
	const struct bytes files[] = {
		BYTES("P5\n# pegbar made this\n# pegbar frame=3 left=2 fps=30000/1001 eye=1,2\n#\n"
	              "1 1\n255\nx"),
		BYTES("Pf\r\n#Pegbar Frame=3 left=2 fps=30000/1001 eye=1,2\r\n1 1\r\n-1\r\nxxxx"),
		BYTES("P7\n# pegbar eye=1,2 fps=30000/1001 left=2 frame=3\n"
	              "WIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\nx"),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		struct image image = decoded(files[i]);

		assert_int_equal(image.tag.frame, 3);
		assert_int_equal(image.tag.left, 2);
		assert_true(rate_equal(image.tag.fps, (struct rate){30000, 1001}));
		assert_string_equal(image.tag.others, " eye=1,2");

		assert_false(try_decode(BYTES("P5 1 1 255 x"), &image).kind);
		assert_int_equal(image.tag.frame, TAG_UNKNOWN);
		image_free(&image);
	}
}

static void
bad_netpbm_is_named(void **state)
{
	(void)state;
	assert_refused(BYTES("P5 0 4 255 "), "has no pixels");
	assert_refused(BYTES("P5 -1 4 255 "), "the width must be a whole number");
	assert_refused(BYTES("P5 1 1 0 x"), "maxval must be from 1 to 65535");
	assert_refused(BYTES("P5 1 1 65536 xx"), "maxval must be from 1 to 65535");
	assert_refused(BYTES("P5 1 1 96 a"), "97 is over the maxval of 96");
	assert_refused(BYTES("P5 1 1 300 \1\55"), "301 is over the maxval");
	assert_refused(BYTES("P2 1 1 255 256 "), "256 is over the maxval");
	assert_refused(BYTES("P2 1 1 255 1.5 "), "whole number");
	assert_refused(BYTES("P1 1 1 2"), "only 0 and 1");
	assert_refused(BYTES("Pf 1 1 0 xxxx"), "the scale");
	assert_refused(BYTES("Pf 1 1 nan xxxx"), "the scale");
	assert_refused(BYTES(PAM("DEPTH 5\nMAXVAL 255\n")), "1 to 4 channels, not 5");
	assert_refused(BYTES(PAM("DEPTH 4\nMAXVAL 255\nTUPLTYPE CMYK\n")), "CMYK");
	assert_refused(BYTES(PAM("DEPTH 1\n")), "maxval");
	assert_refused(BYTES(PAM("BREADTH 1\n")), "BREADTH");
	assert_refused(BYTES("P5\n# pegbar fps=fast\n1 1 255 x"), "in the tag, fps wants");
}

static void
strangers_are_named(void **state)
{
	(void)state;
	assert_refused(BYTES(""), "empty");
	assert_refused(BYTES("pegbar 1\nsphere ball\n"), "if it is a scene");
	assert_refused(BYTES("Plane floor\n"), "if it is a scene");
	assert_refused(BYTES("\xff\xfe"
	                     "b\0o\0x\0"),
	               "if it is a scene");
	assert_refused(BYTES("\0\0\0\40ftypisom"), "if it is a video");
}

static void
limits_come_before_memory(void **state)
{
	const struct bytes files[] = {
		BYTES("P5 32769 1 255 "),
		BYTES("PF 16385 16384 -1 "),
		BYTES("P6 4294967297 4294967297 255 "),
		BYTES(RADIANCE "-Y 4294967297 +X 1\n"),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		struct image image = {0};
		const struct error err = try_decode(files[i], &image);

		assert_error(&err, "over the limit");
		assert_null(image.samples);
	}
}

static void
radiance_rows_in_each_coding(void **state)
{
	(void)state;
	assert_decodes(BYTES(RADIANCE "-Y 1 +X 2\n\200\100\0\203\377\377\377\0"),
	               "2x1x3/0: 4 2 0 0 0 0");
	assert_decodes(BYTES("#?RGBE\r\n\r\n-Y 1 +X 3\r\n\200\100\40\200\1\1\1\2"),
	               "3x1x3/0: 0.5 0.25 0.125 0.5 0.25 0.125 0.5 0.25 0.125");
	assert_decodes(BYTES(RADIANCE "-Y 1 +X 8\n" PLANAR_ROW),
	               "8x1x3/0: 1 0 0 1 0.125 0 1 0.25 0 1 0.375 0 "
	               "1 0.5 0.5 1 0.625 0.5 1 0.75 0.5 1 0.875 0.5");

	/* One pixel, then 3 more, then 256 more. */
	struct image wide = decoded(BYTES(RADIANCE "-Y 1 +X 260\n\0\0\200\202\1\1\1\3\1\1\1\1"));
	assert_near(sample_at(&wide, 260 * 3 - 1), 2, 0);
	image_free(&wide);
}

static void
radiance_in_each_direction(void **state)
{
	static const struct {
		const char *resolution, *reds;
	} cases[] = {
		{"-Y 2 +X 3", "123456"}, {"-Y 2 -X 3", "321654"}, {"+Y 2 +X 3", "456123"},
		{"+Y 2 -X 3", "654321"}, {"+X 2 -Y 3", "142536"}, {"-X 2 -Y 3", "415263"},
		{"+X 2 +Y 3", "362514"}, {"-X 2 +Y 3", "635241"},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer file = {0};

		buffer_print(&file, RADIANCE "%s\n", cases[i].resolution);
		for (int red = '1'; red <= '6'; red++)
			buffer_print(&file, "%c..\210", red);
		struct image image = decoded(bytes_of(&file));
		assert_int_equal(image.width, i < 4 ? 3 : 2);
		for (size_t pixel = 0; pixel < 6; pixel++)
			assert_near(sample_at(&image, 3 * pixel), cases[i].reds[pixel], 0);
		image_free(&image);
		buffer_free(&file);
	}
}

static void
bad_radiance_is_named(void **state)
{
	(void)state;
	assert_refused(BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"), "only RGBE");
	assert_refused(BYTES(RADIANCE "-Y 1 +Y 1\n"), "resolution");
	assert_refused(BYTES(RADIANCE "\n"), "resolution");
	assert_refused(BYTES(RADIANCE "-Y 1 +X 2\n\1\1\1\1"), "run");
	assert_refused(BYTES(RADIANCE "-Y 1 +X 2\nabcd\1\1\1\2"), "run");
	assert_refused(BYTES(RADIANCE "-Y 1 +X 8\n\2\2\0\10\211\0"), "run");
	assert_refused(BYTES(RADIANCE "-Y 1 +X 9\n" PLANAR_ROW), "run");
}

static void
every_cut_is_refused_and_no_flip_does_harm(void **state)
{
	const struct bytes files[] = {
		BYTES("P1\n2 2\n01\n10"),
		BYTES("P3\n# pegbar frame=1 fps=24\n1 1\n9\n1 2 3"),
		BYTES("P4\n9 2\nabcd"),
		BYTES("P5\n2 1\n30000\nabcd"),
		BYTES("P6\n# pegbar left=1 space=\"a b\"\n2 1\n255\nabcdef"),
		BYTES(PAM("DEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\n") "abcd"),
		BYTES("Pf\n1 2\n-1.0\nabcdefgh"),
		BYTES(RADIANCE "-Y 2 +X 8\n" PLANAR_ROW "abcd\1\1\1\7"),
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		assert_every_cut_refused(files[i]);
		assert_in_range(count_refused_flips(files[i]), 2, files[i].count);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(plain_rasters),
		cmocka_unit_test(raw_rasters),
		cmocka_unit_test(one_byte_ends_a_header),
		cmocka_unit_test(pam_of_each_depth),
		cmocka_unit_test(pfm_is_bottom_up_in_either_byte_order),
		cmocka_unit_test(the_tag_is_found_among_other_comments),
		cmocka_unit_test(bad_netpbm_is_named),
		cmocka_unit_test(strangers_are_named),
		cmocka_unit_test(limits_come_before_memory),
		cmocka_unit_test(radiance_rows_in_each_coding),
		cmocka_unit_test(radiance_in_each_direction),
		cmocka_unit_test(bad_radiance_is_named),
		cmocka_unit_test(every_cut_is_refused_and_no_flip_does_harm),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* BMP files whose headers promise more than their pixels give. */
#include "test_image.h"

#include "image/legacy.h"

/* Eight bits a pixel, and a palette of red and blue. Each side is two bytes. */
#define HEADER(side, coding)                                                              \
	"BM\0\0\0\0\0\0\0\0\x3e\0\0\0\x28\0\0\0" side "\0\0" side "\0\0\1\0\x08\0" coding \
	"\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"                                  \
	"\0\0\xff\0\xff\0\0\0"

static void
a_header_alone_gets_no_memory(void **state)
{
	const struct bytes files[] = {BYTES(HEADER("\0\x40", "\0") "\1\1\1\1"),
	                              BYTES(HEADER("\0\x40", "\1") "\xff\1\0\0")};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		struct image image = {0};
		struct error err = {0};

		assert_false(bmp_decode(files[i].data, files[i].count, &image, &err));
		assert_error(&err, "cut off");
		assert_int_equal(image.capacity, 0);
	}
}

static void
runs_may_end_early_and_leave_black(void **state)
{
	const struct bytes file = BYTES(HEADER("\2\0", "\1") "\1\1\0\1");
	struct image image = {0};

	(void)state;
	assert_true(bmp_decode(file.data, file.count, &image, &(struct error){0}));
	assert_image(&image, "2x2x3/255: 0 0 0 0 0 0 0 0 255 0 0 0");
	image_free(&image);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_header_alone_gets_no_memory),
		cmocka_unit_test(runs_may_end_early_and_leave_black),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

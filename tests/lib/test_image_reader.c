/* Streams of images: operands, ranges, and the promise that left= makes. */
#include "test_image.h"

#define TAGGED(fields) "P5\n# pegbar " fields "\n1 1\n255\nx"
#define FRAME(number, left) TAGGED("frame=" #number " left=" #left)
#define BARE "P2 1 1 9 4\n"

#define CLIP FRAME(0, 5) FRAME(1, 4) FRAME(2, 3) FRAME(3, 2) FRAME(4, 1) FRAME(5, 0)
#define SPACED FRAME(0, 6) FRAME(2, 5) FRAME(4, 4) FRAME(6, 3) FRAME(8, 2) FRAME(10, 1) FRAME(12, 0)
#define BROKEN FRAME(0, 3) FRAME(1, 2)

struct trial {
	const char *first, *second; /* the contents of one or two operands */
	const char *range;          /* or NULL */
	bool partial, shows_skipped;
};

static void
add_count(struct buffer *text, const char *before, long count)
{
	buffer_add_text(text, before);
	if (count == TAG_UNKNOWN)
		buffer_add_char(text, '?');
	else
		buffer_print(text, "%ld", count);
}

/* `frames` lists each as " number/left", or " skip". `fault` is NULL if all should go well. */
static void
expect(struct trial trial, const char *frames, const char *fault)
{
	char *first = make_file((struct bytes){trial.first, strlen(trial.first)});
	char *second =
		trial.second ? make_file((struct bytes){trial.second, strlen(trial.second)}) : NULL;
	const char *const paths[] = {first, second, NULL};
	struct image_reader_params params = {.paths = paths, .partial = trial.partial};
	struct buffer seen = {0};
	struct error err = {0};

	assert_true(!trial.range || range_parse(trial.range, &params.range));
	struct image_reader reader = image_reader_start(&params);
	while ((trial.shows_skipped ? image_read_any : image_read)(&reader, &err)) {
		if (!reader.selection.wanted) {
			buffer_add_text(&seen, " skip");
			continue;
		}
		add_count(&seen, " ", reader.image.tag.frame);
		add_count(&seen, "/", reader.image.tag.left);
	}
	assert_string_equal(buffer_text(&seen), frames);
	if (fault) {
		assert_error(&err, fault);
		assert_error(&err, second ? second : first);
	} else {
		assert_string_equal(err.message, "");
	}
	image_reader_close(&reader);
	buffer_free(&seen);
	remove_file(first);
	if (second)
		remove_file(second);
}

static void
operands_and_clips_follow_each_other(void **state)
{
	(void)state;
	expect((struct trial){.first = CLIP}, " 0/5 1/4 2/3 3/2 4/1 5/0", NULL);
	expect((struct trial){.first = BARE "\n\n" BARE, .second = FRAME(7, 0) "\n" FRAME(0, 0)},
	       " ?/? ?/? 7/0 0/0", NULL);
	expect((struct trial){.first = FRAME(0, 1), .second = FRAME(1, 0)}, " 0/1 1/0", NULL);
}

static void
a_clip_that_breaks_off_is_a_failure(void **state)
{
	(void)state;
	expect((struct trial){.first = BROKEN}, " 0/3 1/2", "after frame 1 with 2 still to come");
	expect((struct trial){.first = BROKEN CLIP}, " 0/3 1/2", "breaks off");
	expect((struct trial){.first = BROKEN, .second = BARE}, " 0/3 1/2", "breaks off");
	expect((struct trial){.first = BROKEN, .range = "1:2"}, " 1/1", "breaks off");
	expect((struct trial){.first = BROKEN, .range = "1"}, " 1/0", NULL);
}

static void
partial_accepts_it_and_promises_nothing(void **state)
{
	(void)state;
	expect((struct trial){.first = BROKEN BROKEN, .partial = true}, " 0/? 1/? 0/? 1/?", NULL);
	expect((struct trial){.first = BROKEN "P5\n", .partial = true}, " 0/? 1/?", "cut off");
}

static void
a_range_goes_by_number_and_keeps_left_true(void **state)
{
	(void)state;
	expect((struct trial){.first = CLIP, .range = "2:4"}, " 2/2 3/1 4/0", NULL);
	expect((struct trial){.first = CLIP, .range = "1:99:2"}, " 1/2 3/1 5/0", NULL);
	expect((struct trial){.first = CLIP, .range = "4:"}, " 4/1 5/0", NULL);
	expect((struct trial){.first = CLIP, .range = ":2"}, " 0/? 1/1 2/0", NULL);
	expect((struct trial){.first = SPACED, .range = "1:9"}, " 2/3 4/2 6/1 8/0", NULL);
	expect((struct trial){.first = SPACED, .range = "::3"}, " 0/? 6/1 12/0", NULL);
	expect((struct trial){.first = SPACED, .range = "1::2"}, "", "no frame is in the range");
}

static void
without_tags_a_range_goes_by_position(void **state)
{
	(void)state;
	expect((struct trial){.first = BARE BARE, .second = BARE BARE, .range = "1:2"}, " 1/? 2/?",
	       NULL);
	expect((struct trial){.first = BARE BARE, .range = "2"}, "", "last one read was frame 1");
}

static void
skipped_frames_can_be_seen(void **state)
{
	(void)state;
	expect((struct trial){.first = CLIP, .range = "1:3:2", .shows_skipped = true},
	       " skip 1/1 skip 3/0", NULL);
}

static void
a_file_is_not_read_past_the_range(void **state)
{
	(void)state;
	expect((struct trial){.first = BARE "P5 rubbish", .range = "0"}, " ?/?", NULL);
}

static void
faults_name_the_operand_and_the_place(void **state)
{
	(void)state;
	expect((struct trial){.first = ""}, "", "empty");
	expect((struct trial){.first = BARE, .second = ""}, " ?/?", "empty");
	expect((struct trial){.first = "sphere ball\n"}, "", "scene");
	expect((struct trial){.first = BARE BARE "P"}, " ?/? ?/?",
	       "after frame 1: the image is cut");
	expect((struct trial){.first = BARE "more words"}, " ?/?", "not an image");
}

/* The writing end stays open, so a reader that wanted one byte too many would hang. */
static void
a_frame_is_returned_before_the_next_begins(void **state)
{
	const struct bytes frames[] = {BYTES("P1 1 1 0"), BYTES(FRAME(0, 1)),
	                               BYTES("Pf 1 1 1 xxxx"), BYTES("#?RGBE\n\n-Y 1 +X 1\nabcd")};
	struct image image = {0};
	struct error err = {0};
	struct input input;
	int ends[2];

	(void)state;
	assert_int_equal(pipe(ends), 0);
	assert_true(input_adopt(&input, ends[0], "pipe", &err));
	alarm(10);
	for (size_t i = 0; i < COUNT_OF(frames); i++) {
		assert_int_equal(write(ends[1], frames[i].data, frames[i].count), frames[i].count);
		assert_true(image_decode(&input, &image, &err));
	}
	alarm(0);
	close(ends[1]);
	input_close(&input);
	image_free(&image);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(operands_and_clips_follow_each_other),
		cmocka_unit_test(a_clip_that_breaks_off_is_a_failure),
		cmocka_unit_test(partial_accepts_it_and_promises_nothing),
		cmocka_unit_test(a_range_goes_by_number_and_keeps_left_true),
		cmocka_unit_test(without_tags_a_range_goes_by_position),
		cmocka_unit_test(skipped_frames_can_be_seen),
		cmocka_unit_test(a_file_is_not_read_past_the_range),
		cmocka_unit_test(faults_name_the_operand_and_the_place),
		cmocka_unit_test(a_frame_is_returned_before_the_next_begins),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

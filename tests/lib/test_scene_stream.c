/* The scene reader and writer together: round trips, and sweeps of cut and corrupted streams. */
#include "support.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "scene/placement.h"
#include "scene/reader.h"
#include "scene/writer.h"

#define SAMPLE "tests/samples/scenes/version1.scene"
#define SEALED(body) "pegbar 1 sealed=1\n" body "done\n"

/* Does what a filter does that changes nothing, and places every frame as a renderer would. */
static void
copy_stream(const struct scene_reader_params *params, const char *path, struct error *err)
{
	struct scene_writer writer = {.series.path = path};
	struct scene_reader reader;
	placements placed = {0};

	if (scene_reader_open(&reader, params, err) && scene_write(&writer, &reader.scene, err))
		while (scene_reader_next(&reader, err) && scene_write(&writer, &reader.scene, err))
			if (!placements_collect(&placed, &reader.scene, err))
				break;
	scene_write_trailer(&writer, &reader.scene, err);
	scene_writer_close(&writer, err);
	scene_reader_close(&reader);
	list_free(&placed);
}

static struct buffer
read_file(const char *path)
{
	struct buffer text = {0};
	struct error err = {0};
	struct input input;

	assert_true(input_open(&input, path, &err));
	buffer_add_text(&text, "");
	for (size_t count; (count = input_peek(&input, 1, &err)); input.at += count)
		buffer_add(&text, input.at, count);
	input_close(&input);
	return text;
}

/* What the filter writes for these bytes, which include files as the sample does. */
static struct buffer
copy_of(const char *bytes, size_t count, struct error *err)
{
	struct input input = input_of(bytes, count);
	const int fd = spool_create_file(err);
	char path[32];

	input.name = SAMPLE;
	snprintf(path, sizeof path, "/dev/fd/%d", fd);
	copy_stream(&(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input},
	            path, err);
	const struct buffer copy = read_file(path);
	close(fd);
	return copy;
}

/* A clean stream must be its own copy too. */
static void
check_copy(const char *typed, const char *clean)
{
	for (int pass = 0; pass < 2; pass++, typed = clean) {
		struct error err = {0};
		struct buffer copy = copy_of(typed, strlen(typed), &err);

		assert_string_equal(err.message, "");
		assert_string_equal(copy.bytes, clean);
		buffer_free(&copy);
	}
}

static void
typed_records_come_out_clean(void **state)
{
	(void)state;
	check_copy("  SPHERE \"Ball\"\tRadius = .50 \\\r\n Pos=1, 2.0 ,3.14159265358979 # round\n"
	           "World UP=Z\nclip fps=60/2\nmaterial \"a b\" color=#FF0000 emit=2\n"
	           "set Ball visible=no scale=2",
	           SEALED("world up=z\nclip fps=30\n"
	                  "sphere Ball radius=0.5 pos=1,2,3.14159265 visible=0 scale=2,2,2\n"
	                  "material \"a b\" color=1,0,0 emit=2,2,2\n"));
}

static void
frames_hold_only_what_changed(void **state)
{
	(void)state;
	check_copy("node a pos=1,0,0 rot=0,0,9\nframe 4\nset a pos=1,0,0\nend\n"
	           "frame 6 cut=1\nset a pos=1,0,0 quat=0,1,0,0\nnode b\nnode c\ndrop c\nend\n",
	           SEALED("node a pos=1,0,0 rot=0,0,9\nframe 4\nend\nframe 5\nend\n"
	                  "frame 6 cut=1\nset a quat=0,1,0,0\nnode b\nend\n"));
}

static void
a_drop_is_spelled_out_and_frees_the_name(void **state)
{
	(void)state;
	check_copy("node a\nnode b parent=a\nnode c\nframe 0\ndrop a\ndrop c\nbox c\nend\n",
	           SEALED("node a\nnode b parent=a\nnode c\n"
	                  "frame 0\ndrop a\ndrop c\ndrop b\nbox c\nend\n"));
}

static void
the_users_records_and_keys_pass_through(void **state)
{
	(void)state;
	check_copy("x-first \"a b\" k=1\nworld x-a=1\nnode n X-Tag=\"p q\"\n"
	           "track n pos=0,0,0 x-take=2\nframe 0 x-code=01:00\nx-inside\nend\n"
	           "x-between\nframe 1\nset n x-tag=r\nend\nx-last k=2\n",
	           SEALED("world x-a=1\nnode n X-Tag=\"p q\"\nx-first \"a b\" k=1\n"
	                  "track n x-take=2 fps=24 pos=0,0,0\nframe 0 x-code=01:00\nx-inside\nend\n"
	                  "frame 1\nset n x-tag=r\nx-between\nend\nx-last k=2\n"));
}

static void
a_model_keeps_its_names_and_rate(void **state)
{
	(void)state;
	check_copy("clip fps=50\nmodel m file=parts/swing.scene\n",
	           SEALED("clip fps=50\nnode m\nnode m/ parent=m\nnode m/seat parent=m/\n"
	                  "track m/seat fps=10 pos=0,0,0,1,0,0\nkey m/seat time=1 parent=m/\n"));
}

static void
each_numbered_file_is_a_whole_still(void **state)
{
	static const char typed[] = "clip fps=5\nx-credit\nnode a\nframe 7\nset a pos=1,2,3\nend\n";
	struct input input = input_of(typed, strlen(typed));
	struct error err = {0};
	const int fd = spool_create_file(&err);
	struct buffer text = {0};

	(void)state;
	assert_int_equal(dup2(fd, 107), 107);
	copy_stream(&(struct scene_reader_params){(const char *[]){"", NULL}, .opened = &input},
	            "/dev/fd/1%02d", &err);
	text = read_file("/dev/fd/107");
	assert_string_equal(text.bytes, SEALED("x-credit\nnode a pos=1,2,3\n"));
	buffer_free(&text);
	close(107);
	close(fd);
}

static struct buffer
clean_sample(void)
{
	struct error err = {0};
	struct buffer typed = read_file(SAMPLE), clean = copy_of(typed.bytes, typed.length, &err);

	assert_string_equal(err.message, "");
	buffer_free(&typed);
	return clean;
}

static void
a_stream_cut_anywhere_fails_and_stays_unsealed(void **state)
{
	struct buffer clean = clean_sample();

	(void)state;
	check_copy(clean.bytes, clean.bytes);
	for (size_t count = 0; count + 1 < clean.length; count++) {
		struct error err = {0};
		struct buffer copy = copy_of(clean.bytes, count, &err);

		assert_error(&err, count < strlen("pegbar 1 sealed=1") ? "empty" : "cut off");
		assert_null(strstr(copy.bytes, "done"));
		buffer_free(&copy);
	}
	buffer_free(&clean);
}

/* Either the error names a file, or what was written reads back as itself. */
static void
check_survival(const struct buffer *text)
{
	struct error err = {0};
	struct buffer copy = copy_of(text->bytes, text->length, &err);

	if (error_failed(&err))
		assert_error(&err, "tests/samples/scenes/");
	else
		check_copy(copy.bytes, copy.bytes);
	buffer_free(&copy);
}

static void
a_corrupted_byte_is_refused_or_read_steadily(void **state)
{
	static const char bytes[] = " \n\"\\=,#-9.x\xff";
	struct buffer text = read_file(SAMPLE);
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < text.length; i++) {
		const char original = text.bytes[i];

		text.bytes[i] = bytes[(int)random_between(&seed, 0, sizeof bytes)];
		check_survival(&text);
		text.bytes[i] = original;
	}
	buffer_free(&text);
}

static void
a_line_moved_or_lost_is_refused_or_read_steadily(void **state)
{
	struct buffer sample = read_file(SAMPLE), text = {0};
	const char *lines[100];
	size_t count = 0;
	uint64_t seed = 2;

	(void)state;
	for (char *line = strtok(sample.bytes, "\n"); line; line = strtok(NULL, "\n"))
		lines[count++] = line;
	for (size_t trial = 0; trial < 10 * count; trial++, buffer_truncate(&text, 0)) {
		const size_t from = trial % count;
		const size_t to = (size_t)random_between(&seed, 0, 1.2 * (double)count);

		for (size_t i = 0; i < count; i++) {
			if (i == to)
				buffer_print(&text, "%s\n", lines[from]);
			if (i != from)
				buffer_print(&text, "%s\n", lines[i]);
		}
		check_survival(&text);
	}
	buffer_free(&sample);
	buffer_free(&text);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(typed_records_come_out_clean),
		cmocka_unit_test(frames_hold_only_what_changed),
		cmocka_unit_test(a_drop_is_spelled_out_and_frees_the_name),
		cmocka_unit_test(the_users_records_and_keys_pass_through),
		cmocka_unit_test(a_model_keeps_its_names_and_rate),
		cmocka_unit_test(each_numbered_file_is_a_whole_still),
		cmocka_unit_test(a_stream_cut_anywhere_fails_and_stays_unsealed),
		cmocka_unit_test(a_corrupted_byte_is_refused_or_read_steadily),
		cmocka_unit_test(a_line_moved_or_lost_is_refused_or_read_steadily),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The BVH reader, on cut and corrupted files. */
#include "support.h"

#include <string.h>

#include "formats/bvh.h"
#include "scene/motion.h"

#define SAMPLE "tests/samples/motion/crane.bvh"

/* Every track must be one that a scene reader would accept, with a sample for each frame. */
static void
check_tracks(const struct scene *scene)
{
	struct error err = {0};
	struct note note = {0};
	struct motion motion = {0};

	while (notes_read(&scene->notes, &note, &err)) {
		assert_true(motion_parse(&motion, scene, &note, false, &err));
		assert_int_equal(motion.samples, thing_int(&scene->clip, KEY_FRAMES));
	}
	note_free(&note);
	motion_free(&motion);
}

static void
count_located_warning(const void *context, const char *message)
{
	int *const *count = context;

	assert_non_null(strstr(message, "sample:"));
	++**count;
}

/* Whether the bytes are read without an error or a warning, either of which names the input. */
static bool
reads_silently(const char *bytes, size_t count)
{
	int warnings = 0;
	int *const counter = &warnings;
	struct error err = {.warn = count_located_warning, .context = &counter};
	struct input input = input_of(bytes, count);
	struct scene scene;

	scene_init(&scene);
	if (bvh_read(&scene, &input, false, &err))
		check_tracks(&scene);
	else
		assert_error(&err, "sample:");
	scene_free(&scene);
	input_close(&input);
	return !error_failed(&err) && warnings == 0;
}

/* A cut inside the very last number cannot be told from a missing last newline. */
static void
a_file_cut_before_its_last_number_never_passes_silently(void **state)
{
	struct buffer text = contents_of(SAMPLE);
	const size_t last = (size_t)(strrchr(text.bytes, ' ') + 1 - text.bytes);

	(void)state;
	for (size_t count = 0; count <= text.length; count++)
		assert_int_equal(reads_silently(text.bytes, count), count > last);
	buffer_free(&text);
}

static void
a_corrupted_byte_is_refused_or_gives_sound_tracks(void **state)
{
	static const char bytes[] = " \n{}:,;#\"-9e\xff";
	struct buffer text = contents_of(SAMPLE);

	(void)state;
	for (size_t i = 0; i < text.length; i++) {
		const char original = text.bytes[i];

		for (size_t j = 0; j < sizeof bytes; j++) {
			text.bytes[i] = bytes[j];
			reads_silently(text.bytes, text.length);
		}
		text.bytes[i] = original;
	}
	buffer_free(&text);
}

static void
a_line_moved_or_lost_is_refused_or_gives_sound_tracks(void **state)
{
	struct buffer sample = contents_of(SAMPLE), text = {0};
	const char *lines[30];
	size_t count = 0;

	(void)state;
	for (char *line = strtok(sample.bytes, "\n"); line; line = strtok(NULL, "\n"))
		lines[count++] = line;
	for (size_t from = 0; from < count; from++)
		for (size_t to = 0; to <= count; to++, buffer_truncate(&text, 0)) {
			for (size_t i = 0; i < count; i++) {
				if (i == to)
					buffer_print(&text, "%s\n", lines[from]);
				if (i != from)
					buffer_print(&text, "%s\n", lines[i]);
			}
			assert_true(reads_silently(text.bytes, text.length) || from != to);
		}
	buffer_free(&sample);
	buffer_free(&text);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_cut_before_its_last_number_never_passes_silently),
		cmocka_unit_test(a_corrupted_byte_is_refused_or_gives_sound_tracks),
		cmocka_unit_test(a_line_moved_or_lost_is_refused_or_gives_sound_tracks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

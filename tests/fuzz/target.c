#include "target.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/spool.h"
#include "cell.h"
#include "formats/import.h"
#include "image/reader.h"
#include "scene/placement.h"
#include "scene/reader.h"

/* A few bytes may ask for millions, which is only slow. */
enum { MOST_FRAMES = 12, MOST_LINKS = 4096 };

static const char *const operands[] = {"input", NULL};

void
target_require(bool holds, const char *promise, const char *detail)
{
	if (holds)
		return;
	fprintf(stderr, "broken promise: %s: %s\n", promise, detail);
	abort();
}

static void
check_message(const void *context, const char *message)
{
	(void)context;
	target_require(*message && !strpbrk(message, "\n\r\033"), "a message is one line", message);
}

/* Puts any part in the cell, and returns how many bytes come before it. */
static size_t
split_off_part(const uint8_t *bytes, size_t count)
{
	const size_t length = strlen(TARGET_PART_MARK);

	for (size_t at = 0; at + length <= count; at++)
		if (bytes[at] == '\n' && memcmp(bytes + at, TARGET_PART_MARK, length) == 0) {
			cell_put("part", bytes + at + length, count - at - length);
			return at + 1;
		}
	return count;
}

struct error
target_try(const uint8_t *bytes, size_t count)
{
	struct error err = {.warn = check_message};

	cell_enter();
	count = split_off_part(bytes, count);

	/* With no room to spare, so that the sanitizer sees a read of one byte too many. */
	uint8_t *copy = memory_new(count, 1, &err);
	if (copy)
		target_run(memcpy(copy, bytes, count), count, &err);
	free(copy);
	cell_leave();
	if (error_failed(&err))
		check_message(NULL, err.message);
	return err;
}

int
LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
	target_try(bytes, count);
	return 0;
}

struct input
target_file(const uint8_t *bytes, size_t count)
{
	struct error err = {0};
	struct input input;

	cell_put(*operands, bytes, count);
	target_require(input_open(&input, *operands, &err), "the input opens", err.message);
	return input;
}

static void
check_image(const struct image *image)
{
	struct image_tag again = image_tag_unknown();
	char text[TAG_LENGTH];
	struct error err = {0};

	target_require(image_size(image) <= image->capacity, "an image fits its memory", "");
	if (image_tag_format(text, &image->tag, &err))
		target_require(image_tag_parse(&again, text, &err), "a tag reads back",
		               err.message);
}

void
target_read_images(const uint8_t *bytes, size_t count, struct error *err)
{
	struct input input = target_file(bytes, count);
	struct image_reader reader =
		image_reader_start(&(struct image_reader_params){operands, .opened = &input});

	while (image_read(&reader, err))
		check_image(&reader.image);
	image_reader_close(&reader);
}

/* Starts a writer on a temporary file, and returns that. */
static int
start_writing(struct scene_writer *writer, struct error *err)
{
	const int fd = spool_create_file(err);

	*writer = (struct scene_writer){0};
	output_adopt(&writer->series.output, fcntl(fd, F_DUPFD_CLOEXEC, 0), "copy", err);
	return fd;
}

static struct buffer
finish_writing(struct scene_writer *writer, int fd, struct error *err)
{
	struct buffer text = {0};
	struct input input = {0};

	scene_writer_close(writer, err);
	lseek(fd, 0, SEEK_SET);
	if (input_adopt(&input, fd, "copy", err) && !error_failed(err))
		input_read_all(&input, &text, SIZE_MAX, err);
	input_close(&input);
	return text;
}

/* Each link is some hundreds of vertices. */
static bool
has_long_rope(const struct scene *scene)
{
	for (size_t i = 0; i < scene->nodes.count; i++)
		if (scene->nodes.items[i]->kind == KIND_ROPE &&
		    thing_int(scene->nodes.items[i], KEY_LINKS) > MOST_LINKS)
			return true;
	return false;
}

/* As a filter that changes nothing, and places every frame as a renderer would. */
static struct buffer
copy_of(struct input *input, struct error *err)
{
	const struct scene_reader_params params = {operands, input, .shows_poses = true};
	struct scene_writer writer;
	struct scene_reader reader;
	placements placed = {0};
	const int fd = start_writing(&writer, err);

	if (scene_reader_open(&reader, &params, err) && scene_write(&writer, &reader.scene, err))
		for (int i = 0; i < MOST_FRAMES && scene_reader_next(&reader, err); i++)
			if (scene_write(&writer, &reader.scene, err) &&
			    !has_long_rope(&reader.scene))
				placements_collect(&placed, &reader.scene, err);
	scene_write_trailer(&writer, &reader.scene, err);
	scene_reader_close(&reader);
	list_free(&placed);
	return finish_writing(&writer, fd, err);
}

/* What a reader makes of a stream that we wrote, which it must accept. */
static struct buffer
read_back(const struct buffer *text)
{
	struct input input = input_borrow(text->bytes, text->length, "copy");
	struct error err = {0};
	const struct buffer copy = copy_of(&input, &err);

	target_require(!error_failed(&err), "a scene that we wrote reads back", err.message);
	return copy;
}

void
target_copy_scene(struct input *input, struct error *err)
{
	struct buffer first = copy_of(input, err), second = {0};

	if (!error_failed(err)) {
		second = read_back(&first);
		target_require(strcmp(buffer_text(&first), buffer_text(&second)) == 0,
		               "a copy is its own copy", first.bytes);
	}
	buffer_free(&first);
	buffer_free(&second);
}

void
target_import(uint8_t *bytes, size_t count, enum model_format format, const char *parents,
              struct error *err)
{
	struct input input = input_borrow(bytes, count, *operands);
	struct scene_writer writer;
	const int fd = start_writing(&writer, err);

	import_model(&input, format, &(struct import_params){.parents = parents}, &writer, err);
	struct buffer text = finish_writing(&writer, fd, err), copy = {0};
	if (!error_failed(err))
		copy = read_back(&text);
	buffer_free(&text);
	buffer_free(&copy);
}

/* What the tests of images share. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "image/reader.h"
#include "support.h"

struct bytes {
	const void *data;
	size_t count;
};

/* A string literal, which may hold NUL. */
#define BYTES(literal) ((struct bytes){literal, sizeof(literal) - 1})

static inline struct bytes
bytes_of(const struct buffer *buffer)
{
	return (struct bytes){buffer_text(buffer), buffer->length};
}

static inline double
sample_at(const struct image *image, size_t index)
{
	if (image->type == SAMPLE_FLOAT)
		return ((const float *)image->samples)[index];
	if (image->type == SAMPLE_U16)
		return ((const uint16_t *)image->samples)[index];
	return ((const uint8_t *)image->samples)[index];
}

/* Writes `2x1x1/255: 0 255`, with a maxval of 0 for floats. */
#define assert_image(image, expected) check_image(image, expected, __FILE__, __LINE__)
static inline void
check_image(const struct image *image, const char *expected, const char *file, int line)
{
	struct buffer text = {0};

	buffer_print(&text, "%dx%dx%d/%u:", image->width, image->height, image->channels,
	             image->type == SAMPLE_FLOAT ? 0 : image->maxval);
	for (size_t i = 0; i < image_sample_count(image); i++)
		buffer_print(&text, " %g", sample_at(image, i));
	_assert_string_equal(buffer_text(&text), expected, file, line);
	buffer_free(&text);
}

static inline struct error
try_decode(struct bytes file, struct image *image)
{
	struct input input = input_of(file.data, file.count);
	struct error err = {0};
	const bool read = image_decode(&input, image, &err);

	assert_true(read != error_failed(&err));
	input_close(&input);
	return err;
}

/* Reads the file twice over from one input, which shows that the decoder stops at its end. */
static inline struct image
decoded(struct bytes file)
{
	struct buffer twice = {0};
	struct image image = {0};
	struct error err = {0};

	buffer_add(&twice, file.data, file.count);
	buffer_add(&twice, file.data, file.count);
	struct input input = input_of(twice.bytes, twice.length);
	for (int i = 0; i < 2; i++) {
		image_decode(&input, &image, &err);
		assert_string_equal(err.message, "");
		while (input_peek(&input, 1, &err) && decode_is_space(*input.at))
			input.at++;
	}
	assert_int_equal(input_peek(&input, 1, &err), 0);
	input_close(&input);
	buffer_free(&twice);
	return image;
}

static inline void
assert_decodes(struct bytes file, const char *expected)
{
	struct image image = decoded(file);

	assert_image(&image, expected);
	image_free(&image);
}

static inline void
assert_refused(struct bytes file, const char *words)
{
	struct image image = {0};
	const struct error err = try_decode(file, &image);

	assert_error(&err, words);
	image_free(&image);
}

static inline void
assert_every_cut_refused(struct bytes file)
{
	for (size_t count = 1; count < file.count; count++)
		assert_refused((struct bytes){file.data, count}, "cut off");
}

/* Flips one bit in each byte in turn, and counts the refusals. What is accepted must be sound. */
static inline size_t
count_refused_flips(struct bytes file)
{
	struct buffer copy = {0};
	struct image image = {0};
	size_t refused = 0;

	buffer_add(&copy, file.data, file.count);
	for (size_t i = 0; i < file.count; i++) {
		copy.bytes[i] ^= (char)(1 << i % 5);
		if (try_decode(bytes_of(&copy), &image).kind != ERROR_NONE)
			refused++;
		else
			assert_true(image_size(&image) <= image.capacity);
		copy.bytes[i] ^= (char)(1 << i % 5);
	}
	image_free(&image);
	buffer_free(&copy);
	return refused;
}

/* A new file that holds these bytes. The caller passes its name to remove_file. */
static inline char *
make_file(struct bytes content)
{
	struct buffer name = {0};
	struct error err = {0};

	buffer_print(&name, "%s/pegbar-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
	const int fd = mkstemp(name.bytes);
	assert_int_equal(write(fd, content.data, content.count), content.count);
	close(fd);
	return buffer_take(&name, &err);
}

static inline void
remove_file(char *name)
{
	unlink(name);
	free(name);
}

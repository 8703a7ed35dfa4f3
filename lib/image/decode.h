/*
 * One picture in, in any of the file formats. A decoder consumes the picture's bytes and no more,
 * waits for no byte beyond them, and leaves naming the input in its messages to the caller.
 */
#pragma once

#include "base/input.h"
#include "image/image.h"

/* Room for a line of a header. Any more of it is passed over. */
enum { DECODE_LINE_LENGTH = 1024 };

enum image_content {
	IMAGE_CONTENT_NOTHING,
	IMAGE_CONTENT_PNM, /* P1 to P7, and PFM */
	IMAGE_CONTENT_PNG,
	IMAGE_CONTENT_JPEG,
	IMAGE_CONTENT_HDR,
	IMAGE_CONTENT_TEXT,
	IMAGE_CONTENT_OTHER,
};

/* What the next bytes are. Consumes nothing. */
enum image_content image_sniff(struct input *input, struct error *err);

/* Replaces the image and its tag, reusing its memory. Anything but a picture is an error. */
bool image_decode(struct input *input, struct image *image, struct error *err);

/* Reads the first picture of a file, such as an option names. */
bool image_load(struct image *image, const char *path, struct error *err);

/* The decoders behind image_decode. Each leaves the tag alone if the picture has none. */
bool pnm_decode(struct input *input, struct image *image, struct error *err);
bool png_decode(struct input *input, struct image *image, struct error *err);
bool jpeg_decode(struct input *input, struct image *image, struct error *err);
bool hdr_decode(struct input *input, struct image *image, struct error *err);

static inline bool
decode_cut_off(struct error *err)
{
	return error_set(err, "the image is cut off; whatever wrote it must have failed");
}

static inline bool
decode_bytes(struct input *input, void *bytes, size_t count, struct error *err)
{
	return input_read(input, bytes, count, err) == count || decode_cut_off(err);
}

/*
 * As image_resize, for a picture that takes at least so many more bytes of the input. One that
 * cannot be whole gets no memory.
 */
bool decode_resize(struct input *input, double least_bytes, struct image *image, long width,
                   long height, int channels, enum sample_type type, struct error *err);

/* Reads through the next newline, keeping what fits of the line, without its ending. */
bool decode_line(struct input *input, char *line, size_t room, struct error *err);

/* Looks for the tag among the lines of a comment, which need not be terminated. */
bool decode_comment(const void *text, size_t length, struct image_tag *tag, struct error *err);

/* Discards the rest of the input. */
void decode_drain(struct input *input, struct error *err);

/* White space as netpbm has it, in any locale. */
static inline bool
decode_is_space(int c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

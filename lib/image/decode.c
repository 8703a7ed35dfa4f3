#include "image/decode.h"

#include <string.h>

enum { MAGIC_LENGTH = 3, TEXT_SAMPLE = 64 };

/* A picture of this size gets its memory at once, and so the more exact of its complaints. */
enum { TRUSTED_BYTES = 1 << 20 };

/* A signature that the end of the input cuts short still counts: its decoder will say so. */
static bool
starts_with(const struct input *input, const char *magic)
{
	const size_t ready = (size_t)(input->end - input->at), length = strlen(magic);

	return memcmp(input->at, magic, ready < length ? ready : length) == 0;
}

static bool
is_pnm(const unsigned char *bytes, size_t count)
{
	return bytes[0] == 'P' && (count < 2 || (bytes[1] && strchr("1234567Ff", bytes[1]))) &&
	       (count < 3 || decode_is_space(bytes[2]) || bytes[2] == '#');
}

static bool
is_text(struct input *input, struct error *err)
{
	const size_t count = input_peek(input, TEXT_SAMPLE, err);

	if (starts_with(input, "\xff\xfe") || starts_with(input, "\xfe\xff"))
		return true; /* UTF-16 */
	for (size_t i = 0; i < count && i < TEXT_SAMPLE; i++)
		if (input->at[i] < ' ' && !decode_is_space(input->at[i]))
			return false;
	return !starts_with(input, "YUV4MPEG2"); /* a video whose header is text */
}

enum image_content
image_sniff(struct input *input, struct error *err)
{
	const size_t count = input_peek(input, MAGIC_LENGTH, err);

	if (count == 0)
		return IMAGE_CONTENT_NOTHING;
	if (is_pnm(input->at, count))
		return IMAGE_CONTENT_PNM;
	if (starts_with(input, "\x89PN"))
		return IMAGE_CONTENT_PNG;
	if (starts_with(input, "\xff\xd8\xff"))
		return IMAGE_CONTENT_JPEG;
	if (starts_with(input, "#?"))
		return IMAGE_CONTENT_HDR;
	return is_text(input, err) ? IMAGE_CONTENT_TEXT : IMAGE_CONTENT_OTHER;
}

bool
image_decode(struct input *input, struct image *image, struct error *err)
{
	image->tag = image_tag_unknown();
	image->geometry.count = 0;
	image->focal = 0;
	image->has_backdrop = image->profile_is_broken = false;
	buffer_free(&image->profile);
	switch (image_sniff(input, err)) {
	case IMAGE_CONTENT_PNM:
		return pnm_decode(input, image, err);
	case IMAGE_CONTENT_PNG:
		return png_decode(input, image, err);
	case IMAGE_CONTENT_JPEG:
		return jpeg_decode(input, image, err);
	case IMAGE_CONTENT_HDR:
		return hdr_decode(input, image, err);
	case IMAGE_CONTENT_NOTHING:
		return error_set(err, "the input is empty; expected an image");
	case IMAGE_CONTENT_TEXT:
		return error_set(err, "is text, not an image; if it is a scene, trace renders it");
	default:
		return error_set(err, "is not a PNM, PFM, PNG, JPEG or Radiance image; if it is a "
		                      "video, movie turns it into images");
	}
}

bool
image_load(struct image *image, const char *path, struct error *err)
{
	struct input input;

	if (!input_open(&input, path, err))
		return false;
	if (!image_decode(&input, image, err))
		error_locate(err, ((struct location){.file = path}));
	input_close(&input);
	return !error_failed(err);
}

bool
decode_resize(struct input *input, double least_bytes, struct image *image, long width, long height,
              int channels, enum sample_type type, struct error *err)
{
	if (!image_check_size(width, height, err))
		return false;
	const size_t size = (size_t)(width * height * channels) * sample_size(type);
	if (size > image->capacity && size > TRUSTED_BYTES &&
	    !input_may_hold(input, (size_t)least_bytes, err))
		return decode_cut_off(err);
	return image_resize(image, (int)width, (int)height, channels, type, err);
}

bool
decode_line(struct input *input, char *line, size_t room, struct error *err)
{
	size_t length = 0;

	for (int c = input_byte(input, err); c != '\n'; c = input_byte(input, err)) {
		if (c < 0)
			return decode_cut_off(err);
		if (c != '\r' && length + 1 < room)
			line[length++] = (char)c;
	}
	line[length] = '\0';
	return true;
}

bool
decode_comment(const void *text, size_t length, struct image_tag *tag, struct error *err)
{
	char copy[DECODE_LINE_LENGTH] = "", *rest = NULL;

	memcpy(copy, text, length < sizeof copy ? length : sizeof copy - 1);
	for (char *line = strtok_r(copy, "\r\n", &rest); line; line = strtok_r(NULL, "\r\n", &rest))
		if (!image_tag_parse(tag, line, err))
			return false;
	return true;
}

void
decode_drain(struct input *input, struct error *err)
{
	while (input_peek(input, 1, err))
		input->at = input->end;
}

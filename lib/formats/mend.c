/* What the menders share, and that of FBX, which needs only to be whole. */
#include "formats/mend.h"

#include <limits.h>
#include <string.h>

#include "stream/binary.h"

#define FBX_MAGIC "Kaydara FBX Binary"

enum { FBX_VERSION_AT = 23, FBX_HEADER_SIZE = 27, FBX_WIDE_OFFSETS = 7500 };

bool
mend_read_bytes(struct input *input, struct buffer *bytes, struct error *err)
{
	return input_read_all(input, bytes, (size_t)INT_MAX + 1, err);
}

bool
mend_read_text(struct input *input, struct buffer *text, struct error *err)
{
	struct text_reader reader = {.input = input};

	while (text_read_line(&reader, text, err))
		buffer_add_char(text, '\n');
	return !error_failed(err) && buffer_check(text, err);
}

bool
mend_starts_with(struct input *input, const char *magic, struct error *err)
{
	return input_peek(input, strlen(magic), err) >= strlen(magic) &&
	       memcmp(input->at, magic, strlen(magic)) == 0;
}

/* Each record starts with the offset of the next, and one of zeros ends them. */
static bool
records_are_whole(const struct buffer *file)
{
	if (file->length < FBX_HEADER_SIZE)
		return false;
	const size_t size =
		binary_unsigned(file->bytes + FBX_VERSION_AT, 4) >= FBX_WIDE_OFFSETS ? 8 : 4;

	for (size_t at = FBX_HEADER_SIZE; at + size <= file->length;) {
		const double next =
			binary_read(file->bytes + at, (struct binary_type){'u', size, false});

		if (next <= (double)at || next > (double)file->length)
			return next == 0;
		at = (size_t)next;
	}
	return false;
}

static bool
braces_are_whole(const char *text)
{
	const char *connections = strstr(text, "Connections:");
	long depth = 0;

	for (const char *at = text; (at = strpbrk(at, "{}\";")); at++) {
		depth += (*at == '{') - (*at == '}');
		if ((*at == '"' || *at == ';') && !(at = strchr(at + 1, *at == '"' ? '"' : '\n')))
			return false;
	}
	return depth == 0 && connections && strchr(connections, '{');
}

static bool
mend_fbx(struct mended *mended, struct input *input, struct error *err)
{
	const bool is_binary = mend_starts_with(input, FBX_MAGIC, err);

	if (!(is_binary ? mend_read_bytes : mend_read_text)(input, &mended->bytes, err))
		return false;
	return (is_binary ? records_are_whole(&mended->bytes)
	                  : braces_are_whole(buffer_text(&mended->bytes))) ||
	       error_set(err, "%s: the file is cut off or damaged", input->name);
}

bool
mend_model(struct mended *mended, struct input *input, enum model_format format,
           const struct import_params *params, struct error *err)
{
	*mended = (struct mended){.file = input->name, .hint = model_format_names[format]};
	if (input_peek(input, 1, err) == 0)
		return error_set(err, "%s: the input is empty; expected a model", input->name);
	switch (format) {
	case MODEL_OBJ:
		return mend_obj(mended, input, err);
	case MODEL_PLY:
		return mend_ply(mended, input, err);
	case MODEL_STL:
		return mend_stl(mended, input, err);
	case MODEL_FBX:
		return mend_fbx(mended, input, err);
	default:
		return mend_collada(mended, input, params, err);
	}
}

void
mended_free(struct mended *mended)
{
	for (size_t i = 0; i < mended->finishes.count; i++)
		finish_free(&mended->finishes.items[i]);
	for (size_t i = 0; i < mended->paths.count; i++)
		free(mended->paths.items[i]);
	buffer_free(&mended->bytes);
	list_free(&mended->places);
	list_free(&mended->colors);
	list_free(&mended->corner_uvs);
	list_free(&mended->finishes);
	list_free(&mended->paths);
}

/* The choice of a mender, and what they all share. */
#include "formats/mend.h"

#include <limits.h>
#include <string.h>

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

#include "scene/texture.h"

#include "base/input.h"
#include "base/limits.h"

bool
texture_read_file(struct array *data, const char *path, struct location where, struct error *err)
{
	struct error fault = {0};
	struct buffer bytes = {0};
	struct input input = {0};

	if (input_open(&input, path, &fault))
		input_read_all(&input, &bytes, LIMIT_TEXTURE_BYTES, &fault);
	input_close(&input);
	if (error_failed(&fault)) {
		error_warn(err, where, "%s; the texture will be grey", fault.message);
		buffer_free(&bytes);
	}
	if (array_create(data, ARRAY_INDICES, bytes.length, err))
		for (size_t i = 0; i < bytes.length; i++)
			data->indices[i] = (unsigned char)bytes.bytes[i];
	buffer_free(&bytes);
	return !error_failed(err);
}

bool
texture_bytes(const struct thing *texture, struct buffer *bytes, struct error *err)
{
	const struct array *data = thing_array(texture, KEY_DATA);
	char *room = buffer_extend(bytes, data->count);

	for (size_t i = 0; room && i < data->count; i++)
		room[i] = (char)data->indices[i];
	return buffer_check(bytes, err);
}

#include "scene/texture.h"

#include "base/input.h"
#include "base/limits.h"

bool
texture_read_file(struct array *data, const char *path, struct location where, struct error *err)
{
	struct error fault = {0};
	struct buffer bytes = {0};

	if (!input_read_file(path, &bytes, LIMIT_TEXTURE_BYTES, &fault)) {
		error_warn(err, where, "%s; the texture will be grey", fault.message);
		buffer_free(&bytes);
	}
	array_from_bytes(data, bytes.bytes, bytes.length, err);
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

bool
texture_needs_uvs(const struct thing *texture)
{
	return thing_int(texture, KEY_TYPE) == TEXTURE_IMAGE &&
	       thing_int(texture, KEY_MAPPING) == MAPPING_UV;
}

bool
texture_any_needs_uvs(const struct thing *material)
{
	for (size_t i = 0; material && i < material->values.count; i++) {
		const struct key_spec *spec = material->values.items[i].spec;
		const struct thing *texture =
			spec->type == VALUE_TEXTURE ? thing_target(material, spec->key) : NULL;

		if (texture && texture_needs_uvs(texture))
			return true;
	}
	return false;
}

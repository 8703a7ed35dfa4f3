/* Small jobs that several writers of models have. */
#include <string.h>

#include "base/number.h"
#include "formats/export_parts.h"
#include "image/convert.h"
#include "image/decode.h"
#include "image/encode.h"
#include "scene/texture.h"

static bool
add_as_png(const struct image *image, struct buffer *bytes, struct error *err)
{
	struct converter converter = {.threads = 1};
	const struct image *pixels = image_convert(
		&converter, image, (struct pixel_format){image->channels, SAMPLE_U8}, err);

	if (pixels)
		png_encode_bytes(bytes, pixels, err);
	converter_free(&converter);
	return buffer_check(bytes, err) && !error_failed(err);
}

const char *
export_picture(const struct thing *texture, struct buffer *bytes, struct error *err)
{
	struct image image = {0};

	if (!texture_bytes(texture, bytes, err) || bytes->length == 0)
		return NULL;
	struct input input = input_borrow(bytes->bytes, bytes->length, texture->name);
	const enum image_content content = image_sniff(&input, err);
	if (content == IMAGE_CONTENT_PNG || content == IMAGE_CONTENT_JPEG)
		return content == IMAGE_CONTENT_PNG ? "png" : "jpeg";
	buffer_truncate(bytes, 0);
	const bool added = texture_decode(texture, &image, err) && add_as_png(&image, bytes, err);
	image_free(&image);
	return added ? "png" : NULL;
}

const struct thing *
export_material(const struct thing *material)
{
	static const struct thing plain = {.kind = KIND_MATERIAL};

	return material ? material : &plain;
}

const struct thing *
export_map(struct exporter *exporter, const struct thing *material, enum key key, struct error *err)
{
	const struct thing *texture = thing_target(material, key);

	if (!texture || texture_needs_uvs(texture))
		return texture;
	exporter_lose(exporter, LOSS_MAP, texture->name, err);
	return NULL;
}

void
export_add_numbers(struct buffer *text, const double *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		buffer_add_char(text, ' ');
		buffer_add_number(text, numbers[i]);
	}
}

void
export_add_floats(struct buffer *text, const float *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		export_add_numbers(text, (const double[]){number_widen(numbers[i])}, 1);
}

bool
export_copy_points(struct mesh_buffer *buffer, const struct mesh *mesh, struct error *err)
{
	if (!mesh_buffer_copy_points(buffer, mesh, err) || mesh->normals || !mesh->smooth)
		return !error_failed(err);
	if (!list_reserve(&buffer->normals, buffer->vertices.count, err))
		return false;
	buffer->normals.count = buffer->vertices.count;
	mesh_smooth_normals(mesh, buffer->normals.items);
	return true;
}

bool
export_copy_mesh(struct mesh_buffer *buffer, const struct mesh *mesh, struct error *err)
{
	const size_t corners = 3 * mesh->face_count, uvs = mesh->uvs ? 2 * mesh->vertex_count : 0,
		     colors = mesh->colors ? 3 * mesh->vertex_count : 0;

	mesh_buffer_clear(buffer);
	if (mesh->vertex_count == 0)
		return true;
	if (!export_copy_points(buffer, mesh, err) || !list_reserve(&buffer->faces, corners, err) ||
	    !list_reserve(&buffer->uvs, uvs, err) || !list_reserve(&buffer->colors, colors, err))
		return false;
	buffer->faces.count = corners;
	buffer->uvs.count = uvs;
	buffer->colors.count = colors;
	if (corners > 0)
		memcpy(buffer->faces.items, mesh->faces, corners * sizeof(uint32_t));
	if (uvs > 0)
		memcpy(buffer->uvs.items, mesh->uvs, uvs * sizeof(float));
	if (colors > 0)
		memcpy(buffer->colors.items, mesh->colors, colors * sizeof(float));
	return true;
}

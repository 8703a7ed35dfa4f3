/* The Stanford polygon format: all the shapes as one mesh, coloured by vertex. */
#include "base/number.h"
#include "color/srgb.h"
#include "formats/export_parts.h"
#include "paint/palette.h"
#include "stream/binary.h"

struct ply {
	struct buffer *bytes;
	bool is_text;
	bool has_normals, has_uvs, has_colors;
	size_t vertex_count, face_count;
};

/* A flat-shaded shape has no normals to give, so one such leaves the file without any. */
static void
survey(struct ply *ply, struct exporter *exporter, const struct posed *shapes, size_t count,
       struct error *err)
{
	ply->has_normals = count > 0;
	for (size_t i = 0; i < count; i++) {
		const struct posed *shape = &shapes[i];
		const struct thing *texture =
			thing_target(export_material(shape->material), KEY_TEXTURE);

		ply->has_normals &= shape->mesh.normals != NULL;
		ply->has_uvs |= shape->mesh.uvs != NULL;
		ply->has_colors |= shape->mesh.colors || shape->material;
		ply->vertex_count += shape->mesh.vertex_count;
		ply->face_count += shape->mesh.face_count;
		if (texture)
			exporter_lose(exporter, LOSS_TEXTURE, texture->name, err);
	}
}

static void
add_properties(struct ply *ply, const char *type, const char *const *names)
{
	for (; *names; names++)
		buffer_print(ply->bytes, "property %s %s\n", type, *names);
}

static void
add_header(struct ply *ply)
{
	buffer_print(ply->bytes, "ply\nformat %s 1.0\nelement vertex %zu\n",
	             ply->is_text ? "ascii" : "binary_little_endian", ply->vertex_count);
	add_properties(ply, "float", (const char *const[]){"x", "y", "z", NULL});
	if (ply->has_normals)
		add_properties(ply, "float", (const char *const[]){"nx", "ny", "nz", NULL});
	if (ply->has_uvs)
		add_properties(ply, "float", (const char *const[]){"s", "t", NULL});
	if (ply->has_colors)
		add_properties(ply, "uchar", (const char *const[]){"red", "green", "blue", NULL});
	buffer_print(ply->bytes,
	             "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
	             ply->face_count);
}

/* As text, each number is followed by a space, and the last of a row's becomes its line's end. */
static void
add_floats(struct ply *ply, const float *numbers, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (ply->is_text) {
			buffer_add_number(ply->bytes, number_widen(numbers[i]));
			buffer_add_char(ply->bytes, ' ');
		} else {
			binary_add_float(ply->bytes, numbers[i]);
		}
}

static void
add_whole(struct ply *ply, size_t number, size_t size)
{
	if (ply->is_text)
		buffer_print(ply->bytes, "%zu ", number);
	else
		binary_add_unsigned(ply->bytes, (uint32_t)number, size);
}

static void
end_row(struct ply *ply)
{
	if (ply->is_text && !ply->bytes->failed)
		ply->bytes->bytes[ply->bytes->length - 1] = '\n';
}

/* Colours that came by vertex alone, as from a scanner, go out as they came. */
static void
add_color(struct ply *ply, const struct posed *shape, struct vec3 color, size_t vertex)
{
	const double tint[] = {color.x, color.y, color.z};
	const float *colors = shape->mesh.colors;

	for (size_t i = 0; i < 3; i++) {
		const double level = (colors ? colors[3 * vertex + i] : 1) *
		                     (colors && !shape->material ? 1 : tint[i]);

		add_whole(ply, (size_t)lrint(255 * srgb_encode(clamp(level, 0, 1))), 1);
	}
}

static void
add_vertices(struct ply *ply, const struct posed *shape)
{
	static const float no_uv[2] = {0};
	const struct vec3 color = palette_rgb_color(export_material(shape->material));
	const struct mesh *mesh = &shape->mesh;

	for (size_t i = 0; i < mesh->vertex_count; i++) {
		add_floats(ply, mesh->vertices + 3 * i, 3);
		if (ply->has_normals)
			add_floats(ply, mesh->normals + 3 * i, 3);
		if (ply->has_uvs)
			add_floats(ply, mesh->uvs ? mesh->uvs + 2 * i : no_uv, 2);
		if (ply->has_colors)
			add_color(ply, shape, color, i);
		end_row(ply);
	}
}

static void
add_faces(struct ply *ply, const struct mesh *mesh, size_t first_vertex)
{
	for (size_t i = 0; i < mesh->face_count; i++) {
		add_whole(ply, 3, 1);
		for (size_t corner = 0; corner < 3; corner++)
			add_whole(ply, first_vertex + mesh->faces[3 * i + corner], 4);
		end_row(ply);
	}
}

bool
export_ply(struct exporter *exporter, const struct posed *shapes, size_t count,
           struct buffer *model, struct error *err)
{
	struct ply ply = {.bytes = model, .is_text = exporter->params->plain};

	survey(&ply, exporter, shapes, count, err);
	if (ply.vertex_count > INT32_MAX)
		return error_set(err, "PLY cannot hold over %d vertices", INT32_MAX);
	add_header(&ply);
	for (size_t i = 0; i < count; i++)
		add_vertices(&ply, &shapes[i]);
	for (size_t i = 0, first = 0; i < count; first += shapes[i++].mesh.vertex_count)
		add_faces(&ply, &shapes[i].mesh, first);
	return buffer_check(model, err);
}

/* Wavefront OBJ, with its library of materials. */
#include <string.h>

#include "base/path.h"
#include "color/srgb.h"
#include "formats/export_parts.h"
#include "paint/palette.h"

struct obj {
	struct exporter *exporter;
	const char *path;
	obj_pictures *pictures;
	struct parcel *parcel;

	struct buffer mtl;
	struct word_book objects, materials;
	struct names words; /* for each material so far, by its own name */
	size_t vertex_count, uv_count, normal_count;
};

/* Takes the bytes over, for a file named like the model but for its ending. Returns that name. */
static const char *
enclose(struct obj *obj, const char *ending, struct buffer *bytes, struct error *err)
{
	const char *base = path_base(obj->path), *suffix = path_suffix(obj->path);
	struct buffer path = {0};

	buffer_add(&path, obj->path, strlen(obj->path) - (*suffix ? strlen(suffix) + 1 : 0));
	for (size_t i = (size_t)(base - obj->path); i < path.length; i++)
		if (path.bytes[i] == ' ') /* which readers take to part two names */
			path.bytes[i] = '_';
	buffer_add_text(&path, ending);
	struct enclosure enclosure = {buffer_take(&path, err), *bytes};
	*bytes = (struct buffer){0};
	if (enclosure.path && strcmp(enclosure.path, obj->path) == 0)
		error_misuse(err, "%s: is the name that the materials need", obj->path);
	if (!error_failed(err) && list_push(&obj->parcel->enclosures, enclosure, err))
		return path_base(enclosure.path);
	free(enclosure.path);
	buffer_free(&enclosure.bytes);
	return "";
}

/* The name of a texture's file, or NULL if it has none. */
static const char *
picture_file(struct obj *obj, const struct thing *texture, struct error *err)
{
	struct obj_picture picture = {texture->id, texture->stamp, NULL};
	struct buffer bytes = {0};
	char ending[48];

	for (size_t i = 0; i < obj->pictures->count; i++)
		if (obj->pictures->items[i].id == picture.id &&
		    obj->pictures->items[i].stamp == picture.stamp)
			return obj->pictures->items[i].file;
	if (!list_reserve(obj->pictures, obj->pictures->count + 1, err))
		return NULL;
	const char *type = export_picture(texture, &bytes, err);
	if (type) {
		snprintf(ending, sizeof ending, "-%zu.%s", obj->pictures->count + 1, type);
		picture.file = memory_copy_text(enclose(obj, ending, &bytes, err), err);
	}
	buffer_free(&bytes);
	obj->pictures->items[obj->pictures->count++] = picture;
	return picture.file;
}

static void
add_line(struct buffer *text, const char *keyword, const double *numbers, size_t count)
{
	buffer_add_text(text, keyword);
	export_add_numbers(text, numbers, count);
	buffer_add_char(text, '\n');
}

/* Ns is on Blender's scale. Pr and Pm are the usual extension for physically based surfaces. */
static void
describe_material(struct obj *obj, const struct thing *material, const char *word,
                  struct error *err)
{
	const struct thing *texture = thing_target(material, KEY_TEXTURE);
	const char *file = texture ? picture_file(obj, texture, err) : NULL;
	const double specular = thing_real(material, KEY_SPECULAR),
		     gloss = 1 - thing_real(material, KEY_ROUGHNESS);
	const struct vec3 color = palette_rgb_color(material), glow = palette_rgb_emit(material);
	struct buffer *text = &obj->mtl;

	buffer_print(text, "%snewmtl %s\n", text->length > 0 ? "\n" : "", word);
	add_line(text, "Kd", (const double[]){color.x, color.y, color.z}, 3);
	add_line(text, "Ks", (const double[]){specular, specular, specular}, 3);
	add_line(text, "Ke", (const double[]){glow.x, glow.y, glow.z}, 3);
	add_line(text, "Ns", (const double[]){1000 * gloss * gloss}, 1);
	add_line(text, "Pr", thing_numbers(material, KEY_ROUGHNESS), 1);
	add_line(text, "Pm", thing_numbers(material, KEY_METALLIC), 1);
	add_line(text, "d", thing_numbers(material, KEY_OPACITY), 1);
	buffer_add_text(text, "illum 2\n");
	if (file)
		buffer_print(text, "map_Kd %s%s\n",
		             thing_int(texture, KEY_WRAP) == WRAP_CLAMP ? "-clamp on " : "", file);
}

static const char *
material_word(struct obj *obj, const struct thing *material, struct error *err)
{
	const char *name = material ? material->name : "", *word = names_find(&obj->words, name);

	if (word)
		return word;
	word = word_book_add(&obj->materials, material ? name : "plain", err);
	describe_material(obj, export_material(material), word, err);
	names_add(&obj->words, name, (char *)word, err);
	return word;
}

static void
add_vertices(struct buffer *text, const struct mesh *mesh)
{
	for (size_t i = 0; i < mesh->vertex_count; i++) {
		buffer_add_char(text, 'v');
		export_add_floats(text, mesh->vertices + 3 * i, 3);
		for (size_t j = 3 * i; mesh->colors && j < 3 * i + 3; j++)
			export_add_floats(text,
			                  (const float[]){(float)srgb_encode(mesh->colors[j])}, 1);
		buffer_add_char(text, '\n');
	}
}

static void
add_rows(struct buffer *text, const char *keyword, const float *numbers, size_t count, size_t width)
{
	for (size_t i = 0; numbers && i < count; i++) {
		buffer_add_text(text, keyword);
		export_add_floats(text, numbers + i * width, width);
		buffer_add_char(text, '\n');
	}
}

static void
add_faces(struct obj *obj, struct buffer *text, const struct mesh *mesh)
{
	for (size_t i = 0; i < 3 * mesh->face_count; i++) {
		const size_t number = (size_t)mesh->faces[i] + 1;

		buffer_print(text, "%s %zu", i % 3 == 0 ? "f" : "", obj->vertex_count + number);
		if (mesh->uvs)
			buffer_print(text, "/%zu", obj->uv_count + number);
		if (mesh->normals)
			buffer_print(text, "%s/%zu", mesh->uvs ? "" : "/",
			             obj->normal_count + number);
		if (i % 3 == 2)
			buffer_add_char(text, '\n');
	}
	obj->vertex_count += mesh->vertex_count;
	obj->uv_count += mesh->uvs ? mesh->vertex_count : 0;
	obj->normal_count += mesh->normals ? mesh->vertex_count : 0;
}

static void
add_object(struct obj *obj, const struct posed *shape, struct error *err)
{
	struct buffer *text = &obj->parcel->model;
	const struct mesh *mesh = &shape->mesh;

	buffer_print(text, "o %s\n", word_book_add(&obj->objects, shape->name, err));
	add_vertices(text, mesh);
	add_rows(text, "vt", mesh->uvs, mesh->vertex_count, 2);
	add_rows(text, "vn", mesh->normals, mesh->vertex_count, 3);
	if (obj->words.count > 0)
		buffer_print(text, "usemtl %s\n", material_word(obj, shape->material, err));
	add_faces(obj, text, mesh);
}

static void
add_library(struct obj *obj, const struct posed *shapes, size_t count, struct error *err)
{
	size_t first = 0;

	while (first < count && !shapes[first].material)
		first++;
	if (first < count && !obj->path)
		exporter_lose(obj->exporter, LOSS_MATERIAL, shapes[first].material->name, err);
	if (first == count || !obj->path)
		return;
	for (size_t i = 0; i < count && !error_failed(err); i++)
		material_word(obj, shapes[i].material, err);
	buffer_print(&obj->parcel->model, "mtllib %s\n", enclose(obj, ".mtl", &obj->mtl, err));
}

bool
export_obj(struct exporter *exporter, const struct posed *shapes, size_t count, const char *path,
           obj_pictures *pictures, struct parcel *parcel, struct error *err)
{
	struct obj obj = {
		.exporter = exporter, .path = path, .pictures = pictures, .parcel = parcel};

	add_library(&obj, shapes, count, err);
	for (size_t i = 0; i < count && !error_failed(err); i++)
		add_object(&obj, &shapes[i], err);
	buffer_free(&obj.mtl);
	word_book_free(&obj.objects);
	word_book_free(&obj.materials);
	names_free(&obj.words);
	return !error_failed(err);
}

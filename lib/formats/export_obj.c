/* Wavefront OBJ, with its library of materials. */
#include <string.h>

#include "base/path.h"
#include "color/srgb.h"
#include "formats/export_parts.h"
#include "formats/finish.h"
#include "formats/word_book.h"
#include "paint/material.h"
#include "paint/palette.h"
#include "scene/texture.h"

struct obj {
	struct exporter *exporter;
	const char *path;
	obj_pictures *pictures;
	struct parcel *parcel;

	struct buffer mtl;
	struct word_book objects, materials;
	struct names words; /* for each material so far, by its own name */
	const char *object; /* the name of the last shape, which a cloud's instances share */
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

static void
add_map(struct obj *obj, const char *keyword, const struct thing *texture, struct error *err)
{
	const char *file = texture ? picture_file(obj, texture, err) : NULL;

	if (!file)
		return;
	buffer_add_text(&obj->mtl, keyword);
	if (thing_find(texture, KEY_REPEAT) || thing_find(texture, KEY_OFFSET)) {
		buffer_add_text(&obj->mtl, " -s");
		export_add_numbers(&obj->mtl, thing_numbers(texture, KEY_REPEAT), 2);
		buffer_add_text(&obj->mtl, " 1 -o");
		export_add_numbers(&obj->mtl, thing_numbers(texture, KEY_OFFSET), 2);
		buffer_add_text(&obj->mtl, " 0");
	}
	buffer_print(&obj->mtl, " %s%s\n",
	             thing_int(texture, KEY_WRAP) == WRAP_CLAMP ? "-clamp on " : "", file);
}

static void
describe_maps(struct obj *obj, const struct thing *material, struct error *err)
{
	static const char *const keywords[MAP_COUNT] = {
		"map_Kd", "map_Ke", "map_Pr -imfchan g", "map_Pm -imfchan b", "map_d",
		"norm",   "bump"};
	const struct thing *maps[MAP_COUNT];

	for (enum finish_map map = 0; map < MAP_COUNT; map++)
		maps[map] = export_map(obj->exporter, material, finish_map_keys[map], err);
	if (!maps[MAP_OPACITY] && finish_has_alpha(maps[MAP_COLOR]))
		maps[MAP_OPACITY] = maps[MAP_COLOR];
	if (thing_real_or(material, KEY_CUTOFF, 1) == 0)
		maps[MAP_OPACITY] = NULL;
	for (enum finish_map map = 0; map < MAP_COUNT; map++)
		add_map(obj, keywords[map], maps[map], err);
}

/* Ns is on Blender's scale. Pr and Pm are the usual extension for physically based surfaces. */
static void
describe_material(struct obj *obj, const struct thing *material, const char *word,
                  struct error *err)
{
	const double specular = thing_real(material, KEY_SPECULAR),
		     roughness = material_roughness(material), gloss = 1 - roughness,
		     clear = thing_real(material, KEY_TRANSMISSION),
		     opacity = clear > 0 ? 1 - clear : thing_real(material, KEY_OPACITY);
	const struct thing *lamps = thing_target(material, KEY_EMIT_TEXTURE);
	const struct vec3 color = palette_rgb_color(material),
			  glow = !lamps || texture_needs_uvs(lamps) ? palette_rgb_emit(material)
	                                                            : vec3(0, 0, 0);
	struct buffer *text = &obj->mtl;

	buffer_print(text, "%snewmtl %s\n", text->length > 0 ? "\n" : "", word);
	add_line(text, "Kd", (const double[]){color.x, color.y, color.z}, 3);
	add_line(text, "Ks", (const double[]){specular, specular, specular}, 3);
	add_line(text, "Ke", (const double[]){glow.x, glow.y, glow.z}, 3);
	add_line(text, "Ns", (const double[]){1000 * gloss * gloss}, 1);
	add_line(text, "Pr", &roughness, 1);
	add_line(text, "Pm", thing_numbers(material, KEY_METALLIC), 1);
	add_line(text, "d", &opacity, 1);
	if (clear > 0) {
		add_line(text, "Tf", (const double[]){color.x, color.y, color.z}, 3);
		add_line(text, "Ni", thing_numbers(material, KEY_IOR), 1);
	}
	buffer_add_text(text, clear > 0 ? "illum 7\n" : "illum 2\n");
	describe_maps(obj, material, err);
	if (vec3_length(thing_vector(material, KEY_SHEEN)) +
	            thing_real(material, KEY_TRANSLUCENCY) >
	    0)
		exporter_lose(obj->exporter, LOSS_SHEEN, material->name, err);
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

	if (!shape->is_in_crowd || shape->name != obj->object)
		buffer_print(text, "o %s\n", word_book_add(&obj->objects, shape->name, err));
	obj->object = shape->name;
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

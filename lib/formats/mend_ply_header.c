#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/words.h"
#include "formats/mend_ply.h"

const char *const ply_names[] = {"x", "y", "z",   "nx",    "ny",   "nz",
                                 "s", "t", "red", "green", "blue", NULL};

static const struct {
	const char *names[4];
	int use;
} aliases[] = {
	{{"normal_x"}, PLY_NORMAL},
	{{"normal_y"}, PLY_NORMAL + 1},
	{{"normal_z"}, PLY_NORMAL + 2},
	{{"u", "texture_u", "texture_s"}, PLY_UV},
	{{"v", "texture_v", "texture_t"}, PLY_UV + 1},
	{{"r", "diffuse_red"}, PLY_COLOR},
	{{"g", "diffuse_green"}, PLY_COLOR + 1},
	{{"b", "diffuse_blue"}, PLY_COLOR + 2},
};

static const struct {
	const char *names[3];
	char kind;
	size_t size;
} types[] = {
	{{"char", "int8"}, 'i', 1},
	{{"uchar", "uint8"}, 'u', 1},
	{{"short", "int16"}, 'i', 2},
	{{"ushort", "uint16"}, 'u', 2},
	{{"int", "int32"}, 'i', 4},
	{{"uint", "uint32"}, 'u', 4},
	{{"int64"}, 'i', 8},
	{{"uint64"}, 'u', 8},
	{{"float", "float32"}, 'f', 4},
	{{"double", "float64"}, 'f', 8},
};

static int
find_use(const struct ply_element *element, const char *name, bool is_list)
{
	const bool is_indices =
		words_equal(name, "vertex_indices") || words_equal(name, "vertex_index");

	if (is_list && words_equal(element->name, "face"))
		return is_indices                      ? PLY_FACE
		       : words_equal(name, "texcoord") ? PLY_CORNER_UVS
		                                       : PLY_UNUSED;
	if (is_list && is_indices && words_equal(element->name, "tristrips"))
		return PLY_STRIPS;
	if (is_list || !element->is_vertex)
		return PLY_UNUSED;
	for (size_t i = 0; i < COUNT_OF(aliases); i++)
		if (words_find(aliases[i].names, name) >= 0)
			return aliases[i].use;
	return words_find(ply_names, name);
}

static bool
parse_type(const struct ply *ply, const char *word, struct binary_type *type, struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(types); i++)
		if (words_find(types[i].names, word) >= 0) {
			*type = (struct binary_type){types[i].kind, types[i].size,
			                             ply->is_big_endian};
			return true;
		}
	return error_at(err, ply->lines.text.where, "\"%.40s\" is no type of PLY's%s", word,
	                lines_doubt(&ply->lines));
}

static bool
read_property(struct ply *ply, struct error *err)
{
	struct ply_property property = {0};
	const char *word = lines_word(&ply->lines);
	const bool is_list = words_equal(word, "list");

	if (ply->elements.count == 0)
		return error_at(err, ply->lines.text.where, "a property comes before any element");
	if ((is_list && !parse_type(ply, lines_word(&ply->lines), &property.count_type, err)) ||
	    !parse_type(ply, is_list ? lines_word(&ply->lines) : word, &property.type, err))
		return false;
	struct ply_element *element = &ply->elements.items[ply->elements.count - 1];
	property.use = find_use(element, lines_word(&ply->lines), is_list);
	if (property.use >= 0 && property.use < PLY_VERTEX_USES)
		ply->has[property.use] = true;
	return list_push(&element->properties, property, err);
}

static bool
read_element(struct ply *ply, struct error *err)
{
	struct ply_element element = {0};
	long count;

	snprintf(element.name, sizeof element.name, "%s", lines_word(&ply->lines));
	if (!number_parse_integer(lines_word(&ply->lines), &count) || count < 0 || count > INT_MAX)
		return error_at(err, ply->lines.text.where, "an element needs a name and a count%s",
		                lines_doubt(&ply->lines));
	element.count = (size_t)count;
	element.is_vertex = words_equal(element.name, "vertex");
	ply->vertex_count += element.is_vertex ? element.count : 0;
	return list_push(&ply->elements, element, err);
}

static bool
read_format(struct ply *ply, struct error *err)
{
	static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian",
	                                      NULL};
	const int format = words_find(formats, lines_word(&ply->lines));
	char list[WORDS_LENGTH];

	ply->is_text = format == 0;
	ply->is_big_endian = format == 2;
	return format >= 0 || error_at(err, ply->lines.text.where, "the format must be %s",
	                               words_join(list, formats));
}

static bool
read_comment(struct ply *ply, struct mended *mended, struct error *err)
{
	if (!words_equal(lines_word(&ply->lines), "TextureFile"))
		return true;
	if (mended->finishes.count > 0) {
		error_warn(err, ply->lines.text.where, "only the first picture of a PLY is used");
		return true;
	}
	if (!list_push(&mended->finishes, finish_plain(), err))
		return false;
	struct finish *finish = mended->finishes.items;
	finish->color = vec3(1, 1, 1);
	finish->maps[MAP_COLOR].where = ply->lines.text.where;
	finish->name = memory_copy_text("", err);
	finish->maps[MAP_COLOR].path = memory_copy_text(lines_rest(&ply->lines), err);
	return !error_failed(err);
}

/* Lines of any other kind are comments that lack their keyword. */
bool
ply_read_header(struct ply *ply, struct mended *mended, struct error *err)
{
	if (!lines_next(&ply->lines, err) || !words_equal(lines_word(&ply->lines), "ply"))
		return error_set(err, "%s: does not start with \"ply\"", mended->file);
	while (lines_next(&ply->lines, err)) {
		const char *word = lines_word(&ply->lines);

		if (words_equal(word, "end_header"))
			return (ply->vertex_count > 0 && ply->has[PLY_X] && ply->has[PLY_X + 1]) ||
			       error_set(err, "%s: has no vertices with an x and a y",
			                 mended->file);
		if (words_equal(word, "format"))
			read_format(ply, err);
		else if (words_equal(word, "element"))
			read_element(ply, err);
		else if (words_equal(word, "property"))
			read_property(ply, err);
		else if (words_equal(word, "comment"))
			read_comment(ply, mended, err);
	}
	return error_at(err, ply->lines.text.where, "the file is cut off here, before end_header");
}

void
ply_free(struct ply *ply)
{
	for (size_t i = 0; i < ply->elements.count; i++)
		list_free(&ply->elements.items[i].properties);
	list_free(&ply->elements);
	lines_free(&ply->lines);
}

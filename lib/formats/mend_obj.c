#include <string.h>

#include "base/names.h"
#include "base/number.h"
#include "base/path.h"
#include "base/words.h"
#include "formats/lines.h"
#include "formats/mend.h"
#include "formats/nearby.h"

/* The first three are the lists that a corner refers to, in its order. */
enum { V, VT, VN, F, O, G, USEMTL, MTLLIB, LIST_COUNT = F };
static const char *const keywords[] = {"v", "vt", "vn", "f", "o", "g", "usemtl", "mtllib", NULL};
static const char *const harmless[] = {"s",        "mg",         "vp",        "bevel",
                                       "lod",      "usemap",     "maplib",    "c_interp",
                                       "d_interp", "shadow_obj", "trace_obj", NULL};
static const char *const no_names[] = {"", "default", "(null)", "none", "off", NULL};

/* Faces in a row with one name and one material. */
struct run {
	char *name, *material;
	struct location where;
	size_t end; /* in `faces` */
};

struct obj {
	struct lines lines;
	struct mended *mended;

	struct {
		long count, highest; /* the highest that a face has named, and where */
		struct location where;
	} lists[LIST_COUNT];
	struct buffer faces, name, material;
	LIST(struct run) runs;
	bool starts_run, has_colors, warned_of_statement, warned_of_library;
};

static bool
add_place(struct obj *obj, const double *numbers, size_t count, struct error *err)
{
	struct mended *mended = obj->mended;
	const long number = obj->lists[V].count;

	if (!lines_check_place(&obj->lines, numbers, err))
		return false;
	for (size_t i = 0; i < 3; i++) {
		const float color = count == 6 ? (float)fmin(fmax(numbers[3 + i], 0), 255) : -1;

		if (!list_push(&mended->places, (float)numbers[i], err) ||
		    !list_push(&mended->colors, color, err))
			return false;
	}
	obj->has_colors |= count == 6;
	buffer_print(&mended->bytes, "v %ld %ld 0\n", number / MEND_RADIX, number % MEND_RADIX);
	return true;
}

static bool
read_vertex(struct obj *obj, int list, struct error *err)
{
	struct buffer *tidy = &obj->mended->bytes;
	double numbers[6] = {0};
	const size_t count = lines_numbers(&obj->lines, numbers, list == VT ? 1 : 3, 6, err);

	if (count == 0 || (list == V && !add_place(obj, numbers, count, err)))
		return false;
	obj->lists[list].count++;
	if (list == V)
		return true;
	buffer_add_text(tidy, keywords[list]);
	for (int i = 0; i < (list == VT ? 2 : 3); i++) {
		buffer_add_char(tidy, ' ');
		buffer_add_number(tidy, fabs(numbers[i]) <= SCHEMA_LARGEST ? numbers[i] : 0);
	}
	buffer_add_char(tidy, '\n');
	return true;
}

/* Exporters refer to uvs and normals that they never wrote. Those count as not given, or 0. */
static bool
parse_corner(struct obj *obj, const char *word, long indices[LIST_COUNT], struct error *err)
{
	const struct location where = obj->lines.text.where;
	const char *at = word;

	for (int list = V; list < LIST_COUNT; list++) {
		char *end;
		const long given = strtol(at, &end, 10), count = obj->lists[list].count;

		indices[list] = list != V && count == 0 ? 0 : given < 0 ? count + 1 + given : given;
		if ((*end && (*end != '/' || list == VN)) || (list == V && end == at))
			return error_at(err, where,
			                "\"%.40s\" is no corner of a face, such as 1 or 1/2/3",
			                word);
		if (indices[list] <= 0 && (list == V || (given < 0 && count > 0)))
			return error_at(err, where,
			                "there is no %s %ld; they count from 1, and %ld have come",
			                keywords[list], given, count);
		if (indices[list] > obj->lists[list].highest) {
			obj->lists[list].highest = indices[list];
			obj->lists[list].where = where;
		}
		at = end + (*end == '/');
	}
	return true;
}

static bool
start_run(struct obj *obj, struct error *err)
{
	obj->starts_run = false;
	if (!list_push(&obj->runs, (struct run){.where = obj->lines.text.where}, err))
		return false;
	struct run *run = &obj->runs.items[obj->runs.count - 1];
	run->name = memory_copy_text(buffer_text(&obj->name), err);
	run->material = memory_copy_text(buffer_text(&obj->material), err);
	return !error_failed(err);
}

static bool
read_face(struct obj *obj, struct error *err)
{
	long first[LIST_COUNT] = {0}, corner[LIST_COUNT] = {0};
	size_t count = 0;

	if (obj->starts_run && !start_run(obj, err))
		return false;
	buffer_add_char(&obj->faces, 'f');
	for (const char *word; *(word = lines_word(&obj->lines)); count++) {
		if (!parse_corner(obj, word, corner, err))
			return false;
		if (count == 0)
			memcpy(first, corner, sizeof first);
		if (!corner[VT] != !first[VT] || !corner[VN] != !first[VN])
			return error_at(
				err, obj->lines.text.where,
				"the corner \"%.40s\" is not of the same form as the first%s", word,
				lines_doubt(&obj->lines));
		/* A precision of 0 prints nothing for 0. */
		buffer_print(&obj->faces, " %ld%s%.0ld%s%.0ld", corner[V],
		             corner[VT] || corner[VN] ? "/" : "", corner[VT], corner[VN] ? "/" : "",
		             corner[VN]);
	}
	buffer_add_char(&obj->faces, '\n');
	obj->runs.items[obj->runs.count - 1].end = obj->faces.length;
	return count >= 3 || (count > 0 && !obj->lines.text.unterminated) ||
	       error_at(err, obj->lines.text.where, "this face has only %zu corners%s", count,
	                lines_doubt(&obj->lines));
}

/* False if it is not there, or on error. */
static bool
read_library(struct mended *mended, const char *written, struct error *err)
{
	char *path = nearby_find(mended->file, written, err);

	if (path && list_push(&mended->paths, path, err))
		return mend_mtl(mended, path, err);
	free(path);
	return false;
}

/* The line may hold one name with blanks or several without, or one from before a renaming. */
static bool
read_libraries(struct obj *obj, struct error *err)
{
	const char *file = obj->mended->file, *base = path_base(file);
	struct buffer whole = {0}, namesake = {0};

	buffer_add_text(&whole, obj->lines.rest + strspn(obj->lines.rest, " \t"));
	buffer_print(&namesake, "%.*smtl", (int)(strlen(base) - strlen(path_suffix(base))), base);
	const bool is_one = read_library(obj->mended, buffer_text(&whole), err);
	bool found = is_one;
	for (const char *word; !is_one && *(word = lines_word(&obj->lines));)
		found |= read_library(obj->mended, word, err);
	if (!found && !read_library(obj->mended, buffer_text(&namesake), err)) {
		error_warn(err, obj->lines.text.where,
		           "\"%.200s\" is not there; its materials will be grey",
		           buffer_text(&whole));
		obj->warned_of_library = true;
	}
	buffer_free(&whole);
	buffer_free(&namesake);
	return !error_failed(err);
}

static void
take_name(struct obj *obj, int keyword)
{
	struct buffer *name = keyword == USEMTL ? &obj->material : &obj->name;
	const char *text = lines_rest(&obj->lines);

	if (keyword == G && words_find(no_names, text) >= 0)
		return;
	obj->starts_run |= strcmp(text, buffer_text(name)) != 0;
	buffer_truncate(name, 0);
	buffer_add_text(name, text);
}

static bool
read_statement(struct obj *obj, struct error *err)
{
	const char *word = lines_word(&obj->lines);
	const int keyword = words_find(keywords, word);

	if (keyword >= V && keyword < LIST_COUNT)
		return read_vertex(obj, keyword, err);
	if (keyword == F)
		return read_face(obj, err);
	if (keyword == MTLLIB)
		return read_libraries(obj, err);
	if (keyword >= 0) {
		take_name(obj, keyword);
	} else if (words_find(harmless, word) < 0 && !obj->warned_of_statement) {
		error_warn(err, obj->lines.text.where,
		           "passing over \"%.40s\" and the like; only faces are read", word);
		obj->warned_of_statement = true;
	}
	return true;
}

static bool
check_lists(const struct obj *obj, struct error *err)
{
	for (int list = V; list < LIST_COUNT; list++)
		if (obj->lists[list].highest > obj->lists[list].count)
			return error_at(err, obj->lists[list].where,
			                "this face names %s %ld, but there are only %ld",
			                keywords[list], obj->lists[list].highest,
			                obj->lists[list].count);
	return obj->lists[V].count > 0 ||
	       error_set(err, "%s: has no vertices; is it an OBJ file?", obj->mended->file);
}

/* Colours run to 1, or to 255. A vertex without one is white. */
static void
scale_colors(struct mended *mended)
{
	float *colors = mended->colors.items, brightest = 0;

	for (size_t i = 0; i < mended->colors.count; i++)
		brightest = fmaxf(brightest, colors[i]);
	for (size_t i = 0; i < mended->colors.count; i++)
		colors[i] = colors[i] < 0 ? 1 : brightest > 2 ? colors[i] / 255 : colors[i];
}

static void
write_material(struct obj *obj, const struct run *run, const struct names *materials,
               struct error *err)
{
	const struct finish *finish = names_find(materials, run->material);

	if (!finish && words_find(no_names, run->material) < 0 && !obj->warned_of_library) {
		error_warn(err, run->where,
		           "no MTL file has the material \"%.60s\"; it will be grey",
		           run->material);
		obj->warned_of_library = true;
	}
	buffer_print(&obj->mended->bytes, "usemtl %td\n",
	             finish ? finish - obj->mended->finishes.items : -1);
}

/* Faces go last, when all that they refer to is known. A number keeps each group apart. */
static bool
write_runs(struct obj *obj, struct error *err)
{
	struct mended *mended = obj->mended;
	struct names materials = {0};

	for (size_t i = mended->finishes.count; i-- > 0;)
		if (!names_find(&materials, mended->finishes.items[i].name))
			names_add(&materials, mended->finishes.items[i].name,
			          &mended->finishes.items[i], err);
	for (size_t i = 0, start = 0; i < obj->runs.count; start = obj->runs.items[i++].end) {
		const struct run *run = &obj->runs.items[i];

		if (i == 0 || strcmp(run->name, run[-1].name) != 0)
			buffer_print(&mended->bytes, "g %zu:%.200s\n", i, run->name);
		write_material(obj, run, &materials, err);
		buffer_add(&mended->bytes, obj->faces.bytes + start, run->end - start);
	}
	if (obj->runs.count == 0)
		buffer_add_text(&mended->bytes, "g 0:\nusemtl -1\np 1\n");
	names_free(&materials);
	return buffer_check(&mended->bytes, err) && !error_failed(err);
}

bool
mend_obj(struct mended *mended, struct input *input, struct error *err)
{
	struct obj obj = {.lines = {.text.input = input, .may_continue = true},
	                  .mended = mended,
	                  .starts_run = true};

	while (lines_next(&obj.lines, err) && read_statement(&obj, err))
		continue;
	if (!error_failed(err) && buffer_check(&obj.faces, err) && check_lists(&obj, err))
		write_runs(&obj, err);
	if (obj.has_colors)
		scale_colors(mended);
	else
		list_free(&mended->colors);
	for (size_t i = 0; i < obj.runs.count; i++) {
		free(obj.runs.items[i].name);
		free(obj.runs.items[i].material);
	}
	list_free(&obj.runs);
	buffer_free(&obj.faces);
	buffer_free(&obj.name);
	buffer_free(&obj.material);
	lines_free(&obj.lines);
	return !error_failed(err);
}

#include <string.h>

#include "base/words.h"
#include "formats/lines.h"
#include "formats/mend.h"
#include "stream/binary.h"

enum { COUNT_AT = 80, HEADER_SIZE = 84, FACET_SIZE = 50 };

enum { SOLID, FACET, OUTER, VERTEX, END_LOOP, END_FACET, END_SOLID, COLOR };
static const char *const keywords[] = {"solid",    "facet",    "outer", "vertex", "endloop",
                                       "endfacet", "endsolid", "color", NULL};

struct stl {
	struct lines lines;
	struct buffer *tidy;
	size_t solid_start, facets, corners;
	bool in_solid;
};

static bool
add_vertex(struct stl *stl, struct error *err)
{
	double place[3];

	if (!lines_numbers(&stl->lines, place, 3, 3, err) ||
	    !lines_check_place(&stl->lines, place, err))
		return false;
	buffer_add_text(stl->tidy,
	                stl->corners++ ? "vertex" : "facet normal 0 0 0\nouter loop\nvertex");
	for (int axis = 0; axis < 3; axis++) {
		buffer_add_char(stl->tidy, ' ');
		buffer_add_number(stl->tidy, place[axis]);
	}
	buffer_add_char(stl->tidy, '\n');
	return true;
}

static bool
end_facet(struct stl *stl, struct error *err)
{
	if (stl->corners != 3)
		return error_at(err, stl->lines.text.where,
		                "this facet has %zu vertices, not three", stl->corners);
	buffer_add_text(stl->tidy, "endloop\nendfacet\n");
	stl->corners = 0;
	stl->facets++;
	return true;
}

static bool
read_statement(struct stl *stl, struct error *err)
{
	const char *word = lines_word(&stl->lines);
	const int keyword = words_equal(word, "end") ? END_SOLID : words_find(keywords, word);

	if (keyword < 0 || stl->in_solid == (keyword == SOLID) ||
	    (keyword == END_SOLID && stl->corners))
		return error_at(err, stl->lines.text.where,
		                "\"%.40s\" does not belong here in an STL%s", word,
		                lines_doubt(&stl->lines));
	stl->in_solid = keyword != END_SOLID;
	if (keyword == SOLID) {
		char *name = lines_rest(&stl->lines);

		for (char *blank = name; (blank = strpbrk(blank, " \t"));)
			*blank = '_'; /* assimp would stop at it */
		stl->solid_start = stl->tidy->length;
		stl->facets = 0;
		buffer_print(stl->tidy, "solid %.200s\n", *name ? name : "<>");
	} else if (keyword == END_SOLID && stl->facets == 0) {
		buffer_truncate(stl->tidy, stl->solid_start);
	} else if (keyword == END_SOLID) {
		buffer_add_text(stl->tidy, "endsolid\n");
	}
	return keyword == VERTEX ? add_vertex(stl, err)
	                         : keyword != END_FACET || end_facet(stl, err);
}

static bool
mend_text(struct mended *mended, struct error *err)
{
	struct buffer file = mended->bytes;
	struct input input = input_borrow(file.bytes, file.length, mended->file);
	struct stl stl = {.lines.text.input = &input, .tidy = &mended->bytes};

	mended->bytes = (struct buffer){0};
	while (lines_next(&stl.lines, err) && read_statement(&stl, err))
		continue;
	if (stl.in_solid)
		error_at(err, stl.lines.text.where,
		         "the file is cut off here, without \"endsolid\"");
	else if (mended->bytes.length == 0)
		error_set(err, "%s: has no facets", mended->file);
	lines_free(&stl.lines);
	buffer_free(&file);
	return !error_failed(err) && buffer_check(&mended->bytes, err);
}

/* Many binary files start with "solid" too, but their count of facets has a zero byte. */
static bool
is_text(const struct buffer *file)
{
	const bool is_utf16 =
		words_start(file->bytes, "\xff\xfe") || words_start(file->bytes, "\xfe\xff");

	return is_utf16 ||
	       strlen(file->bytes) >= fmin((double)file->length, HEADER_SIZE + FACET_SIZE);
}

bool
mend_stl(struct mended *mended, struct input *input, struct error *err)
{
	struct buffer *file = &mended->bytes;

	if (!mend_read_bytes(input, file, err))
		return false;
	if (is_text(file))
		return mend_text(mended, err);
	if (file->length < HEADER_SIZE)
		return error_set(err, "%s: the file is cut off in its header", input->name);
	const size_t promised = binary_unsigned(file->bytes + COUNT_AT, 4);
	const size_t found = (file->length - HEADER_SIZE) / FACET_SIZE;

	if (found < promised)
		return error_set(err, "%s: the file is cut off: it has %zu of its %zu facets",
		                 input->name, found, promised);
	if (found > promised || promised == 0)
		return error_set(err, "%s: its header counts %zu facets, and it holds %zu",
		                 input->name, promised, found);
	buffer_truncate(file, HEADER_SIZE + FACET_SIZE * promised);
	return true;
}

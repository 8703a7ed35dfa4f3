#include "stream/sniff.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/series.h"
#include "base/words.h"
#include "stream/binary.h"

/* A live pipe may hold no more than a short first frame, so wait for very little. */
enum { BYTES_WANTED = 12, LINE_LENGTH = 128, LONGEST_TAG = 16, STL_HEADER = 84, STL_FACET = 50 };

const char *const model_format_names[] = {"scene", "bvh", "gltf", "obj", "ply", "stl",
                                          "fbx",   "dae", "urdf", "npy", "csv", NULL};

struct sign {
	const char *text;
	enum model_format format;
};

static const struct sign magics[] = {
	{"glTF", MODEL_GLTF},
	{"Kaydara FBX", MODEL_FBX},
	{"\x93NUMPY", MODEL_NPY},
	{0},
};

static const struct sign first_words[] = {
	{"pegbar", MODEL_SCENE},
	{"HIERARCHY", MODEL_BVH},
	{"ROOT", MODEL_BVH},
	{"v", MODEL_OBJ},
	{"vn", MODEL_OBJ},
	{"vt", MODEL_OBJ},
	{"o", MODEL_OBJ},
	{"g", MODEL_OBJ},
	{"s", MODEL_OBJ},
	{"mtllib", MODEL_OBJ},
	{"usemtl", MODEL_OBJ},
	{"ply", MODEL_PLY},
	{"solid", MODEL_STL},
	{"FBXHeaderExtension:", MODEL_FBX},
	{"PathFileType", MODEL_CSV},
	{"Trajectories", MODEL_CSV},
	{"NO_OF_FRAMES", MODEL_CSV},
	{0},
};

static const struct sign root_elements[] = {
	{"COLLADA", MODEL_COLLADA},
	{"robot", MODEL_URDF},
	{0},
};

/* Beside the names of the formats. */
static const struct sign suffixes[] = {
	{"glb", MODEL_GLTF}, {"zae", MODEL_COLLADA}, {"xacro", MODEL_URDF},
	{"tsv", MODEL_CSV},  {"trc", MODEL_CSV},     {0},
};

static const struct {
	const char *magic, *what;
} strangers[] = {
	{"\x89PNG", "a PNG image"},      {"\xff\xd8\xff", "a JPEG image"},
	{"GIF8", "a GIF image"},         {"#?RADIANCE", "a Radiance image"},
	{"\x1a\x45\xdf\xa3", "a video"}, {"\x1f\x8b", "compressed with gzip"},
	{"PK\x03\x04", "a zip archive"}, {"version http", "a Git LFS pointer"},
	{"\x89PEGLF", "a light field"},
};

static const char *
name_stranger(const unsigned char *bytes, size_t count)
{
	for (size_t i = 0; i < COUNT_OF(strangers); i++) {
		const size_t length = strlen(strangers[i].magic);

		if (count >= length && memcmp(bytes, strangers[i].magic, length) == 0)
			return strangers[i].what;
	}
	if (count >= 8 && bytes[0] == 0 && memcmp(bytes + 4, "ftyp", 4) == 0)
		return "a video";
	if (count > 2 && bytes[0] == 'P' && bytes[1] && strchr("1234567Ff", bytes[1]) &&
	    bytes[2] <= ' ')
		return "a PNM image";
	return NULL;
}

static enum model_format
look_up(const struct sign *signs, const char *text)
{
	for (; signs->text; signs++)
		if (words_equal(signs->text, text))
			return signs->format;
	return MODEL_UNKNOWN;
}

static enum model_format
by_magic(const unsigned char *bytes, size_t count)
{
	for (const struct sign *magic = magics; magic->text; magic++)
		if (count >= strlen(magic->text) &&
		    memcmp(bytes, magic->text, strlen(magic->text)) == 0)
			return magic->format;
	return MODEL_UNKNOWN;
}

static enum model_format
by_suffix(const char *name)
{
	const int named = words_find(model_format_names, path_suffix(name));

	return named >= 0 ? (enum model_format)named : look_up(suffixes, path_suffix(name));
}

/*
 * The start of the first line that is no comment, which any reader would have to wait for too.
 * Passing over every byte outside ASCII, and NUL, copes with byte-order marks and UTF-16.
 */
static void
peek_line(struct input *input, char line[LINE_LENGTH], struct error *err)
{
	size_t length = 0;
	bool in_comment = false;

	for (size_t i = 0;
	     i < INPUT_BUFFER && length + 1 < LINE_LENGTH && input_peek(input, i + 1, err) > i;
	     i++) {
		const unsigned char c = input->at[i];
		const bool ends = c == '\n' || c == '\r';

		if (ends && length > 0)
			break;
		in_comment = !ends && (in_comment || (c == '#' && length == 0));
		if (c > 0 && c < 0x80 && !in_comment && (c > ' ' || length > 0))
			line[length++] = (char)c;
	}
	line[length] = '\0';
}

/* No record has a comma in its first word, or three tabs and no key. */
static bool
looks_like_table(const char *line, const char *word)
{
	size_t tabs = 0, commas = 0;

	for (const char *at = line; *at && *at != '#'; at++) {
		tabs += *at == '\t' && at[1] > ' ';
		commas += *at == ',' || *at == ';';
	}
	if (strchr(line, '=') || words_start(word, "x-"))
		return false;
	return tabs >= 2 + (strspn(word, "+-.0123456789") == 0) ||
	       (commas >= 2 && strpbrk(word, ",;")) || words_start(line, "Format Version") ||
	       words_start(line, "Frame#");
}

/* XML is never a live stream, so all that fits may be waited for. */
static enum model_format
by_root_element(struct input *input, struct error *err)
{
	const size_t count = input_peek(input, INPUT_BUFFER, err);

	for (size_t i = 0; i < count; i++) {
		char tag[LONGEST_TAG + 1] = "";

		if (input->at[i] != '<')
			continue;
		for (size_t j = i + 1, length = 0; j < count && length < LONGEST_TAG; j++)
			if (input->at[j])
				tag[length++] = (char)input->at[j];
		tag[strcspn(tag, " \t\r\n/>")] = '\0';
		if (look_up(root_elements, tag) != MODEL_UNKNOWN)
			return look_up(root_elements, tag);
	}
	return MODEL_UNKNOWN;
}

/* A binary STL starts with 80 bytes of anything, a count, and a normal of length 1 or 0. */
static bool
looks_like_binary_stl(struct input *input, struct error *err)
{
	const size_t ready = (size_t)(input->end - input->at);
	double square = 0;

	if (!memchr(input->at, 0, ready < STL_HEADER ? ready : STL_HEADER) ||
	    input->at[0] >= 0xfe ||
	    input_peek(input, STL_HEADER + STL_FACET, err) < STL_HEADER + STL_FACET)
		return false;
	for (size_t i = 0; i < 3; i++)
		square += pow(binary_read(input->at + STL_HEADER + 4 * i,
		                          (struct binary_type){'f', 4, false}),
		              2);
	const uint32_t facets = binary_unsigned(input->at + STL_HEADER - 4, 4);
	return facets > 0 && facets < 1 << 26 && (square == 0 || fabs(square - 1) < 0.01);
}

static enum model_format
by_text(struct input *input, enum model_format suffix, struct error *err)
{
	char line[LINE_LENGTH], word[LINE_LENGTH] = "";

	peek_line(input, line, err);
	memcpy(word, line, strcspn(line, " \t\f\v"));
	if (looks_like_binary_stl(input, err))
		return MODEL_STL;
	const enum model_format format =
		*word == '<' ? by_root_element(input, err) : look_up(first_words, word);

	/* A table's title may start with any word. */
	if (format != MODEL_UNKNOWN && (format == MODEL_SCENE || suffix != MODEL_CSV))
		return format;
	if (*word == '{')
		return MODEL_GLTF;
	if (suffix != MODEL_UNKNOWN)
		return suffix;
	if (words_start(line, "; FBX"))
		return MODEL_FBX;
	return looks_like_table(line, word) ? MODEL_CSV : MODEL_SCENE;
}

bool
sniff_open(struct input *input, const char *path, struct error *err)
{
	if (!series_is_numbered(path) || access(path, F_OK) == 0)
		return input_open(input, path, err);
	*input = input_borrow("", 0, path);
	return true;
}

bool
sniff_is_sequence(const struct input *input)
{
	return !input->buffer && series_is_numbered(input->name);
}

bool
sniff_model(struct input *input, enum model_format *format, struct error *err)
{
	const size_t count = input_peek(input, BYTES_WANTED, err);
	const char *stranger = name_stranger(input->at, count);
	const enum model_format suffix = by_suffix(input->name);

	*format = suffix;
	if (sniff_is_sequence(input))
		return sniff_holds_meshes(suffix) ||
		       error_set(err,
		                 "%s: a numbered sequence must be of meshes, such as .obj or .ply",
		                 input->name);
	if (stranger &&
	    !words_equal(path_suffix(input->name), "zae")) /* COLLADA in a zip archive */
		return error_set(err, "%s: is %s, not a scene", input->name, stranger);
	*format = by_magic(input->at, count);
	if (*format == MODEL_UNKNOWN)
		*format = by_text(input, suffix, err);
	return !error_failed(err);
}

#include "stream/sniff.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"

/* A live pipe may hold no more than a short first frame, so wait for very little. */
enum { BYTES_WANTED = 12, LINE_LENGTH = 128 };

const char *const model_format_names[] = {"scene", "bvh", "gltf", "npy", "csv", NULL};

struct sign {
	const char *text;
	enum model_format format;
};

static const struct sign magics[] = {
	{"glTF", MODEL_GLTF},
	{"\x93NUMPY", MODEL_NPY},
	{0},
};

static const struct sign first_words[] = {
	{"pegbar", MODEL_SCENE},
	{"HIERARCHY", MODEL_BVH},
	{"ROOT", MODEL_BVH},
	{"PathFileType", MODEL_CSV},
	{"Trajectories", MODEL_CSV},
	{"NO_OF_FRAMES", MODEL_CSV},
	{0},
};

/* Beside the names of the formats. */
static const struct sign suffixes[] = {
	{"glb", MODEL_GLTF},
	{"tsv", MODEL_CSV},
	{"trc", MODEL_CSV},
	{0},
};

static const struct {
	const char *magic, *what;
} strangers[] = {
	{"\x89PNG", "a PNG image"},      {"\xff\xd8\xff", "a JPEG image"},
	{"GIF8", "a GIF image"},         {"#?RADIANCE", "a Radiance image"},
	{"\x1a\x45\xdf\xa3", "a video"}, {"\x1f\x8b", "compressed with gzip"},
	{"PK\x03\x04", "a zip archive"}, {"version http", "a Git LFS pointer"},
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

static enum model_format
by_text(struct input *input, enum model_format suffix, struct error *err)
{
	char line[LINE_LENGTH], word[LINE_LENGTH] = "";

	peek_line(input, line, err);
	memcpy(word, line, strcspn(line, " \t\f\v"));
	const enum model_format format = look_up(first_words, word);

	/* A table's title may start with any word. */
	if (format != MODEL_UNKNOWN && (format == MODEL_SCENE || suffix != MODEL_CSV))
		return format;
	if (*word == '{')
		return MODEL_GLTF;
	if (suffix != MODEL_UNKNOWN)
		return suffix;
	return looks_like_table(line, word) ? MODEL_CSV : MODEL_SCENE;
}

bool
sniff_model(struct input *input, enum model_format *format, struct error *err)
{
	const size_t count = input_peek(input, BYTES_WANTED, err);
	const char *stranger = name_stranger(input->at, count);
	const enum model_format suffix = by_suffix(input->name);

	if (stranger)
		return error_set(err, "%s: is %s, not a scene", input->name, stranger);
	*format = by_magic(input->at, count);
	if (*format == MODEL_UNKNOWN)
		*format = by_text(input, suffix, err);
	return !error_failed(err);
}

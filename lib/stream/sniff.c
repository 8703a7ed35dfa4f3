#include "stream/sniff.h"

#include <string.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/words.h"

/* A live pipe may hold no more than a short first frame, so wait for very little. */
enum { BYTES_WANTED = 12, WORD_LENGTH = 16 };

const char *const model_format_names[] = {"scene", "bvh", "gltf", NULL};

static const struct {
	const char *magic, *what;
} strangers[] = {
	{"\x89PNG", "a PNG image"},      {"\xff\xd8\xff", "a JPEG image"},
	{"GIF8", "a GIF image"},         {"#?RADIANCE", "a Radiance image"},
	{"\x1a\x45\xdf\xa3", "a video"}, {"\x1f\x8b", "compressed with gzip"},
	{"PK\x03\x04", "a zip archive"},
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

/* Passing over every byte outside ASCII, and NUL, copes with byte-order marks and UTF-16. */
static void
first_word(const unsigned char *bytes, size_t count, char word[WORD_LENGTH])
{
	size_t length = 0;
	bool in_comment = false;

	for (size_t i = 0; i < count && length + 1 < WORD_LENGTH; i++) {
		const unsigned char c = bytes[i];

		if (c == 0 || c >= 0x80)
			continue;
		in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
		if (c > ' ' && !in_comment)
			word[length++] = (char)c;
		else if (length > 0)
			break;
	}
	word[length] = '\0';
}

bool
sniff_model(struct input *input, enum model_format *format, struct error *err)
{
	const size_t count = input_peek(input, BYTES_WANTED, err);
	const char *stranger = name_stranger(input->at, count);
	char word[WORD_LENGTH];

	if (stranger)
		return error_set(err, "%s: is %s, not a scene", input->name, stranger);
	first_word(input->at, count, word);
	const bool by_content = words_equal(word, "HIERARCHY") || words_equal(word, "ROOT");
	const bool by_suffix =
		words_equal(path_suffix(input->name), "bvh") && !words_equal(word, "pegbar");
	*format = by_content || by_suffix ? MODEL_BVH : MODEL_SCENE;
	if (*word == '{' || (count >= 4 && memcmp(input->at, "glTF", 4) == 0))
		*format = MODEL_GLTF;
	return !error_failed(err);
}

/* FBX needs only to be whole. */
#include <string.h>

#include "formats/mend.h"
#include "stream/binary.h"

#define FBX_MAGIC "Kaydara FBX Binary"

enum { FBX_VERSION_AT = 23, FBX_HEADER_SIZE = 27, FBX_WIDE_OFFSETS = 7500 };

/* Each record starts with the offset of the next, and one of zeros ends them. */
static bool
records_are_whole(const struct buffer *file)
{
	if (file->length < FBX_HEADER_SIZE)
		return false;
	const size_t size =
		binary_unsigned(file->bytes + FBX_VERSION_AT, 4) >= FBX_WIDE_OFFSETS ? 8 : 4;

	for (size_t at = FBX_HEADER_SIZE; at + size <= file->length;) {
		const double next =
			binary_read(file->bytes + at, (struct binary_type){'u', size, false});

		if (next <= (double)at || next > (double)file->length)
			return next == 0;
		at = (size_t)next;
	}
	return false;
}

static bool
braces_are_whole(const char *text)
{
	const char *connections = strstr(text, "Connections:");
	long depth = 0;

	for (const char *at = text; (at = strpbrk(at, "{}\";")); at++) {
		depth += (*at == '{') - (*at == '}');
		if ((*at == '"' || *at == ';') && !(at = strchr(at + 1, *at == '"' ? '"' : '\n')))
			return false;
	}
	return depth == 0 && connections && strchr(connections, '{');
}

bool
mend_fbx(struct mended *mended, struct input *input, struct error *err)
{
	const bool is_binary = mend_starts_with(input, FBX_MAGIC, err);

	if (!(is_binary ? mend_read_bytes : mend_read_text)(input, &mended->bytes, err))
		return false;
	return (is_binary ? records_are_whole(&mended->bytes)
	                  : braces_are_whole(buffer_text(&mended->bytes))) ||
	       error_set(err, "%s: the file is cut off or damaged", input->name);
}

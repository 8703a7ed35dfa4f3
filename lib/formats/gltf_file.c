/* Where the bytes of a glTF model are: its container, its buffers and its URIs. */
#include <string.h>

#include "base/path.h"
#include "base/words.h"
#include "formats/gltf_parts.h"
#include "formats/written.h"
#include "stream/base64.h"
#include "stream/binary.h"

static bool
refuse_version(const char *version, struct error *err)
{
	return error_set(err, "it is glTF %.20s, and only glTF 2 can be read", version);
}

/* Leaves `file` at the chunks that follow the header. */
static bool
read_header(struct gltf_bytes *file, struct error *err)
{
	if (file->count < GLB_HEADER_BYTES)
		return error_set(err, "the file is cut off within its header");
	const uint32_t version = binary_unsigned(file->start + 4, 4),
		       length = binary_unsigned(file->start + 8, 4);
	char text[16];

	snprintf(text, sizeof text, "%u", version);
	if (version != 2)
		return refuse_version(text, err);
	if (length > file->count || length < GLB_HEADER_BYTES)
		return error_set(err, "the header promises %u bytes, but there are %zu%s", length,
		                 file->count, length > file->count ? "; is the file cut off?" : "");
	*file = (struct gltf_bytes){file->start + GLB_HEADER_BYTES, length - GLB_HEADER_BYTES};
	return true;
}

/* Narrows a GLB to its JSON. Chunks of unknown types are passed over, as the format asks. */
static bool
open_container(struct gltf *gltf, struct gltf_bytes *text, struct error *err)
{
	struct gltf_bytes rest = *text;

	*text = (struct gltf_bytes){0};
	if (!read_header(&rest, err))
		return false;
	while (rest.count >= GLB_CHUNK_HEADER_BYTES) {
		const struct gltf_bytes chunk = {rest.start + GLB_CHUNK_HEADER_BYTES,
		                                 binary_unsigned(rest.start, 4)};
		const uint32_t type = binary_unsigned(rest.start + 4, 4);

		rest.count -= GLB_CHUNK_HEADER_BYTES;
		if (chunk.count > rest.count)
			return error_set(err, "a chunk promises %zu bytes, but only %zu are left",
			                 chunk.count, rest.count);
		if (type == GLB_JSON && !text->start)
			*text = chunk;
		if (type == GLB_BINARY && !gltf->chunk.start)
			gltf->chunk = chunk;
		rest = (struct gltf_bytes){chunk.start + chunk.count, rest.count - chunk.count};
	}
	return text->start || error_set(err, "it has no JSON chunk");
}

/* Some writers begin with a byte order mark, or pad with zeros where spaces belong. */
static bool
parse_json(struct gltf *gltf, struct gltf_bytes text, struct error *err)
{
	const size_t mark = text.count >= 3 && memcmp(text.start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
	json_error_t fault;

	while (text.count > mark && text.start[text.count - 1] == 0)
		text.count--;
	gltf->root.json = json_loadb((const char *)text.start + mark, text.count - mark,
	                             JSON_DECODE_INT_AS_REAL, &fault);
	if (gltf->root.json)
		return true;
	if (json_error_code(&fault) == json_error_premature_end_of_input)
		return error_set(err, "the JSON ends early; is the file cut off?");
	return error_set(err, "bad JSON at line %d, column %d: %s", fault.line, fault.column,
	                 fault.text);
}

/* glTF 1 could go without a version or give it as a number, and kept its nodes by name. */
static bool
check_version(const struct gltf *gltf, struct error *err)
{
	const struct gltf_value asset = gltf_table(gltf, "asset", err);
	const struct gltf_value stated = gltf_get(asset, "version", err);

	if (!json_is_string(stated.json) && json_is_object(gltf_table(gltf, "nodes", err).json))
		return refuse_version("1", err);
	if (!stated.json)
		return error_set(err, "it is JSON, but no glTF: asset.version is missing");
	const char *version = gltf_text(stated, "", err);
	return (words_start(version, "2.") || words_equal(version, "2") ||
	        refuse_version(version, err)) &&
	       !error_failed(err);
}

bool
gltf_parse(struct gltf *gltf, struct error *err)
{
	struct gltf_bytes text = {(const unsigned char *)buffer_text(&gltf->file),
	                          gltf->file.length};
	const bool is_binary = text.count >= 4 && binary_unsigned(text.start, 4) == GLB_MAGIC;

	if (text.count == 0)
		return error_set(err, "the input is empty; expected a glTF file");
	return (!is_binary || open_container(gltf, &text, err)) && parse_json(gltf, text, err) &&
	       check_version(gltf, err);
}

/* RFC 2397. */
static bool
decode_data(const char *uri, struct buffer *bytes, struct error *err)
{
	static const char mark[] = ";base64,";
	const char *comma = strchr(uri, ',');
	const size_t before = comma ? (size_t)(comma + 1 - uri) : 0, length = strlen(uri + before);

	if (!comma)
		return error_set(err, "a data URI needs a comma");
	if (before < strlen(mark) || !words_start(comma + 1 - strlen(mark), mark)) {
		written_unescape(bytes, comma + 1);
		return buffer_check(bytes, err);
	}
	char *room = buffer_extend(bytes, base64_size(comma + 1, length));
	return buffer_check(bytes, err) &&
	       (base64_decode(comma + 1, length, room) || error_set(err, "its data is not base64"));
}

static bool
read_beside(const char *model, const char *uri, struct buffer *bytes, struct error *err)
{
	struct buffer name = {0};
	struct input input = {0};

	written_unescape(&name, uri);
	written_turn_slashes(&name);
	char *path = path_named_in(model, buffer_text(&name), err);
	if (path && input_open(&input, path, err) &&
	    (input.is_file || error_set(err, "%s: is no ordinary file", path)))
		input_read_all(&input, bytes, UINT32_MAX, err);
	input_close(&input);
	free(path);
	buffer_free(&name);
	return !error_failed(err);
}

bool
gltf_fetch(const struct gltf *gltf, struct gltf_value uri, struct buffer *bytes, struct error *err)
{
	const char *text = gltf_text(uri, "", err);

	if (error_failed(err))
		return false;
	if (words_start(text, "data:"))
		decode_data(text, bytes, err);
	else if (words_start(text + strcspn(text, ":/"), "://"))
		error_set(err, "%.200s is not fetched; only files beside the model are read", text);
	else
		read_beside(gltf->where.file, text, bytes, err);
	return !error_failed(err) || error_prefix(err, NOWHERE, "%s: ", uri.path);
}

static bool
buffer_bytes(struct gltf *gltf, struct gltf_value buffer, struct gltf_bytes *bytes,
             struct error *err)
{
	const size_t length = gltf_size(gltf_require(buffer, "byteLength", err), 0, err);

	if (error_failed(err))
		return false;
	struct buffer *loaded = &gltf->buffers.items[buffer.index];
	if (buffer.index == 0 && gltf->chunk.start && !gltf_get(buffer, "uri", err).json)
		*bytes = gltf->chunk;
	else if (loaded->bytes || gltf_fetch(gltf, gltf_require(buffer, "uri", err), loaded, err))
		*bytes = (struct gltf_bytes){(const unsigned char *)buffer_text(loaded),
		                             loaded->length};
	else
		return false;
	if (bytes->count < length)
		return error_set(err, "%s promises %zu bytes, but there are %zu; is it cut off?",
		                 buffer.path, length, bytes->count);
	bytes->count = length;
	return true;
}

bool
gltf_view_bytes(struct gltf *gltf, struct gltf_value view, struct gltf_bytes *bytes,
                struct error *err)
{
	const struct gltf_value buffer = gltf_follow(gltf_require(view, "buffer", err),
	                                             gltf_table(gltf, "buffers", err), err);
	const size_t offset = gltf_size(gltf_get(view, "byteOffset", err), 0, err),
		     length = gltf_size(gltf_require(view, "byteLength", err), 0, err);

	if (!buffer_bytes(gltf, buffer, bytes, err))
		return false;
	if (offset > bytes->count || length > bytes->count - offset)
		return error_set(err, "%s runs past the end of %s", view.path, buffer.path);
	*bytes = (struct gltf_bytes){bytes->start + offset, length};
	return true;
}

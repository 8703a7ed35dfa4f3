#include "formats/gltf_document.h"

#include <string.h>

#include "base/memory.h"
#include "stream/base64.h"
#include "stream/binary.h"

/* A multiple of three, so that pieces of base64 join. */
enum { PIECE_BYTES = 3 << 14 };

static void
check(bool done, struct error *err)
{
	if (!done)
		error_set(err, "out of memory");
}

bool
gltf_document_open(struct gltf_document *document, struct error *err)
{
	document->root = json_pack("{s{ssss}}", "asset", "version", "2.0", "generator", "pegbar");
	check(document->root, err);
	return document->root;
}

void
gltf_put(json_t *object, const char *key, json_t *value, struct error *err)
{
	check(json_object_set_new(object, key, value) == 0, err);
}

int
gltf_append(json_t *object, const char *key, json_t *item, struct error *err)
{
	if (!json_object_get(object, key))
		gltf_put(object, key, json_array(), err);
	json_t *array = json_object_get(object, key);

	check(json_array_append_new(array, item) == 0, err);
	return (int)json_array_size(array) - 1;
}

static json_t *
require_object(json_t *object, const char *key, struct error *err)
{
	if (!json_object_get(object, key))
		gltf_put(object, key, json_object(), err);
	return json_object_get(object, key);
}

json_t *
gltf_extend(struct gltf_document *document, json_t *object, const char *name, struct error *err)
{
	const json_t *used = json_object_get(document->root, "extensionsUsed");
	size_t i = 0;

	while (i < json_array_size(used) &&
	       strcmp(json_string_value(json_array_get(used, i)), name) != 0)
		i++;
	if (i == json_array_size(used))
		gltf_append(document->root, "extensionsUsed", json_string(name), err);
	return require_object(require_object(object, "extensions", err), name, err);
}

json_t *
gltf_numbers(const double *numbers, size_t count)
{
	json_t *array = json_array();

	for (size_t i = 0; i < count; i++)
		if (json_array_append_new(array, json_real(numbers[i])) != 0) {
			json_decref(array);
			return NULL;
		}
	return array;
}

/* Moves the pending bytes to the spool, if there are so many. */
static void
settle(struct gltf_document *document, size_t least, struct error *err)
{
	struct buffer *pending = &document->pending;

	if (pending->length < least)
		return;
	if (buffer_check(pending, err) && !error_failed(err))
		spool_add(&document->binary, pending->bytes, pending->length, err);
	buffer_truncate(pending, 0);
}

void
gltf_add_bytes(struct gltf_document *document, const void *bytes, size_t count, struct error *err)
{
	buffer_add(&document->pending, bytes, count);
	settle(document, PIECE_BYTES, err);
}

void
gltf_add_floats(struct gltf_document *document, const float *numbers, size_t count,
                struct error *err)
{
	for (size_t i = 0; i < count; i++) {
		binary_add_float(&document->pending, numbers[i]);
		settle(document, PIECE_BYTES, err);
	}
}

void
gltf_add_whole(struct gltf_document *document, uint32_t number, size_t size, struct error *err)
{
	binary_add_unsigned(&document->pending, number, size);
	settle(document, PIECE_BYTES, err);
}

static size_t
view_length(const struct gltf_document *document)
{
	return spool_size(&document->binary) + document->pending.length - document->view_start;
}

int
gltf_end_view(struct gltf_document *document, int target, struct error *err)
{
	const size_t length = view_length(document);
	json_t *view =
		json_pack("{sisIsI}", "buffer", 0, "byteOffset", (json_int_t)document->view_start,
	                  "byteLength", (json_int_t)length);

	if (target)
		gltf_put(view, "target", json_integer(target), err);
	binary_add_unsigned(&document->pending, 0, -length % 4);
	settle(document, 1, err);
	document->view_start = spool_size(&document->binary);
	if (document->view_start > UINT32_MAX)
		error_set(err,
		          "the model is over the 4 GiB that glTF holds; choose frames with -r");
	return gltf_append(document->root, "bufferViews", view, err);
}

int
gltf_end_accessor(struct gltf_document *document, struct gltf_layout layout, struct error *err)
{
	static const char *const types[] = {
		[1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
	const size_t size = layout.component == GLTF_UNSIGNED_SHORT ? 2 : 4,
		     count = view_length(document) / (size * layout.width);
	const int view = gltf_end_view(document, layout.target, err);

	return gltf_append(document->root, "accessors",
	                   json_pack("{sisisIss}", "bufferView", view, "componentType",
	                             layout.component, "count", (json_int_t)count, "type",
	                             types[layout.width]),
	                   err);
}

void
gltf_bound(struct gltf_document *document, int accessor, const double *low, const double *high,
           size_t width, struct error *err)
{
	json_t *item =
		json_array_get(json_object_get(document->root, "accessors"), (size_t)accessor);

	gltf_put(item, "min", gltf_numbers(low, width), err);
	gltf_put(item, "max", gltf_numbers(high, width), err);
}

static int
add_json(const char *text, size_t length, void *buffer)
{
	buffer_add(buffer, text, length);
	return 0;
}

static bool
write_buffer(const struct spool *binary, struct output *output, bool as_text, struct error *err)
{
	char *piece = memory_new(PIECE_BYTES, 1, err);
	struct buffer text = {0};

	for (size_t done = 0; done < spool_size(binary) && !error_failed(err);
	     done += PIECE_BYTES) {
		const size_t left = spool_size(binary) - done,
			     count = left < PIECE_BYTES ? left : PIECE_BYTES;

		if (!spool_read(binary, done, piece, count, err))
			break;
		if (as_text)
			base64_encode(&text, piece, count);
		else
			buffer_add(&text, piece, count);
		output_send(output, &text, err);
	}
	buffer_free(&text);
	free(piece);
	return !error_failed(err);
}

static bool
write_container(const struct spool *binary, struct buffer *json, struct output *output,
                struct error *err)
{
	const size_t size = spool_size(binary);
	struct buffer header = {0};

	buffer_add(json, "   ", -json->length % 4);
	const uint64_t total = (uint64_t)GLB_HEADER_BYTES + GLB_CHUNK_HEADER_BYTES + json->length +
	                       (size > 0 ? GLB_CHUNK_HEADER_BYTES + size : 0);
	const uint32_t words[] = {GLB_MAGIC, 2, (uint32_t)total, (uint32_t)json->length, GLB_JSON};
	if (total > UINT32_MAX)
		return error_set(err, "the model is over the 4 GiB that a GLB holds");
	for (size_t i = 0; i < COUNT_OF(words); i++)
		binary_add_unsigned(&header, words[i], 4);
	if (size > 0) {
		binary_add_unsigned(json, (uint32_t)size, 4);
		binary_add_unsigned(json, GLB_BINARY, 4);
	}
	const bool written = output_send(output, &header, err) && output_send(output, json, err) &&
	                     write_buffer(binary, output, false, err);
	buffer_free(&header);
	return written;
}

/* The buffer is the last member, and its URI the last string, which the data is streamed into. */
static bool
write_text(const struct spool *binary, struct buffer *json, struct output *output,
           struct error *err)
{
	const char *end = strrchr(json->bytes, '"');

	return output_write(output, json->bytes, (size_t)(end - json->bytes), err) &&
	       write_buffer(binary, output, true, err) &&
	       output_write(output, end, strlen(end), err) && output_write(output, "\n", 1, err);
}

bool
gltf_document_write(struct gltf_document *document, struct output *output, bool is_binary,
                    struct error *err)
{
	const size_t size = spool_size(&document->binary);
	const size_t style = JSON_REAL_PRECISION(9) | (is_binary ? JSON_COMPACT : JSON_INDENT(1));
	const char *uri = is_binary ? NULL : "data:application/octet-stream;base64,";
	struct buffer json = {0};

	if (size > 0)
		gltf_append(document->root, "buffers",
		            json_pack("{sIss*}", "byteLength", (json_int_t)size, "uri", uri), err);
	check(json_dump_callback(document->root, add_json, &json, style) == 0, err);
	if (buffer_check(&json, err) && !error_failed(err))
		(is_binary ? write_container : write_text)(&document->binary, &json, output, err);
	buffer_free(&json);
	return !error_failed(err);
}

void
gltf_document_free(struct gltf_document *document)
{
	json_decref(document->root);
	spool_free(&document->binary);
	buffer_free(&document->pending);
	*document = (struct gltf_document){0};
}

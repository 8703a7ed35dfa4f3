/* glTF's typed arrays: strided, normalised and sparse. */
#include <string.h>

#include "base/limits.h"
#include "formats/gltf_parts.h"
#include "stream/binary.h"

/* As many as fit a line of the stream, packed. */
enum { MOST_NUMBERS = LIMIT_LINE_BYTES / 16 * 3 };

static const char *const type_names[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
static const size_t type_widths[] = {1, 2, 3, 4, 16};

static const struct component {
	enum gltf_component code;
	bool is_signed;
	size_t size;
	double largest;
} components[] = {
	{GLTF_BYTE, true, 1, INT8_MAX},
	{GLTF_UNSIGNED_BYTE, false, 1, UINT8_MAX},
	{GLTF_SHORT, true, 2, INT16_MAX},
	{GLTF_UNSIGNED_SHORT, false, 2, UINT16_MAX},
	{GLTF_UNSIGNED_INT, false, 4, UINT32_MAX},
	{GLTF_FLOAT, true, 4, 1},
};

/* How elements lie in a buffer view. */
struct layout {
	struct component component;
	bool is_normalized;
	size_t width, count;
};

static struct component
read_component(struct gltf_value object, enum array_type type, struct error *err)
{
	const struct gltf_value value = gltf_require(object, "componentType", err);
	const size_t code = gltf_size(value, 0, err);

	for (size_t i = 0; i < COUNT_OF(components); i++)
		if (components[i].code == code && (type == ARRAY_REALS || !components[i].is_signed))
			return components[i];
	error_set(err, "%s is %zu, which is no type of %s", value.path, code,
	          type == ARRAY_REALS ? "number" : "index");
	return components[0];
}

static float
load_real(const unsigned char *bytes, const struct layout *layout)
{
	const struct component *component = &layout->component;
	const uint32_t word = binary_unsigned(bytes, component->size);
	double number = word;
	float real;

	if (component->code == GLTF_FLOAT)
		return *(float *)memcpy(&real, &word, sizeof real);
	if (number > component->largest)
		number -= 2 * (component->largest + 1);
	return (float)(layout->is_normalized ? fmax(number / component->largest, -1) : number);
}

/* Fills the array from the buffer view that an object names, from the object's own offset. */
static bool
load(struct gltf *gltf, struct gltf_value object, const struct layout *layout, struct array *array,
     struct error *err)
{
	const struct gltf_value view = gltf_follow(gltf_require(object, "bufferView", err),
	                                           gltf_table(gltf, "bufferViews", err), err);
	const size_t size = layout->component.size, element = size * layout->width;
	const size_t offset = gltf_size(gltf_get(object, "byteOffset", err), 0, err),
		     given = gltf_size(gltf_get(view, "byteStride", err), 0, err),
		     stride = given > 0 ? given : element;
	struct gltf_bytes bytes;

	if (!gltf_view_bytes(gltf, view, &bytes, err))
		return false;
	if (stride < element)
		return error_set(err, "%s has elements of %zu bytes, but %s has a stride of %zu",
		                 object.path, element, view.path, stride);
	if (layout->count > 0 &&
	    (uint64_t)offset + (uint64_t)(layout->count - 1) * stride + element > bytes.count)
		return error_set(err, "%s runs past the end of %s", object.path, view.path);
	if (!array_create(array, array->type, layout->count * layout->width, err))
		return false;
	for (size_t i = 0; i < array->count; i++) {
		const unsigned char *at = bytes.start + offset + i / layout->width * stride +
		                          i % layout->width * size;

		if (array->type == ARRAY_REALS)
			array->reals[i] = load_real(at, layout);
		else
			array->indices[i] = binary_unsigned(at, size);
	}
	return true;
}

static bool
apply_sparse(struct gltf *gltf, struct gltf_value sparse, struct layout layout, struct array *array,
             struct error *err)
{
	const struct gltf_value source = gltf_require(sparse, "indices", err);
	const size_t total = layout.count, width = layout.width;
	struct array places = {.type = ARRAY_INDICES}, values = {.type = array->type};

	layout.count = gltf_size(gltf_require(sparse, "count", err), 0, err);
	if (layout.count > total)
		return error_set(err, "%s has more elements than its accessor", sparse.path);
	const struct layout listing = {read_component(source, ARRAY_INDICES, err), false, 1,
	                               layout.count};
	if (load(gltf, source, &listing, &places, err))
		load(gltf, gltf_require(sparse, "values", err), &layout, &values, err);
	for (size_t i = 0; i < places.count && !error_failed(err); i++)
		if (places.indices[i] < total)
			memcpy(array->indices + places.indices[i] * width,
			       values.indices + i * width, width * sizeof *values.indices);
		else
			error_set(err,
			          "%s names element %u, but there are only %zu, counted from 0",
			          source.path, places.indices[i], total);
	array_free(&places);
	array_free(&values);
	return !error_failed(err);
}

static bool
check_reals(struct gltf_value accessor, const struct array *array, struct error *err)
{
	for (size_t i = 0; array->type == ARRAY_REALS && i < array->count; i++)
		if (!(fabsf(array->reals[i]) <= SCHEMA_LARGEST))
			return error_set(err, "%s holds %g; numbers must be finite and within %g",
			                 accessor.path, array->reals[i], SCHEMA_LARGEST);
	return true;
}

/* An accessor without a view is zeros. A true one matches vertices or keys that the file holds. */
static bool
check_blank(const struct gltf *gltf, struct gltf_value accessor, size_t count, struct error *err)
{
	enum { ALWAYS_ALLOWED = 1 << 20, ALLOWED_A_BYTE = 16 };
	size_t bytes = gltf->file.length;

	for (size_t i = 0; i < gltf->buffers.count; i++)
		bytes += gltf->buffers.items[i].length;
	return count <= ALWAYS_ALLOWED + ALLOWED_A_BYTE * bytes ||
	       error_set(err, "%s has %zu elements, but no bufferView to hold them", accessor.path,
	                 count);
}

size_t
gltf_accessor_width(const struct gltf *gltf, struct gltf_value index, struct error *err)
{
	const struct gltf_value accessor =
		gltf_follow(index, gltf_table(gltf, "accessors", err), err);

	return type_widths[gltf_word(gltf_require(accessor, "type", err), type_names, err)];
}

bool
gltf_read_accessor(struct gltf *gltf, struct gltf_value index, enum array_type type, size_t width,
                   struct array *array, struct error *err)
{
	const struct gltf_value accessor =
		gltf_follow(index, gltf_table(gltf, "accessors", err), err);
	const struct gltf_value sparse = gltf_get(accessor, "sparse", err);
	const struct layout layout = {
		.component = read_component(accessor, type, err),
		.is_normalized = json_is_true(gltf_get(accessor, "normalized", err).json),
		.width = gltf_accessor_width(gltf, index, err),
		.count = gltf_size(gltf_require(accessor, "count", err), 0, err),
	};

	*array = (struct array){.type = type};
	if (layout.width != width)
		return error_set(err, "%s needs elements of %zu numbers, but those of %s have %zu",
		                 index.path, width, accessor.path, layout.width);
	if (layout.count > MOST_NUMBERS / width)
		return error_set(err, "%s holds over %d numbers, which is the limit", accessor.path,
		                 MOST_NUMBERS);
	if (gltf_get(accessor, "bufferView", err).json)
		load(gltf, accessor, &layout, array, err);
	else if (!error_failed(err) && check_blank(gltf, accessor, layout.count, err))
		array_create(array, type, layout.count * width, err);
	if (!error_failed(err) &&
	    (!sparse.json || apply_sparse(gltf, sparse, layout, array, err)) &&
	    check_reals(accessor, array, err))
		return true;
	array_free(array);
	return false;
}

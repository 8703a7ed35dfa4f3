#include "stream/array.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"
#include "stream/base64.h"
#include "stream/packing.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "packed arrays are copied as they lie");

enum { LONGEST_PLAIN = 1024, ITEM_BYTES = 4 };

enum packing { PACKED_F32, PACKED_U32, PACKED_U8, NOT_PACKED };

static const char *const prefixes[NOT_PACKED] = {"f32:", "u32:", "u8:"};

bool
array_create(struct array *array, enum array_type type, size_t count, struct error *err)
{
	*array = (struct array){.type = type, .count = count};
	array->reals = memory_new(count + 1, ITEM_BYTES, err);
	return array->reals != NULL;
}

bool
array_from_bytes(struct array *array, const void *bytes, size_t count, struct error *err)
{
	if (!array_create(array, ARRAY_INDICES, count, err))
		return false;
	for (size_t i = 0; i < count; i++)
		array->indices[i] = ((const unsigned char *)bytes)[i];
	return true;
}

static bool
store(struct array *array, size_t i, double number, struct error *err)
{
	if (array->type == ARRAY_REALS) {
		array->reals[i] = (float)number;
		return isfinite(array->reals[i]) ||
		       error_set(err, "item %zu is not a finite number", i + 1);
	}
	if (!(number >= 0 && number <= UINT32_MAX && number == floor(number)))
		return error_set(err, "item %zu is %.9g, not a whole number from 0", i + 1, number);
	array->indices[i] = (uint32_t)number;
	return true;
}

static bool
parse_decimals(struct array *array, const char *text, struct error *err)
{
	size_t count = *text != '\0';
	double number;

	for (const char *at = text; *at; at++)
		count += at[0] == ',' && at[1];
	if (!array_create(array, array->type, count, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		const char *end = number_scan(text + strspn(text, " "), &number);

		if (!end || (*end && *end != ','))
			return error_set(err, "item %zu, \"%.*s\", is not a number", i + 1,
			                 (int)fmin((double)strcspn(text, ","), 40), text);
		if (!store(array, i, number, err))
			return false;
		text = end + (*end == ',');
	}
	return true;
}

/* Turns the words that were decoded into the array's own type, in place and so from the end. */
static bool
convert_words(struct array *array, enum packing packing, struct error *err)
{
	const unsigned char *bytes = (const unsigned char *)array->reals;

	if (array->type == ARRAY_INDICES
	            ? packing == PACKED_U32
	            : packing == PACKED_F32 &&
	                      SIMD_PICK(packing_all_within)(array->reals, array->count, FLT_MAX))
		return true;
	for (size_t i = array->count; i-- > 0;) {
		const double number = packing == PACKED_F32   ? (double)array->reals[i]
		                      : packing == PACKED_U32 ? (double)array->indices[i]
		                                              : (double)bytes[i];
		if (!store(array, i, number, err))
			return false;
	}
	return true;
}

/* The last is left to base64.h, which knows of padding and touches nothing past the end. */
static size_t
groups_in(size_t bytes)
{
	return bytes < PACKING_GROUP ? 0 : bytes / PACKING_GROUP - 1;
}

static bool
decode(const char *digits, size_t length, void *bytes)
{
	const size_t groups = groups_in(base64_size(digits, length));
	const size_t done = groups * PACKING_GROUP;

	return SIMD_PICK(packing_decode)(bytes, digits, groups) &&
	       base64_decode(digits + done / 3 * 4, length - done / 3 * 4, (char *)bytes + done);
}

static bool
parse_packed(struct array *array, enum packing packing, const char *text, bool leave_packed,
             struct error *err)
{
	const char *digits = text + strlen(prefixes[packing]);
	const size_t length = strlen(digits), size = base64_size(digits, length);
	const size_t word = packing == PACKED_U8 ? 1 : ITEM_BYTES;

	if (size % word != 0)
		return error_set(err, "the packed array stops in the middle of a number");
	array->count = size / word;
	if (leave_packed && array->count > LONGEST_PLAIN && base64_is_valid(digits, length)) {
		array->packed_length = (size_t)(digits - text) + length;
		array->packed = memory_new(array->packed_length + 1, 1, err);
		return array->packed && memcpy(array->packed, text, array->packed_length);
	}
	if (!array_create(array, array->type, array->count, err))
		return false;
	if (!decode(digits, length, array->reals))
		return error_set(err, "the packed array is not base64");
	return convert_words(array, packing, err);
}

bool
array_parse(struct array *array, enum array_type type, const char *text, bool leave_packed,
            struct error *err)
{
	enum packing packing = PACKED_F32;

	*array = (struct array){.type = type};
	while (packing != NOT_PACKED && !words_start(text, prefixes[packing]))
		packing++;
	if (packing == NOT_PACKED ? parse_decimals(array, text, err)
	                          : parse_packed(array, packing, text, leave_packed, err))
		return true;
	array_free(array);
	return false;
}

static void
add_item(const struct array *array, size_t i, struct buffer *line)
{
	if (array->type == ARRAY_REALS)
		buffer_add_number(line, number_widen(array->reals[i]));
	else
		buffer_add_whole(line, array->indices[i]);
}

static bool
holds_bytes(const struct array *array)
{
	for (size_t i = 0; i < array->count; i++)
		if (array->type == ARRAY_REALS || array->indices[i] > UINT8_MAX)
			return false;
	return true;
}

static void
encode_words(const struct array *array, struct buffer *line)
{
	const unsigned char *bytes = (const unsigned char *)array->reals;
	const size_t size = array->count * ITEM_BYTES, groups = groups_in(size);
	const size_t done = groups * PACKING_GROUP;
	char *text = buffer_extend(line, done / 3 * 4);

	if (text)
		SIMD_PICK(packing_encode)(text, bytes, groups);
	base64_encode(line, bytes + done, size - done);
}

static void
pack(const struct array *array, struct buffer *line)
{
	unsigned char block[3 * 1024]; /* whole groups of base64 */

	if (!holds_bytes(array)) {
		buffer_add_text(line,
		                prefixes[array->type == ARRAY_REALS ? PACKED_F32 : PACKED_U32]);
		encode_words(array, line);
		return;
	}
	buffer_add_text(line, prefixes[PACKED_U8]);
	for (size_t done = 0, count; done < array->count; done += count) {
		for (count = 0; count < sizeof block && done + count < array->count; count++)
			block[count] = (unsigned char)array->indices[done + count];
		base64_encode(line, block, count);
	}
}

void
array_format(const struct array *array, bool plain, struct buffer *line)
{
	if (array->packed) {
		buffer_add(line, array->packed, array->packed_length);
	} else if (array->count == 0) {
		buffer_add_text(line, "\"\"");
	} else if (array->count > LONGEST_PLAIN && !plain) {
		pack(array, line);
	} else {
		for (size_t i = 0; i < array->count; i++) {
			if (i > 0)
				buffer_add_char(line, ',');
			add_item(array, i, line);
		}
	}
}

bool
array_copy(struct array *copy, const struct array *array, struct error *err)
{
	*copy = *array;
	if (array->packed) {
		copy->packed = memory_copy_text(array->packed, err);
		return copy->packed != NULL;
	}
	if (!array->reals)
		return true;
	return array_create(copy, array->type, array->count, err) &&
	       memcpy(copy->reals, array->reals, array->count * ITEM_BYTES);
}

bool
array_equal(const struct array *a, const struct array *b)
{
	if (a->count != b->count || !a->packed != !b->packed)
		return false;
	if (a->packed)
		return strcmp(a->packed, b->packed) == 0;
	return a->count == 0 || memcmp(a->indices, b->indices, a->count * ITEM_BYTES) == 0;
}

void
array_free(struct array *array)
{
	free(array->reals);
	free(array->packed);
	*array = (struct array){0};
}

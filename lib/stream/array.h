/* Arrays of numbers in a record: decimals joined by commas, or packed in base64. */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

enum array_type { ARRAY_REALS, ARRAY_INDICES };

/* Empty when zeroed. */
struct array {
	enum array_type type;
	size_t count;
	union { /* followed by one spare item, which vector loads may touch */
		float *reals;
		uint32_t *indices;
	};
	char *packed; /* the text of an array that was left unread; then there are no items */
	size_t packed_length;
};

/* Zeroed room for `count` items. */
bool array_create(struct array *array, enum array_type type, size_t count, struct error *err);

/* Indices, one for each byte. */
bool array_from_bytes(struct array *array, const void *bytes, size_t count, struct error *err);

/*
 * Reals must be finite, and indices whole and not negative. With `leave_packed`, a long packed
 * array is only counted and kept as text.
 */
bool array_parse(struct array *array, enum array_type type, const char *text, bool leave_packed,
                 struct error *err);

/* Packs an array of over 1,024 numbers unless `plain`. One left packed is copied as it came. */
void array_format(const struct array *array, bool plain, struct buffer *line);

bool array_copy(struct array *copy, const struct array *array, struct error *err);
bool array_equal(const struct array *a, const struct array *b);
void array_free(struct array *array);

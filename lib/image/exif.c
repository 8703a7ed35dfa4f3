#include "image/exif.h"

#include "base/memory.h"

/* A directory is a 16-bit count and then entries: tag (2 bytes), type (2), count (4), value (4). */
enum { DIRECTORY_POINTER = 4, ENTRY_SIZE = 12, ENTRY_VALUE = 8, ORIENTATION_TAG = 0x0112 };

struct tiff {
	const uint8_t *bytes;
	size_t count;
};

/* In the byte order that the first byte announces; 0 beyond the end. */
static size_t
number_at(struct tiff tiff, size_t offset, size_t size)
{
	size_t number = 0;

	if (offset > tiff.count || size > tiff.count - offset)
		return 0;
	for (size_t i = 0; i < size; i++)
		number = number << 8 | tiff.bytes[offset + (*tiff.bytes == 'M' ? i : size - 1 - i)];
	return number;
}

/* A 16-bit value from the first directory, or 0. */
static size_t
find_short(struct tiff tiff, size_t tag)
{
	const size_t directory = number_at(tiff, DIRECTORY_POINTER, 4);
	const size_t entries = number_at(tiff, directory, 2);

	for (size_t i = 0; i < entries; i++) {
		const size_t entry = directory + 2 + i * ENTRY_SIZE;

		if (number_at(tiff, entry, 2) == tag)
			return number_at(tiff, entry + ENTRY_VALUE, 2);
	}
	return 0;
}

struct orientation
exif_orientation(const uint8_t *bytes, size_t count)
{
	static const struct orientation by_code[] = {
		[2] = {.from_right = true},
		[3] = {.from_right = true, .from_bottom = true},
		[4] = {.from_bottom = true},
		[5] = {.transposed = true},
		[6] = {.transposed = true, .from_right = true},
		[7] = {.transposed = true, .from_right = true, .from_bottom = true},
		[8] = {.transposed = true, .from_bottom = true},
	};
	const size_t code = find_short((struct tiff){bytes, count}, ORIENTATION_TAG);

	return by_code[code < COUNT_OF(by_code) ? code : 0];
}

#include "image/exif.h"

#include <math.h>

#include "base/memory.h"

/* A directory is a 16-bit count and then entries: tag (2 bytes), type (2), count (4), value (4). */
enum { DIRECTORY_POINTER = 4, ENTRY_SIZE = 12, ENTRY_TYPE = 2, ENTRY_VALUE = 8 };
enum { TYPE_LONG = 4, TYPE_RATIONAL = 5 };

enum {
	ORIENTATION_TAG = 0x0112,
	CAMERA_DIRECTORY_TAG = 0x8769,
	FOCAL_TAG = 0x920a,
	WIDTH_TAG = 0xa002,
	HEIGHT_TAG = 0xa003,
	SENSOR_DENSITY_TAG = 0xa20e,
	SENSOR_UNIT_TAG = 0xa210,
	FILM_FOCAL_TAG = 0xa405,
};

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

static double
value_of(struct tiff tiff, size_t entry)
{
	const size_t type = number_at(tiff, entry + ENTRY_TYPE, 2);
	const size_t value = number_at(tiff, entry + ENTRY_VALUE, type < TYPE_LONG ? 2 : 4);

	if (type != TYPE_RATIONAL)
		return (double)value;
	const size_t divisor = number_at(tiff, value + 4, 4);

	return divisor ? (double)number_at(tiff, value, 4) / (double)divisor : 0;
}

/* An unsigned number from a directory, or 0. */
static double
find_number(struct tiff tiff, size_t directory, size_t tag)
{
	const size_t entries = number_at(tiff, directory, 2);

	for (size_t i = 0; i < entries; i++) {
		const size_t entry = directory + 2 + i * ENTRY_SIZE;

		if (number_at(tiff, entry, 2) == tag)
			return value_of(tiff, entry);
	}
	return 0;
}

static size_t
find_in_first(struct tiff tiff, size_t tag)
{
	return (size_t)find_number(tiff, number_at(tiff, DIRECTORY_POINTER, 4), tag);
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
	const size_t code = find_in_first((struct tiff){bytes, count}, ORIENTATION_TAG);

	return by_code[code < COUNT_OF(by_code) ? code : 0];
}

double
exif_focal(const uint8_t *bytes, size_t count)
{
	const struct tiff tiff = {bytes, count};
	const size_t camera = find_in_first(tiff, CAMERA_DIRECTORY_TAG);

	if (camera == 0)
		return 0;
	const double on_film = find_number(tiff, camera, FILM_FOCAL_TAG);
	const double unit = find_number(tiff, camera, SENSOR_UNIT_TAG);
	const double millimetres = unit == 3 ? 10 : unit == 4 ? 1 : 25.4;
	const double pixels = find_number(tiff, camera, FOCAL_TAG) *
	                      find_number(tiff, camera, SENSOR_DENSITY_TAG) / millimetres;
	const double diagonal =
		hypot(find_number(tiff, camera, WIDTH_TAG), find_number(tiff, camera, HEIGHT_TAG));

	return on_film > 0 ? on_film / EXIF_FILM_DIAGONAL : diagonal > 0 ? pixels / diagonal : 0;
}

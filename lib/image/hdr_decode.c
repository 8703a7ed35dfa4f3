/* Radiance pictures: Greg Ward's "Real Pixels" (Graphics Gems II), three mantissas to an exponent.
 */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/words.h"
#include "image/decode.h"
#include "image/orient.h"

enum { EXPONENT_BIAS = 128 + 8, RUN_FLAG = 128, SHORTEST_PLANAR_ROW = 8 };

typedef uint8_t rgbe[4];

/* Half of a resolution line such as "-Y 512 +X 1024". Y points up. */
struct axis {
	char sign, name;
	long length;
};

static bool
read_variables(struct input *input, struct error *err)
{
	char line[DECODE_LINE_LENGTH];

	while (decode_line(input, line, sizeof line, err) && *line)
		if (words_start(line, "FORMAT=") && !strstr(line, "32-bit_rle_rgbe"))
			return error_set(err, "only RGBE Radiance pictures are read, not %.40s",
			                 line);
	return !error_failed(err);
}

static bool
parse_axis(char *line, char **rest, struct axis *axis)
{
	const char *name = strtok_r(line, " ", rest),
		   *length = name ? strtok_r(NULL, " ", rest) : NULL;

	if (!length || strlen(name) != 2)
		return false;
	*axis = (struct axis){.sign = name[0], .name = name[1]};
	return strchr("+-", axis->sign) && strchr("XY", axis->name) &&
	       number_parse_integer(length, &axis->length);
}

/* Shapes the image as it is stored. */
static bool
read_resolution(struct input *input, struct image *image, struct orientation *orientation,
                struct error *err)
{
	char line[DECODE_LINE_LENGTH], *rest = NULL;
	struct axis slow, fast;

	if (!decode_line(input, line, sizeof line, err))
		return false;
	if (!parse_axis(line, &rest, &slow) || !parse_axis(NULL, &rest, &fast) ||
	    slow.name == fast.name)
		return error_set(err, "expected a resolution such as \"-Y 480 +X 640\"");

	orientation->transposed = slow.name == 'X';
	orientation->from_right = (orientation->transposed ? slow : fast).sign == '-';
	orientation->from_bottom = (orientation->transposed ? fast : slow).sign == '+';

	/* The shortest row is one pixel, and a repeat for each byte that its length needs. */
	const int pixels = 1 + (fast.length > 1) + (fast.length > UINT8_MAX + 1);
	return decode_resize(input, (double)slow.length * pixels * sizeof(rgbe), image, fast.length,
	                     slow.length, 3, SAMPLE_FLOAT, err);
}

static bool
bad_run(struct error *err)
{
	return error_set(err, "damaged Radiance picture: a run does not fit its row");
}

/* One of the four bytes of every pixel, as runs of one value and stretches of several. */
static bool
read_plane(struct input *input, rgbe *pixels, int width, int plane, struct error *err)
{
	for (int x = 0; x < width;) {
		uint8_t code, values[RUN_FLAG];

		if (!decode_bytes(input, &code, 1, err))
			return false;
		const bool repeats = code > RUN_FLAG;
		const int count = repeats ? code - RUN_FLAG : code;
		if (count == 0 || count > width - x)
			return bad_run(err);
		if (!decode_bytes(input, values, repeats ? 1 : (size_t)count, err))
			return false;
		for (int i = 0; i < count; i++)
			pixels[x++][plane] = values[repeats ? 0 : i];
	}
	return true;
}

static bool
read_planar_row(struct input *input, rgbe *pixels, int width, struct error *err)
{
	rgbe mark;

	if (!decode_bytes(input, mark, sizeof mark, err))
		return false;
	if ((mark[2] << 8 | mark[3]) != width)
		return bad_run(err);
	for (int plane = 0; plane < 4; plane++)
		if (!read_plane(input, pixels, width, plane, err))
			return false;
	return true;
}

/* Whole pixels. 1,1,1,n repeats the one before; in a series of those, each n counts 256 times more.
 */
static bool
read_flat_row(struct input *input, rgbe *pixels, int width, struct error *err)
{
	int shift = 0;

	for (int x = 0; x < width;) {
		if (!decode_bytes(input, pixels[x], sizeof *pixels, err))
			return false;
		if (memcmp(pixels[x], "\1\1\1", 3) != 0) {
			shift = 0;
			x++;
			continue;
		}
		const int end = x + (pixels[x][3] << shift);
		if (x == 0 || shift > 8 || end > width)
			return bad_run(err);
		for (; x < end; x++)
			memcpy(pixels[x], pixels[x - 1], sizeof *pixels);
		shift += 8;
	}
	return true;
}

static bool
read_row(struct input *input, rgbe *pixels, int width, struct error *err)
{
	const bool planar = width >= SHORTEST_PLANAR_ROW && input_peek(input, 3, err) >= 3 &&
	                    input->at[0] == 2 && input->at[1] == 2 && input->at[2] < RUN_FLAG;

	return (planar ? read_planar_row : read_flat_row)(input, pixels, width, err);
}

static void
expand_row(rgbe *pixels, int width, float *row)
{
	for (int x = 0; x < width; x++) {
		const float unit = pixels[x][3] ? ldexpf(1, pixels[x][3] - EXPONENT_BIAS) : 0;

		for (int c = 0; c < 3; c++)
			*row++ = (float)pixels[x][c] * unit;
	}
}

bool
hdr_decode(struct input *input, struct image *image, struct error *err)
{
	struct orientation orientation;

	if (!read_variables(input, err) || !read_resolution(input, image, &orientation, err))
		return false;
	rgbe *pixels = memory_new((size_t)image->width, sizeof *pixels, err);
	for (int y = 0; pixels && y < image->height && read_row(input, pixels, image->width, err);
	     y++)
		expand_row(pixels, image->width, image_row(image, y));
	free(pixels);
	return !error_failed(err) && image_orient(image, orientation, err);
}

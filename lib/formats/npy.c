#include "formats/npy.h"

#include <string.h>

#include "base/limits.h"
#include "formats/points.h"
#include "stream/binary.h"

#define MAGIC "\x93NUMPY"
#define REMEDY "save the joints alone, with numpy.save"

enum { MAGIC_LENGTH = 6, MOST_AXES = 8, LONGEST_HEADER = 1 << 16, BLOCK_NUMBERS = 1 << 18 };

struct axis {
	size_t length, stride; /* in numbers */
};

struct npy {
	struct binary_type type;
	struct axis frames, joints, coordinates;
	struct spool data;
};

static bool
read_bytes(struct input *input, void *bytes, size_t count, struct error *err)
{
	return input_read(input, bytes, count, err) == count ||
	       error_set(err, "the file is cut off in its header");
}

/* The text of a Python dictionary. */
static bool
read_header(struct input *input, struct buffer *header, struct error *err)
{
	unsigned char start[MAGIC_LENGTH + 2], length[4] = {0};

	if (!read_bytes(input, start, sizeof start, err))
		return false;
	if (memcmp(start, MAGIC, MAGIC_LENGTH) != 0)
		return error_set(err, "is not a NumPy array; " REMEDY);
	const int version = start[MAGIC_LENGTH];
	if (version < 1 || version > 3)
		return error_set(err, "is version %d of the .npy format; only 1 to 3 are known",
		                 version);
	if (!read_bytes(input, length, version == 1 ? 2 : 4, err))
		return false;
	const size_t count = binary_unsigned(length, sizeof length);
	if (count > LONGEST_HEADER)
		return error_set(err, "its header of %zu bytes is too long for a plain array",
		                 count);
	char *text = buffer_extend(header, count);
	return buffer_check(header, err) && read_bytes(input, text, count, err);
}

/* Where the value of a key starts, inside any quote or bracket; "" if there is none. */
static const char *
find_value(const char *header, const char *key)
{
	const char *at = strstr(header, key);

	return at ? at + strlen(key) + strspn(at + strlen(key), "'\": (") : "";
}

static bool
parse_type(const char *text, struct binary_type *type, struct error *err)
{
	const char *code = text + strspn(text, "<>|=");

	if (*code == 'O')
		return error_set(err, "holds pickled Python objects, not numbers; " REMEDY);
	if (!*code || !strchr("fiu", *code) || !code[1] ||
	    !strchr(*code == 'f' ? "248" : "1248", code[1]) || (code[2] != '\'' && code[2] != '"'))
		return error_set(err, "holds items of type \"%.*s\", not plain floats or integers",
		                 (int)fmin((double)strcspn(text, "'\""), 20), text);
	*type = (struct binary_type){*code, (size_t)(code[1] - '0'), *text == '>'};
	return true;
}

/* Returns how many axes there are. */
static size_t
parse_axes(const char *text, bool is_fortran, struct axis axes[MOST_AXES])
{
	size_t count = 0, stride = 1;

	for (char *end; count < MOST_AXES && *text >= '0' && *text <= '9';
	     text = end + strspn(end, "L, "))
		axes[count++].length = strtoul(text, &end, 10);
	for (size_t i = 0; i < count; i++) {
		struct axis *axis = &axes[is_fortran ? i : count - 1 - i];

		axis->stride = stride;
		stride *= axis->length;
	}
	return count;
}

static bool
parse_shape(struct npy *npy, const char *header, struct error *err)
{
	const char *shape = find_value(header, "shape");
	struct axis all[MOST_AXES], *axes = all;
	size_t count = parse_axes(shape, *find_value(header, "fortran_order") == 'T', all);

	for (; count > 3 && axes->length == 1; count--)
		axes++;
	const bool frames_last = count == 3 && axes[1].length == 3 && axes[2].length != 3;
	const bool frames_first = count == 3 && !frames_last;
	if ((count != 2 && count != 3) || axes[1 + frames_first].length != 3)
		return error_set(err, "its shape is (%.*s), not frames x joints x 3",
		                 (int)fmin((double)strcspn(shape, ")"), 60), shape);
	npy->frames = count == 2 ? (struct axis){1, 0} : axes[frames_first ? 0 : 2];
	npy->joints = axes[frames_first];
	npy->coordinates = axes[1 + frames_first];
	if (npy->frames.length == 0 || npy->joints.length == 0)
		return error_set(err, "the array is empty");
	return (npy->frames.length <= LIMIT_FRAMES && npy->joints.length <= POINTS_MOST) ||
	       error_set(err, "it has %zu frames of %zu joints; the limits are %d and %d",
	                 npy->frames.length, npy->joints.length, LIMIT_FRAMES, POINTS_MOST);
}

/* A frame's numbers may be spread over the whole file, so it is set aside first. */
static bool
read_data(struct npy *npy, struct input *input, struct error *err)
{
	const size_t size = npy->frames.length * npy->joints.length * 3 * npy->type.size;

	for (size_t count; (count = input_peek(input, 1, err)) > 0; input->at += count)
		if (!spool_add(&npy->data, input->at, count, err))
			return false;
	const size_t found = spool_size(&npy->data);
	if (found < size)
		return error_set(err, "the file is cut off: it has %zu of the array's %zu bytes",
		                 found, size);
	if (found > size)
		error_warn(err, (struct location){.file = input->name},
		           "passing over %zu bytes after the array", found - size);
	return !error_failed(err);
}

/* Frames are either the slowest axis or the fastest. Either way they are read in long runs. */
static bool
read_block(const struct npy *npy, size_t first, size_t frames, char *bytes, struct error *err)
{
	const size_t size = npy->type.size, width = 3 * npy->joints.length;

	if (npy->frames.stride != 1)
		return spool_read(&npy->data, first * width * size, bytes, frames * width * size,
		                  err);
	for (size_t i = 0; i < width; i++)
		if (!spool_read(&npy->data, (i * npy->frames.length + first) * size,
		                bytes + i * frames * size, frames * size, err))
			return false;
	return true;
}

static void
decode_frame(const struct npy *npy, const char *block, size_t frames, size_t frame, double *places)
{
	for (size_t i = 0; i < 3 * npy->joints.length; i++) {
		size_t at = i / 3 * npy->joints.stride + i % 3 * npy->coordinates.stride;

		if (npy->frames.stride == 1)
			at = at / npy->frames.length * frames;
		at += frame * npy->frames.stride;
		places[i] = binary_read(block + at * npy->type.size, npy->type);
	}
}

static bool
add_frames(const struct npy *npy, struct points *points, struct error *err)
{
	const size_t width = 3 * npy->joints.length, most = BLOCK_NUMBERS / width;
	char *block = memory_new(BLOCK_NUMBERS, npy->type.size, err);
	double *places = memory_new(width, sizeof *places, err);

	points->count = npy->joints.length;
	for (size_t i = 0, frames = 0; i < npy->frames.length && !error_failed(err); i++) {
		if (i % most == 0) {
			frames = npy->frames.length - i < most ? npy->frames.length - i : most;
			read_block(npy, i, frames, block, err);
		}
		decode_frame(npy, block, frames, i % most, places);
		if (!points_add_row(points, (double)i, places, err))
			error_prefix(err, NOWHERE, "frame %zu: ", i);
	}
	free(block);
	free(places);
	return !error_failed(err);
}

bool
npy_read(struct scene *scene, struct input *input, const struct import_params *params,
         struct error *err)
{
	struct points points = {.file = input->name};
	struct buffer header = {0};
	struct npy npy = {0};

	if (read_header(input, &header, err) &&
	    parse_type(find_value(header.bytes, "descr"), &npy.type, err) &&
	    parse_shape(&npy, header.bytes, err) && read_data(&npy, input, err) &&
	    add_frames(&npy, &points, err))
		points_make_scene(&points, scene, params, err);
	else
		error_locate(err, (struct location){.file = input->name});
	buffer_free(&header);
	spool_free(&npy.data);
	points_free(&points);
	return !error_failed(err);
}

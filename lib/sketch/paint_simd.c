/* Rays go through the pixels' corners, and through a finer lattice where those disagree. */
#include "sketch/lattice.h"

/* Surfaces this many pixels apart in depth have a line between them. */
#define LEAP 1.5f

struct room {
	struct lattice corners, within;
};

size_t
SIMD(sketch_room)(void)
{
	return sizeof(struct room);
}

/* Where a silhouette, a crease or a change of part lies between two packets of points. */
static ints
breaks(const struct lattice *lattice, int a, int b, float crease_cosine)
{
	const ints part = lanes_load_int(lattice->part + a);
	const struct lanes3 step =
		lanes3_sub(lanes3_load(lattice->point, b), lanes3_load(lattice->point, a));
	const floats rise =
		lanes_max(lanes_abs(lanes3_dot(step, lanes3_load(lattice->face_normal, a))),
	                  lanes_abs(lanes3_dot(step, lanes3_load(lattice->face_normal, b))));
	const ints leaps = rise > LEAP * lanes_max(lanes_load(lattice->width + a),
	                                           lanes_load(lattice->width + b));
	const ints folds = lanes3_dot(lanes3_load(lattice->normal, a),
	                              lanes3_load(lattice->normal, b)) < crease_cosine;

	return (part != lanes_load_int(lattice->part + b)) | ((part != 0) & (leaps | folds));
}

static ints
differs(const struct lattice *lattice, int a, int b, float crease_cosine)
{
	return breaks(lattice, a, b, crease_cosine) |
	       (lanes_load_int(lattice->tone + a) != lanes_load_int(lattice->tone + b));
}

static struct aim
aim_at(const struct sketch *sketch, floats x, floats y, ints active)
{
	return (struct aim){x, y, lanes_of(sketch->lens[0]), lanes_of(sketch->lens[1]), active};
}

static void
look_within(struct sketch_pixel *pixel, struct lattice *lattice, const struct sketch *sketch, int x,
            int y)
{
	enum {
		POINTS = SKETCH_STRIDE * SKETCH_STRIDE,
		OWN_POINTS = 0x7bdef /* not the last of a row or column */
	};
	floats sums[4] = {0};

	for (int first = 0; first < POINTS; first += LANES) {
		const ints index = lanes_index() + first, column = index % SKETCH_STRIDE,
			   row = index / SKETCH_STRIDE;
		const struct aim aim = aim_at(
			sketch, (float)x + lanes_to_float(column) / (float)SKETCH_STEPS,
			(float)y + lanes_to_float(row) / (float)SKETCH_STEPS, index < POINTS);

		/* Points on the border are shared with the next pixel. */
		const floats weight =
			lanes_keep(aim.active, lanes_to_float((2 + (column % SKETCH_STEPS == 0)) *
		                                              (2 + (row % SKETCH_STEPS == 0))));

		lattice_look(lattice, first, sketch, &aim, 0.6f);
		for (int channel = 0; channel < 4; channel++)
			sums[channel] += lanes_keep(
				aim.active, weight * lanes_load(lattice->color[channel] + first));
	}
	for (int channel = 0; channel < 4; channel++)
		pixel->color[channel] =
			lanes_sum(sums[channel]) / (4 * SKETCH_STEPS * SKETCH_STEPS);
	for (int first = 0; first < POINTS - SKETCH_STRIDE; first += LANES) {
		pixel->breaks[0] |=
			lanes_bits(breaks(lattice, first, first + 1, sketch->crease_cosine))
				<< first &
			OWN_POINTS;
		pixel->breaks[1] |= lanes_bits(breaks(lattice, first, first + SKETCH_STRIDE,
		                                      sketch->crease_cosine))
		                            << first &
		                    OWN_POINTS;
	}
}

/* The pixels, of those that start at a packet of corners, that need a closer look. */
static unsigned
find_doubtful(const struct lattice *corners, const struct sketch *sketch, int at)
{
	/* A crease is looked for sooner here, and so is the step between two flat faces. */
	const float cosine =
		sketch->style == SKETCH_CEL ? fmaxf(sketch->crease_cosine, 0.9f) : 0.9995f;
	const int below = at + LATTICE_STRIDE;

	return sketch->looks_closely ? ~0U
	                             : lanes_bits(differs(corners, at, at + 1, cosine) |
	                                          differs(corners, at, below, cosine) |
	                                          differs(corners, below, below + 1, cosine) |
	                                          differs(corners, at + 1, below + 1, cosine));
}

static void
paint_row(struct room *room, const struct sketch *sketch, int left, int top, int row, int width)
{
	struct sketch_pixel *pixel =
		sketch->pixels + (size_t)(top + row) * (size_t)sketch->shot.width + (size_t)left;
	unsigned doubtful = 0;

	for (int x = 0; x < width; x++, pixel++) {
		const int at = row * LATTICE_STRIDE + x;

		if (x % LANES == 0)
			doubtful = find_doubtful(&room->corners, sketch, at);
		*pixel = (struct sketch_pixel){0};
		for (int channel = 0; channel < 4; channel++) {
			const float *corner = room->corners.color[channel] + at;

			pixel->color[channel] = (corner[0] + corner[1] + corner[LATTICE_STRIDE] +
			                         corner[LATTICE_STRIDE + 1]) /
			                        4;
		}
		if (doubtful >> x % LANES & 1)
			look_within(pixel, &room->within, sketch, left + x, top + row);
	}
}

bool
SIMD(sketch_paint)(const void *context, void *space, int left, int top)
{
	const struct sketch *sketch = context;
	struct room *room = space;
	const int width = tiling_extent(&sketch->tiling, left, sketch->shot.width),
		  height = tiling_extent(&sketch->tiling, top, sketch->shot.height);
	bool saw_shape = false;

	for (int y = 0; y <= height; y++)
		for (int x = 0; x <= width; x += LANES) {
			const struct aim aim =
				aim_at(sketch, lanes_to_float(lanes_index() + left + x),
			               lanes_of((float)(top + y)), lanes_index() + x <= width);

			saw_shape |= lattice_look(&room->corners, y * LATTICE_STRIDE + x, sketch,
			                          &aim, 0.6f);
		}
	for (int y = 0; y < height; y++)
		paint_row(room, sketch, left, top, y, width);
	return saw_shape;
}

/* The mean of a picture over a footprint: a row of taps along its length, each from two levels. */
#include "paint/textured.h"

enum { MOST_TAPS = 8 };

/* Folds a coordinate into 0 to 1. NaN becomes 0. */
static inline floats
fold(floats x, enum texture_wrap wrap)
{
	if (wrap == WRAP_MIRROR)
		x = 1 - lanes_abs(x - 2 * lanes_floor(x * 0.5f) - 1);
	else if (wrap == WRAP_REPEAT)
		x -= lanes_floor(x);
	return lanes_clamp(x, 0, 1);
}

/* A level for each lane. */
struct level {
	floats size[2], weight;
	ints start, stride;
	floats steepness[2]; /* of the blend from one texel to the next */
};

static inline struct level
level_of(const struct mipmap *picture, ints index, floats weight)
{
	const floats shrunk = (floats)((127 - index) << 23);
	const floats width = lanes_max(lanes_floor((float)picture->width * shrunk), lanes_of(1));
	const floats height = lanes_max(lanes_floor((float)picture->height * shrunk), lanes_of(1));

	return (struct level){{width, height},
	                      weight,
	                      lanes_gather_int(picture->starts, index),
	                      lanes_to_int(width) + 2,
	                      {lanes_of(1), lanes_of(1)}};
}

static inline floats
decode(uints code, bool is_radiant)
{
	return is_radiant ? (floats)((code << MIPMAP_RADIANCE_SHIFT) + MIPMAP_DIMMEST_BITS) -
	                            MIPMAP_DIMMEST
	                  : lanes_to_float((ints)code);
}

/* Two texels side by side are as large as four floats, so one load a lane fetches them. */
static inline void
add_pair(floats sums[4], const struct mipmap *picture, ints first, floats left, floats right)
{
	const float *rows[LANES];
	floats words[4];

#pragma GCC unroll 16
	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)(picture->texels + first[lane]);
	lanes_gather_rows(words, rows, 0);
#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		const floats share = i < 2 ? left : right;

		sums[i % 2 * 2] +=
			share * decode((uints)words[i] & UINT16_MAX, picture->is_radiant);
		sums[i % 2 * 2 + 1] += share * decode((uints)words[i] >> 16, picture->is_radiant);
	}
}

static inline void
add_tap(floats sums[4], const struct mipmap *picture, const struct level *level, const floats at[2],
        ints where)
{
	ints before[2];
	floats shares[2];

	for (int axis = 0; axis < 2; axis++) {
		const floats place = at[axis] * level->size[axis] + 0.5f;

		before[axis] = lanes_to_int(place);
		const floats past = place - lanes_to_float(before[axis]) - 0.5f;
		shares[axis] = lanes_clamp(0.5f + past * level->steepness[axis], 0, 1);
	}
	ints first = (level->start + before[1] * level->stride + before[0]) & where;
	for (int row = 0; row < 2; row++, first += level->stride & where) {
		const floats weight =
			lanes_keep(where, level->weight * (row ? shares[1] : 1 - shares[1]));

		add_pair(sums, picture, first, weight * (1 - shares[0]), weight * shares[0]);
	}
}

/* The taps that cover a footprint. */
struct row {
	floats length[2], count;
	floats texels; /* how many of the largest level's each is to span; at least 1 */
};

static inline struct row
row_of(const struct mipmap *picture, const struct footprint *footprint)
{
	const float size[] = {(float)picture->width, (float)picture->height};
	floats sides[2][2], squares[2];

	for (int i = 0; i < 2; i++) {
		for (int axis = 0; axis < 2; axis++)
			sides[i][axis] =
				lanes_clamp(footprint->steps[i][axis] * size[axis], -1e8f, 1e8f);
		squares[i] = sides[i][0] * sides[i][0] + sides[i][1] * sides[i][1];
	}
	const ints second = squares[1] > squares[0];
	const floats length = lanes_sqrt(lanes_max(lanes_max(squares[0], squares[1]), lanes_of(1)));
	const floats area = lanes_abs(sides[0][0] * sides[1][1] - sides[0][1] * sides[1][0]);
	const floats breadth = lanes_max(area / length, lanes_of(1));
	const floats count = lanes_clamp(lanes_floor(length / breadth + 0.8f), 1, MOST_TAPS);

	return (struct row){
		{lanes_select(second, sides[1][0], sides[0][0]) * (1 / size[0]),
	         lanes_select(second, sides[1][1], sides[0][1]) * (1 / size[1])},
		count,
		lanes_clamp(length / count, 1, (float)(1 << (picture->level_count - 1)))};
}

/* Texels become squares, whose edges are only as soft as the footprint is wide. */
static void
sharpen(struct level *level, const struct footprint *footprint)
{
	for (int axis = 0; axis < 2; axis++) {
		const floats width = lanes_max(lanes_abs(footprint->steps[0][axis]),
		                               lanes_abs(footprint->steps[1][axis]));

		level->steepness[axis] = 1 / lanes_clamp(width * level->size[axis], 1e-9f, 1);
	}
}

struct sample
picture_sample(const struct texture *texture, const struct footprint *footprint, ints where)
{
	const struct mipmap *picture = &texture->picture;

	if (!picture->texels)
		return (struct sample){lanes3_grey(lanes_of(0.5f)), lanes_of(1)};

	/* A float's exponent is the level, and its fraction the share of the next. */
	const struct row row = row_of(picture, footprint);
	const ints index = ((ints)row.texels >> 23) - 127;
	const floats deeper = lanes_to_float((ints)row.texels & 0x7fffff) * 0x1p-23f;
	const floats spacing = 1 / row.count;
	const ints is_between = deeper > 0;
	const struct level coarse = level_of(picture, index - is_between, deeper * spacing);
	struct level fine = level_of(picture, index, (1 - deeper) * spacing);
	floats sums[4] = {{0}};

	if (!texture->smooth)
		sharpen(&fine, footprint);
	for (int tap = 0; lanes_any(where &= row.count > (float)tap); tap++) {
		const floats offset = ((float)tap + 0.5f) * spacing - 0.5f;
		const floats at[] = {
			fold(footprint->at[0] + offset * row.length[0], picture->wrap),
			fold(footprint->at[1] + offset * row.length[1], picture->wrap)};

		add_tap(sums, picture, &fine, at, where);
		if (lanes_any(where & is_between))
			add_tap(sums, picture, &coarse, at, where & is_between);
	}

	/* Dividing by alpha straightens the colour, and also undoes the scale of the codes. */
	const floats scale = 1 / lanes_max(sums[3], lanes_of(1e-6f));
	const floats alpha = sums[3] * (1.00001f / UINT16_MAX);
	return (struct sample){lanes3_scale((struct lanes3){sums[0], sums[1], sums[2]}, scale),
	                       picture->has_alpha ? lanes_min(alpha, lanes_of(1)) : lanes_of(1)};
}

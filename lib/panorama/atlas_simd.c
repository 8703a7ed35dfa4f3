/* The pixels of an atlas's tiles. */
#include "math/least.h"
#include "panorama/atlas.h"
#include "panorama/cubic.h"

enum { PER_VECTOR = LANES / 4, LONGEST_RUN = 2 * ATLAS_TILE_WIDTH + ATLAS_TAPS };

static rgba *
pixel_at(const struct atlas *atlas, int level, int sheet, int x, int y)
{
	const ptrdiff_t row = sheet * atlas->down[level / ATLAS_STEPS].room + y + ATLAS_BORDER;

	return atlas->pixels[level] + row * atlas->across[level % ATLAS_STEPS].room + x +
	       ATLAS_BORDER;
}

/* What a face would show beyond its edge, bilinearly from the face that is there. */
static rgba
beyond_face(const struct atlas *atlas, int sheet, int x, int y)
{
	const int width = atlas->across[0].size, height = atlas->down[0].size;
	const struct cube_face *face = &cube_faces[sheet];
	const struct vec3 way =
		vec3_step(vec3_step(face->ahead, face->across, (2 * x + 1.0) / width - 1),
	                  face->down, (2 * y + 1.0) / height - 1);
	rgba sum = {0};

	for (int i = 0; i < CUBE_FACES; i++)
		if (vec3_dot(way, cube_faces[i].ahead) > vec3_dot(way, face->ahead))
			face = &cube_faces[sheet = i];
	const double depth = vec3_dot(way, face->ahead);
	const double u = (vec3_dot(way, face->across) / depth + 1) * width / 2 - 0.5;
	const double v = (vec3_dot(way, face->down) / depth + 1) * height / 2 - 0.5;

	for (int i = 0; i < 4; i++) {
		const int column = (int)floor(u) + i % 2, row = (int)floor(v) + i / 2;
		rgba pixel;

		SIMD(rgba_load)
		(&pixel, atlas->image,
		 sheet % CUBE_COLUMNS * width + clamp_int(column, 0, width - 1),
		 sheet / CUBE_COLUMNS * height + clamp_int(row, 0, height - 1), 1);
		sum += pixel * (float)((1 - fabs(u - column)) * (1 - fabs(v - row)));
	}
	return sum;
}

/* Part of a row of the picture itself, which may run out of its sheet. */
static void
load_run(rgba *to, const struct atlas *atlas, int sheet, int x, int y, int count)
{
	const int width = atlas->across[0].size, height = atlas->down[0].size;
	const int left = sheet % CUBE_COLUMNS * width;
	const int row = sheet / CUBE_COLUMNS * height + clamp_int(y, 0, height - 1);
	const bool wraps = vista_wraps(&atlas->vista);

	for (int i = 0, run; i < count; i += run) {
		const int column = atlas_resolve(x + i, width, wraps),
			  inside = clamp_int(column, 0, width - 1);

		run = 1;
		if (atlas->sheets > 1 && (column != inside || y != clamp_int(y, 0, height - 1))) {
			to[i] = beyond_face(atlas, sheet, column, y);
			continue;
		}
		if (column == inside)
			run = lesser_int(count - i, width - column);
		SIMD(rgba_load)(to + i, atlas->image, left + inside, row, run);
	}
}

/* The same from any level. Returns the pixels, which may or may not have been put in `room`. */
static const rgba *
find_run(rgba *room, const struct atlas *atlas, struct atlas_tile at, int count)
{
	const int width = atlas->across[at.level % ATLAS_STEPS].size;

	if (at.level == 0) {
		load_run(room, atlas, at.sheet, at.x, at.y, count);
		return room;
	}
	const rgba *row = pixel_at(atlas, at.level, at.sheet, 0, at.y);
	const bool wraps = vista_wraps(&atlas->vista);

	if (at.x >= 0 && at.x + count <= width)
		return row + at.x;
	for (int i = 0; i < count; i++)
		room[i] = row[atlas_resolve(at.x + i, width, wraps)];
	return room;
}

/* For the columns or rows of a tile. An odd size does not halve exactly, so each has its own. */
struct halving {
	int firsts[ATLAS_TILE_WIDTH];
	float weights[ATLAS_TAPS][ATLAS_TILE_WIDTH];
};

static void
prepare_halving(struct halving *halving, int start, int count, const struct atlas_axis *axis)
{
	const int from = axis[-1].size, to = axis->size;
	float offsets[ATLAS_TILE_WIDTH];

	for (int i = 0; i < count; i++) {
		halving->firsts[i] = atlas_first_tap(start + i, from, to);
		offsets[i] = (float)(halving->firsts[i] + 0.5 - (start + i + 0.5) * from / to);
	}
	for (int i = 0; i < count; i += LANES) {
		floats weights[ATLAS_TAPS], sum = {0};

		for (int tap = 0; tap < ATLAS_TAPS; tap++)
			sum += weights[tap] =
				cubic_weight((lanes_load(offsets + i) + (float)tap) * 0.5f);
		for (int tap = 0; tap < ATLAS_TAPS; tap++)
			lanes_store(&halving->weights[tap][i], weights[tap] / sum);
	}
}

static void
halve_across(const struct atlas *atlas, struct atlas_tile tile)
{
	const bool has_floats = atlas->image->type == SAMPLE_FLOAT;
	struct halving halving;
	rgba room[LONGEST_RUN];

	prepare_halving(&halving, tile.x, ATLAS_TILE_WIDTH,
	                &atlas->across[tile.level % ATLAS_STEPS]);
	const int first = halving.firsts[0];
	const int count = halving.firsts[ATLAS_TILE_WIDTH - 1] + ATLAS_TAPS - first;

	for (int y = tile.y; y < tile.y + ATLAS_TILE_HEIGHT; y++) {
		const struct atlas_tile at = {atlas_parent(tile.level), tile.sheet, first, y};
		const rgba *run = find_run(room, atlas, at, count);
		rgba *to = pixel_at(atlas, tile.level, tile.sheet, tile.x, y);

		for (int x = 0; x < ATLAS_TILE_WIDTH; x++) {
			const rgba *from = run + (halving.firsts[x] - first);
			rgba sum = {0};

#pragma GCC unroll 8
			for (int tap = 0; tap < ATLAS_TAPS; tap++)
				sum += from[tap] * halving.weights[tap][x];
			to[x] = has_floats ? cubic_restrain(sum, rgba_lesser(from[3], from[4]))
			                   : sum;
		}
	}
}

static void
halve_down(const struct atlas *atlas, struct atlas_tile tile)
{
	const struct atlas_axis *axis = &atlas->down[tile.level / ATLAS_STEPS];
	struct halving halving;

	prepare_halving(&halving, tile.y, ATLAS_TILE_HEIGHT, axis);
	for (int y = 0; y < ATLAS_TILE_HEIGHT; y++) {
		rgba *to = pixel_at(atlas, tile.level, tile.sheet, tile.x, tile.y + y);
		const rgba *rows[ATLAS_TAPS];

		for (int tap = 0; tap < ATLAS_TAPS; tap++)
			rows[tap] = pixel_at(
				atlas, atlas_parent(tile.level), tile.sheet, tile.x,
				atlas_resolve(halving.firsts[y] + tap, axis[-1].size, false));
		for (int x = 0; x < ATLAS_TILE_WIDTH; x += PER_VECTOR) {
			floats sum = {0};

#pragma GCC unroll 8
			for (int tap = 0; tap < ATLAS_TAPS; tap++)
				sum += lanes_load((const float *)(rows[tap] + x)) *
				       halving.weights[tap][y];
			lanes_store((float *)(to + x), sum);
		}
		for (int x = 0; atlas->image->type == SAMPLE_FLOAT && x < ATLAS_TILE_WIDTH; x++)
			to[x] = cubic_restrain(to[x], rgba_lesser(rows[3][x], rows[4][x]));
	}
}

void
SIMD(atlas_make_tile)(const struct atlas *atlas, struct atlas_tile tile)
{
	if (tile.level == 0)
		for (int y = tile.y; y < tile.y + ATLAS_TILE_HEIGHT; y++)
			load_run(pixel_at(atlas, 0, tile.sheet, tile.x, y), atlas, tile.sheet,
			         tile.x, y, ATLAS_TILE_WIDTH);
	else if (atlas_halves_across(tile.level))
		halve_across(atlas, tile);
	else
		halve_down(atlas, tile);
}

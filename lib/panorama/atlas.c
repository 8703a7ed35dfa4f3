/* Keeping track of which tiles are wanted, and what they are made from. */
#include "panorama/atlas.h"

#include <string.h>

#include "base/parallel.h"

enum { ABSENT, WANTED, MADE };

static void
lay_axis(struct atlas_axis *steps, int size, int tile, int sheets)
{
	for (int i = 0; i < ATLAS_STEPS; i++, size = (size + 1) / 2) {
		const int tiles = (size + 2 * ATLAS_BORDER + tile - 1) / tile;

		steps[i] = (struct atlas_axis){size, tiles * tile, tiles * sheets};
	}
}

bool
atlas_set(struct atlas *atlas, const struct image *image, const struct vista *vista,
          struct error *err)
{
	const bool is_cube = vista->projector.camera.projection == PROJECTION_CUBE;
	const int sheets = is_cube ? CUBE_FACES : 1;
	const int width = image->width / (is_cube ? CUBE_COLUMNS : 1);
	const int height = image->height / (is_cube ? CUBE_ROWS : 1);

	if (sheets != atlas->sheets || width != atlas->across[0].size ||
	    height != atlas->down[0].size) {
		atlas_free(atlas);
		lay_axis(atlas->across, width, ATLAS_TILE_WIDTH, 1);
		lay_axis(atlas->down, height, ATLAS_TILE_HEIGHT, sheets);
		for (int i = 0; i < ATLAS_LEVELS; i++)
			atlas->first_tile[i + 1] =
				atlas->first_tile[i] + atlas->across[i % ATLAS_STEPS].tiles *
							       atlas->down[i / ATLAS_STEPS].tiles;
		atlas->states = memory_new(atlas_tile_count(atlas), 1, err);
		if (!atlas->states)
			return false;
	}
	memset(atlas->states, ABSENT, atlas_tile_count(atlas));
	atlas->image = image;
	atlas->vista = *vista;
	atlas->sheets = sheets;
	return true;
}

static struct atlas_tile
tile_at(const struct atlas *atlas, int level, int index)
{
	const int columns = atlas->across[level % ATLAS_STEPS].tiles;
	const int room = atlas->down[level / ATLAS_STEPS].room;
	const int top = index / columns * ATLAS_TILE_HEIGHT;

	return (struct atlas_tile){level, top / room,
	                           index % columns * ATLAS_TILE_WIDTH - ATLAS_BORDER,
	                           top % room - ATLAS_BORDER};
}

/* The tile that holds a pixel, if there is one. */
static void
want(struct atlas *atlas, struct atlas_tile at)
{
	const struct atlas_axis *across = &atlas->across[at.level % ATLAS_STEPS];
	const struct atlas_axis *down = &atlas->down[at.level / ATLAS_STEPS];
	const int x = at.x + ATLAS_BORDER, y = at.y + ATLAS_BORDER;

	if (x < 0 || x >= across->room || y < 0 || y >= down->room)
		return;
	uint8_t *state =
		&atlas->states[atlas->first_tile[at.level] +
	                       (at.sheet * down->room + y) / ATLAS_TILE_HEIGHT * across->tiles +
	                       x / ATLAS_TILE_WIDTH];

	if (*state == ABSENT)
		*state = WANTED;
}

static void
want_around(struct atlas *atlas, struct atlas_tile tile)
{
	for (int y = -1; y <= 1; y++)
		for (int x = -1; x <= 1; x++)
			want(atlas, (struct atlas_tile){tile.level, tile.sheet,
			                                tile.x + x * ATLAS_TILE_WIDTH,
			                                tile.y + y * ATLAS_TILE_HEIGHT});
}

static void
want_parents(struct atlas *atlas, struct atlas_tile tile)
{
	const bool is_across = atlas_halves_across(tile.level);
	const bool wraps = is_across && vista_wraps(&atlas->vista);
	const struct atlas_axis *axis = is_across ? &atlas->across[tile.level % ATLAS_STEPS]
	                                          : &atlas->down[tile.level / ATLAS_STEPS];
	int *place = is_across ? &tile.x : &tile.y;
	const int last = *place + (is_across ? ATLAS_TILE_WIDTH : ATLAS_TILE_HEIGHT) - 1;
	const int end = atlas_first_tap(last, axis[-1].size, axis->size) + ATLAS_TAPS;

	tile.level = atlas_parent(tile.level);
	for (int tap = atlas_first_tap(*place, axis[-1].size, axis->size); tap < end; tap++) {
		*place = atlas_resolve(tap, axis[-1].size, wraps);
		want(atlas, tile);
	}
}

struct making {
	const struct atlas *atlas;
	int level;
};

static void
make_tile(void *context, size_t index, int worker)
{
	const struct making *job = context;

	(void)worker;
	SIMD_PICK(atlas_make_tile)
	(job->atlas, tile_at(job->atlas, job->level, job->atlas->pending.items[index]));
}

static bool
make_level(struct atlas *atlas, int level, int threads, struct error *err)
{
	const int first = atlas->first_tile[level], count = atlas->first_tile[level + 1] - first;

	atlas->pending.count = 0;
	for (int i = 0; i < count; i++)
		if (atlas->states[first + i] == WANTED) {
			atlas->states[first + i] = MADE;
			if (!list_push(&atlas->pending, i, err))
				return false;
		}
	if (atlas->pending.count == 0)
		return true;
	if (!atlas->pixels[level])
		atlas->pixels[level] = memory_new(
			(size_t)count * ATLAS_TILE_WIDTH * ATLAS_TILE_HEIGHT, sizeof(rgba), err);
	if (!atlas->pixels[level])
		return false;
	parallel_for(threads, atlas->pending.count, make_tile, &(struct making){atlas, level});
	return true;
}

/* A level's parent has a lower number, so wishes are passed down and then met on the way up. */
bool
atlas_fill(struct atlas *atlas, const _Atomic uint8_t *flags, int threads, struct error *err)
{
	for (int level = ATLAS_LEVELS - 1; level >= 0; level--) {
		const int first = atlas->first_tile[level], end = atlas->first_tile[level + 1];

		for (int i = first; i < end; i++)
			if (flags[i])
				want_around(atlas, tile_at(atlas, level, i - first));
		for (int i = first; level > 1 && i < end; i++)
			if (atlas->states[i] == WANTED)
				want_parents(atlas, tile_at(atlas, level, i - first));
	}
	for (int level = 0; level < ATLAS_LEVELS; level++)
		if (!make_level(atlas, level, threads, err))
			return false;
	return true;
}

void
atlas_free(struct atlas *atlas)
{
	for (int i = 0; i < ATLAS_LEVELS; i++)
		free(atlas->pixels[i]);
	free(atlas->states);
	list_free(&atlas->pending);
	*atlas = (struct atlas){0};
}

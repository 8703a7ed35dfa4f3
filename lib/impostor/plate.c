#include "impostor/plate.h"

#include <limits.h>

#include "math/order.h"

static int
by_key(const void *a, const void *b)
{
	struct plate *const *first = a, *const *second = b;

	return ORDER((*first)->key, (*second)->key);
}

struct plate *
rack_find(const struct rack *rack, uint64_t key)
{
	size_t low = 0, high = rack->sorted;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (rack->plates.items[middle]->key < key)
			low = middle + 1;
		else
			high = middle;
	}
	return low < rack->sorted && rack->plates.items[low]->key == key ? rack->plates.items[low]
	                                                                 : NULL;
}

static void
empty(struct plate *plate)
{
	free(plate->tiles);
	free(plate->pixels);
	list_free(&plate->marks);
}

/* A filter may reach a row and a few pixels past the rim, with no weight. */
struct plate *
rack_take(struct rack *rack, uint64_t key, const struct projector *window, long frame,
          struct error *err)
{
	struct plate *plate = rack_find(rack, key);

	if (!plate) {
		if (!list_reserve(&rack->plates, rack->plates.count + 1, err) ||
		    !(plate = memory_new(1, sizeof *plate, err)))
			return NULL;
		rack->plates.items[rack->plates.count++] = plate;
	}
	empty(plate);
	*plate = (struct plate){
		.key = key,
		.born = frame,
		.used = frame,
		.projector = *window,
		.inner = BOUNDS_EMPTY,
		.columns = (window->width + PLATE_TILE_WIDTH - 1) / PLATE_TILE_WIDTH,
		.rows = (window->height + PLATE_TILE_HEIGHT - 1) / PLATE_TILE_HEIGHT};
	plate->tiles =
		memory_new((size_t)plate->columns * (size_t)plate->rows, sizeof *plate->tiles, err);
	plate->pixels = memory_new((size_t)plate_stride(plate) * ((size_t)window->height + 2),
	                           sizeof *plate->pixels, err);
	return error_failed(err) ? NULL : plate;
}

void
plate_mark(struct plate *plate, struct outline outline, enum tile_state state)
{
	const struct tile_span span = plate_span(plate, outline);

	if (outline_area(outline_crop(outline, &plate->projector, 0)) == 0)
		return;
	for (int row = span.top; row <= span.bottom; row++)
		for (int column = span.left; column <= span.right; column++)
			atomic_store_explicit(&plate->tiles[row * plate->columns + column], state,
			                      memory_order_relaxed);
	if (state == TILE_WANTED)
		plate->is_wanted = true;
}

void
rack_spoil(const struct rack *rack, struct bounds box)
{
	for (size_t i = 0; i < rack->plates.count; i++) {
		struct plate *plate = rack->plates.items[i];

		if (plate->stock >= STOCK_MOVER || !bounds_touch(plate->outer, box) ||
		    bounds_hold(plate->inner, box))
			continue;
		plate_mark(
			plate,
			outline_widen(outline_of(&plate->projector, bounds_meet(plate->outer, box)),
		                      1),
			TILE_BLANK);
	}
}

void
rack_sweep(struct rack *rack, long oldest)
{
	rack->sorted = 0;
	for (size_t i = 0; i < rack->plates.count; i++) {
		struct plate *plate = rack->plates.items[i];

		if (plate->used >= oldest) {
			rack->plates.items[rack->sorted++] = plate;
		} else {
			empty(plate);
			free(plate);
		}
	}
	rack->plates.count = rack->sorted;
	if (rack->sorted > 0)
		qsort(rack->plates.items, rack->sorted, sizeof(struct plate *), by_key);
}

void
rack_free(struct rack *rack)
{
	rack_sweep(rack, LONG_MAX);
	list_free(&rack->plates);
}

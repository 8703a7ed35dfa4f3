#include "impostor/collage.h"

#include <string.h>

#include "base/parallel.h"

static struct tile_span
blocks_under(const struct pasting *pasting)
{
	const struct outline outline = pasting->outline;

	return (struct tile_span){(int)outline.left / BLOCK_WIDTH, (int)outline.top / BLOCK_HEIGHT,
	                          ((int)ceil(outline.right) - 1) / BLOCK_WIDTH,
	                          ((int)ceil(outline.bottom) - 1) / BLOCK_HEIGHT};
}

/* Counts each block's pastings, and then lists them. */
static bool
share_out(struct collage *collage, struct error *err)
{
	for (int pass = 0; pass < 2; pass++) {
		size_t total = 0;

		for (size_t i = 0; i < collage->blocks.count; i++) {
			struct block *block = &collage->blocks.items[i];
			const size_t count = pass == 0 ? 0 : block->end;

			block->next = block->end = total;
			total += count;
		}
		if (!list_reserve(&collage->order, total + 1, err))
			return false;
		for (uint32_t i = 0; i < collage->pastings.count; i++) {
			const struct tile_span span = blocks_under(&collage->pastings.items[i]);

			for (int row = span.top; row <= span.bottom; row++)
				for (int column = span.left; column <= span.right; column++) {
					const size_t place =
						collage->blocks
							.items[row * collage->columns + column]
							.end++;

					if (pass == 1)
						collage->order.items[place] = i;
				}
		}
	}
	return true;
}

/* Whether rays from the eye meet the first box first, going by the axis that best parts them. */
static bool
is_before(struct bounds a, struct bounds b, struct vec3 eye)
{
	const struct vec3 above = vec3_sub(a.low, b.high), below = vec3_sub(b.low, a.high);
	double widest = -INFINITY;
	bool wins = false;

	for (int axis = 0; axis < 3; axis++) {
		const double gap = fmax(vec3_part(above, axis), vec3_part(below, axis)),
			     at = vec3_part(eye, axis);
		const bool is_nearer = vec3_part(above, axis) > vec3_part(below, axis)
		                               ? at > vec3_part(b.high, axis)
		                               : at < vec3_part(b.low, axis);

		if (gap > 0 && !is_nearer)
			return false;
		if (gap > widest) {
			widest = gap;
			wins = is_nearer;
		}
	}
	return !bounds_hold(b, a) && (wins || bounds_hold(a, b));
}

/* Takes the first that has none before it, again and again. In a ring, any is as good. */
static void
sort_block(const struct collage *collage, const struct block *block)
{
	const struct pasting *pastings = collage->pastings.items;
	uint32_t *order = collage->order.items + block->next;
	size_t count = 0;

	while (block->next + count < block->end &&
	       pastings[order[count]].plate->stock >= STOCK_OBJECT &&
	       pastings[order[count]].plate->stock != STOCK_SHADOW)
		count++;
	for (; count > 1; order++, count--) {
		size_t front = 0;

		for (size_t i = 1, hops = 0; i < count && hops < count; i++)
			if (i != front &&
			    outlines_overlap(pastings[order[i]].outline,
			                     pastings[order[front]].outline) &&
			    is_before(pastings[order[i]].plate->card.box,
			              pastings[order[front]].plate->card.box, collage->eye)) {
				front = i;
				i = 0;
				hops++;
			}
		const uint32_t first = order[front];

		memmove(order + 1, order, front * sizeof *order);
		*order = first;
	}
}

struct round {
	const struct collage *collage;
	struct image *picture;
	bool is_first;
};

static void
deliver(const struct block *block, struct image *picture, int left, int top)
{
	for (int y = 0; y < BLOCK_HEIGHT && top + y < picture->height; y++)
		for (int x = 0; x < BLOCK_WIDTH && left + x < picture->width; x++) {
			float *pixel = (float *)image_row(picture, top + y) +
			               (ptrdiff_t)(left + x) * picture->channels;

			for (int c = 0; c < 3; c++)
				pixel[c] = block->colors[y][x][c] > 0 ? block->colors[y][x][c] : 0;
		}
}

static void
paste_row(void *context, size_t row, int worker)
{
	const struct round *round = context;
	const struct collage *collage = round->collage;
	const enum simd_level level = simd_level();
	const int top = (int)row * BLOCK_HEIGHT;
	struct block *block = collage->blocks.items + row * (size_t)collage->columns;

	(void)worker;
	for (int left = 0; left < round->picture->width; left += BLOCK_WIDTH, block++) {
		if (round->is_first) {
			memset(block->colors, 0, sizeof block->colors);
			for (int y = 0; y < BLOCK_HEIGHT; y++)
				for (int x = 0; x < BLOCK_WIDTH; x++)
					block->clear[y][x] =
						(float)(left + x < round->picture->width &&
					                top + y < round->picture->height);
			block->reused = 0;
			block->is_shaded = false;
			sort_block(collage, block);
		} else if (block->next == block->end) {
			continue;
		}
		SIMD_AT(level, block_paste)(block, collage, left, top);
		if (block->next == block->end)
			deliver(block, round->picture, left, top);
	}
}

bool
collage_develop(struct collage *collage, struct darkroom *darkroom, struct image *picture,
                struct error *err)
{
	const size_t rows = (size_t)(picture->height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT;
	struct round round = {collage, picture, true};

	collage->scenery = &darkroom->scenery;
	collage->columns = (picture->width + BLOCK_WIDTH - 1) / BLOCK_WIDTH;
	if (!list_reserve(&collage->blocks, rows * (size_t)collage->columns, err))
		return false;
	collage->blocks.count = rows * (size_t)collage->columns;
	if (!share_out(collage, err))
		return false;
	for (; round.is_first || darkroom->prints.count > 0; round.is_first = false) {
		if (!darkroom_print(darkroom, err))
			return false;
		parallel_for(darkroom->threads, rows, paste_row, &round);
		for (size_t i = 0; i < collage->pastings.count; i++)
			if (!darkroom_order(darkroom, collage->pastings.items[i].plate, err))
				return false;
	}
	collage->reused = 0;
	for (size_t i = 0; i < collage->blocks.count; i++)
		collage->reused += collage->blocks.items[i].reused /
		                   ((double)picture->width * picture->height);
	return true;
}

void
collage_free(struct collage *collage)
{
	list_free(&collage->pastings);
	list_free(&collage->blocks);
	list_free(&collage->order);
}

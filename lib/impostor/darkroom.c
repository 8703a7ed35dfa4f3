#include "impostor/darkroom.h"

#include <string.h>

#include "base/parallel.h"
#include "math/noise.h"
#include "render/exposure.h"

/* The most tiles in a print, which is then within one of the direct mode's squares. */
enum {
	PRINT_COLUMNS = 2,
	PRINT_ROWS = 4,
	PRINT_PIXELS = PRINT_COLUMNS * PLATE_TILE_WIDTH * PRINT_ROWS * PLATE_TILE_HEIGHT
};

/* Light so faint that what shadows take from it does not matter. */
#define FAINT 1e-3f

/* In whites. */
#define GLARE 1.5f

struct bench {
	struct easel easel;
	const struct ray_world *world; /* that it last drew in this frame, or NULL */
	quartet pixels[2][PRINT_PIXELS];
	struct error err;
};

static bool
open_benches(struct darkroom *darkroom, const struct renderer_params *params, struct error *err)
{
	if (!(darkroom->benches =
	              memory_new((size_t)params->threads, sizeof *darkroom->benches, err)))
		return false;
	darkroom->threads = params->threads;
	for (int i = 0; i < params->threads; i++)
		if (!easel_open(&darkroom->benches[i].easel, params, 1, err))
			return false;
	return true;
}

/* Movers keep their places in the list, so that the finishes still match. */
static bool
leave_movers_out(struct darkroom *darkroom, const pieces *all, struct error *err)
{
	struct shot *shot = &darkroom->scenery;

	if ((!darkroom->still && !(darkroom->still = ray_world_create(err))) ||
	    !list_reserve(&darkroom->still_items, all->count + 1, err))
		return false;
	for (size_t i = 0; i < all->count; i++)
		darkroom->still_items.items[i] =
			all->items[i].is_mover
				? (struct ray_item){.shape = {SHAPE_MESH, .mesh = {0}},
		                                    .world = shot->items[i].world}
				: shot->items[i];
	shot->items = darkroom->still_items.items;
	shot->paintwork.world = shot->world = darkroom->still;
	return ray_world_update(shot->world, shot->items, all->count,
	                        darkroom->renderer->now.eye.anchor, err);
}

static bool
make_holes(struct darkroom *darkroom, const struct inventory *inventory, struct error *err)
{
	const size_t count = inventory->pieces.count;

	if (!list_reserve(&darkroom->holed, count + 1, err) ||
	    (inventory->parts_movers && !list_reserve(&darkroom->matte, count + 1, err)))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct piece *piece = &inventory->pieces.items[i];
		struct finish *finish = &darkroom->holed.items[i];

		*finish = darkroom->scenery.paintwork.finishes.items[i];
		finish->numbers.presence =
			(float)(inventory->parts_movers ? piece->is_mover : !piece->is_ground);
		if (inventory->parts_movers) {
			darkroom->matte.items[i] = *finish;
			darkroom->matte.items[i].numbers.specular = 0;
		}
	}
	return true;
}

bool
darkroom_prepare(struct darkroom *darkroom, const struct renderer *renderer,
                 const struct inventory *inventory, bool holes, struct error *err)
{
	darkroom->renderer = renderer;
	darkroom->scenery = renderer->shot;
	darkroom->pixels = 0;
	for (int i = 0; i < darkroom->threads; i++)
		darkroom->benches[i].world = NULL;
	return (darkroom->benches || open_benches(darkroom, &renderer->params, err)) &&
	       (!holes || (make_holes(darkroom, inventory, err) &&
	                   (!inventory->parts_movers ||
	                    leave_movers_out(darkroom, &inventory->pieces, err))));
}

static struct outline
outline_for(const struct print *print)
{
	const struct tile_span span = print->span;

	return outline_crop((struct outline){span.left * PLATE_TILE_WIDTH,
	                                     span.top * PLATE_TILE_HEIGHT,
	                                     (span.right + 1) * PLATE_TILE_WIDTH,
	                                     (span.bottom + 1) * PLATE_TILE_HEIGHT, true},
	                    &print->plate->projector, 0);
}

static bool
is_wanted(const struct plate *plate, int column, int row)
{
	return column < plate->columns && row < plate->rows &&
	       plate->tiles[row * plate->columns + column] == TILE_WANTED;
}

/* Rows that want the same columns go together. */
static bool
order_group(struct darkroom *darkroom, struct plate *plate, int left, int top, struct error *err)
{
	struct print *last = NULL;

	for (int row = top; row < top + PRINT_ROWS; row++) {
		const struct tile_span span = {left + !is_wanted(plate, left, row), row,
		                               left + is_wanted(plate, left + 1, row), row};

		if (span.left > span.right) {
			last = NULL;
		} else if (last && last->span.left == span.left && last->span.right == span.right) {
			last->span.bottom = row;
		} else {
			if (!list_push(&darkroom->prints, ((struct print){plate, span}), err))
				return false;
			last = &darkroom->prints.items[darkroom->prints.count - 1];
		}
	}
	return true;
}

bool
darkroom_order(struct darkroom *darkroom, struct plate *plate, struct error *err)
{
	if (!atomic_exchange(&plate->is_wanted, false))
		return true;
	for (int top = 0; top < plate->rows; top += PRINT_ROWS)
		for (int left = 0; left < plate->columns; left += PRINT_COLUMNS)
			if (!order_group(darkroom, plate, left, top, err))
				return false;
	return true;
}

static void
store_box(float to[2][3], struct bounds box, struct vec3 origin)
{
	const double far = 1e15;
	const struct bounds all = bounds_around(vec3(0, 0, 0), vec3(far, far, far));

	vec3_store_floats(to[0], bounds_nearest(all, vec3_sub(box.low, origin)));
	vec3_store_floats(to[1], bounds_nearest(all, vec3_sub(box.high, origin)));
}

/* The shot must have its pass. */
static void
aim(struct shot *shot, const struct darkroom *darkroom, const struct plate *plate,
    const struct projector *window)
{
	const struct camera *camera = &window->camera;

	shot->width = window->width;
	shot->height = window->height;
	shot->view = view_from(&(struct eye){.position = camera->position,
	                                     .back = window->back,
	                                     .up = window->up,
	                                     .fov = camera->fov,
	                                     .shift = {camera->shift[0], camera->shift[1]},
	                                     .anchor = darkroom->renderer->now.eye.anchor},
	                       window->width, window->height);
	shot->view.world = darkroom->scenery.world;
	shot->view.starts_close = plate->stock == STOCK_SHADOW;
	shot->view.is_clipped = true;
	store_box(shot->view.outer, plate->outer, camera->position);
	if (!bounds_empty(plate->inner))
		store_box(shot->view.inner, plate->inner, camera->position);
	shot->hides_sky = plate->stock != STOCK_BACKDROP;
	exposure_focus_texels(shot);
}

/* The shot is a copy that borrows all its parts. */
static void
draw(struct bench *bench, int which, struct shot shot, struct finish *finishes,
     const struct darkroom *darkroom, const struct plate *plate, const struct projector *window)
{
	bool saw_shape = false;

	shot.pass = exposure_whole_pass(darkroom->renderer, (float *)bench->pixels[which], 4);
	aim(&shot, darkroom, plate, window);
	shot.repeats = bench->world == shot.world;
	bench->world = shot.world;
	if (finishes)
		shot.paintwork.finishes.items = finishes;
	easel_draw(&bench->easel, &shot, &saw_shape, &bench->err);
}

/* Highlights and shadows are what sets two pictures apart. */
static void
expose(struct bench *bench, const struct darkroom *darkroom, const struct plate *plate,
       const struct projector *window)
{
	const struct shot *all = &darkroom->renderer->shot;
	const enum stock stock = plate->stock;
	quartet *first = bench->pixels[0];
	const quartet *second = bench->pixels[1];

	draw(bench, 0, stock <= STOCK_BACKDROP ? darkroom->scenery : *all,
	     stock == STOCK_MATTE                               ? darkroom->matte.items
	     : stock <= STOCK_BACKDROP || stock == STOCK_SHADOW ? NULL
	                                                        : darkroom->holed.items,
	     darkroom, plate, window);
	if (stock == STOCK_HIGHLIGHT)
		draw(bench, 1, *all, darkroom->matte.items, darkroom, plate, window);
	if (stock == STOCK_SHADOW)
		draw(bench, 1, darkroom->scenery, NULL, darkroom, plate, window);
	for (int i = 0; stock >= STOCK_HIGHLIGHT && i < window->width * window->height; i++) {
		first[i] = stock == STOCK_HIGHLIGHT ? first[i] - second[i]
		                                    : (second[i] - first[i]) / (second[i] + FAINT);
		first[i][3] = 0;
	}
}

static enum tile_state
state_of(quartet pixel)
{
	return pixel[0] > GLARE || pixel[1] > GLARE || pixel[2] > GLARE           ? TILE_GLARING
	       : pixel[0] != 0 || pixel[1] != 0 || pixel[2] != 0 || pixel[3] != 0 ? TILE_DRAWN
	                                                                          : TILE_CLEAR;
}

static void
print_one(void *context, size_t index, int worker)
{
	const struct darkroom *darkroom = context;
	const struct print *print = &darkroom->prints.items[index];
	const struct plate *plate = print->plate;
	const struct outline outline = outline_for(print);
	const struct projector window = outline_window(outline, &plate->projector, 1);
	struct bench *bench = &darkroom->benches[worker];
	enum tile_state states[PRINT_ROWS][PRINT_COLUMNS] = {0};

	/* Or every print would have the same grain. */
	bench->easel.tracer.params.seed =
		(int)(noise_seed(plate->key + (uint64_t)darkroom->renderer->params.seed,
	                         (uint64_t)print->span.top << 16 | (uint64_t)print->span.left) >>
	              34);
	expose(bench, darkroom, plate, &window);
	for (int y = 0; y < window.height; y++) {
		const quartet *row = bench->pixels[0] + (ptrdiff_t)y * window.width;

		memcpy(plate->pixels + ((int)outline.top + y) * plate_stride(plate) +
		               (int)outline.left,
		       row, (size_t)window.width * sizeof *row);
		for (int x = 0; x < window.width; x++) {
			enum tile_state *state =
				&states[y / PLATE_TILE_HEIGHT][x / PLATE_TILE_WIDTH];

			*state = state_of(row[x]) > *state ? state_of(row[x]) : *state;
		}
	}
	for (int row = print->span.top; row <= print->span.bottom; row++)
		for (int column = print->span.left; column <= print->span.right; column++)
			plate->tiles[row * plate->columns + column] =
				states[row - print->span.top][column - print->span.left];
}

bool
darkroom_print(struct darkroom *darkroom, struct error *err)
{
	parallel_for(darkroom->threads, darkroom->prints.count, print_one, darkroom);
	for (const struct print *print = darkroom->prints.items;
	     print < darkroom->prints.items + darkroom->prints.count; print++)
		darkroom->pixels += (long)outline_area(outline_for(print)) *
		                    (print->plate->stock >= STOCK_HIGHLIGHT ? 2 : 1);
	darkroom->prints.count = 0;
	for (int i = 0; i < darkroom->threads; i++)
		if (error_failed(&darkroom->benches[i].err))
			return error_set(err, "%s", darkroom->benches[i].err.message);
	return true;
}

void
darkroom_free(struct darkroom *darkroom)
{
	for (int i = 0; i < darkroom->threads; i++)
		easel_close(&darkroom->benches[i].easel);
	free(darkroom->benches);
	ray_world_free(darkroom->still);
	list_free(&darkroom->still_items);
	list_free(&darkroom->holed);
	list_free(&darkroom->matte);
	list_free(&darkroom->prints);
}

/* Working out a gaze: from pixels to rays, past any parallax, and into the levels of an atlas. */
#include <stdatomic.h>

#include "math/lanes_shuffle.h"
#include "panorama/gaze.h"
#include "panorama/rays.h"
#include "panorama/relief.h"

/* A map sees a point if its own depth there is within about this share of the point's. */
#define TOLERANCE 0.04f
#define FRINGE_DOUBT 30
#define MOST_DOUBT 1000 /* so that maps which are all blind mix evenly */

struct plan {
	struct optics eye, source;
	float turn[3][3]; /* from the eye's space to the source's */
	float offset[3];  /* in the source's */
	bool has_sides, has_ends;
	const struct parallax *parallax;

	/* For each step of the atlas. */
	float scale_x[ATLAS_STEPS], scale_y[ATLAS_STEPS], room_y[ATLAS_STEPS], columns[ATLAS_STEPS];
	const int32_t *first_tile;
};

static struct plan
plan_for(const struct gaze_aim *aim, const struct atlas *atlas)
{
	const struct projector *eye = &aim->vista.projector, *source = &atlas->vista.projector;
	const struct vec3 source_axes[] = {source->right, source->up, source->back};
	const enum projection projection = source->camera.projection;
	struct plan plan = {
		.eye = optics_of(&aim->vista),
		.source = optics_of(&atlas->vista),
		.has_sides = projection != PROJECTION_CUBE && !vista_wraps(&atlas->vista),
		.has_ends = projection == PROJECTION_PERSPECTIVE ||
	                    projection == PROJECTION_CYLINDRICAL,
		.parallax = &aim->parallax,
		.first_tile = atlas->first_tile,
	};

	turn_between(plan.turn, eye, source);
	for (int i = 0; i < 3; i++)
		plan.offset[i] = (float)vec3_dot(source_axes[i], aim->parallax.offset);
	for (int i = 0; i < ATLAS_STEPS; i++) {
		plan.scale_x[i] = (float)atlas->across[i].size / plan.source.width;
		plan.scale_y[i] = (float)atlas->down[i].size / plan.source.height;
		plan.room_y[i] = (float)atlas->down[i].room;
		plan.columns[i] = (float)atlas->across[i].tiles;
	}
	return plan;
}

/*
 * How far a point is behind what the map shows in its direction, as a share of its own distance.
 * The point is way / nearness from the eye, so a nearness of 0 is endlessly far.
 */
static inline floats
sunk(const struct plan *plan, struct lanes3 way, floats nearness, ints *is_fringe)
{
	const struct optics *map = &plan->source;
	const struct lanes3 point = lanes3_step(way, lanes3_of(plan->offset), nearness);
	const struct spots at = spots_of(map, (struct rays){.way = point});
	const ints x = lanes_to_int(lanes_clamp(at.x, 0, map->width - 1));
	const ints y = lanes_to_int(lanes_clamp(at.y, 0, map->height - 1));
	const int stride =
		(int)map->width * (map->projection == PROJECTION_CUBE ? CUBE_COLUMNS : 1);
	const floats depth =
		lanes_gather(plan->parallax->depths, sheet_corner(map, at.sheet) + y * stride + x);

	*is_fringe = depth < 0;
	return lanes_max(1 - lanes_abs(depth) * nearness *
	                                 lanes_inverse_sqrt(lanes3_dot(point, point) + 1e-20f),
	                 lanes_of(-1));
}

/*
 * The relief is only right to a pixel, so a point that is nearly on the map's own surface is moved
 * onto it. The map is not to be trusted about a point that is still well off.
 */
static inline floats
find_surface(const struct plan *plan, struct lanes3 way, floats nearness, floats *trust)
{
	ints is_fringe;
	const floats first = sunk(plan, way, nearness, &is_fringe);
	const floats moved = nearness / (1 - lanes_clamp(first, -3 * TOLERANCE, 3 * TOLERANCE));
	const floats second = lanes_abs(sunk(plan, way, moved, &is_fringe));
	const floats doubt = lanes_min(lanes_abs(first), second) / TOLERANCE,
		     square = doubt * doubt;

	*trust = 1 / (1 + lanes_min(square * square, lanes_of(MOST_DOUBT)) +
	              lanes_keep(is_fringe, lanes_of(FRINGE_DOUBT)));
	return lanes_select(second < lanes_abs(first), moved, nearness);
}

/* The nearness of a sphere round the map. From outside it, that is the sphere through the eye. */
static inline floats
find_sphere(const struct plan *plan, struct lanes3 way)
{
	const struct lanes3 offset = lanes3_of(plan->offset);
	const float radius = (float)plan->parallax->depth;
	const floats along = lanes3_dot(way, offset);
	const floats room = lanes_max(radius * radius - lanes3_dot(offset, offset),
	                              lanes_of(radius * radius * 1e-3f));

	return (lanes_sqrt(along * along + room) + along) / room;
}

/* From the rays of the eye to those of the map that see the same points. */
static inline void
displace(const struct plan *plan, struct rays *rays, const float *relief, float *trusts)
{
	const floats length = lanes3_length(rays->way);
	const struct lanes3 way = lanes3_scale(rays->way, 1 / length);
	floats nearness, trust;

	if (relief) {
		nearness = find_surface(plan, way, lanes_load(relief), &trust);
		lanes_store(trusts, trust);
	} else {
		nearness = find_sphere(plan, way);
	}
	rays->way = lanes3_step(rays->way, lanes3_of(plan->offset), nearness * length);
}

/* The share of a pixel that is within the picture along one axis. */
static inline floats
inside(floats place, float size, floats spread)
{
	return lanes_clamp(lanes_min(place, size - place) / lanes_clamp(spread, 1e-6f, size) + 0.5f,
	                   0, 1);
}

/* The step at which a spread is from 1 to 2 pixels. */
static inline ints
step_for(floats spread)
{
	return ((ints)lanes_clamp(spread, 1, 1 << (ATLAS_STEPS - 1)) >> 23) - 127;
}

static inline floats
look_up(const float table[ATLAS_STEPS], ints step)
{
	return lanes_any(step >= LANES) ? lanes_gather(table, step)
	                                : lanes_permute(lanes_load(table), step);
}

static inline ints
to_byte(floats share)
{
	return lanes_to_int(lanes_clamp(share, 0, 1) * 255 + 0.5f);
}

/* The least stretch takes twice the taps, so it waits until it would make a difference. */
static inline ints
stretch_for(floats spread)
{
	const float slack = 0.1f;

	return to_byte((spread - 1 - slack) * (1 / (1 - slack)));
}

/* Neighbours mostly share a tile, and `last` is the one that was flagged last. */
static inline void
flag_tiles(const struct gaze *gaze, ints tiles, ints is_seen, int32_t *last)
{
	for (is_seen &= tiles != *last; lanes_any(is_seen); is_seen &= tiles != *last) {
		*last = tiles[lanes_first(is_seen)];
		atomic_store_explicit(&gaze->tiles.items[*last], 1, memory_order_relaxed);
	}
}

static inline void
note_spots(const struct gaze *gaze, const struct plan *plan, const struct spots *at, size_t index,
           int32_t *last)
{
	const struct optics *source = &plan->source;
	const ints across = step_for(at->wide), down = step_for(at->high);
	const ints level = down * ATLAS_STEPS + across;
	const floats scale_x = look_up(plan->scale_x, across),
		     scale_y = look_up(plan->scale_y, down);
	const floats x = lanes_clamp(at->x, 0, source->width) * scale_x + (float)ATLAS_BORDER;
	const floats y = lanes_clamp(at->y, 0, source->height) * scale_y + (float)ATLAS_BORDER +
	                 lanes_to_float(at->sheet) * look_up(plan->room_y, down);
	floats cover = lanes_of(1);

	if (plan->has_sides)
		cover *= inside(at->x, source->width, at->wide);
	if (plan->has_ends)
		cover *= inside(at->y, source->height, at->high);
	lanes_store(gaze->x.items + index, x);
	lanes_store(gaze->y.items + index, y);
	lanes_store_int(gaze->codes.items + index,
	                level | stretch_for(at->wide * scale_x) << GAZE_STRETCH_X |
	                        stretch_for(at->high * scale_y) << GAZE_STRETCH_Y |
	                        (ints)((uints)to_byte(cover) << GAZE_COVER));
	const ints first = lanes_any(level != level[0]) ? lanes_gather_int(plan->first_tile, level)
	                                                : lanes_of_int(plan->first_tile[level[0]]);

	flag_tiles(gaze,
	           first +
	                   lanes_to_int(y * (1.0f / ATLAS_TILE_HEIGHT)) *
	                           lanes_to_int(look_up(plan->columns, across)) +
	                   lanes_to_int(x * (1.0f / ATLAS_TILE_WIDTH)),
	           to_byte(cover) > 0, last);
}

static void
plan_row(const struct gaze *gaze, const struct plan *plan, int y)
{
	const struct gaze_aim *aim = &gaze->aim;
	const int end = aim->spans ? aim->spans[y][1] : aim->width;
	int32_t last = -1;

	for (int x = aim->spans ? aim->spans[y][0] : 0; x < end; x += LANES) {
		const size_t index = (size_t)y * gaze->stride + (size_t)x;
		const struct rays own = rays_through(
			&plan->eye, lanes_to_float(lanes_index() + aim->left + x) + 0.5f,
			(float)(aim->top + y) + 0.5f);
		struct rays rays = rays_turn(plan->turn, own);

		if (aim->parallax.depths)
			displace(plan, &rays, aim->parallax.relief + (ptrdiff_t)y * aim->width + x,
			         gaze->trust.items + index);
		else if (aim->parallax.depth > 0)
			displace(plan, &rays, NULL, NULL);
		const struct spots spots = spots_of(&plan->source, rays);

		note_spots(gaze, plan, &spots, index, &last);
	}
}

void
SIMD(gaze_plan_rows)(const struct gaze *gaze, const struct atlas *atlas, int top, int bottom)
{
	const struct plan plan = plan_for(&gaze->aim, atlas);

	for (int y = top; y < bottom; y++)
		plan_row(gaze, &plan, y);
}

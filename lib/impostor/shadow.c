#include "impostor/shadow.h"

/* In sizes of the scene: how far a shadow is followed over a plane. */
#define FURTHEST 100

struct vec3
shadow_way_to(const struct lamp *lamp, struct vec3 anchor, struct vec3 point, double *distance)
{
	const struct vec3 way = vec3_sub(vec3_add(vec3_load_floats(lamp->position), anchor), point);

	*distance = lamp->type == LIGHT_SUN ? INFINITY : vec3_length(way);
	return lamp->type == LIGHT_SUN ? vec3_load_floats(lamp->back)
	                               : vec3_unit(way, vec3(0, 1, 0));
}

/* To the first plane, or else until it has left all that it could fall on. */
static double
shadow_length(const struct inventory *inventory, struct vec3 point, struct vec3 way)
{
	const struct bounds all = inventory->box;
	double to_plane = INFINITY, to_side = INFINITY;

	for (size_t i = 0; i < inventory->flats.count; i++) {
		const struct flat *flat = &inventory->flats.items[i];
		const double length =
			(flat->level - vec3_dot(flat->normal, point)) / vec3_dot(flat->normal, way);

		to_plane = length >= 0 ? fmin(to_plane, length) : to_plane;
	}
	for (int axis = 0; axis < 3; axis++)
		if (vec3_part(way, axis) != 0)
			to_side = fmin(
				to_side,
				vec3_part(vec3_sub(vec3_part(way, axis) > 0 ? all.high : all.low,
			                           point),
			                  axis) /
					vec3_part(way, axis));
	return isfinite(to_plane) ? fmin(to_plane, FURTHEST * vec3_length(bounds_size(all)))
	                          : fmax(to_side, 0);
}

/* Around what is there to be darkened in a box. Movers that have layers see to their own. */
static struct bounds
landing(const struct inventory *inventory, struct bounds box)
{
	struct bounds landed = BOUNDS_EMPTY;

	if (inventory->is_busy)
		return box;
	for (size_t i = 0; i < inventory->flats.count; i++)
		landed = bounds_join(landed, flat_within(&inventory->flats.items[i], box));
	for (const struct piece *piece = inventory->pieces.items;
	     piece < inventory->pieces.items + inventory->pieces.count; piece++)
		if (!piece->is_mover && bounds_touch(piece->box, box))
			landed = bounds_join(landed, bounds_meet(piece->box, box));
	return landed;
}

struct bounds
shadow_near(const struct inventory *inventory, const struct renderer *renderer, struct bounds box)
{
	return landing(inventory, bounds_widen(box, fmin(renderer->shot.lighting.sky.reach,
	                                                 vec3_length(bounds_size(box)))));
}

struct bounds
shadow_part(const struct inventory *inventory, const struct renderer *renderer,
            const struct lamp *lamp, struct bounds box, int part)
{
	const double from = (double)part / SHADOW_PARTS, to = (part + 1.0) / SHADOW_PARTS;
	const struct vec3 anchor = renderer->now.eye.anchor;
	const double radius = lamp->type == LIGHT_AREA
	                              ? vec3_length(vec3_load_floats(lamp->sides[0])) +
	                                        vec3_length(vec3_load_floats(lamp->sides[1]))
	                              : lamp->radius;
	struct bounds shadow = BOUNDS_EMPTY;
	struct vec3 ways[8];
	double distances[8], length = 0;

	for (int i = 0; i < 8; i++) {
		ways[i] = vec3_negate(
			shadow_way_to(lamp, anchor, bounds_corner(box, i), &distances[i]));
		length = fmax(length, shadow_length(inventory, bounds_corner(box, i), ways[i]));
	}

	/* From close by, it spreads too widely for the corners to bound it. */
	if (distances[0] < 3 * (vec3_length(bounds_size(box)) + radius))
		return part > 0 ? BOUNDS_EMPTY
		                : bounds_widen(inventory->box,
		                               FURTHEST * vec3_length(bounds_size(inventory->box)));
	for (int i = 0; i < 8; i++) {
		const struct vec3 corner = bounds_corner(box, i), way = ways[i];
		const double blur =
			to * length * (isinf(distances[i]) ? radius : radius / distances[i]);

		shadow = bounds_join(
			shadow,
			bounds_widen(bounds_add(bounds_add(BOUNDS_EMPTY,
		                                           vec3_step(corner, way, from * length)),
		                                vec3_step(corner, way, to * length)),
		                     blur));
	}
	return landing(inventory, bounds_widen(shadow, 1e-4 * vec3_length(bounds_size(shadow))));
}

struct bounds
shadow_all(const struct inventory *inventory, const struct renderer *renderer, struct bounds box)
{
	const struct lighting *lighting = &renderer->shot.lighting;
	struct bounds all = shadow_near(inventory, renderer, box);

	for (size_t i = 0; i < lighting->lamps.count; i++)
		for (int part = 0; part < SHADOW_PARTS; part++)
			all = bounds_join(all, shadow_part(inventory, renderer,
			                                   &lighting->lamps.items[i], box, part));
	return all;
}

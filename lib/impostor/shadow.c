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

/* The rays from a lamp past the corners of a box. */
struct umbra {
	struct bounds box;
	struct vec3 ways[8];
	double distances[8]; /* from the lamp */
	double radius;       /* of the lamp */
	double length;       /* of the longest, beyond the box */
};

static struct bounds
stretch_of(const struct umbra *umbra, int part)
{
	const double from = (double)part / SHADOW_PARTS * umbra->length,
		     to = (part + 1.0) / SHADOW_PARTS * umbra->length;
	struct bounds all = BOUNDS_EMPTY;

	for (int i = 0; i < 8; i++) {
		const struct vec3 corner = bounds_corner(umbra->box, i),
				  start = vec3_step(corner, umbra->ways[i], from);
		const struct bounds ray = bounds_add((struct bounds){start, start},
		                                     vec3_step(corner, umbra->ways[i], to));
		const double spread = isinf(umbra->distances[i])
		                              ? umbra->radius
		                              : umbra->radius / umbra->distances[i];

		all = bounds_join(all, bounds_widen(ray, to * spread));
	}
	return bounds_widen(all, 1e-4 * vec3_length(bounds_size(all)));
}

void
shadow_parts(struct bounds parts[SHADOW_PARTS], const struct inventory *inventory,
             const struct renderer *renderer, const struct lamp *lamp, struct bounds box)
{
	const struct vec3 anchor = renderer->now.eye.anchor;
	const double radius = lamp->type == LIGHT_AREA
	                              ? vec3_length(vec3_load_floats(lamp->sides[0])) +
	                                        vec3_length(vec3_load_floats(lamp->sides[1]))
	                              : lamp->radius;
	struct umbra umbra = {.box = box, .radius = radius};

	for (int i = 0; i < 8; i++) {
		const struct vec3 corner = bounds_corner(box, i);

		umbra.ways[i] =
			vec3_negate(shadow_way_to(lamp, anchor, corner, &umbra.distances[i]));
		umbra.length = fmax(umbra.length, shadow_length(inventory, corner, umbra.ways[i]));
	}

	/* From close by, it spreads too widely for the corners to bound it. */
	const bool is_close = umbra.distances[0] < 3 * (vec3_length(bounds_size(box)) + radius);

	for (int part = 0; part < SHADOW_PARTS; part++)
		parts[part] =
			is_close ? BOUNDS_EMPTY : landing(inventory, stretch_of(&umbra, part));
	if (is_close)
		parts[0] = bounds_widen(inventory->box,
		                        FURTHEST * vec3_length(bounds_size(inventory->box)));
}

struct bounds
shadow_all(const struct inventory *inventory, const struct renderer *renderer, struct bounds box)
{
	const struct lighting *lighting = &renderer->shot.lighting;
	struct bounds all = shadow_near(inventory, renderer, box);

	for (size_t i = 0; i < lighting->lamps.count; i++) {
		struct bounds parts[SHADOW_PARTS];

		shadow_parts(parts, inventory, renderer, &lighting->lamps.items[i], box);
		for (int part = 0; part < SHADOW_PARTS; part++)
			all = bounds_join(all, parts[part]);
	}
	return all;
}

#include "direct/lamp.h"

#include "shot/beam.h"
#include "texel/cast.h"

static floats
area_strength(const struct beacon *beacon, const struct spots *spots, const struct arrival *arrival)
{
	const floats ahead = lanes3_dot(arrival->toward_lamp, lanes3_of(beacon->lamp.back));
	const ints faced =
		spots->active & ((beacon->is_two_sided ? lanes_abs(ahead) : ahead) > 1e-5f);

	if (!lanes_any(faced))
		return lanes_of(0);
	const struct basis axes = basis_around(spots->normal);
	return lanes_keep(faced, area_cover(&beacon->lamp, &spots->origin, &axes));
}

/* Exact while all of the ball is above the horizon, and from inside it. */
static floats
ball_strength(const struct lamp *lamp, floats distance, floats facing)
{
	const floats sine = lanes_clamp(lamp->radius / distance, 1e-12f, 1);
	const floats rising = lanes_max(facing + sine, lanes_of(0));

	return lanes_select(
		distance < 0.95f * lamp->radius, lanes_of(1),
		sine * sine * lanes_select(facing > sine, facing, rising * rising / (4 * sine)));
}

/* An ember has no edge, and lights all that is within it from every side. */
static floats
ember_strength(const struct lamp *lamp, floats distance, floats facing)
{
	const floats far = distance / lamp->radius, near = 1 / (1 + far * far);

	return near * lanes_clamp(facing * far * lanes_sqrt(near) + 0.4f * near, 0, 1);
}

static __attribute__((noinline)) const struct spots *
turn_sheets(struct spots *turned, const struct lamp *lamp, const struct spots *spots)
{
	const struct lanes3 way = lamp->type == LIGHT_SUN
	                                  ? lanes3_of(lamp->back)
	                                  : lanes3_sub(lanes3_of(lamp->position), spots->origin);
	const ints is_backlit = (spots->depth > 0) & (lanes3_dot(way, spots->normal) < 0);

	*turned = *spots;
	turned->origin =
		lanes3_step(spots->origin, spots->normal, lanes_keep(is_backlit, -spots->depth));
	turned->normal = lanes3_flip(spots->normal, lanes_to_float(is_backlit));
	return turned;
}

/* The spots, with those on a translucent sheet moved to the lamp's side of it. */
static inline const struct spots *
face_lamp(struct spots *room, const struct lamp *lamp, const struct spots *spots)
{
	return lanes_any(spots->active & (spots->depth > 0)) ? turn_sheets(room, lamp, spots)
	                                                     : spots;
}

void
lamp_arrival(struct arrival *arrival, const struct beacon *beacon, const struct spots *spots)
{
	const struct lamp *lamp = &beacon->lamp;
	struct spots room;

	spots = face_lamp(&room, lamp, spots);
	if (lamp->type == LIGHT_SUN) {
		const floats facing = lanes3_dot(lanes3_of(lamp->back), spots->normal);

		*arrival = (struct arrival){lanes3_of(lamp->back), lanes_of(FAR),
		                            lanes_keep(spots->active & (facing > 0), facing)};
		return;
	}
	const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), spots->origin);
	const floats square = lanes_clamp(lanes3_dot(way, way), 1e-18f, FAR * FAR);
	arrival->distance = lanes_sqrt(square);
	arrival->toward_lamp = lanes3_scale(way, 1 / arrival->distance);

	const floats facing = lanes3_dot(arrival->toward_lamp, spots->normal);
	floats strength = lamp->type == LIGHT_AREA ? area_strength(beacon, spots, arrival)
	                  : beacon->is_ember       ? ember_strength(lamp, arrival->distance, facing)
	                  : beacon->is_ball        ? ball_strength(lamp, arrival->distance, facing)
	                                           : facing / square;
	if (lamp->type == LIGHT_SPOT)
		strength *=
			lamp_beam(lamp, lanes3_dot(arrival->toward_lamp, lanes3_of(lamp->back)));
	strength -= beacon->faintest;
	arrival->strength = lanes_keep(
		spots->active & (spots->item != beacon->item) & (strength > 0), strength);
}

/* A step across the pixel, cut short where the surface is seen so flatly that it may end. */
static struct lanes3
within_reason(struct lanes3 step, struct lanes3 other)
{
	const floats length = lanes3_largest(step);

	return lanes3_scale(step, lanes_min(6 * lanes3_largest(other) / length, lanes_of(1)));
}

/* Aims at a point of an area, and returns how much light comes from there, up to a factor. */
static floats
aim_at_area(struct rays *rays, const struct beacon *beacon, const struct spots *spots,
            const struct arrival *arrival, const struct shadow_ray *ray)
{
	const struct lamp *lamp = &beacon->lamp;
	const struct lanes3 back = lanes3_of(lamp->back);
	struct lanes3 way =
		lanes3_step(lanes3_step(lanes3_sub(lanes3_of(lamp->position), rays->origin),
	                                lanes3_of(lamp->sides[0]), ray->u),
	                    lanes3_of(lamp->sides[1]), ray->v);
	const floats height = lanes3_dot(way, spots->normal),
		     nearness = arrival->distance * arrival->distance / lanes3_dot(way, way);

	/* A point below the horizon slides up to it, so that the surface is not its own shadow. */
	if (lanes_any(rays->active & (height < 0))) {
		const struct lanes3 uphill =
			lanes3_step(spots->normal, back, -lanes3_dot(spots->normal, back));

		way = lanes3_step(
			way, uphill,
			lanes_keep(height < 0,
		                   -1.02f * height / (lanes3_dot(uphill, uphill) + 1e-9f)));
	}
	const floats length = lanes3_length(way);
	rays->direction = lanes3_unit(way);
	rays->reach = length * (0.9995f - beacon->standoff / lanes_abs(lanes3_dot(way, back)));
	return lanes_clamp(height / arrival->distance * nearness * nearness, 1e-9f, 1e9f);
}

/* The same for a disc that faces the spot, whose axes are as long as it is wide from there. */
static floats
aim_at_disc(struct rays *rays, const struct beacon *beacon, const struct spots *spots,
            const struct basis *disc, const struct shadow_ray *ray)
{
	const struct lanes3 middle =
		beacon->lamp.type == LIGHT_SUN
			? disc->z
			: lanes3_unit(lanes3_sub(lanes3_of(beacon->lamp.position), rays->origin));

	rays->direction = beacon->lamp.radius > 0
	                          ? lanes3_unit(lanes3_step(lanes3_step(middle, disc->x, ray->u),
	                                                    disc->y, ray->v))
	                          : middle;
	if (!beacon->is_ball)
		return lanes_of(1);

	const floats height = lanes3_dot(rays->direction, spots->normal);
	rays->direction = lanes3_unit(lanes3_step(rays->direction, spots->normal,
	                                          lanes_max(0.01f - height, lanes_of(0))));
	return lanes_max(height, lanes_of(1e-9f));
}

static struct basis
disc_of(const struct beacon *beacon, const struct arrival *arrival)
{
	if (beacon->lamp.type == LIGHT_AREA || beacon->lamp.radius == 0)
		return (struct basis){.z = arrival->toward_lamp};

	const struct basis axes = basis_combed(arrival->toward_lamp);
	floats spread = beacon->lamp.type == LIGHT_SUN ? lanes_of(beacon->lamp.radius)
	                                               : beacon->lamp.radius / arrival->distance;
	if (beacon->is_ball)
		spread *= lanes_inverse_sqrt(lanes_max(1 - spread * spread, lanes_of(0.1f)));
	return (struct basis){lanes3_scale(axes.x, spread), lanes3_scale(axes.y, spread), axes.z};
}

/* A ray that starts off to one side must start higher too, on a mesh that may curve up there. */
static floats
lift_of(const struct paintwork *paintwork, ints items)
{
	floats lift = {0};

	for (int lane = 0; lane < LANES; lane++)
		lift[lane] = paintwork->finishes.items[items[lane]].mesh.face_count > 2 ? 0.8f : 0;
	return lift;
}

floats
lamp_share_past(enum obstacle obstacle, const struct shot *shot, const struct beacon *beacon,
                const struct spots *spots, const struct arrival *arrival,
                const struct shadow_ray *rays, int count)
{
	const struct basis disc = disc_of(beacon, arrival);
	const ints wanted = arrival->strength > 0;
	struct lanes3 across = {0}, down = {0};
	floats through = {0}, total = {0}, lift = {0};
	struct spots room;

	spots = face_lamp(&room, &beacon->lamp, spots);
	if (count > 1) {
		across = within_reason(spots->across, spots->down);
		down = within_reason(spots->down, spots->across);
		lift = lift_of(&shot->paintwork, spots->item & wanted);
	}
	for (const struct shadow_ray *ray = rays; ray < rays + count; ray++) {
		const struct lanes3 slide = lanes3_step(lanes3_scale(across, lanes_of(ray->across)),
		                                        down, lanes_of(ray->down));
		struct rays cast = {.origin = lanes3_step(lanes3_add(spots->origin, slide),
		                                          spots->normal,
		                                          lift * lanes3_largest(slide)),
		                    .active = wanted};

		cast.reach =
			arrival->distance * 0.9999f - beacon->standoff -
			lanes3_dot(lanes3_sub(cast.origin, spots->origin), arrival->toward_lamp);
		const floats weight = beacon->lamp.type == LIGHT_AREA
		                              ? aim_at_area(&cast, beacon, spots, arrival, ray)
		                              : aim_at_disc(&cast, beacon, spots, &disc, ray);

		cast.active &= cast.reach > 0;
		through +=
			weight * lanes_select(cast.active,
		                              obstacle == OBSTACLE_TEXELS
		                                      ? pile_clarity(&shot->pile, &cast)
		                                      : look_passage(&shot->paintwork, &cast, true),
		                              lanes_of(1));
		total += weight;
	}
	return lanes_keep(wanted, through / total);
}

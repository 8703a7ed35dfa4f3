#include "direct/surface.h"

static void
paint(struct surfaces *surfaces, const struct shot *shot, const struct look *look)
{
	const ints hit = surfaces->spots.active;
	const floats clarity = look_clarity(look, surfaces->distance),
		     presence = lanes_keep(hit, look->presence);
	const struct lanes3 haze =
		shot->hides_sky ? (struct lanes3){0} : lanes3_of(shot->lighting.sky.haze);

	surfaces->spots.normal = lanes3_keep(hit, look->normal);
	surfaces->diffuse = lanes3_keep(hit, lanes3_scale(look->color, 1 - look->metallic));
	surfaces->gloss = lanes3_keep(
		hit, lanes3_mix(lanes3_grey(0.08f * look->specular), look->color, look->metallic));
	surfaces->roughness = look->roughness;
	surfaces->clarity = lanes_keep(hit, clarity * presence);
	surfaces->coverage = surfaces->clarity;
	surfaces->glow = lanes3_select(
		hit, lanes3_scale(lanes3_mix(haze, look->emit, clarity), presence), surfaces->glow);
}

void
surfaces_see(struct surfaces *surfaces, const struct shot *shot, const struct aim *aim, float blur)
{
	struct sight sight;
	struct hits hits;
	struct landing landing;
	struct look look;

	sight_take(&sight, &shot->view, aim);
	look_nearest(&shot->paintwork, &sight.rays, &(floats){0}, &hits);
	const ints hit = hits.item != RAY_NOTHING;
	if (!lanes_any(hit))
		*surfaces = (struct surfaces){0};
	surfaces->glow = lanes_any(~hit) && !shot->hides_sky
	                         ? sky_radiance(&shot->lighting.sky, &sight.rays.direction)
	                         : (struct lanes3){0};
	surfaces->spots.active = hit;
	surfaces->item = hits.item;
	surfaces->distance = hits.distance;
	surfaces->toward_eye = lanes3_scale(sight.rays.direction, lanes_of(-1));
	if (!lanes_any(hit))
		return;

	ray_land(shot->world, &sight.rays, &hits, &landing);
	const struct patch patch = sight_patch(&sight, hits.distance, landing.face_normal);
	const struct lanes3 point =
		lanes3_step(sight.rays.origin, sight.rays.direction, hits.distance);
	surfaces->spots.origin =
		lanes3_keep(hit, lanes3_step(lanes3_add(point, landing.bulge), landing.face_normal,
	                                     landing.clearance));
	surfaces->spots.across = patch.across;
	surfaces->spots.down = patch.down;
	look_at(&look, &shot->paintwork, &hits, &landing,
	        &(struct patch){lanes3_scale(patch.across, lanes_of(blur)),
	                        lanes3_scale(patch.down, lanes_of(blur))});
	paint(surfaces, shot, &look);
}

void
lamp_arrival(struct arrival *arrival, const struct lamp *lamp, const struct spots *spots)
{
	floats strength = lanes_of(1);

	arrival->toward_lamp = lanes3_of(lamp->back);
	arrival->distance = lanes_of(FAR);
	if (lamp->type != LIGHT_SUN) {
		const struct lanes3 way = lanes3_sub(lanes3_of(lamp->position), spots->origin);
		const floats square = lanes_clamp(lanes3_dot(way, way), 1e-18f, FAR * FAR);

		arrival->distance = lanes_sqrt(square);
		arrival->toward_lamp = lanes3_scale(way, 1 / arrival->distance);
		strength = 1 / square;
	}
	if (lamp->type == LIGHT_SPOT) {
		const floats cosine = lanes3_dot(arrival->toward_lamp, lanes3_of(lamp->back));
		const floats inside = lanes_clamp(
			(cosine - lamp->rim) / fmaxf(lamp->core - lamp->rim, 1e-7f), 0, 1);

		strength *= inside * inside * (3 - 2 * inside);
	}
	const floats facing = lanes3_dot(arrival->toward_lamp, spots->normal);
	arrival->strength = lanes_keep(spots->active & (facing > 0), strength * facing);
}

ints
lamp_reaches(const struct shot *shot, const struct lamp *lamp, const struct arrival *arrival,
             const struct lanes3 *origin, const floats *u, const floats *v)
{
	struct rays rays = {*origin, arrival->toward_lamp, arrival->distance * 0.9999f,
	                    arrival->strength > 0};

	if (lamp->type != LIGHT_SUN)
		rays.direction = lanes3_unit(lanes3_sub(lanes3_of(lamp->position), *origin));
	if (lamp->radius > 0) {
		/* The disc's axes swing round near this direction, so it is an unlikely one. */
		const struct lanes3 skew = lanes3_of((const float[]){0.8017f, -0.0931f, -0.5904f});
		const struct lanes3 first = lanes3_unit(lanes3_cross(rays.direction, skew));
		const struct lanes3 second = lanes3_cross(rays.direction, first);
		const floats spread = lamp->type == LIGHT_SUN ? lanes_of(lamp->radius)
		                                              : lamp->radius / arrival->distance;

		rays.direction = lanes3_unit(lanes3_step(
			lanes3_step(rays.direction, first, *u * spread), second, *v * spread));
	}
	return rays.active & ~ray_blocked(shot->world, &rays);
}

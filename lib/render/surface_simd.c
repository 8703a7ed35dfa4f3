#include "render/surface.h"

/* Beyond the scene's largest coordinates, and within what Embree accepts. */
#define FAR 1e16f

/*
 * 1 on even squares and -1 on odd ones, under a tent filter that reaches `width` squares each way.
 * What a filter much wider than a square lets through would only be moire, so it is faded out.
 */
static floats
stripes(floats x, floats width)
{
	const floats square = lanes_floor(x), within = x - square;
	const floats sign = 1 - 2 * (square - 2 * lanes_floor(square * 0.5f));
	const floats edge = lanes_min(within, 1 - within) / lanes_clamp(width, 1e-6f, 0.5f);
	const floats spill = lanes_max(1 - edge, lanes_of(0));
	const floats fade = lanes_clamp(2 - 2 * width, 0, 1);

	return sign * (1 - spill * spill) * fade * fade * (3 - 2 * fade);
}

static struct lanes3
checker_color(const struct shot *shot, int item, const struct landing *landing,
              const struct spots *spots, float blur)
{
	const struct finish *finish = &shot->finishes.items[item];
	const struct lanes3 across = ray_localize(shot->world, item, &spots->across);
	const struct lanes3 down = ray_localize(shot->world, item, &spots->down);
	const float scale = finish->checker, reach = 0.9f * blur * scale;
	const floats x = stripes(landing->local.x * scale,
	                         reach * lanes_sqrt(across.x * across.x + down.x * down.x));
	const floats z = stripes(landing->local.z * scale,
	                         reach * lanes_sqrt(across.z * across.z + down.z * down.z));

	return lanes3_mix(lanes3_of(finish->checker_color), lanes3_of(finish->color),
	                  0.5f + 0.5f * x * z);
}

static void
paint(struct surfaces *own, const struct shot *shot, int item, const struct hits *hits,
      const struct landing *landing, float blur)
{
	const struct finish *finish = &shot->finishes.items[item];
	const float plain = 0.08f * finish->specular;
	struct lanes3 color = finish->checker > 0
	                              ? checker_color(shot, item, landing, &own->spots, blur)
	                              : lanes3_of(finish->color);

	if (finish->texture || finish->mesh.colors)
		color = lanes3_mul(color,
		                   surface_tint(shot, item, hits, landing, &own->spots, blur));
	own->diffuse = lanes3_scale(color, lanes_of(1 - finish->metallic));
	own->gloss = lanes3_mix(lanes3_of((const float[]){plain, plain, plain}), color,
	                        lanes_of(finish->metallic));
	own->roughness = lanes_of(finish->roughness);
	own->glow = lanes3_of(finish->emit);
	own->clarity = lanes_of(1);
	if (finish->fade == 0)
		return;
	const floats far = own->distance * finish->fade, haze = 1 + far * far * far;
	own->clarity = 1 / (haze * haze);
	own->glow = lanes3_mix(lanes3_of(shot->lighting.sky.horizon), own->glow, own->clarity);
}

/* Carries the step to the next pixel's ray on to the tangent plane (Igehy 1999). */
static struct lanes3
footprint(const float step[3], struct lanes3 direction, struct lanes3 normal, floats scale,
          floats slant)
{
	const struct lanes3 turn = lanes3_of(step);

	return lanes3_scale(lanes3_step(turn, direction, lanes3_dot(turn, normal) * slant), scale);
}

/* `shrink` is what the directions were scaled by, to make them of unit length. */
static void
place(struct spots *spots, const struct view *view, const struct rays *rays,
      const struct landing *landing, floats distance, floats shrink)
{
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, distance),
			    normal = landing->face_normal;
	const floats slant = 1 / lanes_max(-lanes3_dot(rays->direction, normal), lanes_of(1e-4f));

	spots->origin = lanes3_step(lanes3_add(point, landing->bulge), normal, landing->clearance);
	spots->normal = landing->normal;
	spots->across = footprint(view->across, rays->direction, normal, distance * shrink, slant);
	spots->down = footprint(view->down, rays->direction, normal, distance * shrink, slant);
}

static void
merge(struct surfaces *all, const struct surfaces *own, ints where)
{
	all->spots.origin = lanes3_select(where, own->spots.origin, all->spots.origin);
	all->spots.normal = lanes3_select(where, own->spots.normal, all->spots.normal);
	all->spots.across = lanes3_select(where, own->spots.across, all->spots.across);
	all->spots.down = lanes3_select(where, own->spots.down, all->spots.down);
	all->diffuse = lanes3_select(where, own->diffuse, all->diffuse);
	all->gloss = lanes3_select(where, own->gloss, all->gloss);
	all->roughness = lanes_select(where, own->roughness, all->roughness);
	all->glow = lanes3_select(where, own->glow, all->glow);
	all->clarity = lanes_select(where, own->clarity, all->clarity);
}

void
surfaces_see(struct surfaces *surfaces, const struct shot *shot, const floats *x, const floats *y,
             const ints *active, float blur)
{
	const struct view *view = &shot->view;
	const struct lanes3 through =
		lanes3_step(lanes3_step(lanes3_of(view->corner), lanes3_of(view->across), *x),
	                    lanes3_of(view->down), *y);
	const floats shrink = lanes_inverse_sqrt(lanes3_dot(through, through));
	const struct rays rays = {lanes3_of(view->origin), lanes3_scale(through, shrink),
	                          lanes_of(FAR), *active};
	struct hits hits;

	ray_nearest(shot->world, &rays, &hits);
	ints waiting = hits.item != RAY_NOTHING;

	/* Most packets see one item, and need no merging. */
	const bool is_mixed = lanes_any(~waiting | (hits.item != hits.item[0]));
	if (is_mixed)
		*surfaces = (struct surfaces){
			.glow = sky_radiance(&shot->lighting.sky, &rays.direction)};
	surfaces->spots.active = waiting;
	surfaces->item = hits.item;
	surfaces->distance = hits.distance;
	surfaces->toward_eye = lanes3_scale(rays.direction, lanes_of(-1));
	while (lanes_any(waiting)) {
		const int item = hits.item[lanes_first(waiting)];
		struct surfaces spare, *own = is_mixed ? &spare : surfaces;
		struct landing landing;

		own->distance = hits.distance;
		ray_land(shot->world, item, &rays, &hits, &landing);
		place(&own->spots, view, &rays, &landing, hits.distance, shrink);
		paint(own, shot, item, &hits, &landing, blur);
		if (is_mixed)
			merge(surfaces, own, hits.item == item);
		waiting &= hits.item != item;
	}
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

#include "render/lighting.h"

#include "geom/framing.h"
#include "render/pattern.h"

struct studio
lighting_studio(struct vec3 back, struct vec3 up, double azimuth)
{
	return (struct studio){
		.zenith = {0.40, 0.47, 0.60},
		.horizon = {0.78, 0.82, 0.88},
		.ground = {0.36, 0.35, 0.34},
		.sun = {0.80, 0.74, 0.64},
		.sun_direction = vec3_scale(framing_bearing(back, up, azimuth, 48), -1),
		.softness = 2.5,
	};
}

/* Whether this is a light, or a shape that glows. */
static bool
is_source(const struct placement *placement)
{
	struct shape shape;

	return placement->node->kind == KIND_LIGHT ||
	       (placement->material && placement_shape(placement, &shape) &&
	        vec3_length(thing_vector(placement->material, KEY_EMIT)) > 0);
}

static void
add_color(float sum[3], struct vec3 color, double power)
{
	vec3_store_floats(sum, vec3_step(vec3_load_floats(sum), color, power));
}

static void
add_sky(struct sky *sky, const struct thing *light, double metre)
{
	const double power = thing_real(light, KEY_POWER);
	const struct vec3 zenith = thing_vector(light, KEY_COLOR);
	const struct vec3 horizon = thing_vector_or(light, KEY_HORIZON, zenith);
	const struct vec3 ground = thing_vector_or(light, KEY_GROUND, horizon);

	add_color(sky->zenith, zenith, power);
	add_color(sky->horizon, horizon, power);
	add_color(sky->ground, ground, power);
	if (power * (vec3_length(zenith) + vec3_length(horizon) + vec3_length(ground)) > 0)
		sky->reach = fmaxf(sky->reach, (float)thing_real_or(light, KEY_REACH, metre));
}

static struct lamp
make_sun(struct vec3 color, struct vec3 back, double softness)
{
	struct lamp lamp = {.type = LIGHT_SUN,
	                    .radius = (float)tan(radians(softness)),
	                    .grade = pattern_grade(softness)};

	vec3_store_floats(lamp.color, color);
	vec3_store_floats(lamp.back, back);
	return lamp;
}

static struct lamp
make_lamp(const struct placement *placement, const struct scene *scene, struct vec3 anchor)
{
	const struct thing *light = placement->node;
	const enum light_type type = thing_light_type(light);
	const double metre = type == LIGHT_SUN ? 1 : scene_metre(scene);
	const double half_cone = radians(thing_real(light, KEY_CONE)) / 2;
	struct lamp lamp = make_sun(vec3_scale(thing_vector(light, KEY_COLOR),
	                                       thing_real(light, KEY_POWER) * metre * metre),
	                            vec3_unit(placement->world.z, scene_up(scene)),
	                            thing_real(light, KEY_SOFTNESS));

	lamp.type = type;
	lamp.radius *= (float)metre;
	lamp.rim = (float)cos(half_cone);
	lamp.core = (float)cos(half_cone * (1 - thing_real(light, KEY_BLEND)));
	vec3_store_floats(lamp.position, vec3_sub(placement->world.origin, anchor));
	return lamp;
}

static bool
add_studio(struct lighting *lighting, const struct scene *scene, const struct eye *eye,
           struct error *err)
{
	const struct studio studio = lighting_studio(eye->back, scene_up(scene), -52);
	const struct lamp sun =
		make_sun(studio.sun, vec3_scale(studio.sun_direction, -1), studio.softness);

	add_color(lighting->sky.zenith, studio.zenith, 1);
	add_color(lighting->sky.horizon, studio.horizon, 1);
	add_color(lighting->sky.ground, studio.ground, 1);
	lighting->sky.reach = (float)scene_metre(scene);
	return list_push(&lighting->lamps, sun, err);
}

bool
lighting_collect(struct lighting *lighting, const struct scene *scene, const placements *placed,
                 const struct eye *eye, struct error *err)
{
	bool any_source = false;

	lighting->lamps.count = 0;
	lighting->sky = (struct sky){0};
	vec3_store_floats(lighting->sky.up, scene_up(scene));
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];

		any_source = any_source || is_source(placement);
		if (placement->node->kind != KIND_LIGHT)
			continue;
		if (thing_light_type(placement->node) == LIGHT_SKY)
			add_sky(&lighting->sky, placement->node, scene_metre(scene));
		else if (!list_push(&lighting->lamps, make_lamp(placement, scene, eye->anchor),
		                    err))
			return false;
	}

	/* A light that is switched off for a while must leave the scene dark. */
	for (size_t i = 0; i < scene->nodes.count && !any_source; i++)
		any_source = scene->nodes.items[i]->kind == KIND_LIGHT;
	return any_source || add_studio(lighting, scene, eye, err);
}

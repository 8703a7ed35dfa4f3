#include "shot/lighting.h"

#include "geom/framing.h"
#include "scene/motes.h"

struct studio
lighting_studio(struct vec3 back, struct vec3 up, double azimuth)
{
	return (struct studio){
		.zenith = {0.40, 0.47, 0.60},
		.horizon = {0.78, 0.82, 0.88},
		.ground = {0.36, 0.35, 0.34},
		.sun = {0.80, 0.74, 0.64},
		.sun_direction = vec3_negate(framing_bearing(back, up, azimuth, 48)),
		.softness = 2.5,
	};
}

bool
lighting_is_source(const struct placement *placement)
{
	struct shape shape;
	const bool is_cloud = schema_is_cloud(placement->node->kind);

	return placement->node->kind == KIND_LIGHT || (is_cloud && motes_glow(placement->node)) ||
	       (placement->material && (is_cloud || placement_shape(placement, &shape)) &&
	        vec3_length(palette_base_emit(placement->material)) > 0);
}

/* That is how a model's dials and windows come, and they are not meant to be all its light. */
static bool
has_glowing_picture(const struct placement *placement)
{
	const struct thing *texture =
		placement->material ? thing_target(placement->material, KEY_EMIT_TEXTURE) : NULL;

	return texture && thing_int(texture, KEY_TYPE) == TEXTURE_IMAGE;
}

/* What is known while the lights are gathered. */
struct gathering {
	struct lighting *lighting;
	const struct scene *scene;
	const struct eye *eye;
	const struct palette *palette;
};

/* From RGB to the channels, by way of a light's power and spectrum. */
static struct mat3
filter_of(const struct palette *palette, const struct thing *light)
{
	const struct vec3 filter = palette_emission(palette, thing_target(light, KEY_SPECTRUM));

	return mat3_mul(mat3_diagonal(vec3_scale(filter, thing_real(light, KEY_POWER))),
	                palette->from_rgb);
}

static void
add_color(float sum[3], struct mat3 filter, struct vec3 color)
{
	vec3_store_floats(sum, vec3_add(vec3_load_floats(sum), mat3_apply(filter, color)));
}

static void
add_gradient(struct sky *sky, struct mat3 filter, struct vec3 zenith, struct vec3 horizon,
             struct vec3 ground)
{
	add_color(sky->zenith, filter, zenith);
	add_color(sky->horizon, filter, horizon);
	add_color(sky->ground, filter, ground);
	add_color(sky->haze, filter, horizon);
}

static struct vec3
mean_horizon(const struct environment *panorama)
{
	const size_t row = (size_t)((panorama->height - 1) / 2) * (size_t)panorama->width;
	struct vec3 sum = {0};

	for (size_t x = 0; x < (size_t)panorama->width; x++)
		sum = vec3_add(sum, vec3_load_floats(panorama->texels[row + x]));
	return vec3_scale(sum, 1.0 / panorama->width);
}

static void
add_panorama(const struct gathering *gathering, const struct thing *light, struct mat3 filter)
{
	struct sky *sky = &gathering->lighting->sky;
	const struct vec3 up = scene_up(gathering->scene);
	const struct vec3 back =
		quat_rotate(quat_about(up, thing_real(light, KEY_TURN)), framing_front(up));

	mat3_store_floats(sky->to_panorama, (struct mat3){{vec3_cross(up, back), up, back}});
	mat3_store_floats(sky->panorama_color, filter);
	add_color(sky->haze, filter, mean_horizon(&sky->panorama));
}

/* `pictured` is the first sky that has a texture. */
static void
add_sky(const struct gathering *gathering, const struct thing *light, const struct thing *pictured)
{
	struct sky *sky = &gathering->lighting->sky;
	const struct mat3 filter = filter_of(gathering->palette, light);
	const struct vec3 zenith = thing_vector(light, KEY_COLOR);
	const struct vec3 horizon = thing_vector_or(light, KEY_HORIZON, zenith);
	const struct vec3 ground = thing_vector_or(light, KEY_GROUND, horizon);
	const struct vec3 grey = vec3_scale(zenith, 0.5);

	if (!thing_target(light, KEY_TEXTURE))
		add_gradient(sky, filter, zenith, horizon, ground);
	else if (light == pictured && sky->panorama.width > 0)
		add_panorama(gathering, light, mat3_mul(filter, mat3_diagonal(zenith)));
	else
		add_gradient(sky, filter, grey, grey, grey);
	if (thing_real(light, KEY_POWER) *
	            (vec3_length(zenith) + vec3_length(horizon) + vec3_length(ground)) >
	    0)
		sky->reach = fmaxf(sky->reach, (float)thing_real_or(light, KEY_REACH,
		                                                    scene_metre(gathering->scene)));
}

static struct lamp
make_sun(struct mat3 filter, struct vec3 color, struct vec3 back, double softness)
{
	struct lamp lamp = {.type = LIGHT_SUN,
	                    .radius = (float)tan(radians(softness)),
	                    .softness = (float)softness,
	                    .brightness = (float)vec3_length(color)};

	add_color(lamp.color, filter, color);
	vec3_store_floats(lamp.back, back);
	return lamp;
}

/* The share of a small surface's light that comes from a rectangle one unit in front of it. */
static double
form_factor(double half_width, double half_height)
{
	const double across = hypot(1, half_width), along = hypot(1, half_height);

	return 2 / M_PI *
	       (half_width / across * atan(half_height / across) +
	        half_height / along * atan(half_width / along));
}

static struct lamp
make_lamp(const struct gathering *gathering, const struct placement *placement)
{
	const struct thing *light = placement->node;
	const enum light_type type = thing_light_type(light);
	const double metre = type == LIGHT_SUN ? 1 : scene_metre(gathering->scene);
	const double half_cone = radians(thing_real(light, KEY_CONE)) / 2;
	const double *size = thing_find(light, KEY_SIZE) ? thing_numbers(light, KEY_SIZE)
	                                                 : (const double[]){metre, metre};
	const double width = fmax(size[0] * vec3_length(placement->world.x), 1e-6 * metre) / 2,
		     height = fmax(size[1] * vec3_length(placement->world.y), 1e-6 * metre) / 2;
	const double scale =
		type == LIGHT_AREA ? 1 / form_factor(width / metre, height / metre) : metre * metre;
	const struct vec3 back = vec3_unit(placement->world.z, scene_up(gathering->scene));
	const struct vec3 side = vec3_across(back, placement->world.x);
	struct lamp lamp = make_sun(filter_of(gathering->palette, light),
	                            vec3_scale(thing_vector(light, KEY_COLOR), scale), back,
	                            thing_real(light, KEY_SOFTNESS));

	lamp.type = type;
	lamp.brightness *= (float)thing_real(light, KEY_POWER);
	lamp.radius *= (float)metre;
	lamp.rim = (float)cos(half_cone);
	lamp.core = (float)cos(half_cone * (1 - thing_real(light, KEY_BLEND)));
	vec3_store_floats(lamp.position, vec3_sub(placement->world.origin, gathering->eye->anchor));
	vec3_store_floats(lamp.sides[0], vec3_scale(side, width));
	vec3_store_floats(lamp.sides[1], vec3_scale(vec3_cross(back, side), height));
	return lamp;
}

static bool
add_studio(const struct gathering *gathering, struct error *err)
{
	struct lighting *lighting = gathering->lighting;
	const struct mat3 lift = gathering->palette->from_rgb;
	const struct studio studio =
		lighting_studio(gathering->eye->back, scene_up(gathering->scene), -52);
	const struct lamp sun =
		make_sun(lift, studio.sun, vec3_negate(studio.sun_direction), studio.softness);

	add_gradient(&lighting->sky, lift, studio.zenith, studio.horizon, studio.ground);
	lighting->sky.reach = (float)scene_metre(gathering->scene);
	return list_push(&lighting->lamps, sun, err);
}

static const struct thing *
find_pictured_sky(const placements *placed)
{
	for (size_t i = 0; i < placed->count; i++) {
		const struct thing *node = placed->items[i].node;

		if (node->kind == KIND_LIGHT && thing_light_type(node) == LIGHT_SKY &&
		    thing_target(node, KEY_TEXTURE))
			return node;
	}
	return NULL;
}

bool
lighting_collect(struct lighting *lighting, const struct scene *scene, const placements *placed,
                 const struct eye *eye, const struct palette *palette, struct error *err)
{
	const struct gathering gathering = {lighting, scene, eye, palette};
	const struct thing *pictured = find_pictured_sky(placed);
	bool any_source = false;

	lighting->lamps.count = 0;
	lighting->sky = (struct sky){.panorama = lighting->sky.panorama};
	vec3_store_floats(lighting->sky.up, scene_up(scene));
	if (!environment_load(&lighting->sky.panorama,
	                      pictured ? thing_target(pictured, KEY_TEXTURE) : NULL, err))
		return false;
	for (size_t i = 0; i < placed->count; i++) {
		const struct placement *placement = &placed->items[i];

		any_source = any_source ||
		             (lighting_is_source(placement) && !has_glowing_picture(placement));
		if (placement->node->kind != KIND_LIGHT)
			continue;
		if (thing_light_type(placement->node) == LIGHT_SKY)
			add_sky(&gathering, placement->node, pictured);
		else if (!list_push(&lighting->lamps, make_lamp(&gathering, placement), err))
			return false;
	}

	/* A light that is switched off for a while must leave the scene dark. */
	for (size_t i = 0; i < scene->nodes.count && !any_source; i++)
		any_source = scene->nodes.items[i]->kind == KIND_LIGHT;
	return any_source || add_studio(&gathering, err);
}

void
lighting_free(struct lighting *lighting)
{
	list_free(&lighting->lamps);
	environment_free(&lighting->sky.panorama);
}

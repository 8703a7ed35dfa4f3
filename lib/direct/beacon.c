#include "direct/beacon.h"

#include "direct/glow.h"
#include "direct/pattern.h"

static struct beacon
beacon_of_lamp(const struct lamp *lamp)
{
	const bool is_area = lamp->type == LIGHT_AREA;

	return (struct beacon){.lamp = *lamp,
	                       .rays = is_area ? PATTERN_MOST : pattern_rays_for(lamp->softness),
	                       .shown = is_area ? SHOWN_IF_SHARP : SHOWN_NEVER,
	                       .item = BEACON_NO_ITEM};
}

static struct beacon
beacon_of_peak(const struct dome_peak *peak, const struct sky *sky)
{
	struct lamp lamp = {.type = LIGHT_SUN,
	                    .radius = (float)tan(radians(peak->softness)),
	                    .softness = (float)peak->softness};
	struct vec3 back = {0};

	for (int i = 0; i < 3; i++) {
		lamp.color[i] =
			(float)vec3_dot(vec3_load_floats(sky->panorama_color[i]), peak->color);
		back = vec3_step(back, vec3_load_floats(sky->to_panorama[i]),
		                 vec3_dot(peak->direction, vec3_axis(i)));
	}
	vec3_store_floats(lamp.back, back);

	struct beacon beacon = beacon_of_lamp(&lamp);
	beacon.shown = SHOWN_IF_SHARP;

	/* The rest of the sky fills its shadow in, so steps there are faint. */
	if (beacon.rays > PATTERN_MOST / 4)
		beacon.rays = PATTERN_MOST / 4;
	return beacon;
}

static struct beacon
beacon_of_ember(const struct lamp *ember, const struct palette *palette, double faintest)
{
	struct beacon beacon = {.lamp = *ember,
	                        .rays = PATTERN_MOST / 4,
	                        .shown = SHOWN_IF_TRACED,
	                        .item = BEACON_NO_ITEM,
	                        .is_ball = true,
	                        .is_ember = true,
	                        .standoff = 1.2f * ember->radius,
	                        .faintest = (float)fmin(faintest / (ember->brightness + 1e-30), 1)};

	vec3_store_floats(beacon.lamp.color,
	                  mat3_apply(palette->from_rgb, vec3_load_floats(ember->color)));
	return beacon;
}

/* Roughly what a white surface shows by the light that reaches everywhere. */
static double
daylight(const beacons *all, const struct sky *sky)
{
	double sum = vec3_length(vec3_load_floats(sky->haze));

	for (size_t i = 0; i < all->count; i++)
		if (all->items[i].lamp.type == LIGHT_SUN)
			sum += vec3_length(vec3_load_floats(all->items[i].lamp.color));
	return sum;
}

bool
beacons_gather(beacons *all, const struct shot *shot, const struct dome *dome, struct error *err)
{
	const struct lighting *lighting = &shot->lighting;

	all->count = 0;
	for (size_t i = 0; i < lighting->lamps.count; i++)
		if (!list_push(all, beacon_of_lamp(&lighting->lamps.items[i]), err))
			return false;
	for (int i = 0; i < dome->peak_count; i++)
		if (!list_push(all, beacon_of_peak(&dome->peaks[i], &lighting->sky), err))
			return false;

	const double faintest = 0.002 * daylight(all, &lighting->sky);
	for (size_t i = 0; i < shot->ember_count; i++)
		if (!list_push(
			    all,
			    beacon_of_ember(&shot->embers[i], &shot->paintwork.palette, faintest),
			    err))
			return false;
	return glow_add_beacons(all, shot, faintest, err);
}

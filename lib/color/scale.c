#include "color/scale.h"

#include "base/memory.h"
#include "color/space.h"
#include "color/srgb.h"

const char *const color_scale_names[] = {"grey",    "heat",    "ocean", "diverging",
                                         "terrain", "rainbow", NULL};

/*
 * A way through CIELAB: a straight climb in lightness, with cubic Bezier curves for chroma and hue.
 * These stay inside sRGB, and their longest step is under 1.15 times their shortest.
 */
struct ramp {
	double lightness[2], chroma[4], hue[4];
};

static const struct ramp grey = {{0, 100}, {0}, {0}};
static const struct ramp heat = {{8, 96}, {30, 66, 84, 36}, {295, 369, 412, 462}};
static const struct ramp ocean = {{12, 94}, {20, 17, 36, 54}, {285, 196, 133, 110}};
static const struct ramp cool = {{96, 32}, {0, 18, 36, 55}, {255, 265, 277, 288}};
static const struct ramp warm = {{96, 32}, {0, 18, 36, 55}, {60, 50, 40, 30}};

static double
bezier(const double points[4], double t)
{
	const double s = 1 - t;

	return s * s * (s * points[0] + 3 * t * points[1]) +
	       t * t * (3 * s * points[2] + t * points[3]);
}

static struct vec3
ramp_color(const struct ramp *ramp, double share)
{
	const struct color_space lch = space_named("lch"), linear = space_named("linear");
	const double lightness = (1 - share) * ramp->lightness[0] + share * ramp->lightness[1];
	const struct vec3 rgb = space_convert(
		&lch, &linear,
		vec3(lightness, bezier(ramp->chroma, share), bezier(ramp->hue, share)));

	return vec3(clamp(rgb.x, 0, 1), clamp(rgb.y, 0, 1), clamp(rgb.z, 0, 1));
}

/* An atlas's heights: greens that lighten to yellow, browns that darken, purple and snow. */
static struct vec3
terrain_srgb(double share)
{
	static const struct vec3 stops[] = {
		{0.13, 0.42, 0.25}, {0.36, 0.60, 0.32}, {0.66, 0.77, 0.44},
		{0.94, 0.90, 0.60}, {0.83, 0.66, 0.39}, {0.66, 0.45, 0.26},
		{0.50, 0.32, 0.25}, {0.64, 0.53, 0.66}, {1.00, 1.00, 1.00},
	};
	const int spans = COUNT_OF(stops) - 1, first = (int)fmin(share * spans, spans - 1);

	return vec3_mix(stops[first], stops[first + 1], share * spans - first);
}

/* Round the rim of the HSV cone, from blue to red. */
static struct vec3
rainbow_srgb(double share)
{
	return color_model_decode(COLOR_HSV, vec3(240 * (1 - share), 1, 1), vec3(1, 1, 1));
}

struct vec3
scale_color(enum color_scale scale, double share)
{
	if (scale == SCALE_TERRAIN || scale == SCALE_RAINBOW) {
		const struct vec3 rgb =
			(scale == SCALE_TERRAIN ? terrain_srgb : rainbow_srgb)(share);

		return vec3(srgb_decode(rgb.x), srgb_decode(rgb.y), srgb_decode(rgb.z));
	}
	if (scale == SCALE_DIVERGING)
		return ramp_color(share < 0.5 ? &cool : &warm, fabs(2 * share - 1));
	return ramp_color(scale == SCALE_HEAT    ? &heat
	                  : scale == SCALE_OCEAN ? &ocean
	                                         : &grey,
	                  share);
}

double
scale_share(const struct scale_map *map, double number)
{
	/* Halves cannot overflow. The slack lets 0.7 be on an edge though its float falls short. */
	const double share = (number / 2 - map->low / 2) / (map->high / 2 - map->low / 2);
	const double slack = 1e-7;

	if (map->bands == 0)
		return share > 0 ? fmin(share, 1) : 0;
	return fmin(fmax(floor((share + slack) * map->bands), 0) / (map->bands - 1), 1);
}

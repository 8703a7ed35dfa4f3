/* Blurring a panorama, and the light of the whole sky as rough surfaces get it. */
#include "direct/surface.h"

enum { WIDEST = 2 * DOME_HIGHEST_BLURRED };

/* The weights of one row's texels, by how many columns on they are. Returns their sum. */
static float
weigh_row(float weights[WIDEST], const struct dome_map *to, int to_row, int from_row)
{
	const float step = PI_FLOAT / (float)to->height;
	const float here = ((float)to_row + 0.5f) * step, there = ((float)from_row + 0.5f) * step;
	const float ring = sinf(there), level = cosf(here) * cosf(there), sway = sinf(here) * ring;
	floats total = {0};

	for (int x = 0; x < 2 * to->height; x += LANES) {
		const floats turns = lanes_to_float(lanes_index() + x) / (float)(2 * to->height);
		const floats cosine = lanes_max(level + sway * lanes_cos(turns), lanes_of(0));
		const floats peak = (1 + cosine) / 2 * (to->alpha * to->alpha - 1) + 1;

		lanes_store(weights + x, ring * cosine / (peak * peak));
		total += lanes_load(weights + x);
	}
	return lanes_sum(total);
}

/* The lobe is that of a surface seen head on (Karis 2013). */
void
SIMD(dome_blur_row)(struct dome_map *to, const struct dome_map *from, int row)
{
	const int width = 2 * to->height;
	float(*sums)[4] = to->texels + (size_t)row * (size_t)width;
	float weights[WIDEST], twice[2 * WIDEST][4], total = 0;

	for (int y = 0; y < from->height; y++) {
		const size_t size = (size_t)width * sizeof *twice;

		total += weigh_row(weights, to, row, y);
		memcpy(twice, from->texels + (size_t)y * (size_t)width, size);
		memcpy(twice + width, twice, size);
		for (int on = 0; on < width; on++)
			for (int x = 0; weights[on] > 0 && x < width; x += LANES / 4)
				lanes_store(sums[x],
				            lanes_load(sums[x]) +
				                    weights[on] * lanes_load(twice[x + on]));
	}
	for (int x = 0; x < width; x += LANES / 4)
		lanes_store(sums[x], lanes_load(sums[x]) / total);
}

/* A place on a panorama, in shares of its width and height. */
struct place {
	floats x, y;
};

static struct place
place_of(const struct sky *sky, const struct lanes3 *direction)
{
	const struct lanes3 own = lanes3_transform(sky->to_panorama, *direction);

	return (struct place){
		lanes_clamp(lanes_atan2(own.x, -own.z) + 0.5f, 0, 1),
		lanes_clamp(2 * lanes_atan2(lanes_sqrt(own.x * own.x + own.z * own.z), own.y), 0,
	                    1)};
}

static struct lanes3
look_up(const struct dome_map *map, const struct place *place)
{
	const int width = 2 * map->height; /* a power of two */
	const floats x = place->x * (float)width - 0.5f, y = place->y * (float)map->height - 0.5f;
	const floats left = lanes_floor(x), top = lanes_floor(y), right = x - left, lower = y - top;
	struct lanes3 color = {0};

	for (int row = 0; row < 2; row++)
		for (int column = 0; column < 2; column++) {
			const floats line =
				lanes_clamp(top + (float)row, 0, (float)map->height - 1);
			const ints at = lanes_to_int(line) * width +
			                ((lanes_to_int(left) + column) & (width - 1));
			const float *rows[LANES];

			for (int lane = 0; lane < LANES; lane++)
				rows[lane] = map->texels[at[lane]];
			color = lanes3_step(color, lanes3_gather_rows(rows, 0),
			                    (column ? right : 1 - right) *
			                            (row ? lower : 1 - lower));
		}
	return color;
}

static struct lanes3
blurred_panorama(const struct direct *direct, const struct lanes3 *direction, floats alpha)
{
	const struct sky *sky = &direct->shot->lighting.sky;
	const struct dome_map *levels = direct->dome.levels;
	const struct place place = place_of(sky, direction);
	struct lanes3 color = {0};
	floats from_here = lanes_of(1); /* the share of this level and those after it */

	for (int i = 0; i < DOME_LEVELS; i++) {
		const floats beyond =
			i + 1 < DOME_LEVELS
				? lanes_clamp((alpha - levels[i].alpha) /
		                                      (levels[i + 1].alpha - levels[i].alpha),
		                              0, 1)
				: lanes_of(0);

		if (lanes_any(from_here > beyond))
			color = lanes3_step(color, look_up(&levels[i], &place), from_here - beyond);
		from_here = beyond;
	}
	return lanes3_transform(sky->panorama_color, color);
}

/* A fit to the integral, exact for surfaces that face up, sideways and down. */
static inline struct lanes3
gradient_irradiance(const struct sky *sky, const struct lanes3 *normal)
{
	const floats height = lanes3_dot(*normal, lanes3_of(sky->up));
	const floats square = height * height, odd = 7.0f / 15 * height;
	const floats even = 0.37586f + square * (0.044f + square * (7.0f / 15 - 0.37586f - 0.044f));

	return sky_mix(sky, even + odd, even - odd);
}

struct lanes3
dome_irradiance(const struct direct *direct, const struct lanes3 *normal)
{
	const struct sky *sky = &direct->shot->lighting.sky;
	const struct lanes3 light = gradient_irradiance(sky, normal);

	if (sky->panorama.width == 0)
		return light;
	const struct place place = place_of(sky, normal);
	return lanes3_add(light,
	                  lanes3_transform(sky->panorama_color,
	                                   look_up(&direct->dome.levels[DOME_LEVELS - 1], &place)));
}

struct lanes3
dome_radiance(const struct direct *direct, const struct lanes3 *direction, const floats *alpha,
              const floats *sharpness)
{
	const struct sky *sky = &direct->shot->lighting.sky;
	struct lanes3 color = sky_gradient(sky, direction);
	floats density;

	if (lanes_any(*alpha > 0))
		color = lanes3_mix(color, gradient_irradiance(sky, direction),
		                   lanes_clamp(1.5f * *alpha, 0, 1));
	if (sky->panorama.width > 0 && lanes_any(*sharpness > 0))
		color = lanes3_step(color, sky_panorama(sky, direction, &density), *sharpness);
	if (sky->panorama.width > 0 && lanes_any(*sharpness < 1))
		color = lanes3_step(color, blurred_panorama(direct, direction, *alpha),
		                    1 - *sharpness);
	return color;
}

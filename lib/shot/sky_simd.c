#include "shot/sky.h"

#include "math/lanes_angle.h"
#include "math/lanes_search.h"

struct lanes3
sky_gradient(const struct sky *sky, const struct lanes3 *direction)
{
	const floats height = lanes3_dot(*direction, lanes3_of(sky->up));
	const floats near = 1 - lanes_abs(height), away = 1 - near * near * (near * near);

	return sky_mix(sky, lanes_keep(height > 0, away), lanes_keep(height < 0, away));
}

static inline void
fetch(floats texel[4], const struct environment *panorama, floats x, floats y)
{
	const float width = (float)panorama->width;
	const ints column = lanes_to_int(lanes_clamp(
		x + lanes_keep(x < 0, lanes_of(width)) - lanes_keep(x >= width, lanes_of(width)), 0,
		width - 1));
	const ints at =
		lanes_to_int(lanes_clamp(y, 0, (float)panorama->height - 1)) * panorama->width +
		column;
	const float *rows[LANES];

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = panorama->texels[at[lane]];
	lanes_gather_rows(texel, rows, 0);
}

struct lanes3
sky_panorama(const struct sky *sky, const struct lanes3 *direction, floats *density)
{
	const struct environment *panorama = &sky->panorama;
	const float width = (float)panorama->width, height = (float)panorama->height;
	const struct lanes3 own = lanes3_transform(sky->to_panorama, *direction);
	const floats ring = lanes_sqrt(own.x * own.x + own.z * own.z);
	const floats x = (lanes_atan2(own.x, -own.z) + 0.5f) * width - 0.5f,
		     y = 2 * lanes_atan2(ring, own.y) * height - 0.5f;
	const floats left = lanes_floor(x), top = lanes_floor(y), right = x - left, lower = y - top;
	struct lanes3 color = {0};
	floats chance = {0};

	for (int row = 0; row < 2; row++)
		for (int column = 0; column < 2; column++) {
			const ints is_nearest = (column ? right >= 0.5f : right < 0.5f) &
			                        (row ? lower >= 0.5f : lower < 0.5f);
			floats texel[4];

			fetch(texel, panorama, left + (float)column, top + (float)row);
			color = lanes3_step(color, (struct lanes3){texel[0], texel[1], texel[2]},
			                    (column ? right : 1 - right) *
			                            (row ? lower : 1 - lower));
			chance += lanes_keep(is_nearest, texel[3]);
		}
	*density = chance * (width * height / (2 * PI_FLOAT * PI_FLOAT)) /
	           lanes_max(ring, lanes_of(1e-6f));
	return lanes3_transform(sky->panorama_color, color);
}

struct lanes3
sky_radiance(const struct sky *sky, const struct lanes3 *direction)
{
	const struct lanes3 gradient = sky_gradient(sky, direction);
	floats density;

	return sky->panorama.width > 0
	               ? lanes3_add(gradient, sky_panorama(sky, direction, &density))
	               : gradient;
}

struct lanes3
sky_pick(const struct sky *sky, const floats *u, const floats *v)
{
	const struct environment *panorama = &sky->panorama;
	floats across = *u, down = *v;
	const ints row = lanes_search(panorama->rows, lanes_of_int(0), panorama->height, &down);
	const ints column =
		lanes_search(panorama->columns, row * panorama->width, panorama->width, &across);
	const floats around = (lanes_to_float(column) + across) / (float)panorama->width - 0.5f;
	const floats fall = (lanes_to_float(row) + down) / (float)(2 * panorama->height),
		     ring = lanes_sin(fall);
	const struct basis axes = {lanes3_of(sky->to_panorama[0]), lanes3_of(sky->to_panorama[1]),
	                           lanes3_of(sky->to_panorama[2])};

	return basis_out(&axes, (struct lanes3){ring * lanes_sin(around), lanes_cos(fall),
	                                        -ring * lanes_cos(around)});
}

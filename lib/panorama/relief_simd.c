/* Each pixel of the map is thrown into the eye's picture as a rectangle, and the nearest wins. */
#include "panorama/relief.h"

#include <string.h>

#include "panorama/rays.h"

/* Half a rectangle's side, in spreads of its pixel. Over 0.5 closes the cracks of slanting walls.
 */
#define REACH 0.7f
#define LONGEST_REACH 64 /* pixels */

struct spans {
	ints first, end;
};

/* Along one axis. No pixel reaches over a sheet's edge, so those near it go all the way there. */
static inline struct spans
spans_of(floats middle, floats reach, float size, ints is_wanted)
{
	const floats low = lanes_keep(middle > 2 * reach, middle - reach);
	const floats high = lanes_select(middle < size - 2 * reach, middle + reach, lanes_of(size));

	return (struct spans){lanes_to_int(lanes_keep(is_wanted, low + 0.5f)),
	                      lanes_to_int(lanes_keep(is_wanted, high + 0.5f))};
}

static inline void
splat(float *relief, int stride, const struct optics *eye, struct rays points, ints is_wanted)
{
	const struct spots at = spots_of(eye, points);
	const floats across = lanes_clamp(at.wide * REACH, 0.5f, LONGEST_REACH);
	const floats down = lanes_clamp(at.high * REACH, 0.5f, LONGEST_REACH);

	is_wanted &= (at.x + across > 0) & (at.x - across < eye->width) & (at.y + down > 0) &
	             (at.y - down < eye->height);
	if (!lanes_any(is_wanted))
		return;
	const floats nearness = 1 / lanes_sqrt(lanes3_dot(points.way, points.way) + 1e-20f);
	const ints corner = sheet_corner(eye, at.sheet);
	const struct spans columns = spans_of(at.x, across, eye->width, is_wanted);
	const struct spans rows = spans_of(at.y, down, eye->height, is_wanted);

	for (int i = 0; i < LANES; i++) {
		const float near = nearness[i];
		const int end = columns.end[i];

		for (int y = rows.first[i]; y < rows.end[i]; y++) {
			float *row = relief + corner[i] + (ptrdiff_t)y * stride;

			for (int x = columns.first[i]; x < end; x += LANES) {
				const floats old = lanes_load(row + x);

				lanes_store(row + x,
				            lanes_select(lanes_index() + x < end,
				                         lanes_max(old, lanes_of(near)), old));
			}
		}
	}
}

void
SIMD(relief_cast)(float *relief, const struct vista *eye, const struct vista *map,
                  const float *depths)
{
	const struct projector *to = &eye->projector, *from = &map->projector;
	const struct optics eye_optics = optics_of(eye), map_optics = optics_of(map);
	const struct vec3 place = projector_localize(to, from->camera.position);
	const float offset[] = {(float)place.x, (float)place.y, (float)place.z};
	float turn[3][3];

	turn_between(turn, from, to);
	memset(relief, 0, ((size_t)to->width * (size_t)to->height + RELIEF_SPARE) * sizeof(float));
	for (int y = 0; y < from->height; y++, depths += from->width)
		for (int x = 0; x < from->width; x += LANES) {
			const ints columns = lanes_index() + x;
			const struct rays own = rays_through(
				&map_optics, lanes_to_float(columns) + 0.5f, (float)y + 0.5f);
			const floats scale = lanes_abs(lanes_load(depths + x)) *
			                     lanes_inverse_sqrt(lanes3_dot(own.way, own.way));
			const struct rays rays = rays_turn((const float(*)[3])turn, own);

			splat(relief, to->width, &eye_optics,
			      (struct rays){lanes3_step(lanes3_of(offset), rays.way, scale),
			                    lanes3_scale(rays.right, scale),
			                    lanes3_scale(rays.down, scale)},
			      columns < from->width);
		}
}

/*
 * A few triangles are tested one after another, against every lane at once. A hierarchy would make
 * scattered rays go their own ways, which costs several times as much.
 */
#include "ray/triangles.h"

static inline floats
value_at(const float row[4], struct lanes3 point)
{
	return point.x * row[0] + row[3] + point.y * row[1] + point.z * row[2];
}

/* How far rounding may move a point. Panels are grown by as much, to leave no cracks. */
static floats
slack_of(const struct ray_panels *panels, const struct rays *rays)
{
	return 3e-7f * (lanes3_largest(rays->origin) + panels->extent);
}

static inline ints
covers(const struct ray_panel *panel, struct lanes3 point, floats slack)
{
	const floats u = value_at(panel->u, point), v = value_at(panel->v, point);
	const floats outside = panel->is_pair ? lanes_max(lanes_abs(u), lanes_abs(v))
	                                      : lanes_max(-lanes_min(u, v), u + v + 0.5f);

	return outside <= 0.5f + slack * panel->steepness;
}

static void
record_panels(struct hits *hits, const struct ray_panels *panels, const struct rays *rays,
              ints nearest)
{
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, hits->distance);
	const ints hit = nearest >= 0, index = nearest & hit;
	const float *rows[LANES];
	floats u[4], v[4], names[4], first[4], second[4];

#define ROW(member) (offsetof(struct ray_panel, member) / sizeof(float))
	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)&panels->items[index[lane]];
	lanes_gather_rows(u, rows, ROW(u));
	lanes_gather_rows(v, rows, ROW(v));
	lanes_gather_rows(names, rows, ROW(item));
	const floats along_u = point.x * u[0] + point.y * u[1] + point.z * u[2] + u[3];
	const floats along_v = point.x * v[0] + point.y * v[1] + point.z * v[2] + v[3];
	const ints is_second = (along_u + along_v > 0) & ((ints)names[1] != (ints)names[2]);

	for (int lane = 0; lane < LANES; lane++)
		rows[lane] += is_second[lane] & 8;
	lanes_gather_rows(first, rows, ROW(weights));
	lanes_gather_rows(second, rows, ROW(weights) + 4);
	hits->item = lanes_select_int(hit, (ints)names[0], hits->item);
	hits->face = (ints)lanes_select(is_second, names[2], names[1]);
	hits->u = lanes_clamp(along_u * first[0] + along_v * first[1] + first[2], 0, 1);
	hits->v = lanes_clamp(along_u * second[0] + along_v * second[1] + second[2], 0, 1);
}

void
ray_panels_nearest(const struct ray_panels *panels, const struct rays *rays, struct hits *hits)
{
	const struct lanes3 origin = rays->origin, direction = rays->direction;
	const floats slack = slack_of(panels, rays);
	floats best = lanes_keep(rays->active, hits->distance);
	ints nearest = lanes_of_int(-1);

	for (size_t i = 0; i < panels->count; i++) {
		const struct ray_panel *panel = &panels->items[i];
		const floats t = -value_at(panel->height, origin) /
		                 lanes3_dot(direction, lanes3_of(panel->height));
		const ints nearer = (t > 0) & (t < best) &
		                    covers(panel, lanes3_step(origin, direction, t), slack);

		best = lanes_select(nearer, t, best);
		nearest = lanes_select_int(nearer, lanes_of_int((int32_t)i), nearest);
	}
	hits->distance = lanes_select(nearest >= 0, best, hits->distance);
	if (lanes_any(nearest >= 0))
		record_panels(hits, panels, rays, nearest);
}

ints
ray_panels_blocker(const struct ray_panels *panels, const struct rays *rays)
{
	const struct lanes3 origin = rays->origin, direction = rays->direction;
	const floats slack = slack_of(panels, rays);
	ints blocker = lanes_of_int(RAY_NOTHING);

	for (size_t i = 0; i < panels->count; i++) {
		const struct ray_panel *panel = &panels->items[i];
		const floats height = value_at(panel->height, origin),
			     pace = lanes3_dot(direction, lanes3_of(panel->height));
		const ints crosses = rays->active & (height * (height + pace * rays->reach) < 0);

		if (lanes_any(crosses))
			blocker = lanes_select_int(
				crosses & covers(panel,
			                         lanes3_step(origin, direction, -height / pace),
			                         slack),
				lanes_of_int(panel->item), blocker);
	}
	return blocker;
}

/*
 * A few shapes are tested one after another, against every lane at once. A hierarchy over them
 * would make scattered rays go their own ways, which costs several times as much.
 */
#include "ray/loose.h"

#include "ray/intersect.h"
#include "ray/packet.h"

static inline floats
value_at(const float row[4], struct lanes3 point)
{
	return point.x * row[0] + row[3] + point.y * row[1] + point.z * row[2];
}

/* How far rounding may move a point. Panels are grown by as much, to leave no cracks. */
static floats
slack_of(const struct ray_loose *loose, const struct rays *rays)
{
	return 3e-7f * (lanes3_largest(rays->origin) + loose->extent);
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
record_panels(struct hits *hits, const struct ray_loose *loose, const struct rays *rays,
              ints nearest)
{
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, hits->distance);
	const ints hit = nearest >= 0, index = nearest & hit;
	const float *rows[LANES];
	floats u[4], v[4], names[4], first[4], second[4];

#define ROW(member) (offsetof(struct ray_panel, member) / sizeof(float))
	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)&loose->panels.items[index[lane]];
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

static void
nearest_panel(const struct ray_loose *loose, const struct rays *rays, struct hits *hits)
{
	const struct lanes3 origin = rays->origin, direction = rays->direction;
	const floats slack = slack_of(loose, rays);
	floats best = lanes_keep(rays->active, hits->distance);
	ints nearest = lanes_of_int(-1);

	for (size_t i = 0; i < loose->panels.count; i++) {
		const struct ray_panel *panel = &loose->panels.items[i];
		const floats t = -value_at(panel->height, origin) /
		                 lanes3_dot(direction, lanes3_of(panel->height));
		const ints nearer = (t > 0) & (t < best) &
		                    covers(panel, lanes3_step(origin, direction, t), slack);

		best = lanes_select(nearer, t, best);
		nearest = lanes_select_int(nearer, lanes_of_int((int32_t)i), nearest);
	}
	hits->distance = lanes_select(nearest >= 0, best, hits->distance);
	if (lanes_any(nearest >= 0))
		record_panels(hits, loose, rays, nearest);
}

/* Whether the rays keep so close together that Embree should take them down its tree as one. */
static bool
are_coherent(const struct rays *rays, const struct ray_solid *mesh)
{
	const int lane = lanes_first(rays->active);
	const float origin[] = {rays->origin.x[lane], rays->origin.y[lane], rays->origin.z[lane]};
	const float direction[] = {rays->direction.x[lane], rays->direction.y[lane],
	                           rays->direction.z[lane]};
	const struct lanes3 apart = lanes3_sub(rays->origin, lanes3_of(origin));

	return !lanes_any(rays->active &
	                  ((lanes3_dot(rays->direction, lanes3_of(direction)) < 0.9995f) |
	                   (lanes3_dot(apart, apart) > 1e-3f * mesh->square_radius)));
}

/* Packs the rays that come near a mesh, in its own space. Distances stay those of the world. */
static ints
approach(embree_rays *packet, bool *is_coherent, const struct ray_solid *mesh,
         const struct rays *rays, ints active, floats reach)
{
	struct rays own = *rays;

	own.active = active & enters_box(&mesh->box, rays, reach);
	if (!lanes_any(own.active))
		return own.active;
	*is_coherent = are_coherent(&own, mesh);
	own.origin = map_point(mesh->to_local, rays->origin);
	own.direction = map_vector(mesh->to_local, rays->direction);
	embree_pack(packet, &own, reach);
	return own.active & (lanes3_largest(own.origin) < 1e18f);
}

static void
nearest_on_mesh(const struct ray_solid *mesh, int item, const struct rays *rays, struct hits *hits)
{
	embree_context context;
	embree_hits packet;
	bool is_coherent = false;
	_Alignas(sizeof(ints)) const ints valid =
		approach(&packet.ray, &is_coherent, mesh, rays, rays->active, hits->distance);

	if (!lanes_any(valid))
		return;
	embree_context_init(&context);
	lanes_store_int((int32_t *)packet.hit.geomID, lanes_of_int(-1));
	embree_intersect(LANES, (const int *)&valid, mesh->mesh->scene, &context, is_coherent,
	                 &packet);
	hits->item = lanes_select_int(embree_unpack(hits, &packet, valid), lanes_of_int(item),
	                              hits->item);
}

static ints
blocked_by_mesh(const struct ray_solid *mesh, const struct rays *rays, ints open)
{
	embree_context context;
	embree_rays packet;
	bool is_coherent = false;
	_Alignas(sizeof(ints)) const ints valid =
		approach(&packet, &is_coherent, mesh, rays, open, rays->reach);

	if (!lanes_any(valid))
		return valid;
	embree_context_init(&context);
	embree_occluded(LANES, (const int *)&valid, mesh->mesh->scene, &context, is_coherent,
	                &packet);
	return valid & (lanes_load(packet.tfar) < 0);
}

void
ray_loose_nearest(const struct ray_world *world, const struct rays *rays, struct hits *hits)
{
	const struct ray_loose *loose = &world->loose;

	if (loose->panels.count > 0 &&
	    lanes_any(rays->active & enters_box(&loose->box, rays, hits->distance)))
		nearest_panel(loose, rays, hits);
	for (size_t i = 0; i < loose->items.count; i++) {
		const int item = loose->items.items[i];
		const struct ray_solid *solid = &world->solids.items[item];

		if (solid->type == SHAPE_MESH) {
			nearest_on_mesh(solid, item, rays, hits);
		} else if (lanes_any(rays->active & nears_solid(solid, rays, hits->distance))) {
			const floats distance = intersect_solid(solid, rays);

			hits_record(hits, rays->active & (distance < hits->distance), item,
			            distance);
		}
	}
}

ints
ray_loose_blocked(const struct ray_world *world, const struct rays *rays)
{
	const struct ray_loose *loose = &world->loose;
	const struct lanes3 origin = rays->origin, direction = rays->direction;
	const floats slack = slack_of(loose, rays);
	ints open = rays->active;

	for (size_t i = 0; i < loose->panels.count; i++) {
		const struct ray_panel *panel = &loose->panels.items[i];
		const floats height = value_at(panel->height, origin),
			     pace = lanes3_dot(direction, lanes3_of(panel->height));
		const ints crosses = open & (height * (height + pace * rays->reach) < 0);

		if (lanes_any(crosses))
			open &= ~(crosses & covers(panel,
			                           lanes3_step(origin, direction, -height / pace),
			                           slack));
	}
	for (size_t i = 0; i < loose->items.count; i++) {
		const struct ray_solid *solid = &world->solids.items[loose->items.items[i]];

		if (solid->type == SHAPE_MESH)
			open &= ~blocked_by_mesh(solid, rays, open);
		else if (lanes_any(open & nears_solid(solid, rays, rays->reach)))
			open &= ~(intersect_solid(solid, rays) < rays->reach);
	}
	return rays->active & ~open;
}

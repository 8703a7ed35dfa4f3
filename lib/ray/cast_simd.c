#include "ray/cast.h"

#include "ray/intersect.h"
#include "ray/triangles.h"
#include "ray/walk.h"

/* The next item that any ray comes near; RAY_NOTHING at the end. */
static inline int
walk_on(struct walk *walk, const struct ray_layer *layer, floats reach, ints *near)
{
	const struct ray_node *leaf = walk_to_leaf(walk, &layer->tree, reach, near);

	return leaf ? layer->items.items[leaf->index] : RAY_NOTHING;
}

static inline void
record(struct hits *hits, ints where, int item, floats distance)
{
	const ints nearer = where & (distance < hits->distance);

	hits->item = lanes_select_int(nearer, lanes_of_int(item), hits->item);
	hits->distance = lanes_select(nearer, distance, hits->distance);
}

static inline floats
reach_of(ints active, floats distance)
{
	return lanes_select(active, distance, lanes_of(-1));
}

static void
nearest_in_layer(const struct ray_world *world, const struct ray_layer *layer, struct walk *walk,
                 const struct rays *rays, struct hits *hits)
{
	ints near;

	walk_enter(walk, &layer->tree);
	for (int item; (item = walk_on(walk, layer, reach_of(rays->active, hits->distance),
	                               &near)) != RAY_NOTHING;) {
		const struct ray_solid *solid = &world->solids.items[item];

		if (solid->type != SHAPE_MESH)
			record(hits, near, item, intersect_solid(solid, rays));
		else if (solid->mesh->scene)
			ray_mesh_nearest(solid, item, rays, &near, hits);
		else
			ray_balls_nearest(solid, item, rays, &near, hits);
	}
}

void
ray_nearest(const struct ray_world *world, const struct rays *rays, struct hits *hits)
{
	struct walk walk;

	hits->item = lanes_of_int(RAY_NOTHING);
	hits->distance = rays->reach;
	hits->face = (ints){0};
	hits->u = hits->v = (floats){0};
	for (size_t i = 0; i < world->planes.count; i++) {
		const int item = world->planes.items[i];

		record(hits, rays->active, item, intersect_plane(&world->solids.items[item], rays));
	}
	/* A plane wins where a face lies in it, so that the base of a glass is not speckled. */
	const floats to_plane = hits->distance,
		     short_of_plane = lanes_select(
			     hits->item != RAY_NOTHING,
			     lanes_max(0.99999f * to_plane - 1e-6f * lanes3_largest(rays->origin),
	                               lanes_of(0)),
			     to_plane);
	hits->on_plane = hits->item != RAY_NOTHING;
	hits->distance = short_of_plane;
	walk_begin(&walk, rays);
	if (world->panels.count > 0 &&
	    lanes_any(rays->active & enters(&walk, &world->panels.box, hits->distance)))
		ray_panels_nearest(&world->panels, rays, hits);
	for (size_t i = 0; i < COUNT_OF(world->layers); i++)
		nearest_in_layer(world, &world->layers[i], &walk, rays, hits);
	hits->on_plane &= hits->distance == short_of_plane;
	hits->distance = lanes_select(hits->on_plane, to_plane, hits->distance);
}

static inline ints
still_open(const struct rays *rays, ints blocker)
{
	return rays->active & (blocker == RAY_NOTHING);
}

static ints
blocker_in_layer(const struct ray_world *world, const struct ray_layer *layer, struct walk *walk,
                 const struct rays *rays, ints blocker)
{
	ints near, open = still_open(rays, blocker);

	walk_enter(walk, &layer->tree);
	for (int item; lanes_any(open) && (item = walk_on(walk, layer, reach_of(open, rays->reach),
	                                                  &near)) != RAY_NOTHING;) {
		const struct ray_solid *solid = &world->solids.items[item];
		const ints hit = solid->type != SHAPE_MESH
		                         ? near & (intersect_solid(solid, rays) < rays->reach)
		                 : solid->mesh->scene ? ray_mesh_blocked(solid, rays, &near)
		                                      : ray_balls_blocked(solid, rays, &near);

		blocker = lanes_select_int(hit, lanes_of_int(item), blocker);
		open &= ~hit;
	}
	return blocker;
}

ints
ray_blocker(const struct ray_world *world, const struct rays *rays)
{
	ints blocker = world->panels.count > 0 ? ray_panels_blocker(&world->panels, rays)
	                                       : lanes_of_int(RAY_NOTHING);
	struct walk walk;

	for (size_t i = 0; i < world->planes.count; i++) {
		const int item = world->planes.items[i];

		blocker =
			lanes_select_int(rays->active & (intersect_plane(&world->solids.items[item],
		                                                         rays) < rays->reach),
		                         lanes_of_int(item), blocker);
	}
	walk_begin(&walk, rays);
	for (size_t i = 0; i < COUNT_OF(world->layers); i++)
		blocker = blocker_in_layer(world, &world->layers[i], &walk, rays, blocker);
	return blocker;
}

static floats
gap_to(float low, float high, floats x)
{
	return lanes_max(lanes_max(low - x, x - high), lanes_of(0));
}

static ints
is_near(const struct ray_box *box, struct lanes3 point, float reach)
{
	const struct lanes3 gap = {gap_to(box->low[0], box->high[0], point.x),
	                           gap_to(box->low[1], box->high[1], point.y),
	                           gap_to(box->low[2], box->high[2], point.z)};

	return lanes3_dot(gap, gap) <= reach * reach;
}

ints
ray_might_hit(const struct ray_world *world, const struct lanes3 *origin,
              const struct lanes3 *normal, float reach)
{
	ints might = {0};

	for (size_t i = 0; i < world->planes.count; i++) {
		const struct ray_solid *plane = &world->solids.items[world->planes.items[i]];
		const struct lanes3 top =
			map_normal(plane->to_local, lanes3_of((const float[]){0, 1, 0}));
		const floats height = map_point(plane->to_local, *origin).y,
			     facing = lanes3_dot(top, *normal);

		might |= lanes_select(height > 0, facing, -facing) < 0.9999f;
	}
	for (size_t i = 0; i < COUNT_OF(world->layers); i++)
		if (world->layers[i].tree.count > 0)
			might |= is_near(&world->layers[i].tree.items->box, *origin, reach);
	if (world->panels.count > 0)
		might |= is_near(&world->panels.box, *origin, reach);
	return might;
}

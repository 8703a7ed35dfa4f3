#include "ray/cast.h"

#include "ray/intersect.h"
#include "ray/triangles.h"

/* Rays made ready for boxes, and the nodes that they have yet to visit. */
struct walk {
	struct lanes3 origin, pace;
	int falls[3]; /* 1 along each axis that the first ray goes down */
	int32_t waiting[RAY_TREE_DEPTH];
	int count;
};

static inline floats
pace_of(floats direction)
{
	return 1 / lanes_flip(lanes_max(lanes_abs(direction), lanes_of(1e-18f)), direction);
}

static inline void
walk_begin(struct walk *walk, const struct rays *rays)
{
	const unsigned first = lanes_bits(rays->active) & -lanes_bits(rays->active);

	walk->origin = rays->origin;
	walk->pace = (struct lanes3){pace_of(rays->direction.x), pace_of(rays->direction.y),
	                             pace_of(rays->direction.z)};
	walk->falls[0] = (lanes_bits((ints)rays->direction.x) & first) != 0;
	walk->falls[1] = (lanes_bits((ints)rays->direction.y) & first) != 0;
	walk->falls[2] = (lanes_bits((ints)rays->direction.z) & first) != 0;
}

/* Where the rays pass through the box within their reach. A negative reach passes through none. */
static inline ints
enters(const struct walk *walk, const struct ray_box *box, floats reach)
{
	const struct lanes3 a =
		lanes3_mul(lanes3_sub(lanes3_of(box->low), walk->origin), walk->pace);
	const struct lanes3 b =
		lanes3_mul(lanes3_sub(lanes3_of(box->high), walk->origin), walk->pace);
	const floats enter = lanes_max(lanes_max(lanes_min(a.x, b.x), lanes_min(a.y, b.y)),
	                               lanes_max(lanes_min(a.z, b.z), lanes_of(0)));
	const floats leave = lanes_min(lanes_min(lanes_max(a.x, b.x), lanes_max(a.y, b.y)),
	                               lanes_min(lanes_max(a.z, b.z), reach));

	return enter <= leave * 1.0000005f;
}

static inline void
walk_enter(struct walk *walk, const struct ray_layer *layer)
{
	walk->waiting[0] = 0;
	walk->count = layer->tree.count > 0;
}

/* The next item that any ray comes near, roughly from front to back; RAY_NOTHING at the end. */
static inline int
walk_on(struct walk *walk, const struct ray_layer *layer, floats reach, ints *near)
{
	for (int count = walk->count; count > 0;)
		for (const struct ray_node *node = &layer->tree.items[walk->waiting[--count]];
		     lanes_any(*near = enters(walk, &node->box, reach));) {
			if (node->axis < 0) {
				walk->count = count;
				return layer->items.items[node->index];
			}
			walk->waiting[count++] = node->index + !walk->falls[node->axis];
			node = &layer->tree.items[node->index + walk->falls[node->axis]];
		}
	return RAY_NOTHING;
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

	walk_enter(walk, layer);
	for (int item; (item = walk_on(walk, layer, reach_of(rays->active, hits->distance),
	                               &near)) != RAY_NOTHING;) {
		const struct ray_solid *solid = &world->solids.items[item];

		if (solid->type == SHAPE_MESH)
			ray_mesh_nearest(solid, item, rays, &near, hits);
		else
			record(hits, near, item, intersect_solid(solid, rays));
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

	walk_enter(walk, layer);
	for (int item; lanes_any(open) && (item = walk_on(walk, layer, reach_of(open, rays->reach),
	                                                  &near)) != RAY_NOTHING;) {
		const struct ray_solid *solid = &world->solids.items[item];
		const ints hit = solid->type == SHAPE_MESH
		                         ? ray_mesh_blocked(solid, rays, &near)
		                         : near & (intersect_solid(solid, rays) < rays->reach);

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

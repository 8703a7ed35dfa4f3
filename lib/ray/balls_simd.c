#include "ray/map.h"
#include "ray/triangles.h"
#include "ray/walk.h"

/* Rays in an item's own space, where distances along them are those of the world. */
struct local_rays {
	struct rays own;
	floats shrink; /* one over the squared length of the direction */
};

/* The distance to a ball, from outside or inside; not above 0 for a miss. */
static inline floats
distance_to(const struct ray_ball *ball, const struct local_rays *rays)
{
	const struct lanes3 way = lanes3_sub(lanes3_of(ball->centre), rays->own.origin);
	const floats middle = lanes3_dot(way, rays->own.direction) * rays->shrink;
	const struct lanes3 miss = lanes3_step(way, rays->own.direction, -middle);
	const floats square = ball->radius * ball->radius - lanes3_dot(miss, miss);

	if (!lanes_any(square > 0))
		return lanes_of(0);
	const floats half = lanes_sqrt(lanes_max(square, lanes_of(0)) * rays->shrink);
	return lanes_keep(square > 0, lanes_select(middle > half, middle - half, middle + half));
}

/* Shortens each reach to the nearest ball, or if any will do, makes it negative. */
static inline ints
search(const struct ray_solid *solid, const struct rays *rays, ints where, floats *reach,
       bool takes_any)
{
	const struct ray_ball_tree *tree = &solid->mesh->ball_tree;
	struct local_rays local = {.own = {map_point(solid->to_local, rays->origin),
	                                   lanes3_combine(solid->to_local, rays->direction),
	                                   .active = where}};
	ints found = lanes_of_int(RAY_NOTHING), near;
	floats left = lanes_select(where, *reach, lanes_of(-1));
	struct walk walk;

	local.shrink = 1 / lanes3_dot(local.own.direction, local.own.direction);
	walk_begin(&walk, &local.own);
	walk_enter(&walk, &tree->nodes);
	for (const struct ray_node *leaf; (leaf = walk_to_leaf(&walk, &tree->nodes, left, &near));)
		for (int i = 0; i < -leaf->axis; i++) {
			const struct ray_ball *ball = &tree->balls.items[leaf->index + i];
			const floats distance = distance_to(ball, &local);
			const ints nearer = (distance > 0) & (distance < left);

			found = lanes_select_int(nearer, lanes_of_int(ball->index), found);
			left = lanes_select(nearer, takes_any ? lanes_of(-1) : distance, left);
		}
	*reach = lanes_select(found != RAY_NOTHING, left, *reach);
	return found;
}

void
ray_balls_nearest(const struct ray_solid *solid, int item, const struct rays *rays,
                  const ints *where, struct hits *hits)
{
	const ints found = search(solid, rays, *where, &hits->distance, false),
		   hit = found != RAY_NOTHING;

	hits->item = lanes_select_int(hit, lanes_of_int(item), hits->item);
	hits->face = lanes_select_int(hit, found, hits->face);
}

ints
ray_balls_blocked(const struct ray_solid *solid, const struct rays *rays, const ints *where)
{
	floats reach = rays->reach;

	return search(solid, rays, *where, &reach, true) != RAY_NOTHING;
}

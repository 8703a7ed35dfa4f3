#include "simulation/site.h"

#include "scene/pose.h"

double
site_handedness(const struct thing *node)
{
	const struct affine *above = &pose_above(node)->world;

	return affine_determinant(above) < 0 ? -1 : 1;
}

/* A mirror is a rotation with every axis reversed, and reversing them all changes no turn. */
struct quat
site_turn_above(const struct thing *node)
{
	const struct affine *above = &pose_above(node)->world;
	const double sign = site_handedness(node);

	return node->parent ? affine_rotation(&(struct affine){.x = vec3_scale(above->x, sign),
	                                                       .y = vec3_scale(above->y, sign)})
	                    : QUAT_IDENTITY;
}

struct site
site_of_node(const struct thing *node, double unit)
{
	const struct quat own = quat_mul(quat_inverse(pose_above(node)->turn), node->pose.turn);

	return (struct site){vec3_scale(node->pose.world.origin, unit),
	                     quat_mul(site_turn_above(node), own)};
}

struct site
site_of_placement(const struct placement *placed, double unit)
{
	return placed->is_copy ? (struct site){vec3_scale(placed->world.origin, unit),
	                                       affine_split(&placed->world).rotation}
	                       : site_of_node(placed->node, unit);
}

struct site
site_within(struct site outer, struct site site)
{
	const struct quat back = quat_inverse(outer.turn);

	return (struct site){quat_rotate(back, vec3_sub(site.origin, outer.origin)),
	                     quat_mul(back, site.turn)};
}

struct site
site_outside(struct site outer, struct site site)
{
	return (struct site){vec3_add(outer.origin, quat_rotate(outer.turn, site.origin)),
	                     quat_mul(outer.turn, site.turn)};
}

struct affine
site_stretch(const struct affine *map, struct quat turn, double unit)
{
	const struct affine back = affine_rigid(vec3(0, 0, 0), quat_inverse(turn));

	return (struct affine){vec3_scale(affine_vector(&back, map->x), unit),
	                       vec3_scale(affine_vector(&back, map->y), unit),
	                       vec3_scale(affine_vector(&back, map->z), unit), vec3(0, 0, 0)};
}

bool
stretch_is_same(const struct affine *a, const struct affine *b)
{
	return vec3_distance(a->x, b->x) + vec3_distance(a->y, b->y) + vec3_distance(a->z, b->z) <=
	       1e-7 * (vec3_length(a->x) + vec3_length(a->y) + vec3_length(a->z));
}

void
stretch_vertices(const struct affine *stretch, const struct mesh *mesh, float *vertices)
{
	for (size_t i = 0; i < 3 * mesh->vertex_count; i += 3)
		vec3_store_floats(vertices + i,
		                  affine_vector(stretch, vec3_load_floats(mesh->vertices + i)));
}

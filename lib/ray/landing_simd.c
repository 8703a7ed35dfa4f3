/* The normals of the shapes, found from where a ray lands. */
#include "ray/cast.h"

#include "ray/map.h"
#include "ray/parts.h"

/* Away from the centre of the sphere, of all those that sweep out the capsule, that is touched. */
static struct lanes3
capsule_normal(const struct ray_rod *rod, struct lanes3 point)
{
	const floats radius = lanes_sqrt(point.x * point.x + point.z * point.z);

	if (rod->from < rod->to)
		point.y -= lanes_clamp(point.y + radius * rod->flare, -rod->half_length,
		                       rod->half_length);
	else
		point.y -= rod->top > rod->bottom ? rod->half_length : -rod->half_length;
	return point;
}

static struct lanes3
cylinder_normal(const struct ray_rod *rod, struct lanes3 point)
{
	const floats radius = lanes_sqrt(point.x * point.x + point.z * point.z);
	const ints on_end = (lanes_abs(point.y) - rod->half_length >
	                     radius - rod->waist - rod->flare * point.y) |
	                    (radius == 0);

	point.y = -rod->flare * radius;
	return lanes3_select(rod->from < rod->to ? on_end : lanes_of_int(-1),
	                     lanes3_of((const float[]){0, 1, 0}), point);
}

/* Either sign will do, since the normal is turned to face the ray. */
static struct lanes3
box_normal(const float half[3], struct lanes3 point)
{
	const floats x = lanes_abs(point.x) - half[0], y = lanes_abs(point.y) - half[1],
		     z = lanes_abs(point.z) - half[2];
	const ints on_x = (x >= y) & (x >= z), on_y = ~on_x & (y >= z);

	return (struct lanes3){lanes_to_float(on_x), lanes_to_float(on_y),
	                       lanes_to_float(~(on_x | on_y))};
}

static void
gather_corners(struct lanes3 corners[3], const float *table, const uint32_t *faces, ints face,
               ints where)
{
	for (int i = 0; i < 3; i++)
		corners[i] = (struct lanes3){0};
	for (unsigned bits = lanes_bits(where); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);

		for (int i = 0; i < 3; i++) {
			const float *v = table + 3 * (size_t)faces[3 * (size_t)face[lane] + i];

			lanes3_set(&corners[i], lane, v[0], v[1], v[2]);
		}
	}
}

/* Lifting a point to its corners' tangent planes rids shadows of facets (Hanika 2021). */
static void
smooth_over(const struct ray_solid *solid, const struct lanes3 corners[3],
            const struct lanes3 normals[3], const struct hits *hits, struct landing *landing)
{
	const floats weights[] = {1 - hits->u - hits->v, hits->u, hits->v};
	struct lanes3 normal = {0}, bulge = {0};

	for (int i = 0; i < 3; i++) {
		const struct lanes3 unit = lanes3_unit(normals[i]);
		const floats depth = lanes3_dot(lanes3_sub(corners[i], landing->local), unit);

		normal = lanes3_step(normal, unit, weights[i]);
		bulge = lanes3_step(bulge, unit, depth * weights[i]);
	}
	const ints has_normal = lanes3_dot(normal, normal) > 1e-8f;
	normal = map_normal(solid->to_local, normal);
	normal = lanes3_flip(normal, lanes3_dot(normal, landing->face_normal));
	landing->normal = lanes3_select(has_normal, normal, landing->normal);
	bulge = map_vector(solid->to_world, bulge);
	landing->bulge =
		lanes3_select(lanes3_dot(bulge, landing->face_normal) > 0, bulge, landing->bulge);
}

static void
face_ray(const struct ray_solid *solid, struct lanes3 normal, const struct rays *rays,
         struct landing *landing)
{
	normal = map_normal(solid->to_local, normal);
	landing->face_normal = lanes3_flip(normal, -lanes3_dot(normal, rays->direction));
	landing->normal = landing->face_normal;
	landing->bulge = (struct lanes3){0};
}

static void
land_on_mesh(const struct ray_solid *solid, ints where, const struct rays *rays,
             const struct hits *hits, struct landing *landing)
{
	const struct mesh *mesh = &solid->mesh->mesh;
	struct lanes3 corners[3], normals[3];

	gather_corners(corners, mesh->vertices, mesh->faces, hits->face, where);
	const struct lanes3 first = lanes3_sub(corners[1], corners[0]),
			    second = lanes3_sub(corners[2], corners[0]);
	face_ray(solid, lanes3_cross(lanes3_unit(first), lanes3_unit(second)), rays, landing);
	if (!mesh->normals)
		return;
	gather_corners(normals, mesh->normals, mesh->faces, hits->face, where);
	smooth_over(solid, corners, normals, hits, landing);
}

/* A flat face may lie just where a pattern changes, and rounding must not speckle it. */
static void
sink(const struct ray_solid *solid, struct landing *landing)
{
	landing->local =
		lanes3_step(landing->local, map_vector(solid->to_local, landing->face_normal),
	                    -landing->clearance);
}

void
ray_land(const struct ray_world *world, int item, const struct rays *rays, const struct hits *hits,
         struct landing *landing)
{
	const struct ray_solid *solid = &world->solids.items[item];
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, hits->distance);
	const struct lanes3 local = map_point(solid->to_local, point);

	landing->local = local;
	landing->clearance = 1e-5f * hits->distance + 1e-6f * lanes3_largest(point);

	/* A shape is met in its own space, where a huge one has coarse coordinates. */
	if (solid->type != SHAPE_PLANE)
		landing->clearance +=
			5e-7f * lanes3_largest(lanes3_sub(point, lanes3_of(solid->to_world[3])));
	switch (solid->type) {
	case SHAPE_CAPSULE:
		face_ray(solid, capsule_normal(&solid->rod, local), rays, landing);
		break;
	case SHAPE_CYLINDER:
		face_ray(solid, cylinder_normal(&solid->rod, local), rays, landing);
		break;
	case SHAPE_BOX:
		face_ray(solid, box_normal(solid->half_size, local), rays, landing);
		sink(solid, landing);
		break;
	case SHAPE_PLANE:
		face_ray(solid, lanes3_of((const float[]){0, 1, 0}), rays, landing);
		break;
	case SHAPE_MESH:
		land_on_mesh(solid, hits->item == item, rays, hits, landing);
		sink(solid, landing);
		break;
	}
}

struct lanes3
ray_localize(const struct ray_world *world, int item, const struct lanes3 *vector)
{
	return map_vector(world->solids.items[item].to_local, *vector);
}

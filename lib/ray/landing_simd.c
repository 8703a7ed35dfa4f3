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

	const struct lanes3 end = {.y = lanes_flip(lanes_of(1), point.y)};

	point.y = -rod->flare * radius;
	return lanes3_select(rod->from < rod->to ? on_end : lanes_of_int(-1), end, point);
}

static struct lanes3
box_normal(const float half[3], struct lanes3 point)
{
	const floats x = lanes_abs(point.x) - half[0], y = lanes_abs(point.y) - half[1],
		     z = lanes_abs(point.z) - half[2];
	const ints on_x = (x >= y) & (x >= z), on_y = ~on_x & (y >= z);

	return (struct lanes3){lanes_keep(on_x, lanes_flip(lanes_of(1), point.x)),
	                       lanes_keep(on_y, lanes_flip(lanes_of(1), point.y)),
	                       lanes_keep(~(on_x | on_y), lanes_flip(lanes_of(1), point.z))};
}

/* Outward, in the solid's own space. */
static struct lanes3
solid_normal(const struct ray_solid *solid, struct lanes3 point)
{
	switch (solid->type) {
	case SHAPE_CAPSULE:
		return capsule_normal(&solid->rod, point);
	case SHAPE_CYLINDER:
		return cylinder_normal(&solid->rod, point);
	case SHAPE_BOX:
		return box_normal(solid->half_size, point);
	default:
		return (struct lanes3){.y = lanes_of(1)};
	}
}

/* The triangles that were hit. Other lanes have zeros. */
struct struck {
	const float *corners[3][LANES], *normals[3][LANES];
	bool any_smooth;
};

static void
find_struck(struct struck *struck, const struct ray_world *world, const struct hits *hits,
            ints on_mesh)
{
	static const float zeros[4];

	for (int i = 0; i < 3; i++)
		for (int lane = 0; lane < LANES; lane++)
			struck->corners[i][lane] = struck->normals[i][lane] = zeros;
	for (unsigned bits = lanes_bits(on_mesh); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct mesh *mesh = &world->solids.items[hits->item[lane]].mesh->mesh;
		const uint32_t *face = mesh->faces + 3 * (size_t)hits->face[lane];

		for (int i = 0; i < 3; i++)
			struck->corners[i][lane] = mesh->vertices + 3 * (size_t)face[i];
		for (int i = 0; mesh->normals && i < 3; i++)
			struck->normals[i][lane] = mesh->normals + 3 * (size_t)face[i];
		struck->any_smooth |= mesh->normals != NULL;
	}
}

/* Where the lanes hit one of an item's balls, and the centre of that in the item's own space. */
static ints
find_balls(struct lanes3 *centres, const struct ray_world *world, const struct hits *hits,
           ints on_mesh)
{
	ints on_ball = {0};

	for (unsigned bits = lanes_bits(on_mesh); bits; bits &= bits - 1) {
		const int lane = __builtin_ctz(bits);
		const struct ray_balls *balls = &world->solids.items[hits->item[lane]].mesh->balls;

		if (balls->count > 0) {
			const float *sphere = balls->spheres[hits->face[lane]];

			lanes3_set(centres, lane, sphere[0], sphere[1], sphere[2]);
			on_ball[lane] = -1;
		}
	}
	return on_ball;
}

/* A map of each lane's own. */
struct maps {
	struct basis axes;
	struct lanes3 origin;
};

static inline struct maps
gather_maps(const float *const rows[LANES], size_t offset)
{
	floats a[4], b[4], c[4];

	lanes_gather_rows(a, rows, offset);
	lanes_gather_rows(b, rows, offset + 4);
	lanes_gather_rows(c, rows, offset + 8);
	return (struct maps){{{a[0], a[1], a[2]}, {a[3], b[0], b[1]}, {b[2], b[3], c[0]}},
	                     {c[1], c[2], c[3]}};
}

static inline struct maps
maps_of(const float map[4][3])
{
	return (struct maps){{lanes3_of(map[0]), lanes3_of(map[1]), lanes3_of(map[2])},
	                     lanes3_of(map[3])};
}

/* Fills in each lane's maps, and returns the types of their shapes. */
static inline ints
gather_solids(struct maps *to_local, struct maps *to_world, const struct ray_world *world,
              ints items)
{
	const struct ray_solid *solids = world->solids.items;
	const float *rows[LANES];
	floats row[4];

	if (!lanes_any(items != items[0])) {
		*to_local = maps_of(solids[items[0]].to_local);
		*to_world = maps_of(solids[items[0]].to_world);
		return lanes_of_int((int32_t)solids[items[0]].type);
	}
	for (int lane = 0; lane < LANES; lane++)
		rows[lane] = (const float *)&solids[items[lane]];
	*to_local = gather_maps(rows, offsetof(struct ray_solid, to_local) / sizeof(float));
	*to_world = gather_maps(rows, offsetof(struct ray_solid, to_world) / sizeof(float));
	lanes_gather_rows(row, rows, offsetof(struct ray_solid, type) / sizeof(float));
	return (ints)row[0];
}

/* Lanes that hit nothing borrow another's item. */
static inline ints
items_of(const struct hits *hits)
{
	const ints hit = hits->item != RAY_NOTHING;

	return lanes_select_int(hit, hits->item, lanes_of_int(hits->item[lanes_first(hit)]));
}

/* Lifting a point to its corners' tangent planes rids shadows of facets (Hanika 2021). */
static void
smooth_over(const struct struck *struck, const struct maps *to_local, const struct maps *to_world,
            const struct hits *hits, struct landing *landing)
{
	const floats weights[] = {1 - hits->u - hits->v, hits->u, hits->v};
	struct lanes3 normal = {0}, bulge = {0};

	for (int i = 0; i < 3; i++) {
		const struct lanes3 unit = lanes3_unit(lanes3_gather_rows(struck->normals[i], 0));
		const struct lanes3 corner = lanes3_gather_rows(struck->corners[i], 0);
		const floats depth = lanes3_dot(lanes3_sub(corner, landing->local), unit);

		normal = lanes3_step(normal, unit, weights[i]);
		bulge = lanes3_step(bulge, unit, depth * weights[i]);
	}
	const ints has_normal = lanes3_dot(normal, normal) > 1e-8f;
	normal = lanes3_unit(basis_into(&to_local->axes, normal));
	normal = lanes3_flip(normal, lanes3_dot(normal, landing->face_normal));
	landing->normal = lanes3_select(has_normal, normal, landing->normal);
	bulge = basis_out(&to_world->axes, bulge);
	landing->bulge = lanes3_keep(lanes3_dot(bulge, landing->face_normal) > 0, bulge);
}

/* The faces' outward normals in their own spaces. `size` is their reach along the world's axes. */
static struct lanes3
face_normals(const struct struck *struck, const struct maps *to_world, struct lanes3 *size)
{
	const struct lanes3 corner = lanes3_gather_rows(struck->corners[0], 0);
	const struct lanes3 first = lanes3_sub(lanes3_gather_rows(struck->corners[1], 0), corner);
	const struct lanes3 second = lanes3_sub(lanes3_gather_rows(struck->corners[2], 0), corner);

	*size = lanes3_add(lanes3_abs(basis_out(&to_world->axes, first)),
	                   lanes3_abs(basis_out(&to_world->axes, second)));
	return lanes3_cross(lanes3_unit(first), lanes3_unit(second));
}

static inline void
face_rays(struct landing *landing, struct lanes3 outward, const struct rays *rays)
{
	const floats facing = -lanes3_dot(outward, rays->direction);

	landing->from_outside = facing > 0;
	landing->normal = landing->face_normal = lanes3_flip(outward, facing);
	landing->bulge = (struct lanes3){0};
}

static inline floats
clearance_of(struct lanes3 point, floats distance)
{
	return 1e-5f * distance + 1e-6f * lanes3_largest(point);
}

/* The short way, which is false unless all that was hit has its normals ready. */
static bool
land_on_flats(const struct ray_world *world, const struct rays *rays, const struct hits *hits,
              struct landing *landing)
{
	const ints items = items_of(hits), faces = hits->face & (hits->item != RAY_NOTHING);
	const float *maps[LANES], *flats[LANES];

	for (int lane = 0; lane < LANES; lane++) {
		const struct ray_solid *solid = &world->solids.items[items[lane]];

		if (!solid->flats)
			return false;
		maps[lane] = (const float *)solid->to_local;
		flats[lane] = solid->flats + 4 * faces[lane];
	}
	const struct maps to_local = gather_maps(maps, 0);
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, hits->distance);

	face_rays(landing, lanes3_gather_rows(flats, 0), rays);
	landing->clearance = clearance_of(point, hits->distance);
	landing->local =
		lanes3_add(basis_out(&to_local.axes,
	                             lanes3_step(point, landing->face_normal, -landing->clearance)),
	                   to_local.origin);
	return true;
}

static void
land_on_any(const struct ray_world *world, const struct rays *rays, const struct hits *hits,
            struct landing *landing)
{
	struct maps to_local, to_world;
	const ints types = gather_solids(&to_local, &to_world, world, items_of(hits));
	const struct lanes3 point = lanes3_step(rays->origin, rays->direction, hits->distance);
	const ints on_solid = (types != SHAPE_MESH) & (hits->item != RAY_NOTHING);
	struct lanes3 local = lanes3_add(basis_out(&to_local.axes, point), to_local.origin);
	ints on_mesh = ~on_solid & (hits->item != RAY_NOTHING);
	struct struck struck;
	struct lanes3 normal = {0}, size = {0};

	if (world->has_balls) {
		struct lanes3 centres = {0};

		on_mesh &= ~find_balls(&centres, world, hits, on_mesh);
		local = lanes3_sub(local, centres);
	}
	struck.any_smooth = false;
	if (lanes_any(on_mesh)) {
		find_struck(&struck, world, hits, on_mesh);
		normal = face_normals(&struck, &to_world, &size);
	}
	if (world->has_balls)
		normal = lanes3_select(on_mesh, normal, local);
	for (ints waiting = on_solid; lanes_any(waiting);) {
		const int item = hits->item[lanes_first(waiting)];

		normal = lanes3_select(hits->item == item,
		                       solid_normal(&world->solids.items[item], local), normal);
		waiting &= hits->item != item;
	}

	/* Normals go by the transpose of the map that points go back by. */
	normal = lanes3_unit(basis_into(&to_local.axes, normal));
	face_rays(landing, normal, rays);
	landing->local = local;
	if (struck.any_smooth)
		smooth_over(&struck, &to_local, &to_world, hits, landing);

	/* A shape is met in its own space, where a huge one has coarse coordinates. */
	landing->clearance = clearance_of(point, hits->distance) +
	                     2e-7f * lanes3_dot(size, lanes3_abs(normal)) +
	                     lanes_keep(types != SHAPE_PLANE,
	                                5e-7f * lanes3_largest(lanes3_sub(point, to_world.origin)));

	/* A flat face may lie just where a pattern changes, and rounding must not speckle it. */
	landing->local =
		lanes3_step(local, basis_out(&to_local.axes, landing->face_normal),
	                    lanes_keep(on_mesh | (types == SHAPE_BOX), -landing->clearance));
}

void
ray_land(const struct ray_world *world, const struct rays *rays, const struct hits *hits,
         struct landing *landing)
{
	if (!land_on_flats(world, rays, hits, landing))
		land_on_any(world, rays, hits, landing);
}

struct lanes3
ray_localize(const struct ray_world *world, int item, const struct lanes3 *vector)
{
	return lanes3_combine(world->solids.items[item].to_local, *vector);
}

struct lanes3
ray_globalize(const struct ray_world *world, int item, const struct lanes3 *vector)
{
	return lanes3_combine(world->solids.items[item].to_world, *vector);
}

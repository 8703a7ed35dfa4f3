/* Ray hits and normals, against searches in double precision. */
#include "support.h"

#include <stdlib.h>

#include "base/memory.h"
#include "ray/cast.h"

enum { TRIANGLES = 24, PACKETS = 100 };

static const struct vec3 origin = {0};

/* Turned, stretched and, half of the time, mirrored. */
static struct affine
random_map(uint64_t *seed, double spread)
{
	const struct vec3 axis = vec3_unit(random_vector(seed, -1, 1), vec3_axis(0));
	const struct quat turn = quat_about(axis, random_between(seed, 0, 360));
	struct vec3 scale = vec3_add(vec3(1, 1, 1), random_vector(seed, -0.5, 0.5));

	scale.y *= random_between(seed, 0, 1) < 0.5 ? -1 : 1;
	return affine_compose(random_vector(seed, -spread, spread), turn, scale);
}

static struct vec3
lane_of(const struct lanes3 *v, int lane)
{
	return vec3(v->x[lane], v->y[lane], v->z[lane]);
}

static struct rays
random_rays(uint64_t *seed, double spread)
{
	struct rays rays = {.reach = lanes_of(100), .active = lanes_of_int(-1)};

	for (int lane = 0; lane < LANES; lane++) {
		const struct vec3 from =
			random_vector(seed, -(spread * (lane + 1)), spread * (lane + 1));
		const struct vec3 along = vec3_unit(
			vec3_sub(random_vector(seed, -spread, spread), from), vec3_axis(0));

		lanes3_set(&rays.origin, lane, (float)from.x, (float)from.y, (float)from.z);
		lanes3_set(&rays.direction, lane, (float)along.x, (float)along.y, (float)along.z);
	}
	return rays;
}

/* A ray in an item's own space, where its distances are still those of the world. */
struct line {
	const struct shape *shape;
	struct vec3 from, along;
};

typedef double curve(const struct line *line, double t);

static double
lowest_place(curve *convex, const struct line *line, double low, double high)
{
	for (int i = 0; i < 36; i++) {
		const double a = low + 0.45 * (high - low), b = low + 0.55 * (high - low);

		if (convex(line, a) < convex(line, b))
			high = b;
		else
			low = a;
	}
	return low;
}

/* How far the line's start is outside the sphere that lies this share of the way up a capsule. */
static double
outside_sphere(const struct line *line, double share)
{
	const struct rod *rod = &line->shape->rod;

	return vec3_distance(line->from, vec3(0, (2 * share - 1) * rod->half_length, 0)) -
	       (rod->bottom + share * (rod->top - rod->bottom));
}

/* Negative inside the solid, and convex. */
static double
outside(const struct line *line, double t)
{
	const struct shape *shape = line->shape;
	const struct rod *rod = &shape->rod;
	const struct vec3 p = vec3_step(line->from, line->along, t);
	const struct line point = {.shape = shape, .from = p};

	switch (shape->type) {
	case SHAPE_CAPSULE:
		return outside_sphere(&point, lowest_place(outside_sphere, &point, 0, 1));
	case SHAPE_CYLINDER:
		return fmax(fabs(p.y) - rod->half_length,
		            hypot(p.x, p.z) - rod->bottom -
		                    (rod->top - rod->bottom) * (p.y / rod->half_length + 1) / 2);
	case SHAPE_BOX:
		return fmax(fmax(fabs(p.x) - shape->half_size.x, fabs(p.y) - shape->half_size.y),
		            fabs(p.z) - shape->half_size.z);
	default:
		return p.y;
	}
}

struct truth {
	double distance;    /* infinity for a miss */
	struct vec3 normal; /* in the item's space, of any length and sign */
	bool grazes;        /* floats may rightly disagree */
};

static struct truth
search_solid(const struct line *line)
{
	const bool starts_inside = outside(line, 0) < 0;
	double near = 0, far = starts_inside ? 100 : lowest_place(outside, line, 0, 100);
	const bool grazes = fabs(outside(line, far)) < 1e-3 || fabs(outside(line, 0)) < 1e-3;
	double slope[3];

	if ((outside(line, far) < 0) == starts_inside)
		return (struct truth){.distance = INFINITY, .grazes = grazes};
	for (int i = 0; i < 40; i++) {
		const double middle = (near + far) / 2;

		*((outside(line, middle) < 0) == starts_inside ? &near : &far) = middle;
	}
	for (int i = 0; i < 3; i++) {
		const struct line step = {line->shape, vec3_step(line->from, line->along, near),
		                          vec3_axis(i)};

		slope[i] = outside(&step, 1e-5) - outside(&step, -1e-5);
	}
	return (struct truth){near, vec3_load(slope), grazes};
}

static struct truth
search_mesh(const struct line *line)
{
	const struct mesh *mesh = &line->shape->mesh;
	struct truth truth = {.distance = INFINITY};

	for (size_t face = 0; face < mesh->face_count; face++) {
		struct vec3 corners[3];
		double margin = INFINITY;

		for (int i = 0; i < 3; i++)
			corners[i] =
				vec3_load_floats(mesh->vertices + 3 * mesh->faces[3 * face + i]);
		const struct vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]),
		                                      vec3_sub(corners[2], corners[0]));
		const double t = vec3_dot(vec3_sub(corners[0], line->from), normal) /
		                 vec3_dot(line->along, normal);
		const struct vec3 point = vec3_step(line->from, line->along, t);
		for (int i = 0; i < 3; i++)
			margin = fmin(margin,
			              vec3_dot(normal,
			                       vec3_cross(vec3_sub(corners[i], point),
			                                  vec3_sub(corners[(i + 1) % 3], point))));
		truth.grazes |= fabs(margin) < 1e-4 * vec3_dot(normal, normal);
		if (margin > 0 && t > 0 && t < truth.distance) {
			truth.distance = t;
			truth.normal = normal;
		}
	}
	return truth;
}

/* Tries every item. Returns the nearest, with its normal in the world and facing the ray. */
static int
search(const struct ray_item *items, int count, struct vec3 from, struct vec3 along,
       struct truth *best)
{
	int nearest = RAY_NOTHING;

	*best = (struct truth){.distance = 100};
	for (int i = 0; i < count; i++) {
		struct affine back;

		assert_true(affine_invert(&items[i].world, &back));
		const struct line line = {&items[i].shape, affine_point(&back, from),
		                          affine_vector(&back, along)};
		const struct truth own =
			line.shape->type == SHAPE_MESH ? search_mesh(&line) : search_solid(&line);
		best->grazes |= own.grazes;
		if (own.distance >= best->distance)
			continue;
		const struct vec3 normal = {vec3_dot(back.x, own.normal),
		                            vec3_dot(back.y, own.normal),
		                            vec3_dot(back.z, own.normal)};
		nearest = i;
		best->distance = own.distance;
		best->normal = vec3_unit(vec3_scale(normal, -vec3_dot(normal, along)), origin);
	}
	return nearest;
}

/* Returns how many of the rays hit. */
static int
check_packet(const struct ray_world *world, const struct ray_item *items, int count,
             struct vec3 anchor, const struct rays *rays)
{
	const ints blocked = ray_blocked(world, rays);
	struct hits hits;
	int landed = 0;

	ray_nearest(world, rays, &hits);
	for (int lane = 0; lane < LANES; lane++) {
		struct landing landing;
		struct truth truth;
		const int item =
			search(items, count, vec3_add(anchor, lane_of(&rays->origin, lane)),
		               lane_of(&rays->direction, lane), &truth);

		if (truth.grazes)
			continue;
		assert_int_equal(hits.item[lane], item);
		assert_int_equal(blocked[lane] != 0, item != RAY_NOTHING);
		assert_near(hits.distance[lane], truth.distance, 1e-4 * (1 + truth.distance));
		if (item == RAY_NOTHING)
			continue;
		ray_land(world, rays, &hits, &landing);
		assert_near(vec3_distance(lane_of(&landing.normal, lane), truth.normal), 0, 5e-3);
		landed++;
	}
	return landed;
}

static void
check_items(const struct ray_item *items, int count, struct vec3 anchor, double spread,
            uint64_t *seed)
{
	struct error err = {0};
	struct ray_world *world = ray_world_create(&err);
	int landed = 0;

	assert_true(ray_world_update(world, items, (size_t)count, anchor, &err));
	for (int i = 0; i < PACKETS; i++) {
		const struct rays rays = random_rays(seed, spread);

		landed += check_packet(world, items, count, anchor, &rays);
	}
	assert_in_range(landed, PACKETS * LANES / 20, PACKETS * LANES);
	ray_world_free(world);
}

static const struct shape solids[] = {
	{SHAPE_CAPSULE, .rod = {0, 0.8, 0.8}},
	{SHAPE_CAPSULE, .rod = {0.6, 0.4, 0.4}},
	{SHAPE_CAPSULE, .rod = {0.5, 0.7, 0.2}},
	{SHAPE_CAPSULE, .rod = {0.5, 0.6, 0}},
	{SHAPE_CAPSULE, .rod = {0.1, 0.2, 0.9}}, /* one end swallows the other */
	{SHAPE_CYLINDER, .rod = {0.7, 0.5, 0.5}},
	{SHAPE_CYLINDER, .rod = {0.3, 0.3, 1}},
	{SHAPE_CYLINDER, .rod = {0.8, 0.8, 0}},
	{SHAPE_BOX, .half_size = {0.3, 0.6, 0.9}},
	{.type = SHAPE_PLANE},
};

struct soup {
	float vertices[9 * TRIANGLES + 1];
	uint32_t faces[3 * TRIANGLES + 1];
};

static struct shape
make_soup(struct soup *soup, uint64_t *seed)
{
	*soup = (struct soup){0};
	for (int i = 0; i < 3 * TRIANGLES; i++) {
		vec3_store_floats(soup->vertices + 3 * i, random_vector(seed, -1, 1));
		soup->faces[i] = (uint32_t)(i * 5 % (3 * TRIANGLES));
	}
	return (struct shape){SHAPE_MESH, .mesh = {.vertices = soup->vertices,
	                                           .faces = soup->faces,
	                                           .vertex_count = 3 * TRIANGLES,
	                                           .face_count = TRIANGLES}};
}

static void
each_solid_is_met_where_a_search_finds_it(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < 2 * COUNT_OF(solids); i++) {
		const struct ray_item item = {.shape = solids[i / 2],
		                              .world = i % 2 ? random_map(&seed, 0.2)
		                                             : AFFINE_IDENTITY};

		check_items(&item, 1, origin, 0.8, &seed);
	}
}

static void
a_long_thin_rod_is_exact_far_from_its_middle(void **state)
{
	const struct ray_item item = {.shape = {SHAPE_CYLINDER, .rod = {200, 0.05, 0.05}},
	                              .world = AFFINE_IDENTITY};
	uint64_t seed = 2;

	(void)state;
	check_items(&item, 1, vec3(0, 60, 0), 0.1, &seed);
}

static void
the_nearest_of_a_crowd_is_found_wherever_it_stands(void **state)
{
	const struct vec3 places[] = {origin, {5e6, -3e4, 7e7}};
	struct ray_item items[COUNT_OF(solids) + 4];
	uint64_t seed = 3;
	struct soup soup;
	const struct shape mesh = make_soup(&soup, &seed);

	(void)state;
	for (size_t place = 0; place < COUNT_OF(places); place++) {
		for (size_t i = 0; i < COUNT_OF(items); i++) {
			items[i] = (struct ray_item){.shape = i < 4 ? mesh : solids[i - 4],
			                             .world = random_map(&seed, 2),
			                             .name = "soup",
			                             .moves = i % 2};
			items[i].world.origin = vec3_add(items[i].world.origin, places[place]);
		}
		check_items(items, COUNT_OF(items), places[place], 2, &seed);
	}
}

/* Few triangles are tested in turn, and many by way of Embree. */
static void
few_and_many_shapes_are_met_alike(void **state)
{
	static const int mixes[][2] = {{1, 0}, {2, 3}, {8, 0}, {1, 13}};
	struct ray_item items[14];
	uint64_t seed = 4;
	struct soup soup;
	const struct shape mesh = make_soup(&soup, &seed);

	(void)state;
	for (size_t mix = 0; mix < COUNT_OF(mixes); mix++) {
		const int meshes = mixes[mix][0], count = meshes + mixes[mix][1];

		for (int i = 0; i < count; i++)
			items[i] = (struct ray_item){.shape = i < meshes ? mesh : solids[i % 9],
			                             .world = random_map(&seed, 1),
			                             .name = "soup",
			                             .moves = i % 2};
		check_items(items, count, origin, 1, &seed);
	}
}

/* A cube's faces pair up, whichever corner each triangle starts from. */
static void
hits_on_paired_triangles_name_the_point_and_leave_no_crack(void **state)
{
	static const float vertices[25] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
	                                   -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
	static const uint32_t faces[37] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 6, 4, 7, 0, 1, 5, 5, 4, 0,
	                                   6, 7, 2, 3, 2, 7, 4, 6, 2, 0, 4, 2, 3, 7, 1, 1, 7, 5};
	uint64_t seed = 5;
	const struct ray_item item = {
		.shape = {SHAPE_MESH,
	                  .mesh = {vertices, faces, .vertex_count = 8, .face_count = 12}},
		.world = random_map(&seed, 0.1),
		.name = "cube"};
	struct error err = {0};
	struct ray_world *world = ray_world_create(&err);

	(void)state;
	assert_true(ray_world_update(world, &item, 1, origin, &err));
	for (int i = 0; i < 20 * PACKETS; i++) {
		struct rays rays = {.reach = lanes_of(100), .active = lanes_of_int(-1)};
		struct vec3 aims[LANES], corners[3];
		struct hits hits;

		/* Every other ray is aimed exactly at an edge. */
		for (int lane = 0; lane < LANES; lane++) {
			const struct vec3 at = random_vector(&seed, -1, 1);

			aims[lane] = affine_point(
				&item.world,
				lane % 2 ? vec3(copysign(1, at.x), copysign(1, at.y), at.z)
					 : vec3_scale(at, 1 / fmax(fmax(fabs(at.x), fabs(at.y)),
			                                           fabs(at.z))));
			const struct vec3 along = vec3_unit(aims[lane], origin);
			lanes3_set(&rays.direction, lane, (float)along.x, (float)along.y,
			           (float)along.z);
		}
		ray_nearest(world, &rays, &hits);
		assert_false(lanes_any(~ray_blocked(world, &rays)));
		for (int lane = 0; lane < LANES; lane++) {
			assert_int_equal(hits.item[lane], 0);
			mesh_place_face(&item.shape.mesh, (size_t)hits.face[lane], &item.world,
			                corners);
			const struct vec3 point =
				vec3_step(vec3_mix(corners[0], corners[1], hits.u[lane]),
			                  vec3_sub(corners[2], corners[0]), hits.v[lane]);
			assert_near(vec3_distance(point, aims[lane]), 0, 1e-5);
			assert_true(hits.u[lane] + hits.v[lane] < 1.00001);
		}
	}
	ray_world_free(world);
}

static void
idle_and_short_rays_hit_nothing(void **state)
{
	const struct ray_item item = {.shape = solids[0], .world = AFFINE_IDENTITY};
	struct rays rays = {lanes3_of((const float[]){0, 0, 2}),
	                    lanes3_of((const float[]){0, 0, -1}), lanes_of(1.21f),
	                    lanes_index() != 0};
	struct error err = {0};
	struct ray_world *world = ray_world_create(&err);
	struct hits hits;

	(void)state;
	rays.reach[1] = 1.19f;
	assert_true(ray_world_update(world, &item, 1, origin, &err));
	ray_nearest(world, &rays, &hits);
	assert_int_equal(lanes_bits(hits.item == RAY_NOTHING), 3);
	assert_int_equal(lanes_bits(~ray_blocked(world, &rays)), 3);
	ray_world_free(world);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_solid_is_met_where_a_search_finds_it),
		cmocka_unit_test(a_long_thin_rod_is_exact_far_from_its_middle),
		cmocka_unit_test(the_nearest_of_a_crowd_is_found_wherever_it_stands),
		cmocka_unit_test(few_and_many_shapes_are_met_alike),
		cmocka_unit_test(hits_on_paired_triangles_name_the_point_and_leave_no_crack),
		cmocka_unit_test(idle_and_short_rays_hit_nothing),
	};

	/* The world must expect packets as wide as this file's. */
	setenv("PEGBAR_SIMD", "baseline", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}

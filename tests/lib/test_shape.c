/* The bounds of shapes against points on their surfaces, and the normals of meshes. */
#include "support.h"

#include "geom/shape.h"

enum { STEPS = 90 };

static const float octahedron[] = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};
static const uint32_t faces[] = {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4,
                                 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5};
static const struct mesh mesh = {octahedron, faces, .vertex_count = 6, .face_count = 8,
                                 .smooth = true};

static struct affine
skewed_map(void)
{
	const struct quat turn = quat_from_euler((const double[]){20, 50, -70}, "xyz");

	return affine_compose(vec3(1, 2, 3), turn, vec3(0.5, -2, 1));
}

static void
check_bounds(struct shape shape, struct bounds expected, double tolerance)
{
	const struct affine map = skewed_map();
	const struct bounds box = shape_bounds(&shape, &map);

	assert_near(vec3_distance(box.low, expected.low), 0, tolerance);
	assert_near(vec3_distance(box.high, expected.high), 0, tolerance);
}

/* Adds points on a sphere at this height, or on a disc if `depth` is 0. */
static struct bounds
add_end(struct bounds box, double height, double radius, double depth)
{
	const struct affine map = skewed_map();

	for (int i = 0; i <= STEPS; i++)
		for (int j = 0; j < 2 * STEPS; j++) {
			const double down = M_PI * i / STEPS, round = M_PI * j / STEPS;
			const struct vec3 unit = {sin(down) * cos(round), depth * cos(down),
			                          sin(down) * sin(round)};

			box = bounds_add(box, affine_point(&map, vec3_step(vec3(0, height, 0), unit,
			                                                   radius)));
		}
	return box;
}

static void
rods_are_bounded_tightly(void **state)
{
	const struct rod rod = {.half_length = 0.7, .bottom = 1, .top = 0.25};

	(void)state;
	check_bounds((struct shape){SHAPE_CAPSULE, .rod = rod},
	             add_end(add_end(BOUNDS_EMPTY, -0.7, 1, 1), 0.7, 0.25, 1), 2e-3);
	check_bounds((struct shape){SHAPE_CYLINDER, .rod = rod},
	             add_end(add_end(BOUNDS_EMPTY, -0.7, 1, 0), 0.7, 0.25, 0), 2e-3);
}

static void
boxes_and_meshes_are_bounded_by_their_corners(void **state)
{
	const struct affine map = skewed_map();
	struct bounds corners = BOUNDS_EMPTY;

	(void)state;
	for (size_t i = 0; i < mesh.vertex_count; i++)
		corners = bounds_add(corners,
		                     affine_point(&map, vec3_load_floats(octahedron + 3 * i)));
	check_bounds((struct shape){SHAPE_MESH, .mesh = mesh}, corners, 1e-12);
	check_bounds((struct shape){SHAPE_BOX, .half_size = {1, 2, 3}},
	             bounds_map(bounds_around(vec3(0, 0, 0), vec3(1, 2, 3)), &map), 1e-12);
	assert_true(bounds_empty(shape_bounds(&(struct shape){.type = SHAPE_PLANE}, &map)));
	assert_true(bounds_empty(shape_bounds(&(struct shape){.type = SHAPE_MESH}, &map)));
}

static void
the_normals_of_a_regular_solid_point_outward(void **state)
{
	float normals[18];

	(void)state;
	mesh_smooth_normals(&mesh, normals);
	for (int i = 0; i < 18; i++)
		assert_near(normals[i], octahedron[i], 1e-6);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(rods_are_bounded_tightly),
		cmocka_unit_test(boxes_and_meshes_are_bounded_by_their_corners),
		cmocka_unit_test(the_normals_of_a_regular_solid_point_outward),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Metaballs, against the volumes and the topology of what they should make. */
#include "support.h"

#include <string.h>

#include "geom/metaballs.h"

enum { MOST = 4000 };

static struct mesh_buffer
melted(const float *centres, const float *radii, size_t count, double radius, int threads)
{
	const struct metaballs balls = {centres, radii, count, radius, threads};
	struct mesh_buffer mesh = {0};

	assert_true(metaballs_mesh(&mesh, &balls, &(struct error){0}));
	return mesh;
}

static struct vec3
corner_of(const struct mesh_buffer *mesh, size_t corner)
{
	return vec3_load_floats(mesh->vertices.items + 3 * (size_t)mesh->faces.items[corner]);
}

static double
volume_of(const struct mesh_buffer *mesh)
{
	double sum = 0;

	for (size_t i = 0; i < mesh->faces.count; i += 3)
		sum += vec3_dot(corner_of(mesh, i),
		                vec3_cross(corner_of(mesh, i + 1), corner_of(mesh, i + 2)));
	return sum / 6;
}

static int
compare_sides(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Each side must be run along once in each direction. Returns the Euler characteristic. */
static long
check_closed(const struct mesh_buffer *mesh)
{
	const size_t count = mesh->faces.count;
	const uint32_t *faces = mesh->faces.items;
	uint64_t *sides = test_malloc((count + 1) * sizeof *sides);

	for (size_t i = 0; i < count; i++) {
		const uint64_t a = faces[i], b = faces[i % 3 == 2 ? i - 2 : i + 1];

		sides[i] = a < b ? a << 33 | b << 1 : b << 33 | a << 1 | 1;
	}
	qsort(sides, count, sizeof *sides, compare_sides);
	assert_int_equal(count % 2, 0);
	for (size_t i = 0; i < count; i += 2)
		assert_true(sides[i] % 2 == 0 && sides[i + 1] == sides[i] + 1);
	test_free(sides);
	return (long)(mesh->vertices.count / 3) - (long)(count / 2) + (long)(count / 3);
}

static long
characteristic(const float *centres, size_t count)
{
	struct mesh_buffer mesh = melted(centres, NULL, count, 1, 1);
	const long result = check_closed(&mesh);

	mesh_buffer_free(&mesh);
	return result;
}

static void
a_lone_ball_is_round_with_its_own_radius(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int trial = 0; trial < 40; trial++) {
		const float radius = (float)random_between(&seed, 0.1, 0.5);
		float centre[3];

		for (int axis = 0; axis < 3; axis++)
			centre[axis] = (float)random_between(&seed, -3, 3);
		struct mesh_buffer mesh = melted(centre, &radius, 1, 0.1, 1);

		assert_int_equal(check_closed(&mesh), 2);
		assert_near(volume_of(&mesh) / (4 * M_PI / 3 * pow(radius, 3)), 1,
		            0.2 * pow(0.1 / radius, 2));
		for (size_t i = 0; i < mesh.vertices.count; i += 3) {
			const struct vec3 out = vec3_sub(vec3_load_floats(mesh.vertices.items + i),
			                                 vec3_load_floats(centre));

			assert_near(vec3_length(out) / radius, 1, 0.005);
			assert_near(vec3_dot(out, vec3_load_floats(mesh.normals.items + i)),
			            vec3_length(out), 1e-5);
		}
		mesh_buffer_free(&mesh);
	}
}

static void
near_balls_join_and_a_ring_has_a_hole(void **state)
{
	float ring[3 * 16] = {0};

	(void)state;
	assert_int_equal(characteristic((const float[]){0, 0, 0, 3, 0, 0}, 2), 2);
	for (int tenths = 36; tenths < 70; tenths++)
		assert_int_equal(
			characteristic((const float[]){0, 0, 0, (float)tenths / 10, 0, 0}, 2), 4);
	for (size_t i = 0; i < 16; i++) {
		ring[3 * i] = (float)(5 * cos((double)i * M_PI / 8));
		ring[3 * i + 1] = (float)(5 * sin((double)i * M_PI / 8));
	}
	assert_int_equal(characteristic(ring, 16), 0);
}

/* A cube of 12 a side with a radius of 1, whose top layer is at y = 0. */
static void
check_packed(float spacing)
{
	static float centres[3 * 12 * 12 * 12];

	for (size_t i = 0; i < COUNT_OF(centres) / 3; i++) {
		const size_t at[3] = {i % 12, i / 12 % 12, i / 144};

		for (size_t axis = 0; axis < 3; axis++)
			centres[3 * i + axis] = -spacing * (float)at[axis];
	}
	struct mesh_buffer mesh = melted(centres, NULL, COUNT_OF(centres) / 3, 1, 2);
	double low = INFINITY, high = -INFINITY;

	assert_int_equal(check_closed(&mesh), 2);
	assert_near(volume_of(&mesh) / pow(11 * spacing + 2, 3), 1, 0.1);
	for (size_t i = 0; i < mesh.vertices.count; i += 3) {
		const float *p = mesh.vertices.items + i;

		if (p[1] < 0 || fmax(fabs(p[0] / spacing + 5.5), fabs(p[2] / spacing + 5.5)) > 3)
			continue;
		low = fmin(low, p[1]);
		high = fmax(high, p[1]);
		assert_near(mesh.normals.items[i + 1], 1, 1 - cos(radians(3)));
	}
	assert_near(high, 1, 0.2);
	assert_near(high - low, 0, 0.03);
	mesh_buffer_free(&mesh);
}

static void
a_packed_mass_is_smooth_and_does_not_swell(void **state)
{
	(void)state;
	check_packed(2);
	check_packed(1.7f);
	check_packed(1.1f);
}

static void
a_froth_is_closed_and_the_same_on_any_threads(void **state)
{
	static float centres[3 * MOST], radii[MOST];
	uint64_t seed = 2;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(centres); i++) {
		centres[i] = (float)random_between(&seed, -20, 20);
		radii[i / 3] = (float)random_between(&seed, 0.2, 1.2);
	}
	struct mesh_buffer one = melted(centres, radii, MOST, 1.5, 1);
	struct mesh_buffer many = melted(centres, radii, MOST, 1.5, 5);

	check_closed(&one);
	assert_int_equal(one.faces.count, many.faces.count);
	assert_memory_equal(one.faces.items, many.faces.items, one.faces.count * 4);
	assert_memory_equal(one.vertices.items, many.vertices.items, one.vertices.count * 4);
	assert_memory_equal(one.normals.items, many.normals.items, one.normals.count * 4);
	for (size_t i = 0; i < one.normals.count; i += 3)
		assert_near(vec3_length(vec3_load_floats(one.normals.items + i)), 1, 1e-5);
	mesh_buffer_free(&one);
	mesh_buffer_free(&many);
}

static void
a_far_ball_costs_little_and_moves_nothing(void **state)
{
	const float centres[] = {0.3f, 0.1f, 0, -1e5f, 2e5f, 3e5f, 1e30f, 0, 0, NAN, 0, 0};
	struct mesh_buffer alone = melted(centres, NULL, 1, 1, 1);
	struct mesh_buffer all = melted(centres, NULL, 4, 1, 1);

	(void)state;
	assert_int_equal(check_closed(&all), 4);
	assert_memory_equal(alone.vertices.items, all.vertices.items, alone.vertices.count * 4);
	assert_int_equal(characteristic(centres, 0), 0);
	mesh_buffer_free(&alone);
	mesh_buffer_free(&all);
}

static void
a_giant_is_refused(void **state)
{
	const struct metaballs balls = {(const float[3]){0}, &(float){1e6f}, 1, 1, 1};
	struct mesh_buffer mesh = {0};
	struct error err = {0};

	(void)state;
	assert_false(metaballs_mesh(&mesh, &balls, &err));
	assert_error(&err, "100 times the usual radius");
	mesh_buffer_free(&mesh);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_lone_ball_is_round_with_its_own_radius),
		cmocka_unit_test(near_balls_join_and_a_ring_has_a_hole),
		cmocka_unit_test(a_packed_mass_is_smooth_and_does_not_swell),
		cmocka_unit_test(a_froth_is_closed_and_the_same_on_any_threads),
		cmocka_unit_test(a_far_ball_costs_little_and_moves_nothing),
		cmocka_unit_test(a_giant_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

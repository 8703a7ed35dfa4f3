/* Meshes as ground: against a plane, against each triangle in turn, and at edges and seams. */
#include "test_solids.h"

#include "collide/terrain.h"
#include "convex/distance.h"

enum { MOST_FACES = 1000, TILES = 16 };

/* Triangles that share no vertices. */
struct soup {
	float vertices[9 * MOST_FACES];
	uint32_t faces[3 * MOST_FACES];
	struct mesh mesh;
};

struct touches {
	int count;
	struct contact_patch patches[TERRAIN_MOST_PATCHES];
	double least_gap;
};

static void
add_quad(struct soup *soup, struct vec3 a, struct vec3 b, struct vec3 c, struct vec3 d)
{
	const struct vec3 corners[] = {a, b, c, a, c, d};
	size_t count = soup->mesh.vertex_count;

	for (int i = 0; i < 6; i++, count++) {
		vec3_store_floats(soup->vertices + 3 * count, corners[i]);
		soup->faces[count] = (uint32_t)count;
	}
	soup->mesh = (struct mesh){soup->vertices, soup->faces, .vertex_count = count,
	                           .face_count = count / 3};
}

static struct vec3
on_hills(int x, int z, double height)
{
	return vec3(0.5 * x - 4, height * sin(0.9 * x) * cos(0.7 * z), 0.5 * z - 4);
}

static void
add_hills(struct soup *soup, double height)
{
	for (int x = 0; x < TILES; x++)
		for (int z = 0; z < TILES; z++)
			add_quad(soup, on_hills(x, z, height), on_hills(x, z + 1, height),
			         on_hills(x + 1, z + 1, height), on_hills(x + 1, z, height));
}

/* Runs from z = -5 to 5. */
static void
add_strip(struct soup *soup, double x0, double y0, double x1, double y1)
{
	add_quad(soup, vec3(x0, y0, -5), vec3(x0, y0, 5), vec3(x1, y1, 5), vec3(x1, y1, -5));
}

static struct terrain *
terrain_of(const struct soup *soup)
{
	struct error err = {0};
	struct terrain *terrain = terrain_create(&soup->mesh, &AFFINE_IDENTITY, &err);

	assert_non_null(terrain);
	return terrain;
}

/* The terrain and the shape are both moved and turned, and the normals turned back. */
static struct touches
touches_of(const struct terrain *terrain, const struct convex *convex, struct affine pose,
           double margin)
{
	const struct affine world = pose_at(vec3(300, -20, 7), vec3(0.4, 1, -2));
	const struct mat3 back = {{world.x, world.y, world.z}};
	struct touches found = {.least_gap = INFINITY};

	pose = affine_mul(&world, &pose);
	found.count = terrain_contact(terrain, &world, convex, &pose, margin, found.patches);
	for (int i = 0; i < found.count; i++) {
		struct contact_patch *patch = &found.patches[i];

		patch->normal = mat3_apply(back, patch->normal);
		for (int k = 0; k < patch->count; k++) {
			struct contact_point *point = &patch->points[k];

			point->position = mat3_apply(back, vec3_sub(point->position, world.origin));
			found.least_gap = fmin(found.least_gap, point->gap);
		}
	}
	return found;
}

static void
level_tiles_are_a_plane_from_both_sides(void **state)
{
	static struct soup soup;
	uint64_t seed = 1;

	(void)state;
	add_hills(&soup, 0);
	add_quad(&soup, vec3(0, 0, 0), vec3(0, 0, 0), vec3(1, 0, 0), vec3(2, 0, 0));

	struct terrain *terrain = terrain_of(&soup);

	for (int i = 0; i < 1500; i++) {
		const double side = i % 3 ? 1 : -1, gap = random_between(&seed, -0.03, 0.03);
		struct convex convex = random_solid(&seed, i % (SOLID_KINDS - 1), i % 4 ? 1 : 0.5);
		struct affine pose = random_pose(&seed, 2);

		pose.origin.y += side * (reach_of(&convex, &pose, vec3(0, -side, 0)) + gap);

		const struct touches found = touches_of(terrain, &convex, pose, i % 5 ? 0.05 : 1);

		assert_int_equal(found.count, 1);
		assert_near(found.patches[0].normal.y, side, 1e-6);
		assert_near(found.least_gap, gap,
		            gap > -0.1 * convex.thickness ? 1e-5 : -0.2 * gap);
		convex_free(&convex);
	}
	terrain_destroy(terrain);
}

static double
distance_to(const struct mesh *mesh, const struct convex *convex, const struct affine *pose)
{
	double least = INFINITY;

	for (size_t i = 0; i < mesh->face_count; i++) {
		struct vec3 corners[3];

		mesh_place_face(mesh, i, &AFFINE_IDENTITY, corners);
		if (vec3_distance(corners[0], pose->origin) < least + convex->reach + 1.5)
			least = fmin(least,
			             convex_triangle_distance(convex, pose, corners).distance);
	}
	return least;
}

static void
the_nearest_part_of_refitted_hills_is_found(void **state)
{
	static struct soup flat, hills;
	struct error err = {0};
	uint64_t seed = 2;

	(void)state;
	add_hills(&flat, 0);
	add_hills(&hills, 0.5);

	struct terrain *terrain = terrain_of(&flat);

	assert_true(terrain_refit(terrain, &hills.mesh, &AFFINE_IDENTITY, &err));
	assert_near(terrain_bounds(terrain).high.y, 0.5, 0.02);
	for (int i = 0; i < 200; i++) {
		struct convex convex = random_solid(&seed, i % SOLID_KINDS, 0.5);
		struct affine pose = random_pose(&seed, 3);

		pose.origin.y = i % 3 ? 1.5 : -4;

		const double distance = distance_to(&hills.mesh, &convex, &pose);
		const struct touches far =
			touches_of(terrain, &convex, pose, i % 7 ? distance + 0.1 : 100);

		assert_near(far.least_gap, distance, 1e-5);

		/* Pressed a little way in, nothing is deeper than that. */
		pose.origin = vec3_step(pose.origin, far.patches[0].normal, -distance - 0.002);
		assert_near(touches_of(terrain, &convex, pose, 0.01).least_gap, -0.002, 1e-3);
		convex_free(&convex);
	}
	terrain_destroy(terrain);
}

/* Slides shapes that are sunk a little along x, and wants them pushed only upward. */
static void
check_slide(const struct soup *soup, double from, double to, bool is_boxes_only)
{
	const struct convex shapes[] = {box_of(0.5, 0.3, 0.4),
	                                rod_of(SHAPE_CYLINDER, 0.3, 0.5, 0.5),
	                                rod_of(SHAPE_CAPSULE, 0, 0.3, 0.3)};
	struct terrain *terrain = terrain_of(soup);

	for (int i = 0; i < 600; i++) {
		const struct affine pose =
			pose_at(vec3(from + (to - from) * i / 600, 0.298, 0.01 * i - 3),
		                vec3(0, 0.1 * i, 0));
		const struct touches found =
			touches_of(terrain, &shapes[is_boxes_only ? 0 : i % 3], pose, 0.05);

		assert_int_equal(found.count, 1);
		assert_near(found.patches[0].normal.y, 1, 1e-6);
		assert_near(found.least_gap, -0.002, 1e-6);
	}
	terrain_destroy(terrain);
}

static void
seams_and_risers_catch_nothing(void **state)
{
	static struct soup seam, step;

	(void)state;
	add_strip(&seam, -3, 0, 0, 0);
	add_quad(&seam, vec3(0, 0, -6), vec3(0, 0, 6), vec3(3, 0, 6), vec3(3, 0, -6));
	check_slide(&seam, -1, 1, false);
	add_strip(&step, -3, 0, 0, 0);
	add_strip(&step, 0, 0, 0, -1);
	add_strip(&step, 0, -1, 3, -1);
	check_slide(&step, -1, 0.35, true);
}

static void
corners_hold_and_edges_turn(void **state)
{
	static struct soup soup;
	const struct convex box = box_of(0.3, 0.3, 0.3), ball = rod_of(SHAPE_CAPSULE, 0, 0.5, 0.5);

	(void)state;
	add_strip(&soup, -3, 1, 0, 1);
	add_strip(&soup, 0, 1, 0, 0);
	add_strip(&soup, 0, 0, 3, 0);

	struct terrain *terrain = terrain_of(&soup);
	const struct touches corner = touches_of(terrain, &box, upright_at(0.299, 0.298, 0), 0.01);
	const struct touches edge = touches_of(terrain, &ball, upright_at(0.3, 1.4, 0), 0.01);

	assert_int_equal(corner.count, 2);
	assert_near(corner.patches[0].normal.y, 1, 1e-9);
	assert_near(corner.patches[1].normal.x, 1, 1e-9);
	assert_int_equal(corner.patches[0].count + corner.patches[1].count, 8);
	assert_int_equal(edge.count, 1);
	assert_near(vec3_distance(edge.patches[0].normal, vec3(0.6, 0.8, 0)), 0, 1e-9);
	assert_near(vec3_distance(edge.patches[0].points[0].position, vec3(0, 1, 0)), 0, 1e-9);
	terrain_destroy(terrain);
}

static void
a_box_on_many_tiles_stands_on_its_corners(void **state)
{
	static struct soup soup;
	const struct convex box = box_of(2.1, 1, 1.7);

	(void)state;
	add_hills(&soup, 0);

	struct terrain *terrain = terrain_of(&soup);
	const struct touches found =
		touches_of(terrain, &box, pose_at(vec3(0, 1, 0), vec3(0, 0.3, 0)), 0.01);

	assert_int_equal(found.patches[0].count, 4);
	for (int i = 0; i < 4; i++)
		assert_near(vec3_length(found.patches[0].points[i].position), hypot(2.1, 1.7),
		            1e-6);
	terrain_destroy(terrain);
}

static void
an_empty_or_changed_mesh_is_an_error(void **state)
{
	static struct soup soup;
	struct error empty = {0}, changed = {0};

	(void)state;
	assert_null(terrain_create(&soup.mesh, &AFFINE_IDENTITY, &empty));
	assert_error(&empty, "empty");
	add_strip(&soup, 0, 0, 1, 0);

	struct terrain *terrain = terrain_of(&soup);

	add_strip(&soup, 1, 0, 2, 0);
	assert_false(terrain_refit(terrain, &soup.mesh, &AFFINE_IDENTITY, &changed));
	assert_error(&changed, "gained or lost");
	terrain_destroy(terrain);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(level_tiles_are_a_plane_from_both_sides),
		cmocka_unit_test(the_nearest_part_of_refitted_hills_is_found),
		cmocka_unit_test(seams_and_risers_catch_nothing),
		cmocka_unit_test(corners_hold_and_edges_turn),
		cmocka_unit_test(a_box_on_many_tiles_stands_on_its_corners),
		cmocka_unit_test(an_empty_or_changed_mesh_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

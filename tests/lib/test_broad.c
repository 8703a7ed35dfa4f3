/* Every broad phase, and the tree of boxes, against trying all pairs. */
#include "support.h"

#include "volume/broad.h"

enum { COUNT = 500 };

static bool
overlap(struct bounds a, struct bounds b)
{
	return !bounds_empty(a) && !bounds_empty(b) && a.low.x <= b.high.x && b.low.x <= a.high.x &&
	       a.low.y <= b.high.y && b.low.y <= a.high.y && a.low.z <= b.high.z &&
	       b.low.z <= a.high.z;
}

/* Returns how many pairs there are. */
static size_t
check_methods(const struct broad_item *items, size_t count)
{
	size_t found = 0;

	for (enum broad_method method = BROAD_TREE; method <= BROAD_OCTREE; method++) {
		struct broad broad = {.method = method};
		struct error err = {0};

		assert_true(broad_find(&broad, items, count / 2, &err));
		assert_true(broad_find(&broad, items, count, &err));
		found = 0;
		for (size_t a = 0; a < count; a++)
			for (size_t b = a + 1; b < count; b++) {
				if ((items[a].is_idle && items[b].is_idle) ||
				    !overlap(items[a].box, items[b].box))
					continue;
				assert_true(found < broad.pairs.count);
				assert_int_equal(broad.pairs.items[found].a, a);
				assert_int_equal(broad.pairs.items[found++].b, b);
			}
		assert_int_equal(broad.pairs.count, found);
		broad_free(&broad);
	}
	return found;
}

static void
mixed_boxes_pair_as_by_brute_force(void **state)
{
	struct broad_item items[COUNT];

	(void)state;
	for (uint64_t round = 1; round <= 6; round++) {
		uint64_t seed = round;

		for (size_t i = 0; i < COUNT; i++) {
			const double size = pow(10, random_between(&seed, -3, i % 20 ? 0.3 : 1.5));
			const struct vec3 centre = random_vector(&seed, -8, 8);

			items[i].box = bounds_around(centre, random_vector(&seed, 0, size));
			items[i].is_idle = random_between(&seed, 1, 6) < (double)round;
		}
		items[7].box = BOUNDS_EMPTY;
		items[9].box = (struct bounds){{-INFINITY, -INFINITY, -INFINITY},
		                               {INFINITY, -5, INFINITY}};
		items[11].box.high.x = INFINITY;
		items[13].box = items[14].box = bounds_around(vec3(1e12, 0, 0), vec3(1, 1, 1));
		assert_int_equal(check_methods(items, COUNT) > 100, round < 6);
	}
}

static void
boxes_that_only_touch_are_paired(void **state)
{
	struct broad_item items[216] = {0};

	(void)state;
	for (int i = 0; i < 216; i++) {
		const int x = i % 6, y = i / 6 % 6, z = i / 36;

		items[i].box = bounds_around(vec3(x, y, z), vec3(0.5, 0.5, 0.5));
	}
	assert_int_equal(check_methods(items, 216), (16 * 16 * 16 - 216) / 2);
}

static void
points_in_one_place_are_all_paired(void **state)
{
	const struct broad_item items[60] = {0};

	(void)state;
	for (size_t count = 0; count <= 60; count += 1 + count / 3)
		assert_int_equal(check_methods(items, count), count * (count - 1) / 2);
}

static bool
count_visit(void *context, uint32_t item)
{
	((int *)context)[item]++;
	return true;
}

static void
check_faces(const struct box_tree *tree, const struct mesh *mesh, const struct affine *map,
            struct bounds box)
{
	int visits[COUNT] = {0};

	assert_true(box_tree_near(tree, box, count_visit, visits));
	for (size_t i = 0; i < mesh->face_count; i++) {
		struct bounds face = BOUNDS_EMPTY;
		struct vec3 corners[3];

		mesh_place_face(mesh, i, map, corners);
		for (int k = 0; k < 3; k++)
			face = bounds_add(face, corners[k]);
		assert_int_equal(visits[i], overlap(face, box));
	}
}

static void
faces_near_a_box_are_visited_after_refitting(void **state)
{
	float vertices[3 * (COUNT + 2)];
	uint32_t faces[3 * COUNT];
	const struct mesh mesh = {vertices, faces, .vertex_count = COUNT + 2, .face_count = COUNT};
	const struct affine map = {{2, 0, 0}, {1, 1, 0}, {0, 0, -1}, {0.5, 0, 0}};
	struct box_tree tree = {0};
	struct error err = {0};
	uint64_t seed = 1;

	(void)state;
	for (uint32_t i = 0; i < 3 * COUNT; i++)
		faces[i] = i / 3 + i % 3;
	for (int round = 0; round < 20; round++) {
		for (size_t i = 0; i < COUNT_OF(vertices); i++)
			vertices[i] = (float)random_between(&seed, -2, 2);
		if (round == 0)
			assert_true(box_tree_build_faces(&tree, &mesh, &map, &err));
		else
			box_tree_refit_faces(&tree, &mesh, &map);
		check_faces(&tree, &mesh, &map,
		            bounds_around(random_vector(&seed, -2, 2), vec3(0.3, 0.3, 0.3)));
	}
	box_tree_free(&tree);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(mixed_boxes_pair_as_by_brute_force),
		cmocka_unit_test(boxes_that_only_touch_are_paired),
		cmocka_unit_test(points_in_one_place_are_all_paired),
		cmocka_unit_test(faces_near_a_box_are_visited_after_refitting),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

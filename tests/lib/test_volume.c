/* Triangles against closed forms, and every hierarchy against trying all pairs of faces. */
#include "support.h"

#include <string.h>

#include "volume/search.h"
#include "volume/triangle.h"

enum { FACES = 70, CORNERS = 3 * FACES };

static void
awkward_triangles_have_their_known_gaps(void **state)
{
	static const struct triangle base = {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};
	static const struct {
		struct triangle other;
		double gap;
	} cases[] = {
		{{{{1, 1, -1}, {1, 1, 1}, {9, 9, 1}}}, 0},      /* through it */
		{{{{1, 1, 0}, {2, 1, 0}, {1, 2, 0}}}, 0},       /* coplanar, inside */
		{{{{-1, 1, 0}, {5, 1, 0}, {5, 2, 0}}}, 0},      /* coplanar, across */
		{{{{3, 3, 0}, {5, 3, 0}, {3, 5, 0}}}, M_SQRT2}, /* coplanar, apart */
		{{{{4, 0, 0}, {5, 0, 1}, {5, 1, 1}}}, 0},       /* corner to corner */
		{{{{2, -1, -1}, {2, 1, 1}, {2, -1, 1}}}, 0},    /* edge to edge */
		{{{{1, 1, 2}, {2, 1, 2}, {1, 2, 2}}}, 2},       /* parallel */
		{{{{1, 1, -1}, {1, 1, 1}, {1, 1, 3}}}, 0},      /* a line through it */
		{{{{5, 0, 0}, {6, 0, 0}, {7, 0, 0}}}, 1},       /* a line beyond an edge */
		{{{{1, 1, 0}, {1, 1, 0}, {1, 1, 0}}}, 0},       /* a point on it */
		{{{{-3, -4, 0}, {-3, -4, 0}, {-3, -4, 0}}}, 5},
	};
	uint64_t seed = 1;

	(void)state;
	for (size_t i = 0; i < 50 * COUNT_OF(cases); i++) {
		const struct quat turn = quat_from_spin(random_vector(
			&seed, -(i < COUNT_OF(cases) ? 0 : 3), i < COUNT_OF(cases) ? 0 : 3));
		const double gap = cases[i % COUNT_OF(cases)].gap;
		struct triangle a = base, b = cases[i % COUNT_OF(cases)].other;

		for (int k = 0; k < 3; k++) {
			a.corners[k] = quat_rotate(turn, a.corners[k]);
			b.corners[k] = quat_rotate(turn, b.corners[k]);
		}
		assert_near(triangles_gap(&a, &b).distance, gap, 1e-12);
		assert_near(triangles_gap(&b, &a).distance, gap, 1e-12);
		assert_int_equal(triangles_touch(&a, &b, 1e-9), gap == 0);
		assert_int_equal(triangles_touch(&b, &a, 1e-9), gap == 0);
	}
}

/* No gap is wider than two of the points are apart, or narrower than the shadows on a line. */
static void
random_gaps_are_proved_by_their_own_direction(void **state)
{
	uint64_t seed = 2;
	int touches = 0;

	(void)state;
	for (int i = 0; i < 20000; i++) {
		struct triangle a, b;

		for (int k = 0; k < 3; k++) {
			a.corners[k] = random_vector(&seed, -1, 1);
			b.corners[k] = random_vector(&seed, -1, 1);
		}

		const struct triangle_gap gap = triangles_gap(&a, &b);
		const struct vec3 way = vec3_unit(vec3_sub(gap.on_b, gap.on_a), vec3(0, 0, 0));

		assert_near(-triangle_reach(&b, vec3_scale(way, -1)) - triangle_reach(&a, way),
		            gap.distance, 1e-9);
		assert_int_equal(triangles_touch(&a, &b, 1e-12), gap.distance == 0);
		touches += gap.distance == 0;
	}
	assert_in_range(touches, 3000, 9000);
}

static void
neighbours_cross_only_beyond_what_they_share(void **state)
{
	static const struct triangle base = {{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}}};
	static const struct {
		struct triangle other;
		enum kinship kinship;
	} cases[] = {
		{{{{1, 1, -1}, {1, 1, 1}, {9, 9, 1}}}, KIN_STRANGERS},
		{{{{4, 0, 0}, {4, 4, 0}, {0, 4, 0}}}, KIN_NEIGHBOURS},
		{{{{4, 0, 0}, {1, 1, 0.01}, {0, 4, 0}}}, KIN_NEIGHBOURS},
		{{{{4, 0, 0}, {1, 1, 0}, {0, 4, 0}}}, KIN_CROSSED},
		{{{{-1, 0, 0}, {0, 0, 0}, {0, -1, 0}}}, KIN_NEIGHBOURS},
		{{{{1, 1, 1}, {0, 0, 0}, {1, 1, -1}}}, KIN_CROSSED},
		{{{{0, 4, 0}, {4, 0, 0}, {0, 0, 0}}}, KIN_CROSSED},
		{{{{0, 0, 0}, {2, 0, 0}, {4, 0, 0}}}, KIN_NEIGHBOURS},
	};
	struct vec3 where;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(triangles_kinship(&base, &cases[i].other, 1e-6, 1e-7, &where),
		                 cases[i].kinship);
		assert_int_equal(triangles_kinship(&cases[i].other, &base, 1e-6, 1e-7, &where),
		                 cases[i].kinship);
	}
}

struct soup {
	float vertices[3 * CORNERS];
	uint32_t faces[CORNERS];
	struct mesh mesh;
	struct affine map;
};

/* Some of the triangles are lines or points. Later rounds mirror, scale, shear and flatten them. */
static void
stir(struct soup *soup, uint64_t *seed, int round)
{
	static const struct vec3 scales[] = {{1, 1, 1}, {-2, 2, 2}, {0.3, 1, -2}, {1, 0, 1}};
	struct vec3 centre = {0};

	for (size_t i = 0; i < CORNERS; i++) {
		centre = i % 3 ? centre : random_vector(seed, -1, 1);
		vec3_store_floats(soup->vertices + 3 * i,
		                  vec3_add(centre, random_vector(seed, -(i % 30 < 5 ? 0 : 0.4),
		                                                 i % 30 < 5 ? 0 : 0.4)));
		soup->faces[i] = (uint32_t)i;
	}
	soup->mesh = (struct mesh){soup->vertices, soup->faces, .vertex_count = CORNERS,
	                           .face_count = FACES};
	soup->map = affine_compose(vec3(1000, 0, 0), quat_from_spin(random_vector(seed, -3, 3)),
	                           scales[round % 4]);
	soup->map.origin = vec3_add(soup->map.origin, random_vector(seed, -0.5, 0.5));
	soup->map.y = vec3_step(soup->map.y, soup->map.x, round % 4 == 2 ? 0.7 : 0);
}

struct tally {
	double gaps[FACES][FACES];
	int visits[FACES][FACES];
	bool is_within;
};

static void
measure_all(struct tally *tally, const struct soup *a, const struct soup *b)
{
	tally->is_within = a == b;
	for (size_t i = 0; i < FACES; i++)
		for (size_t j = 0; j < FACES; j++) {
			struct triangle of_a, of_b;

			mesh_place_face(&a->mesh, i, &a->map, of_a.corners);
			mesh_place_face(&b->mesh, j, &b->map, of_b.corners);
			tally->gaps[i][j] = triangles_gap(&of_a, &of_b).distance;
		}
}

static bool
count_visit(struct search *search, uint32_t a, uint32_t b)
{
	struct tally *tally = search->context;

	tally->visits[a][b]++;
	tally->visits[b][a] += tally->is_within;
	return true;
}

static void
check_search(struct tally *tally, const struct search_side *a, const struct search_side *b,
             double limit, enum simd_level level)
{
	struct search search = {limit, limit > 0.1, level, count_visit, tally, 0};
	int near = 0, visited = 0;

	memset(tally->visits, 0, sizeof tally->visits);
	search_faces(&search, a, b);
	for (size_t i = 0; i < FACES; i++)
		for (size_t j = 0; j < FACES; j++) {
			const bool is_itself = a == b && i == j;
			const bool is_near = tally->gaps[i][j] <= limit && !is_itself;

			assert_in_range(tally->visits[i][j], is_near, !is_itself);
			near += is_near;
			visited += tally->visits[i][j];
		}
	assert_true(near > 0);
	assert_true(visited < FACES * FACES * 3 / 4);
}

/* The trees are built in the first round, and refitted in the others. */
static void
every_volume_and_split_finds_all_that_is_near(void **state)
{
	static struct hierarchy trees[VOLUME_DOP26 + 1][SPLIT_LONGEST + 1][2];
	static struct soup soups[2];
	static struct tally between, within;
	struct error err = {0};
	uint64_t seed = 3;

	(void)state;
	for (int round = 0; round < 6; round++) {
		stir(&soups[0], &seed, round);
		stir(&soups[1], &seed, round / 2);
		measure_all(&between, &soups[0], &soups[1]);
		measure_all(&within, &soups[0], &soups[0]);
		for (enum volume_kind kind = VOLUME_WIDE; kind <= VOLUME_DOP26; kind++)
			for (enum split_rule rule = SPLIT_MORTON; rule <= SPLIT_LONGEST; rule++) {
				struct hierarchy *pair = trees[kind][rule];
				const struct search_side a = {&pair[0], soups[0].map},
							 b = {&pair[1], soups[1].map};
				const enum simd_level level =
					rule % 2 ? SIMD_BASELINE : simd_level();

				for (int i = 0; i < 2; i++) {
					pair[i].kind = kind;
					pair[i].split = rule;
					assert_true((round ? hierarchy_refit : hierarchy_build)(
						&pair[i], &soups[i].mesh, NULL, &err));
				}
				check_search(&between, &a, &b, 1e-9, level);
				check_search(&between, &a, &b, 0.2, level);
				check_search(&within, &a, &a, 1e-9, level);
				for (int i = 0; i < 2 && round == 5; i++)
					hierarchy_free(&pair[i]);
			}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(awkward_triangles_have_their_known_gaps),
		cmocka_unit_test(random_gaps_are_proved_by_their_own_direction),
		cmocka_unit_test(neighbours_cross_only_beyond_what_they_share),
		cmocka_unit_test(every_volume_and_split_finds_all_that_is_near),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

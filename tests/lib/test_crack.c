/* Crack patterns, against the rectangle that they must tile. */
#include "support.h"

#include "geom/crack.h"

enum { TRIALS = 300, PROBES = 40 };

static struct cracks
cracked(struct crack_params params)
{
	struct cracks cracks = {0};
	struct error err = {0};

	assert_true(crack_spread(&cracks, &params, &err) && crack_cut(&cracks, &err));
	return cracks;
}

/* Of any proportions, and often struck at an edge or a corner. */
static struct crack_params
any_params(uint64_t *random, int trial)
{
	const double width = exp(random_between(random, -3, 3));

	return (struct crack_params){
		width,
		1,
		{width * random_between(random, -0.6, 0.6), random_between(random, -0.6, 0.6), 0},
		.finest = 0.01,
		.bore = trial % 3 * 0.005,
		.spokes = 4 + trial % 23,
		.rings = 1 + trial % 10,
		.seed = (uint64_t)trial};
}

static bool
holds(const struct cracks *cracks, const struct crack_piece *piece, struct vec3 point, double slack)
{
	const struct vec3 *corners = cracks->corners.items + piece->first;

	for (size_t i = 0; i < piece->count; i++) {
		const struct vec3 way = vec3_sub(corners[(i + 1) % piece->count], corners[i]);

		if (vec3_cross(way, vec3_sub(point, corners[i])).z < -slack * vec3_length(way))
			return false;
	}
	return true;
}

static void
check_tiling(const struct cracks *cracks, const struct crack_params *params, uint64_t *random)
{
	double area = 0;

	for (size_t i = 0; i < cracks->pieces.count; i++) {
		const struct crack_piece *piece = &cracks->pieces.items[i];

		area += piece->area;
		assert_true(piece->count >= 3 && piece->area > 0);
		for (size_t k = 0; k < piece->count; k++)
			assert_true(holds(cracks, piece, cracks->corners.items[piece->first + k],
			                  1e-7));
	}
	assert_near(area / (params->width * params->height), 1, 1e-7);
	for (int i = 0; i < PROBES; i++) {
		const struct vec3 point =
			vec3(params->width * random_between(random, -0.5, 0.5),
		             params->height * random_between(random, -0.5, 0.5), 0);
		int count = 0;

		for (size_t k = 0; k < cracks->pieces.count; k++)
			count += holds(cracks, &cracks->pieces.items[k], point, 0);
		assert_int_equal(count, 1);
	}
}

static void
pieces_are_convex_and_cover_each_point_once(void **state)
{
	uint64_t random = 1;

	(void)state;
	for (int trial = 0; trial < TRIALS; trial++) {
		const struct crack_params params = any_params(&random, trial);
		struct cracks cracks = cracked(params);

		check_tiling(&cracks, &params, &random);
		assert_int_equal(cracks.points.count + cracks.pieces.count, cracks.edges.count + 1);
		crack_free(&cracks);
	}
}

static void
no_crack_outruns_the_front_and_pieces_are_finer_near_the_impact(void **state)
{
	struct cracks cracks =
		cracked((struct crack_params){2, 2, {0.2, 0.1, 0}, 0.01, 0, 14, 7, 5});
	int near = 0;

	(void)state;
	for (size_t i = 0; i < cracks.edges.count; i++) {
		const struct crack_edge *edge = &cracks.edges.items[i];

		assert_true(edge->is_rim ||
		            edge->start + 1e-9 >=
		                    vec3_distance(cracks.points.items[edge->from], cracks.impact));
	}
	for (size_t i = 0; i < cracks.pieces.count; i++)
		near += vec3_distance(cracks.pieces.items[i].centre, cracks.impact) < 0.25;

	/* That circle is a twentieth of the area. */
	assert_true(near > (int)cracks.pieces.count / 5);
	crack_free(&cracks);
}

static void
the_distance_to_a_piece_is_that_to_its_nearest_point(void **state)
{
	struct vec3 square[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
	const struct cracks cracks = {.corners = {square, 4, 4}};
	const struct crack_piece piece = {.count = 4};

	(void)state;
	assert_near(crack_piece_distance(&cracks, &piece, vec3(0.5, 0.5, 0), vec3(0.5, 0.5, 0)), 0,
	            0);
	assert_near(crack_piece_distance(&cracks, &piece, vec3(-1, 0.5, 0), vec3(2, 0.6, 0)), 0, 0);
	assert_near(crack_piece_distance(&cracks, &piece, vec3(4, 5, 0), vec3(4, 5, 0)), 5, 1e-12);
	assert_near(crack_piece_distance(&cracks, &piece, vec3(3, 0, 0), vec3(0, 3, 0)), sqrt(0.5),
	            1e-12);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(pieces_are_convex_and_cover_each_point_once),
		cmocka_unit_test(no_crack_outruns_the_front_and_pieces_are_finer_near_the_impact),
		cmocka_unit_test(the_distance_to_a_piece_is_that_to_its_nearest_point),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

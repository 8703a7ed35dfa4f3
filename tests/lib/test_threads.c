/* Tubes, chains, knitting and the roots of hair, against closed forms and brute force. */
#include "support.h"

#include "geom/knit.h"
#include "geom/roots.h"

static struct vec3
vertex_of(const struct mesh *mesh, size_t index)
{
	return vec3_load_floats(mesh->vertices + 3 * index);
}

static double
volume_of(const struct mesh *mesh)
{
	double sum = 0;

	for (size_t i = 0; i < mesh->face_count; i++) {
		struct vec3 at[3];

		mesh_place_face(mesh, i, &AFFINE_IDENTITY, at);
		sum += vec3_dot(at[0], vec3_cross(at[1], at[2])) / 6;
	}
	return sum;
}

static struct mesh_buffer
swept(struct tube *tube)
{
	struct mesh_buffer buffer = {0};
	struct error err = {0};

	tube_find_tangents(tube);
	tube_carry_frames(tube);
	assert_true(tube_add(&buffer, tube, &err));
	return buffer;
}

static void
a_tapered_tube_is_the_hull_of_its_two_balls(void **state)
{
	struct tube_ring rings[] = {{.centre = {0, 0, 0}, .radius = 1},
	                            {.centre = {0, 2, 0}, .radius = 0.4}};
	struct mesh_buffer buffer = swept(&(struct tube){rings, 2, 32, TUBE_ROUND, true});
	const struct mesh mesh = mesh_buffer_view(&buffer);
	const struct shape hull = {SHAPE_CAPSULE, .rod = {1, 1, 0.4}};

	(void)state;
	for (size_t i = 0; i < mesh.vertex_count; i++) {
		const struct vec3 normal = vec3_load_floats(mesh.normals + 3 * i);

		assert_near(vec3_dot(vec3_sub(vertex_of(&mesh, i), vec3(0, 1, 0)), normal),
		            shape_reach(&hull, &AFFINE_IDENTITY, normal), 1e-6);
	}
	mesh_buffer_free(&buffer);
}

static void
a_knotted_loop_closes_and_holds_its_section_times_its_length(void **state)
{
	enum { STEPS = 600, SIDES = 8 };
	struct tube_ring rings[STEPS + 1];
	double length = 0;

	(void)state;
	for (int i = 0; i <= STEPS; i++) {
		const double t = 2 * M_PI * (i % STEPS) / STEPS, out = 2 + cos(3 * t);

		rings[i] = (struct tube_ring){{out * cos(2 * t), out * sin(2 * t), sin(3 * t)},
		                              .radius = 0.2};
		length += i > 0 ? vec3_distance(rings[i - 1].centre, rings[i].centre) : 0;
	}
	struct mesh_buffer buffer =
		swept(&(struct tube){rings, STEPS + 1, SIDES, TUBE_JOINED, false});
	const struct mesh mesh = mesh_buffer_view(&buffer);
	assert_near(volume_of(&mesh) / (length * 0.04 * SIDES / 2 * sin(2 * M_PI / SIDES)), 1,
	            2e-3);
	for (int i = 0; i < STEPS; i++)
		assert_near(vec3_distance(rings[i].across, rings[i + 1].across), 0, 0.06);
	mesh_buffer_free(&buffer);
}

/* A frame without twist falls behind that of Frenet by the torsion. */
static void
frames_do_not_twist_along_a_helix(void **state)
{
	enum { STEPS = 500 };
	struct tube_ring rings[STEPS + 1];
	struct tube tube = {.rings = rings, .count = STEPS + 1};

	(void)state;
	for (int i = 0; i <= STEPS; i++) {
		const double t = 2 * M_PI * i / STEPS;

		rings[i] = (struct tube_ring){{4 * cos(t), 4 * sin(t), 3 * t},
		                              {-0.8 * sin(t), 0.8 * cos(t), 0.6},
		                              .across = {-1, 0, 0}};
	}
	tube_carry_frames(&tube);
	assert_near(-rings[STEPS].across.x, cos(2 * M_PI * 0.6), 1e-3);
}

enum { ROPE_RINGS = 21 };

/* A rope along x whose last `moving` rings have swung about z, and are out of that plane a little.
 */
static void
swing(struct tube_ring rings[ROPE_RINGS], int moving, double angle)
{
	struct tube_ring rest[ROPE_RINGS];

	for (int i = 0; i < ROPE_RINGS; i++) {
		const double turn = angle * clamp((i + moving - ROPE_RINGS) / 4.0, 0, 1);

		rest[i] = (struct tube_ring){.tangent = {1, 0, 0}};
		rings[i] = (struct tube_ring){
			.tangent = vec3_unit(vec3(cos(turn), sin(turn), 0.01), vec3(1, 0, 0))};
	}
	tube_steady_frames(&(struct tube){.rings = rings, .count = ROPE_RINGS},
	                   &(struct tube){.rings = rest, .count = ROPE_RINGS});
}

static void
a_rope_does_not_spin_as_it_swings_right_round(void **state)
{
	(void)state;
	for (int moving = 6; moving < 40; moving += 6)
		for (int degree = 0; degree < 360; degree++) {
			struct tube_ring before[ROPE_RINGS], after[ROPE_RINGS];

			swing(before, moving, radians(degree));
			swing(after, moving, radians(degree + 1));
			for (int i = 0; i < ROPE_RINGS; i++)
				assert_near(vec3_distance(before[i].across, after[i].across), 0,
				            radians(5));
		}
}

/* The middle line of a thread, which ends where it began if it is a loop. */
struct line {
	const struct tube_ring *rings;
	size_t count;
};

/* Gauss's integral: how many times two loops wind round each other. */
static double
linking_of(struct line a, struct line b)
{
	double sum = 0;

	for (const struct tube_ring *p = a.rings; p + 1 < a.rings + a.count; p++)
		for (const struct tube_ring *q = b.rings; q + 1 < b.rings + b.count; q++) {
			const struct vec3 gap = vec3_sub(vec3_mix(p->centre, p[1].centre, 0.5),
			                                 vec3_mix(q->centre, q[1].centre, 0.5));

			sum += vec3_dot(gap, vec3_cross(vec3_sub(p[1].centre, p->centre),
			                                vec3_sub(q[1].centre, q->centre))) /
			       pow(vec3_length(gap), 3);
		}
	return sum / (4 * M_PI);
}

static double
least_gap(struct line a, struct line b)
{
	double least = INFINITY;

	for (size_t i = 0; i < a.count; i++)
		for (size_t j = 0; j < b.count; j++)
			least = fmin(least, vec3_distance(a.rings[i].centre, b.rings[j].centre) -
			                            a.rings[i].radius - b.rings[j].radius);
	return least;
}

enum { LINKS = 5, FINENESS = 8, WIRE_ROOM = 32 * FINENESS };

/* Finds the wire of a four-sided link again from its vertices, and cuts it up finely. */
static struct line
wire_of(const struct mesh *chain, size_t link, struct tube_ring rings[WIRE_ROOM])
{
	const size_t circles = chain->vertex_count / LINKS / 4,
		     count = (circles - 1) * FINENESS + 1;

	assert_true(count <= WIRE_ROOM);
	for (size_t i = 0; i < count; i++) {
		const size_t from = 4 * (link * circles + i / FINENESS),
			     to = i % FINENESS ? from + 4 : from;
		const struct vec3 a = vertex_of(chain, from), b = vertex_of(chain, from + 2);

		rings[i].radius = vec3_distance(a, b) / 2;
		rings[i].centre =
			vec3_mix(vec3_mix(a, b, 0.5),
		                 vec3_mix(vertex_of(chain, to), vertex_of(chain, to + 2), 0.5),
		                 (double)(i % FINENESS) / FINENESS);
	}
	return (struct line){rings, count};
}

static void
check_chain(double radius, double bend)
{
	struct tube_ring joints[LINKS + 1], wires[2][WIRE_ROOM];
	struct tube tube = {joints, LINKS + 1, .sides = 4};
	struct mesh_buffer buffer = {0};
	struct error err = {0};
	struct vec3 at = {0};

	for (int i = 0; i <= LINKS; i++) {
		joints[i] = (struct tube_ring){
			at, {cos(i * bend), sin(i * bend), 0}, {0, 0, 1}, .radius = radius};
		at = vec3_add(at, joints[i].tangent);
	}
	assert_true(tube_add_chain(&buffer, &tube, &err));
	const struct mesh chain = mesh_buffer_view(&buffer);
	for (size_t i = 0; i < LINKS; i++)
		for (size_t j = 0; j < i; j++) {
			const struct line a = wire_of(&chain, i, wires[0]),
					  b = wire_of(&chain, j, wires[1]);

			assert_near(fabs(linking_of(a, b)), j + 1 == i, 0.05);
			assert_true(least_gap(a, b) > 0);
		}
	mesh_buffer_free(&buffer);
}

static void
each_link_holds_its_neighbours_and_touches_nothing(void **state)
{
	(void)state;
	check_chain(0.45, 0);
	check_chain(0.45, radians(30));
	check_chain(0.2, 0);
	check_chain(0.9, 0);
}

enum { WALES = 3, COURSES = 4, STITCH_RINGS = 48 };

/* Of a flat square sheet, that has been drawn out sideways by a factor. */
static struct tube
yarn_of(double width, double height, float factor)
{
	const float x = (float)width * factor, y = (float)height;
	const float corners[] = {0, y, 0, x, y, 0, 0, 0, 0, x, 0, 0};
	struct bspline sheet = {2, 2, .degree = 3, .interpolates = true};
	struct error err = {0};
	struct tube yarn;

	assert_true(bspline_fit(&sheet, corners, &err));
	assert_true(knit_yarn(&yarn, &(struct knit){&sheet, width, height, WALES, COURSES},
	                      STITCH_RINGS, &err));
	bspline_free(&sheet);
	return yarn;
}

static void
yarn_lies_close_but_never_in_itself(void **state)
{
	const double heights[] = {0.5, 0.864, 2};

	(void)state;
	for (size_t h = 0; h < COUNT_OF(heights); h++) {
		const struct tube yarn = yarn_of(1, heights[h], 1);
		const size_t skipped = STITCH_RINGS / 4;
		double least = INFINITY;

		for (size_t i = skipped; i < yarn.count; i++)
			least = fmin(least, least_gap((struct line){yarn.rings + i, 1},
			                              (struct line){yarn.rings, i - skipped}));
		assert_true(least > 0 && least < 0.5 * yarn.rings[0].radius);
		free(yarn.rings);
	}
}

/* The heads of one course pass behind the next, and their legs in front of its feet. */
static void
each_course_is_drawn_through_the_one_below(void **state)
{
	const struct tube yarn = yarn_of(1, 0.864, 1);
	const struct tube_ring *lower = yarn.rings, *upper = lower;
	int front = 0, behind = 0;

	(void)state;
	while (upper->v == lower->v)
		upper++;
	for (size_t i = 0; i < (size_t)WALES * STITCH_RINGS; i++)
		for (size_t j = 0; j < (size_t)WALES * STITCH_RINGS; j++) {
			const struct vec3 a = vec3_sub(lower[i + 1].centre, lower[i].centre),
					  b = vec3_sub(upper[j + 1].centre, upper[j].centre),
					  gap = vec3_sub(upper[j].centre, lower[i].centre);
			const double s = vec3_cross(gap, b).z / vec3_cross(a, b).z,
				     t = vec3_cross(gap, a).z / vec3_cross(a, b).z;

			if (s >= 0 && s < 1 && t >= 0 && t < 1)
				++*(gap.z > 0 ? &front : &behind);
		}
	assert_int_equal(front, 2 * WALES);
	assert_int_equal(behind, 2 * WALES);
	free(yarn.rings);
}

static void
loops_open_as_the_sheet_stretches_and_the_yarn_stays_as_thick(void **state)
{
	const struct tube slack = yarn_of(1, 1, 1), taut = yarn_of(1, 1, 1.5F);

	(void)state;
	for (size_t i = 0; i < slack.count; i++) {
		assert_near(taut.rings[i].centre.x, 1.5 * slack.rings[i].centre.x, 1e-9);
		assert_near(taut.rings[i].radius, slack.rings[i].radius, 0);
	}
	free(slack.rings);
	free(taut.rings);
}

/* The unit square, as triangles of a twentieth, nine twentieths and a half. */
static const float square_points[] = {0, 0, 0, 0.1F, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
static const uint32_t square_faces[] = {0, 1, 4, 1, 2, 4, 2, 3, 4};
static const struct mesh square = {square_points, square_faces, .vertex_count = 5, .face_count = 3};

static void
roots_are_even_by_area_inside_their_box(void **state)
{
	const struct bounds box = {{0, 0.25, -1}, {0.5, 0.75, 1}};
	struct roots roots = {0};
	struct error err = {0};
	int cells[25] = {0};

	(void)state;
	assert_true(roots_strew(&roots, &square, box, 50000, 7, &err));
	assert_int_equal(roots.list.count, 50000);
	assert_near(roots.area, 0.25, 1e-7);
	for (size_t i = 0; i < roots.list.count; i++) {
		const struct vec3 at = root_blend(&roots.list.items[i], &square, square_points, 3);

		assert_true(at.x >= 0 && at.x < 0.5 && at.y >= 0.25 && at.y < 0.75);
		cells[5 * (int)(10 * at.x) + (int)(10 * (at.y - 0.25))]++;
	}
	for (int i = 0; i < 25; i++)
		assert_near(cells[i], 2000, 4 * sqrt(2000));
	list_free(&roots.list);
}

static void
more_roots_keep_those_that_there_were(void **state)
{
	const struct bounds box = {{-1, -1, -1}, {2, 2, 2}};
	struct roots few = {0}, many = {0};
	struct error err = {0};
	size_t kept = 0;

	(void)state;
	assert_true(roots_strew(&few, &square, box, 30, 1, &err));
	assert_true(roots_strew(&many, &square, box, 70, 1, &err));
	for (size_t i = 0; i < few.list.count; i++)
		for (size_t j = 0; j < many.list.count; j++)
			kept += vec3_distance(few.list.items[i].shares,
			                      many.list.items[j].shares) == 0;
	assert_int_equal(kept, 30);
	list_free(&few.list);
	list_free(&many.list);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_tapered_tube_is_the_hull_of_its_two_balls),
		cmocka_unit_test(a_knotted_loop_closes_and_holds_its_section_times_its_length),
		cmocka_unit_test(frames_do_not_twist_along_a_helix),
		cmocka_unit_test(a_rope_does_not_spin_as_it_swings_right_round),
		cmocka_unit_test(each_link_holds_its_neighbours_and_touches_nothing),
		cmocka_unit_test(yarn_lies_close_but_never_in_itself),
		cmocka_unit_test(each_course_is_drawn_through_the_one_below),
		cmocka_unit_test(loops_open_as_the_sheet_stretches_and_the_yarn_stays_as_thick),
		cmocka_unit_test(roots_are_even_by_area_inside_their_box),
		cmocka_unit_test(more_roots_keep_those_that_there_were),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

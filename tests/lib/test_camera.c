/* Projections, the rays that are sent for them, and the camera in a tag. */
#include "support.h"

#include <stdio.h>
#include <string.h>

#include "image/tag_camera.h"
#include "shot/sight.h"

enum { WIDTH = 120, HEIGHT = 80, PROJECTIONS = PROJECTION_CUBE + 1 };

static void
assert_same_vector(struct vec3 actual, struct vec3 expected, double tolerance)
{
	assert_near(vec3_distance(actual, expected), 0, tolerance);
}

static struct eye
random_eye(uint64_t *seed, int projection)
{
	struct eye eye = {.position = random_vector(seed, -10, 10), .projection = projection};

	eye.back = vec3_unit(random_vector(seed, -1, 1), vec3_axis(2));
	eye.up = vec3_across(eye.back, random_vector(seed, -1, 1));
	eye.fov = random_between(seed, 10, 120);
	eye.height = random_between(seed, 1, 9);
	eye.span = random_between(seed, 30, 360);
	eye.shift[0] = random_between(seed, -1, 1);
	eye.shift[1] = random_between(seed, -1, 1);
	return eye;
}

static void
known_points_fall_where_the_manual_says(void **state)
{
	static const struct {
		struct camera camera;
		struct vec3 point;
		struct projected place;
	} cases[] = {
		{{.fov = 90}, {1, 2, -2}, {80, 0, 2}},
		{{.fov = 90, .shift = {0.5, -0.25}}, {2, -1, -4}, {60, 40, 4}},
		{{.projection = PROJECTION_ORTHOGRAPHIC, .height = 4}, {1, -1, -7}, {80, 60, 7}},
		{{.projection = PROJECTION_ORTHOGRAPHIC, .height = 4, .shift = {0.5, 0}},
	         {0, 0, -2},
	         {40, 40, 2}},
		{{.projection = PROJECTION_CYLINDRICAL, .span = 360},
	         {4, 3, 0},
	         {90, 40 - 0.75 * 60 / M_PI, 5}},
		{{.projection = PROJECTION_EQUIRECTANGULAR, .span = 240},
	         {-1, 1, 0},
	         {15, 20, M_SQRT2}},
		{{.projection = PROJECTION_CUBE}, {0, 3, -4}, {60, 45, 5}},
		{{.projection = PROJECTION_CUBE}, {4, 0, 3}, {35, 20, 5}},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct camera camera = cases[i].camera;

		camera.rotation = QUAT_IDENTITY;
		const struct projector projector = projector_make(&camera, WIDTH, HEIGHT);
		const struct projected place = projector_place(&projector, cases[i].point);
		assert_near(place.x, cases[i].place.x, 1e-9);
		assert_near(place.y, cases[i].place.y, 1e-9);
		assert_near(place.depth, cases[i].place.depth, 1e-9);
	}
}

static void
a_point_on_a_sightline_falls_back_on_its_place(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 5000; i++) {
		const struct eye eye = random_eye(&seed, i % PROJECTIONS);
		const struct projector projector = eye_projector(&eye, WIDTH, HEIGHT);
		const double x = random_between(&seed, 0, WIDTH),
			     y = random_between(&seed, 0, HEIGHT),
			     depth = random_between(&seed, 0.1, 50);
		const struct sightline line = projector_sightline(&projector, x, y);
		const struct projected place =
			projector_place(&projector, vec3_step(line.origin, line.step, depth));

		assert_same_vector(vec3(place.x, place.y, place.depth), vec3(x, y, depth), 1e-7);
	}
}

static void
what_is_behind_or_in_the_camera_has_a_finite_place(void **state)
{
	static const struct vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 5}};

	(void)state;
	for (int projection = 0; projection < PROJECTIONS; projection++) {
		const struct camera camera = {{0}, QUAT_IDENTITY, projection, 40, 1, {0}, 360};
		const struct projector projector = projector_make(&camera, WIDTH, HEIGHT);

		for (size_t i = 0; i < COUNT_OF(points); i++) {
			const struct projected place = projector_place(&projector, points[i]);

			assert_true(isfinite(place.x + place.y + place.depth));
		}
	}
}

static struct vec3
lane_of(struct lanes3 v, int lane)
{
	return vec3(v.x[lane], v.y[lane], v.z[lane]);
}

/* The lanes hold a place, one a little to its right, and one a little below. */
static struct sight
take_near(const struct view *view, float x, float y, float step)
{
	struct aim aim = {lanes_of(x), lanes_of(y), lanes_of(0.6f), lanes_of(-0.8f), {0}};
	struct sight sight;

	aim.x[1] += step;
	aim.y[2] += step;
	sight_take(&sight, view, &aim);
	return sight;
}

static void
rays_follow_the_sightlines_and_know_their_neighbours(void **state)
{
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 1000; i++) {
		const struct eye eye = random_eye(&seed, i % PROJECTIONS);
		const struct projector projector = eye_projector(&eye, WIDTH, HEIGHT);
		const struct view view = view_from(&eye, WIDTH, HEIGHT);
		const float x = floorf((float)random_between(&seed, 0, WIDTH)) + 0.5f,
			    y = floorf((float)random_between(&seed, 0, HEIGHT)) + 0.5f;
		const struct sightline line = projector_sightline(&projector, x, y);
		const struct sight sight = take_near(&view, x, y, 0.125f);
		const struct vec3 origin = lane_of(sight.rays.origin, 0),
				  way = lane_of(sight.rays.direction, 0);

		assert_same_vector(origin, line.origin, 1e-5);
		assert_same_vector(way, vec3_unit(line.step, line.step), 3e-6);
		for (int axis = 0; axis < 2; axis++) {
			const struct vec3 turn = vec3_reject(lane_of(sight.turn[axis], 0), way);

			assert_same_vector(vec3_step(origin, lane_of(sight.shift[axis], 0), 0.125),
			                   lane_of(sight.rays.origin, axis + 1), 1e-5);
			assert_same_vector(vec3_step(way, turn, 0.125),
			                   lane_of(sight.rays.direction, axis + 1), 5e-5);
		}
	}
}

static void
rays_from_the_rim_of_a_lens_meet_at_the_focus(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 500; i++) {
		struct eye eye = random_eye(&seed, i % PROJECTIONS);

		eye.aperture = 0.5;
		eye.focus = 3;
		const struct projector projector = eye_projector(&eye, WIDTH, HEIGHT);
		const struct view view = view_from(&eye, WIDTH, HEIGHT);
		const float x = (float)random_between(&seed, 0, WIDTH),
			    y = (float)random_between(&seed, 1, HEIGHT - 1);
		const struct sightline line = projector_sightline(&projector, x, y);
		const struct sight sight = take_near(&view, x, y, 0);
		const struct vec3 origin = lane_of(sight.rays.origin, 0);
		const struct vec3 to_focus = vec3_sub(vec3_step(line.origin, line.step, 3), origin);

		assert_near(vec3_distance(origin, line.origin), 0.25, 1e-5);
		assert_same_vector(lane_of(sight.rays.direction, 0), vec3_unit(to_focus, to_focus),
		                   1e-5);
	}
}

/* As the next program would find it, beside the longest of the usual fields. */
static struct camera
through_a_tag(const struct camera *camera)
{
	struct image_tag tag = {.frame = 16777215,
	                        .left = 16777215,
	                        .fps = {30000, 1001},
	                        .space = "rec2020",
	                        .curve = "linear"};
	struct error err = {0};
	struct camera found;
	char text[TAG_LENGTH];

	image_tag_set_camera(&tag, camera);
	assert_true(image_tag_format(text, &tag, &err));
	tag = image_tag_unknown();
	assert_true(image_tag_parse(&tag, text, &err));
	assert_true(image_tag_camera(&tag, &found, &err));
	return found;
}

static void
a_tag_keeps_enough_of_any_camera_to_reproject(void **state)
{
	uint64_t seed = 4;

	(void)state;
	for (int i = 0; i < 1000; i++) {
		struct eye eye = random_eye(&seed, i % PROJECTIONS);

		eye.position = vec3_scale(eye.position, pow(10, i % 7 - 2));
		const struct projector first = eye_projector(&eye, 3840, 2160);
		const struct camera camera = through_a_tag(&first.camera);
		const struct projector second = projector_make(&camera, 3840, 2160);
		const struct sightline line = projector_sightline(&first, 700, 300);
		const struct projected place =
			projector_place(&second, vec3_step(line.origin, line.step, 2));

		assert_same_vector(vec3(place.x, place.y, place.depth), vec3(700, 300, 2), 0.1);
	}
	const double odd = -1.23456789e-5 / 7;
	const struct camera longest = {{odd, odd, odd},
	                               quat_unit((struct quat){1, odd, odd, odd}),
	                               PROJECTION_ORTHOGRAPHIC,
	                               0,
	                               -odd,
	                               {odd, odd},
	                               0};
	assert_near(through_a_tag(&longest).height / longest.height, 1, 1e-3);
}

static void
a_camera_leaves_the_other_fields_of_a_tag(void **state)
{
	struct image_tag tag = {.others = " x-note=\"a \\\" fov=1\" FOV=9 posed=1 white=0.3,0.3"};
	const struct camera camera = {{1, 2, 3}, {-1, 0, 0, 0}, PROJECTION_CUBE, 40, 1, {1, 1}, 90};
	struct error err = {0};
	struct camera found;

	(void)state;
	image_tag_set_camera(&tag, &camera);
	assert_string_equal(tag.others, " pos=1,2,3 quat=1,0,0,0 projection=cube"
	                                " x-note=\"a \\\" fov=1\" posed=1 white=0.3,0.3");
	image_tag_drop_camera(&tag);
	assert_string_equal(tag.others, " x-note=\"a \\\" fov=1\" posed=1 white=0.3,0.3");
	assert_false(image_tag_camera(&tag, &found, &err));
	assert_false(error_failed(&err));
}

static void
a_faulty_camera_in_a_tag_is_an_error(void **state)
{
	static const char *const cases[][2] = {
		{" pos=1,2", "pos wants 3 numbers"},
		{" quat=1,0,0,0,0", "quat wants 4 numbers"},
		{" fov=wide", "fov wants 1 number,"},
		{" fov=180", "fov=180 is out of range"},
		{" span=0", "span=0 is out of range"},
		{" projection=fisheye", "no projection \"fisheye\""},
		{" projection=orthographic", "needs a height"},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct image_tag tag = {0};
		struct error err = {0};
		struct camera camera;

		snprintf(tag.others, sizeof tag.others, "%s", cases[i][0]);
		assert_false(image_tag_camera(&tag, &camera, &err));
		assert_error(&err, cases[i][1]);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(known_points_fall_where_the_manual_says),
		cmocka_unit_test(a_point_on_a_sightline_falls_back_on_its_place),
		cmocka_unit_test(what_is_behind_or_in_the_camera_has_a_finite_place),
		cmocka_unit_test(rays_follow_the_sightlines_and_know_their_neighbours),
		cmocka_unit_test(rays_from_the_rim_of_a_lens_meet_at_the_focus),
		cmocka_unit_test(a_tag_keeps_enough_of_any_camera_to_reproject),
		cmocka_unit_test(a_camera_leaves_the_other_fields_of_a_tag),
		cmocka_unit_test(a_faulty_camera_in_a_tag_is_an_error),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

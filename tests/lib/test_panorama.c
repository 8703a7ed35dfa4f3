/* Panoramas against the projector that trace uses, and their alignment against known turns. */
#include "support.h"

#include "panorama/bundle.h"
#include "panorama/gaze.h"
#include "panorama/relief.h"

enum { THREADS = 2 };

static const enum projection projections[] = {PROJECTION_PERSPECTIVE, PROJECTION_CYLINDRICAL,
                                              PROJECTION_EQUIRECTANGULAR, PROJECTION_CUBE};

static struct vista
vista_of(enum projection projection, struct vec3 spin, int width, int height)
{
	const struct camera camera = {
		.rotation = quat_from_spin(spin), .projection = projection, .fov = 70, .span = 360};

	return (struct vista){.projector = projector_make(&camera, width, height)};
}

static struct vec3
way_at(const struct vista *vista, int x, int y)
{
	return vec3_unit(projector_sightline(&vista->projector, x + 0.5, y + 0.5).step,
	                 vec3_axis(0));
}

/* Each pixel's colour is its direction, and 2. */
static struct image
compass_for(const struct vista *vista)
{
	struct image image = {0};

	assert_true(image_resize(&image, vista->projector.width, vista->projector.height, 3,
	                         SAMPLE_FLOAT, &(struct error){0}));
	for (int y = 0; y < image.height; y++) {
		float *row = image_row(&image, y);

		for (int x = 0; x < image.width; x++) {
			const struct vec3 way = way_at(vista, x, y);

			*row++ = (float)way.x + 2;
			*row++ = (float)way.y + 2;
			*row++ = (float)way.z + 2;
		}
	}
	return image;
}

static void
check_view(struct atlas *atlas, const struct vista *eye)
{
	const struct gaze_aim aim = {
		.vista = *eye, .width = eye->projector.width, .height = eye->projector.height};
	struct error err = {0};
	struct gaze gaze = {0};
	rgba run[GAZE_RUN];
	int seen = 0;

	assert_true(gaze_plan(&gaze, &aim, atlas, THREADS, &err));
	assert_true(atlas_fill(atlas, gaze.tiles.items, THREADS, &err));
	for (int y = 0; y < aim.height; y++) {
		SIMD_PICK(gaze_draw)(run, &gaze, atlas, 0, y, aim.width);
		for (int x = 0; x < aim.width; x++) {
			const struct vec3 found = vec3(run[x][0] - 2, run[x][1] - 2, run[x][2] - 2);

			if (run[x][RGBA_ALPHA] < 0.9999f)
				continue;
			assert_near(vec3_distance(found, way_at(eye, x, y)), 0, 0.02);
			seen++;
		}
	}
	assert_true(seen > aim.width * aim.height / 20);
	gaze_free(&gaze);
}

static void
every_projection_shows_every_other_in_the_right_direction(void **state)
{
	(void)state;
	for (size_t i = 0; i < COUNT_OF(projections); i++) {
		const struct vista source = vista_of(projections[i], vec3(0.1, 0.3, 0), 303, 202);
		struct image image = compass_for(&source);
		struct atlas atlas = {0};

		assert_true(atlas_set(&atlas, &image, &source, &(struct error){0}));
		for (size_t j = 0; j < COUNT_OF(projections); j++) {
			const struct vista eye =
				vista_of(projections[j], vec3(0.3, -0.2, 0.4), 105, 70);

			check_view(&atlas, &eye);
		}
		atlas_free(&atlas);
		image_free(&image);
	}
}

static void
a_vista_comes_back_from_its_tag(void **state)
{
	struct vista vista = vista_of(PROJECTION_CYLINDRICAL, vec3(0, 0, 0), 400, 80), read;
	struct image image = {.width = 400, .height = 80, .tag = image_tag_unknown()};

	(void)state;
	vista.heading = 10;
	vista_write(&vista, &image.tag);
	vista.heading = -90;
	vista.horizon = 20;
	vista_write(&vista, &image.tag);
	assert_true(
		vista_read(&read, &image, (struct vista_hints){.name = -1}, &(struct error){0}));
	assert_true(vista_equal(&read, &vista));
	assert_near(read.heading, -90, 1e-4);
}

static void
the_relief_of_a_sphere_has_its_closed_form(void **state)
{
	enum { WIDTH = 192, HEIGHT = 128, COUNT = WIDTH * HEIGHT, RADIUS = 3 };
	static float depths[COUNT + RELIEF_SPARE], relief[COUNT + RELIEF_SPARE];
	const struct vista map = vista_of(PROJECTION_CUBE, vec3(0, 1, 0), WIDTH, HEIGHT);
	const struct vec3 place = vec3(0.5, -0.3, 0.8);

	(void)state;
	for (int i = 0; i < COUNT; i++)
		depths[i] = RADIUS;
	for (size_t i = 0; i < COUNT_OF(projections); i++) {
		struct vista eye = vista_of(projections[i], vec3(0.2, 0, 0.1), WIDTH, HEIGHT);

		eye.projector.camera.position = place;
		SIMD_PICK(relief_cast)(relief, &eye, &map, depths);
		for (int y = 0; y < HEIGHT; y++)
			relief_fill_row(relief + (ptrdiff_t)y * WIDTH, WIDTH);
		for (int j = 0; j < COUNT; j++) {
			const double along = vec3_dot(place, way_at(&eye, j % WIDTH, j / WIDTH));
			const double room = RADIUS * RADIUS - vec3_dot(place, place);

			assert_near(relief[j] * (sqrt(along * along + room) - along), 1, 0.03);
		}
	}
}

/* One tie in ten is of something that has moved. */
static struct link
link_of(const struct lens *lens, const struct quat *turns, int from, int to, uint64_t *random)
{
	struct link link = {.from = from, .to = to};

	while (link.ties.count < 60) {
		const struct spot spot = {random_between(random, -200, 200),
		                          random_between(random, -150, 150)};
		struct tie tie = {spot, lens_carry(lens, lens_turn(turns[from], turns[to]), spot),
		                  1};

		tie.to.x += link.ties.count % 10 ? 0 : 15;
		if (fabs(tie.to.x) < 200 && fabs(tie.to.y) < 150)
			assert_true(list_push(&link.ties, tie, &(struct error){0}));
	}
	return link;
}

static void
a_bundle_finds_the_lens_and_the_turns_despite_strays(void **state)
{
	enum { COUNT = 12 };
	const struct lens truth = {.focal = 400, .distortion = -0.05, .corner = 250 * 250};
	struct lens lens = {.focal = 430, .corner = truth.corner};
	struct quat turns[COUNT], found[COUNT];
	struct link links[COUNT];
	uint64_t random = 1;

	(void)state;
	for (int i = 0; i < COUNT; i++) {
		found[i] = quat_about(vec3_axis(1), 360.0 * i / COUNT);
		turns[i] = quat_mul(found[i],
		                    quat_from_spin(vec3(0.05 * sin(i), 0, 0.03 * sin(2 * i))));
	}
	for (int i = 0; i < COUNT; i++)
		links[i] = link_of(&truth, turns, i, (i + 1) % COUNT, &random);
	assert_true(
		bundle_adjust(&(struct bundle){found, COUNT, &lens, {.focal = 430}, links, COUNT},
	                      30, &(struct error){0}));
	assert_near(lens.focal, truth.focal, 0.05);
	assert_near(lens.distortion, truth.distortion, 0.001);
	for (int i = 0; i < COUNT; i++) {
		assert_near(vec3_length(quat_spin(quat_mul(found[i], quat_inverse(turns[i])))), 0,
		            1e-4);
		list_free(&links[i].ties);
	}
}

int
main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_projection_shows_every_other_in_the_right_direction),
		cmocka_unit_test(a_vista_comes_back_from_its_tag),
		cmocka_unit_test(the_relief_of_a_sphere_has_its_closed_form),
		cmocka_unit_test(a_bundle_finds_the_lens_and_the_turns_despite_strays),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

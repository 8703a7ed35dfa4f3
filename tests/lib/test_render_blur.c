/* Depth of field and motion blur, against closed forms. */
#include "test_render_clip.h"

/* A unit of length is ten pixels. */
#define FLAT_EYE "camera eye pos=0,0,5 projection=orthographic height=8"
#define SQUARE "vertices=-.3,-.3,0,.3,-.3,0,.3,.3,0,-.3,.3,0 faces=0,1,2,0,2,3"

/* The moments of a picture's light, in pixels right of and above its middle. */
struct spread {
	double sum, mean[2], variance[2];
};

static struct spread
spread_of(const struct image *picture)
{
	const float *pixel = picture->samples;
	struct spread spread = {0};

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++, pixel += picture->channels) {
			const double place[] = {x + 0.5 - SIDE / 2.0, SIDE / 2.0 - y - 0.5};

			spread.sum += *pixel;
			for (int i = 0; i < 2; i++) {
				spread.mean[i] += *pixel * place[i];
				spread.variance[i] += *pixel * place[i] * place[i];
			}
		}
	for (int i = 0; i < 2; i++) {
		spread.mean[i] /= spread.sum;
		spread.variance[i] =
			spread.variance[i] / spread.sum - spread.mean[i] * spread.mean[i];
	}
	return spread;
}

static struct renderer_params
sampled(enum render_mode mode, int samples)
{
	struct renderer_params params = square_params();

	params.mode = mode;
	params.samples = samples;
	params.bounces = 0;
	return params;
}

static struct spread
spread_through(const char *lens, double depth)
{
	struct film film;

	clip_start(&film, sampled(RENDER_PATH, 128),
	           GLOW "node mark pos=0,0,-4\ncamera eye fov=90 %s\n"
	                "box card size=%g,%g,0 pos=0,0,%g material=glow\n",
	           lens, depth / 5, depth / 5, -depth);
	const struct spread spread = spread_of(&film.renderer.picture);
	film_close(&film);
	return spread;
}

/* A disc of diameter d adds d² / 16 to the variance along any line. */
static void
the_circle_of_confusion_is_that_of_a_thin_lens(void **state)
{
	static const struct {
		const char *lens;
		double depth, focus;
	} cases[] = {
		{"aperture=2 focus=4", 2, 4},
		{"aperture=2 focus=4", 4, 4},
		{"aperture=2 look=0,0,-4", 16, 4},
		{"aperture=2 watch=mark", 3, 4},
		{"aperture=2", 7, 7},
	};
	const struct spread sharp = spread_through("", 1);

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct spread blurred = spread_through(cases[i].lens, cases[i].depth);
		const double diameter =
			2 * fabs(1 / cases[i].focus - 1 / cases[i].depth) * SIDE / 2;

		assert_near(blurred.sum / sharp.sum, 1, 0.03);
		for (int axis = 0; axis < 2; axis++)
			assert_near(blurred.variance[axis] - sharp.variance[axis],
			            diameter * diameter / 16, 0.2 + 0.001 * diameter * diameter);
	}
}

/* A streak of length s adds s² / 12, less a little for its steps. */
static void
a_streak_is_as_long_as_the_way_gone_while_the_shutter_is_open(void **state)
{
	static const char *const moves[] = {
		"set card pos=3,0,0",
		"set root pos=3,0,0",
		"set eye pos=-3,0,5",
		"set eye shift=-0.6,0",
		"set card vertices=2.7,-.3,0,3.3,-.3,0,3.3,.3,0,2.7,.3,0",
		"set card parent=other",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(moves); i++) {
		struct film film;

		clip_start(&film, sampled(i % 2 ? RENDER_PATH : RENDER_DIRECT, 32),
		           GLOW FLAT_EYE " shutter=0.75\nnode root\nnode other pos=3,0,0\n"
		                         "mesh card parent=root material=glow " SQUARE "\n" THEN
		                         "%s\nend\n",
		           moves[i]);
		const struct spread sharp = spread_of(&film.renderer.picture);
		clip_step(&film);
		const struct spread blurred = spread_of(&film.renderer.picture);

		assert_in_range(film.renderer.moment_count, 15, 16);
		assert_near(blurred.sum / sharp.sum, 1, 0.02);
		assert_near(blurred.mean[0], 30 - 22.5 / 2, 0.15);
		assert_near(sqrt(12 * (blurred.variance[0] - sharp.variance[0])), 22.5, 0.4);
		assert_near(blurred.variance[1], sharp.variance[1], 0.1);
		film_close(&film);
	}
}

static void
a_limb_swings_in_an_arc_and_keeps_its_size(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, sampled(RENDER_DIRECT, 32),
	           GLOW FLAT_EYE " shutter=1\nnode shoulder\n"
	                         "mesh hand parent=shoulder pos=3,0,0 material=glow " SQUARE
	                         "\n" THEN "set shoulder rot=0,0,90\nend\n");
	clip_step(&film);
	const struct spread arc = spread_of(&film.renderer.picture);
	assert_near(arc.sum, 36, 1);
	assert_near(arc.mean[0], 30 * 2 / M_PI, 0.3);
	assert_near(arc.mean[1], 30 * 2 / M_PI, 0.3);
	film_close(&film);
}

static void
a_ball_grows_steadily(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, sampled(RENDER_DIRECT, 32),
	           GLOW FLAT_EYE " shutter=1\nsphere ball material=glow\n" THEN
	                         "set ball radius=3\nend\n");
	clip_step(&film);
	assert_near(spread_of(&film.renderer.picture).sum, M_PI * (30 * 30 * 30 - 1000) / 60, 10);
	film_close(&film);
}

static void
what_rides_with_the_camera_stays_sharp(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, sampled(RENDER_DIRECT, 16),
	           GLOW "node car\ncamera eye parent=car pos=4,0,5 shutter=1\n"
	                "box dial parent=car pos=4.5,0,0 material=glow\n" THEN
	                "set car rot=0,80,0 pos=100,0,0\nend\n");
	const struct spread first = spread_of(&film.renderer.picture);
	clip_step(&film);
	const struct spread second = spread_of(&film.renderer.picture);
	assert_true(film.renderer.moment_count > 16);
	assert_near(second.mean[0], first.mean[0], 0.01);
	assert_near(second.variance[0], first.variance[0], 0.1);
	film_close(&film);
}

static void
a_moving_lamp_is_blurred_too(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, sampled(RENDER_DIRECT, 8),
	           WHITE_FLOOR FROM_ABOVE "set eye shutter=1\n"
	                                  "light beam type=spot pos=-0.4,1,0 cone=30\n" THEN
	                                  "set beam pos=0.4,1,0\nend\n");
	assert_near(spread_of(&film.renderer.picture).mean[0], -16, 0.1);
	clip_step(&film);
	assert_near(spread_of(&film.renderer.picture).mean[0], 0, 0.1);
	film_close(&film);
}

static void
nothing_blurs_that_cannot_be_followed(void **state)
{
	static const char *const frames[] = {
		"frame 1 cut=1\nset card pos=3,0,0",
		"frame 1\ndrop card\nmesh card pos=3,0,0 material=glow " SQUARE,
		"frame 1\nset card visible=0\nset twin visible=1 pos=3,0,0",
		"frame 1\nset card vertices=2.7,-.3,0,3.3,-.3,0,3.3,.3,0,2.7,.3,0,0,0,0",
		"frame 1\nset card vertices=2.7,-.3,0,3.3,-.3,0,2.7,.3,0,3.3,.3,0 "
		"faces=0,1,2,1,2,3",
		"frame 1\nset eye visible=0",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(frames); i++) {
		struct film film;

		clip_start(&film, sampled(RENDER_DIRECT, 4),
		           GLOW FLAT_EYE " shutter=1\nmesh card material=glow " SQUARE "\n"
		                         "box twin size=0.6 visible=0 material=glow\n"
		                         "camera next pos=-3,0,5 projection=orthographic height=8 "
		                         "shutter=1\nframe 0\nend\n%s\nend\n",
		           frames[i]);
		clip_step(&film);
		assert_int_equal(film.renderer.moment_count, 1);
		assert_near(spread_of(&film.renderer.picture).mean[0], 30, 0.01);
		film_close(&film);
	}
}

static void
an_instant_rebuilds_only_what_moves(void **state)
{
	static const struct ray_tally work[] = {{0, 4}, {4, 2 + 8}, {1, 2}, {0, 0}};
	struct film film;

	(void)state;
	clip_start(&film, sampled(RENDER_FLAT, 4),
	           FLAT_EYE " shutter=1\n"
	                    "lathe vase points=1,0,1,1\ninstance twin of=vase pos=2,0,0\n"
	                    "lathe still points=0,0,1,1\nlathe table points=0,0,2,0\n" THEN
	                    "set twin pos=-2,0,0\nend\nframe 2\nset twin pos=-3,0,0\nend\n"
	                    "frame 3\nset vase points=1,0,1,2\nend\n"
	                    "frame 4\nend\nframe 5\nend\n");
	clip_step(&film);
	for (size_t i = 0; i < COUNT_OF(work); i++) {
		const struct ray_tally before = ray_world_tally(film.renderer.shot.world);

		clip_step(&film);
		const struct ray_tally after = ray_world_tally(film.renderer.shot.world);
		assert_int_equal(after.meshes - before.meshes, work[i].meshes);
		assert_int_equal(after.items - before.items, work[i].items);
	}
	film_close(&film);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_circle_of_confusion_is_that_of_a_thin_lens),
		cmocka_unit_test(a_streak_is_as_long_as_the_way_gone_while_the_shutter_is_open),
		cmocka_unit_test(a_limb_swings_in_an_arc_and_keeps_its_size),
		cmocka_unit_test(a_ball_grows_steadily),
		cmocka_unit_test(what_rides_with_the_camera_stays_sharp),
		cmocka_unit_test(a_moving_lamp_is_blurred_too),
		cmocka_unit_test(nothing_blurs_that_cannot_be_followed),
		cmocka_unit_test(an_instant_rebuilds_only_what_moves),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

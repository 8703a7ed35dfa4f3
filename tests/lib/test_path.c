/* Path-traced pictures, against closed forms. */
#include "test_render.h"

/* Sees just the origin. */
#define SPOT_METER "camera eye pos=0,0.01,0 rot=-90,0,0 fov=1\n"

/* Sees the middle of a unit ball. */
#define FURNACE "camera eye pos=0,0,4 fov=20\nlight sky type=sky\n"

static struct renderer_params
path_params(int samples, int bounces)
{
	struct renderer_params params = renderer_defaults();

	params.mode = RENDER_PATH;
	params.width = params.height = 16;
	params.samples = samples;
	params.bounces = bounces;
	return params;
}

/* The mean of the red channel. */
static double
meter(struct renderer_params params, const char *text)
{
	struct film film;
	double sum = 0;

	film_open_with(&film, text, &params);
	const struct image *picture = film_advance(&film);
	for (size_t i = 0; i < image_sample_count(picture); i += 3)
		sum += image_sample(picture, i);
	film_close(&film);
	return sum / (params.width * params.height);
}

static void
white_things_vanish_in_a_furnace(void **state)
{
	static const char *const finishes[] = {"specular=0",
	                                       "roughness=0.3",
	                                       "metallic=1 roughness=1",
	                                       "metallic=1 roughness=0",
	                                       "transmission=1 roughness=0",
	                                       "transmission=1 roughness=0.5",
	                                       "transmission=1 roughness=0.1 dispersion=3",
	                                       "opacity=0.4 specular=0"};
	char text[512];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(finishes); i++) {
		snprintf(text, sizeof text,
		         FURNACE "material m color=1 %s\nsphere a material=m\nbox b pos=1.2,0,1.2 "
		                 "material=m\n",
		         finishes[i]);
		assert_near(meter(path_params(32, 200), text), 1, 0.01);
	}
}

/* Walls that give off 1 and send back a half: each bounce adds the next term of the series. */
static void
a_glowing_room_sums_a_geometric_series(void **state)
{
	static const char room[] = "camera eye\nmaterial m color=0.5 specular=0 emit=1\nbox walls "
				   "size=2,3,4 material=m\n";

	(void)state;
	assert_near(meter(path_params(32, 0), room), 1.5, 0.005);
	assert_near(meter(path_params(32, 1), room), 1.75, 0.005);
	assert_near(meter(path_params(32, 40), room), 2, 0.008);
}

static void
each_lamp_shows_its_color_at_one_metre(void **state)
{
	static const char *const lamps[] = {"dir=0,-1,0 softness=0",
	                                    "dir=0,-1,0 softness=50",
	                                    "pos=0,1,0 softness=0",
	                                    "pos=0,1,0 softness=40",
	                                    "pos=0,1,0 dir=0,-1,0",
	                                    "pos=0,2,0 power=4",
	                                    "pos=0,1,0 size=0.01",
	                                    "pos=0,1,0 size=5,0.7",
	                                    ("pos=0,1,0 power=0.25\nlight b pos=0,1,0 size=1 "
	                                     "color=0.15\nlight c dir=-1,-1,0 color=0.4243")};
	char text[512];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(lamps); i++) {
		snprintf(text, sizeof text, SPOT_METER WHITE_FLOOR "light a color=0.6 %s\n",
		         lamps[i]);
		assert_near(meter(path_params(16, 0), text), 0.6, 0.003);
	}
	assert_near(meter(path_params(16, 0),
	                  SPOT_METER WHITE_FLOOR "light a pos=0,1,0 size=1 dir=0,1,0"),
	            0, 0);
}

/* The form factors of a sphere, and of a square, right overhead. */
static void
glowing_shapes_light_a_floor_by_their_form_factors(void **state)
{
	const double square = 4 / M_PI / sqrt(5) * atan(1 / sqrt(5));

	(void)state;
	assert_near(meter(path_params(64, 0),
	                  SPOT_METER WHITE_FLOOR GLOW "sphere s pos=0,2,0 material=glow"),
	            0.25, 0.003);
	assert_near(meter(path_params(64, 0), SPOT_METER WHITE_FLOOR GLOW
	                  "mesh m pos=0,1,0 scale=-0.5,1,0.5 material=glow faces=0,1,2,0,0,0,2,3,0 "
	                  "vertices=-1,0,-1,1,0,-1,1,0,1,-1,0,1"),
	            square, 0.001);
	assert_near(meter(path_params(64, 0), SPOT_METER WHITE_FLOOR GLOW
	                  "set glow opacity=0.3\nbox b pos=0,1,0 size=1,0.001,1 material=glow"),
	            (0.3 + 0.3 * 0.7) * square, 0.003);
	assert_near(meter(path_params(16, 0),
	                  SPOT_METER WHITE_FLOOR GLOW "plane p pos=0,2,0 material=glow"),
	            1, 0.001);
}

static void
a_mirror_shows_a_lamp_at_its_radiance(void **state)
{
	(void)state;
	assert_near(meter(path_params(16, 1),
	                  SPOT_METER "material m color=0.5 metallic=1 roughness=0\nplane p "
	                             "material=m\nlight sun softness=30"),
	            0.5 / 0.25, 0.005);
}

/* Light bounces to and fro between the faces: (1 - R) / (1 + R) gets through. */
static void
a_pane_passes_what_stokes_says(void **state)
{
	(void)state;
	assert_near(meter(path_params(64, 20),
	                  "camera eye pos=0,1,0 rot=-90,0,0 fov=1\n" GLOW
	                  "material glass color=1 transmission=1 roughness=0 ior=2\nbox pane "
	                  "size=1,0.1,1 material=glass\nplane p pos=0,-1,0 material=glow"),
	            0.8, 0.006);
}

/* A panorama of 16 by 8, dim but for one texel. Its irradiance is summed from the same blend. */
static void
a_panorama_lights_a_floor_by_its_integral(void **state)
{
	struct buffer scene = {0};
	char picture[512] = "P2 16 8 255";
	double truth = 0;

	(void)state;
	for (int i = 0; i < 16 * 8; i++)
		strcat(picture, i == 16 + 5 ? " 255" : " 0");
	buffer_add_text(&scene, SPOT_METER WHITE_FLOOR
	                "light sky texture=t power=10 turn=70\ntexture t data=");
	for (const char *letter = picture; *letter; letter++)
		buffer_print(&scene, "%d,", *letter);
	buffer_add_text(&scene, "10\n");
	for (int i = 0; i < 1000; i++) {
		const double offset = (i + 0.5) / 500 - 1, angle = (1.5 + offset) * M_PI / 8;

		truth += 10 * (1 - fabs(offset)) * cos(angle) * sin(angle) * (M_PI / 8 / 500) *
		         (2 * M_PI / 16) / M_PI;
	}
	assert_near(meter(path_params(16, 0), buffer_text(&scene)), truth, 0.005 * truth);
	buffer_free(&scene);
}

static void
clamping_spares_direct_light(void **state)
{
	static const char room[] =
		"camera eye\nmaterial m color=0.5 specular=0 emit=1\nbox walls material=m\n";
	struct renderer_params params = path_params(32, 3);

	(void)state;
	params.clamp = 1e-3;
	assert_near(meter(params, room), 1.5, 0.012);
}

static double
difference(const struct renderer_params *a, const struct renderer_params *b, const char *text)
{
	struct film first, second;
	double sum = 0;

	film_open_with(&first, text, a);
	film_open_with(&second, text, b);
	const struct image *one = film_advance(&first), *other = film_advance(&second);
	for (size_t i = 0; i < image_sample_count(one); i++)
		sum += pow(sqrt(image_sample(one, i)) - sqrt(image_sample(other, i)), 2);
	sum /= (double)image_sample_count(one);
	film_close(&first);
	film_close(&second);
	return sqrt(sum / 2);
}

static void
adaptive_sampling_reaches_the_noise_asked_for(void **state)
{
	(void)state;
	for (int step = 1; step <= 2; step++) {
		struct renderer_params a = path_params(0, 2), b;

		a.noise = 0.012 / step;
		b = a;
		b.seed = 1;
		const double noise = difference(&a, &b, "node root\n" EVERY_SHAPE);
		assert_true(noise < a.noise && noise > a.noise / 3);
	}
}

static void
a_catcher_keeps_only_the_share_of_light_that_it_lost(void **state)
{
	(void)state;
	for (enum render_mode mode = RENDER_DIRECT; mode <= RENDER_PATH; mode++) {
		struct renderer_params params = path_params(16, 0);
		struct film film;

		params.mode = mode;
		params.alpha = params.planes_catch = true;
		film_open_with(&film,
		               "camera eye pos=0,1,0 rot=-90,0,0 projection=orthographic height=2\n"
		               "material tiles checker=0.3 specular=0\nplane floor material=tiles\n"
		               "material red color=0 specular=0\nbox roof size=1,0.1,1 "
		               "pos=-0.5,2,-0.5 material=red\n"
		               "material blue color=0,0,0.5 specular=0\nbox tile "
		               "size=0.4375,0.001,0.5 pos=0.71875,0,0.75 material=blue\n"
		               "light high softness=0 power=0.6\nlight low softness=0 power=0.8 "
		               "dir=-1.7320508,-1,0\n",
		               &params);
		const float(*pixels)[16][4] = film_advance(&film)->samples;

		assert_near(pixels[3][3][3], 0.6, 0.07);
		assert_near(pixels[3][3][0], 0, 0);
		assert_near(pixels[3][12][3], 0, 1e-5);
		assert_near(pixels[14][13][3], 1, 1e-5);
		assert_near(pixels[14][15][3], 0.5, 0.01);
		assert_near(pixels[14][15][2], 0.5, 0.1);
		film_close(&film);
	}
}

static void
a_glow_casts_no_shadow_of_its_own_on_a_catcher(void **state)
{
	struct renderer_params params = renderer_defaults();
	struct film film;
	double alpha = 0;

	(void)state;
	params.width = params.height = 64;
	params.alpha = params.planes_catch = true;
	film_open_with(&film,
	               "camera eye pos=0,1,5 look=0,0,1.5 fov=15\nplane floor\n" GLOW
	               "sphere ball radius=0.3 pos=-1,0.6,0 material=glow\nbox post size=0.1,1,0.1 "
	               "pos=-0.2,0.5,-0.4\n",
	               &params);
	const struct image *picture = film_advance(&film);
	for (size_t pixel = (size_t)24 * 64; pixel < (size_t)64 * 64; pixel++)
		alpha += image_sample(picture, 4 * pixel + 3);
	assert_near(alpha, 0, 0.01);
	film_close(&film);
}

/* The sun's caustic under the water is all specks. */
static void
the_denoiser_gives_no_specks_to_a_clean_surface(void **state)
{
	struct renderer_params params = path_params(16, 8);
	struct film film;

	(void)state;
	params.width = params.height = 48;
	params.denoise = true;
	film_open_with(&film,
	               FROM_ABOVE WHITE_FLOOR
	               "light sun\nmaterial water color=1 transmission=1 roughness=0 ior=1.33\n"
	               "plane pond pos=0,0.1,0 material=water\nbox raft size=0.4 material=white\n",
	               &params);
	assert_near(image_sample(film_advance(&film), 3 * (24 * 48 + 24)), 1, 0.09);
	film_close(&film);
}

static void
a_face_that_lies_in_a_plane_is_never_met(void **state)
{
	(void)state;
	assert_near(meter(path_params(16, 0),
	                  "camera eye pos=0.3,1.7,2.9 look=0,0.1,0 fov=5\n" GLOW
	                  "material black color=0 specular=0\n"
	                  "plane floor pos=0,0.1,0 material=glow\nbox pit size=3,1,3 pos=0,-0.4,0 "
	                  "rot=0,20,0 material=black\n"),
	            1, 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(white_things_vanish_in_a_furnace),
		cmocka_unit_test(a_glowing_room_sums_a_geometric_series),
		cmocka_unit_test(each_lamp_shows_its_color_at_one_metre),
		cmocka_unit_test(glowing_shapes_light_a_floor_by_their_form_factors),
		cmocka_unit_test(a_mirror_shows_a_lamp_at_its_radiance),
		cmocka_unit_test(a_pane_passes_what_stokes_says),
		cmocka_unit_test(a_panorama_lights_a_floor_by_its_integral),
		cmocka_unit_test(clamping_spares_direct_light),
		cmocka_unit_test(adaptive_sampling_reaches_the_noise_asked_for),
		cmocka_unit_test(a_catcher_keeps_only_the_share_of_light_that_it_lost),
		cmocka_unit_test(a_glow_casts_no_shadow_of_its_own_on_a_catcher),
		cmocka_unit_test(the_denoiser_gives_no_specks_to_a_clean_surface),
		cmocka_unit_test(a_face_that_lies_in_a_plane_is_never_met),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Mirrors, glass, areas, glows and panoramas in the direct mode, against closed forms. */
#include "test_render.h"

#include "stream/base64.h"

#define DARK "light dark type=sky color=0\n"
#define MIRROR "material mirror color=1 metallic=1 roughness=0\n"
#define GLASS "material glass color=1 transmission=1 roughness=0\n"

static double
middle_of(const struct picture *picture, int channel)
{
	return picture->pixels[SIDE / 2][SIDE / 2][channel];
}

static double
largest_difference(const struct picture *a, const struct picture *b)
{
	double most = 0;

	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			for (int channel = 0; channel < 3; channel++)
				most = fmax(most, fabsf(a->pixels[y][x][channel] -
				                        b->pixels[y][x][channel]));
	return most;
}

/* Texture, shadows, contact shading and smooth edges must all survive the reflection. */
static void
a_mirror_shows_what_a_camera_behind_it_would(void **state)
{
	const char *const set =
		"material tiles checker=0.5 specular=0\nplane floor material=tiles\n"
		"sphere ball radius=0.4 pos=0.2,0.4,0\nbox crate size=0.4 pos=-0.6,0.2,0 "
		"rot=0,30,0\n"
		"light sun dir=1,-2,0 softness=4\nlight sky type=sky reach=0.8\n";
	const struct picture behind = draw(0, "%scamera eye pos=0,2,4 look=0,0,0 fov=25\n", set);
	const struct picture mirrored = draw(0,
	                                     "%s" MIRROR "camera eye pos=0,2,2 look=0,0,6 fov=25\n"
	                                     "box wall size=2,1.2,0 pos=0,1.5,3 material=mirror\n",
	                                     set);
	struct picture flipped;

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			memcpy(flipped.pixels[y][x], mirrored.pixels[y][SIDE - 1 - x],
			       sizeof(float[3]));
	assert_near(mean_difference(&behind, &flipped), 0, 0.006);
	assert_near(largest_difference(&behind, &flipped), 0, 0.25);
}

/* The light that bounces between the faces sums to 2R / (1 + R) on the near side. */
static void
a_slab_met_squarely_divides_light_as_fresnel_says(void **state)
{
	static const double iors[] = {1, 1.5, 2.4};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(iors); i++) {
		const double single = pow((iors[i] - 1) / (iors[i] + 1), 2);
		const struct picture picture = draw(
			0,
			"camera eye pos=0,1,0 rot=-90,0,0 fov=1\n" GLASS
			"set glass ior=%g color=1,1,0.5\nbox slab size=9,0.2,9 material=glass\n"
			"light sky type=sky color=1,0,0 horizon=0 ground=0,1,1\n",
			iors[i]);

		assert_near(middle_of(&picture, 0), 2 * single / (1 + single), 1e-3);
		assert_near(middle_of(&picture, 1), (1 - single) / (1 + single), 1e-3);
		assert_near(middle_of(&picture, 2), (1 - single) / (1 + single) / 4, 1e-3);
	}
}

/* Where, across the picture, a glow that fills the left side ends. */
static double
edge_of(const struct picture *picture, int channel)
{
	double sum = 0;

	for (int x = 0; x < SIDE; x++)
		sum += picture->pixels[SIDE / 2][x][channel] /
		       picture->pixels[SIDE / 2][0][channel];
	return 2 * sum / SIDE - 1;
}

/* A slab one unit thick, turned by 45 degrees, in front of an edge on the camera's axis. */
static struct picture
draw_through_slab(const char *keys)
{
	return draw(0,
	            "camera eye pos=0,0,100 fov=%.9g\n" DARK GLOW GLASS "set glass %s\n"
	            "box slab size=9,9,1 rot=0,45,0 material=glass\n"
	            "box card size=1,1,0 pos=-0.5,0,-9 material=glow\nset card scale=1.5 "
	            "pos=-0.75,0,-9\n",
	            2 * atan(0.5 / 109) * 180 / M_PI, keys);
}

static double
slab_shift(double ior)
{
	const double inside = asin(M_SQRT1_2 / ior);

	return sin(M_PI / 4 - inside) / cos(inside);
}

static void
a_slab_shifts_the_view_by_snells_law_and_blue_most(void **state)
{
	const struct picture plain = draw_through_slab("ior=1.5");
	const struct picture parted = draw_through_slab("ior=1.5 dispersion=5");
	static const double wavelengths[] = {615, 540, 465};

	(void)state;
	assert_near(fabs(edge_of(&plain, 0)) / 2, slab_shift(1.5), 0.006);
	for (int i = 0; i < 3; i++) {
		const double ior = 1.5 + 0.5 * 5 / 20 * (523655 / pow(wavelengths[i], 2) - 1.5168);

		assert_near(fabs(edge_of(&parted, i)) / 2, slab_shift(ior), 0.008);
	}
}

/* From under water, the whole sky lies within the critical angle, and the rest is a mirror. */
static void
beyond_the_critical_angle_all_is_reflected(void **state)
{
	const struct picture picture = draw(
		0, "camera eye pos=0,-1,0 rot=90,0,0 fov=90\n" GLASS "plane water material=glass\n"
		   "light sky type=sky color=1,0,0 horizon=1,0,0 ground=0,1,0\n" GLOW
		   "plane bed pos=0,-2,0 material=glow\nset glow emit=0,0,1\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const double angle = atan(hypot(place_of(x), place_of(y)));
			const float *pixel = picture.pixels[y][x];

			assert_near(pixel[0] + pixel[2], 1, 1e-3);
			if (angle > asin(1 / 1.5) + 0.02)
				assert_near(pixel[2], 1, 1e-4);
			else if (angle < 0.3)
				assert_near(pixel[2], 0.04, 0.002);
		}
}

static void
nothing_clear_or_shiny_shows_in_a_furnace(void **state)
{
	static const char *const materials[] = {
		"metallic=1 roughness=0",       "metallic=1 roughness=0.3",
		"metallic=1 roughness=0.52",    "transmission=1 roughness=0 dispersion=2",
		"transmission=1 roughness=0.3", "transmission=0.5 metallic=0.3 roughness=0.1",
		"opacity=0.4 roughness=0"};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(materials); i++) {
		const struct picture picture =
			draw(0,
		             "light sky type=sky reach=0\nmaterial m color=1 %s\n"
		             "camera eye pos=0,0,9\nsphere ball radius=1 material=m\n",
		             materials[i]);
		const struct picture empty = draw(0, "light sky type=sky\n");

		assert_near(largest_difference(&picture, &empty), 0, 0.01);
	}
}

static void
veils_blend_and_dim_the_light_by_their_opacity(void **state)
{
	const struct picture picture =
		draw(0, FROM_ABOVE WHITE_FLOOR "light sun\n"
	                                       "material veil color=1,0,0 specular=0 opacity=0.25\n"
	                                       "plane low pos=0,0.5,0 material=veil\n"
	                                       "plane high pos=0,2,0 material=veil\n");

	(void)state;
	assert_near(middle_of(&picture, 0), 0.25 * 0.75 + 0.75 * 0.75 * 0.75, 1e-4);
	assert_near(middle_of(&picture, 1), 0.75 * 0.75 * 0.75, 1e-4);
}

/* A white metal under a sun straight above is seen by an eye that the lobe may be summed over. */
static void
phongs_highlight_is_a_power_of_the_cosine_and_keeps_its_energy(void **state)
{
	const struct picture picture =
		draw(0, FROM_ABOVE "material m color=1 metallic=1 shininess=30\n"
	                           "plane floor material=m\nlight sun softness=0\n");
	double energy = 0;

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const double cosine = 1 / vec3_length(vec3(place_of(x), place_of(y), 1));

			assert_near(picture.pixels[y][x][0], 16 * pow(cosine, 30), 0.01);
			energy +=
				picture.pixels[y][x][0] * pow(cosine, 4) * 4 / (M_PI * SIDE * SIDE);
		}
	assert_near(energy, 1, 0.005);
}

/* By brute force: the share of a floor's light that comes from the part of a rectangle above it. */
static double
form_factor(struct vec3 at, struct vec3 middle, struct vec3 first, struct vec3 second)
{
	enum { STEPS = 60 };
	const struct vec3 area = vec3_scale(vec3_cross(first, second), 1.0 / (STEPS * STEPS));
	double sum = 0;

	for (int i = 0; i < STEPS; i++)
		for (int j = 0; j < STEPS; j++) {
			const struct vec3 way = vec3_step(
				vec3_step(vec3_sub(middle, at), first, (i + 0.5) / STEPS - 0.5),
				second, (j + 0.5) / STEPS - 0.5);

			sum += fmax(way.y, 0) * fabs(vec3_dot(way, area)) /
			       pow(vec3_length(way), 4);
		}
	return sum / M_PI;
}

static void
a_rectangle_lights_by_its_form_factor(void **state)
{
	const struct vec3 across = {0, 0, 2}, upright = {0, 1, 0};
	const double unit = form_factor(vec3(0, 0, 0), upright, across, vec3(1, 0, 0));
	const struct picture sunk = draw(0, FROM_ABOVE WHITE_FLOOR
	                                 "light l type=area size=2,1 pos=1.5,0.25,0 rot=0,90,0\n");
	const struct picture away = draw(0, FROM_ABOVE WHITE_FLOOR
	                                 "light l type=area size=2,1 pos=1.5,0.25,0 rot=0,-90,0\n");
	const struct picture quad =
		draw(0, FROM_ABOVE WHITE_FLOOR GLOW "mesh m material=glow faces=0,1,2,0,2,3 "
	                                            "vertices=0,2,-1,1,2,-1,1,2,1,0,2,1\n");
	const struct picture panel = draw(0, FROM_ABOVE WHITE_FLOOR GLOW
	                                  "box b size=1,0.002,2 pos=0.5,2.001,0 material=glow\n");

	(void)state;
	assert_near(mean_red(&away), 0, 0);
	for (int y = 0; y < SIDE; y += 13)
		for (int x = 0; x < SIDE; x += 13) {
			const struct vec3 at = vec3(place_of(x), 0, place_of(y));
			const double above =
				form_factor(at, vec3(0.5, 2, 0), across, vec3(1, 0, 0));

			assert_near(sunk.pixels[y][x][0] * unit,
			            form_factor(at, vec3(1.5, 0.25, 0), across, upright), 5e-4);
			assert_near(quad.pixels[y][x][0], above, 1e-4);
			assert_near(panel.pixels[y][x][0], above, 2e-4);
		}
}

/* An eave halfway up hides from the point x all of the lamp that is left of -x. */
static void
the_shadow_of_a_rectangle_is_the_form_factor_of_what_is_in_sight(void **state)
{
	static const int samples[] = {0, 32};
	const struct vec3 across = {0, 0, 1};
	const double unit = form_factor(vec3(0, 0, 0), vec3(0, 1, 0), across, vec3(1, 0, 0));
	const double whole = form_factor(vec3(0, 0, 0), vec3(0, 4, 0), across, vec3(1, 0, 0));

	(void)state;
	for (size_t i = 0; i < COUNT_OF(samples); i++) {
		const struct picture picture = draw(samples[i], FROM_ABOVE WHITE_FLOOR
		                                    "box roof size=20,0,20 pos=-10,2,0\n"
		                                    "light l type=area pos=0,4,0 rot=-90,0,0\n");

		for (int x = 0; x < SIDE; x++) {
			const double left = clamp(-place_of(x), -0.5, 0.5);
			const double seen = form_factor(vec3(place_of(x), 0, place_of(33)),
			                                vec3((left + 0.5) / 2, 4, 0), across,
			                                vec3(0.5 - left, 0, 0));

			assert_near(picture.pixels[33][x][0] * unit / whole, seen / whole, 0.012);
		}
	}
}

static void
a_glowing_ball_lights_by_its_solid_angle(void **state)
{
	const struct picture picture = draw(0, FROM_ABOVE WHITE_FLOOR GLOW
	                                    "sphere s radius=0.8 pos=0.3,2,0 material=glow\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const double distance =
				vec3_length(vec3(place_of(x) - 0.3, 2, place_of(y)));

			assert_near(picture.pixels[y][x][0] * pow(distance, 3) / (2 * 0.64), 1,
			            0.01);
		}
}

/* Its picture and its highlight must never both be counted. */
static void
an_area_is_hidden_from_the_camera_and_shown_once_by_a_metal(void **state)
{
	static const double roughnesses[] = {0, 0.08, 0.15};
	const char *const lamp = "light l type=area size=400,400 pos=0,2,0 rot=-90,0,0\n";
	const struct picture seen = draw(0, "%scamera eye rot=90,0,0\n", lamp);

	(void)state;
	assert_near(mean_red(&seen), 0, 0);
	for (size_t i = 0; i < COUNT_OF(roughnesses); i++) {
		const struct picture picture =
			draw(0,
		             "%s" FROM_ABOVE MIRROR
		             "set mirror roughness=%g\nplane floor material=mirror\n",
		             lamp, roughnesses[i]);

		assert_near(mean_red(&picture), 1, 0.01);
	}
}

enum { PANORAMA_WIDTH = 32, PANORAMA_HEIGHT = 16 };

/* Draws under a grey panorama with one texel, a little above the -z horizon, of its own value. */
static struct picture
draw_under_panorama(float grey, float peak, const char *scene)
{
	static const char header[] = "Pf\n32 16\n-1\n";
	float texels[PANORAMA_HEIGHT][PANORAMA_WIDTH];
	uint8_t file[sizeof header - 1 + sizeof texels];
	struct buffer text = {0};

	for (int y = 0; y < PANORAMA_HEIGHT; y++)
		for (int x = 0; x < PANORAMA_WIDTH; x++)
			texels[y][x] = y == 12 && x == 16 ? peak : grey;
	memcpy(file, header, sizeof header - 1);
	memcpy(file + sizeof header - 1, texels, sizeof texels);
	base64_encode(&text, file, sizeof file);
	const struct picture picture =
		draw(0, "texture env data=u8:%s\nlight sky type=sky texture=env reach=0\n%s",
	             buffer_text(&text), scene);
	buffer_free(&text);
	return picture;
}

static void
an_even_panorama_is_an_even_sky(void **state)
{
	const char *const scene =
		"material m roughness=0.3 metallic=0.5\n"
		"sphere ball material=m\nplane floor pos=0,-0.5,0\ncamera eye pos=0,0,3\n";
	const struct picture pictured = draw_under_panorama(0.5f, 0.5f, scene);
	const struct picture plain = draw(0, "light sky type=sky color=0.5 reach=0\n%s", scene);

	(void)state;
	assert_near(largest_difference(&pictured, &plain), 0, 1e-3);
}

static void
a_panoramas_peak_keeps_its_energy_and_casts_a_shadow(void **state)
{
	const double top = M_PI * 3 / PANORAMA_HEIGHT, bottom = M_PI * 4 / PANORAMA_HEIGHT;
	const double sun = 1000 * (pow(sin(bottom), 2) - pow(sin(top), 2)) / PANORAMA_WIDTH;
	const struct picture picture = draw_under_panorama(
		0.5f, 1000.5f, FROM_ABOVE WHITE_FLOOR "box roof size=20,0,20 pos=0,2,-11.65\n");

	(void)state;
	assert_near(picture.pixels[SIDE - 1][SIDE / 2][0], 0.5 + sun, 0.01 * sun);
	assert_near(picture.pixels[0][SIDE / 2][0], 0.5, 0.03 * sun);
}

/* The middle pixel, with straight alpha, of a white-lit scene whose planes catch shadows. */
static void
check_matte(const char *scene, double red, double alpha)
{
	struct renderer_params params = renderer_defaults();
	struct film film;

	params.width = params.height = 3;
	params.alpha = params.planes_catch = true;
	film_open_with(&film, scene, &params);
	const float *middle = (const float *)film_advance(&film)->samples + 16;
	assert_near(middle[0], red, 1e-3);
	assert_near(middle[3], alpha, 1e-3);
	film_close(&film);
}

#define OVER_A_CATCHER                                                         \
	"camera eye pos=0,2,0 rot=-90,0,0 fov=1\nlight sky type=sky reach=0\n" \
	"material grey color=0.5 specular=0\nplane floor material=grey\n"

static void
only_camera_rays_see_holes(void **state)
{
	(void)state;
	check_matte(OVER_A_CATCHER "material m color=0.75 specular=0 opacity=0.25\n"
	                           "box veil size=1,0,1 pos=0,1,0 material=m\n",
	            0.75, 0.25);
	check_matte(OVER_A_CATCHER MIRROR "box b size=1,0,1 pos=0,1,0 material=mirror\n", 1, 1);
	check_matte(OVER_A_CATCHER GLASS
	            "set glass ior=1\nbox b size=1,0.1,1 pos=0,1,0 material=glass\n",
	            0.5, 1);
}

/* Passes take samples in order of time, which must say nothing of where a sample goes. */
static void
each_use_takes_the_samples_in_an_order_of_its_own(void **state)
{
	static const int counts[] = {16, 32, 100, 256};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(counts); i++)
		for (enum pattern_use use = FOR_PIXEL; use <= FOR_BRANCH; use++) {
			const int count = counts[i];
			const double middle = (count - 1) / 2.0,
				     spread = count * (count * count - 1) / 12.0;
			bool is_taken[256] = {0};
			double with_time = 0;

			for (int index = 0; index < count; index++) {
				const int rank = pattern_rank(index, count, use);

				assert_in_range(rank, 0, count - 1);
				assert_false(is_taken[rank]);
				is_taken[rank] = true;
				with_time += (index - middle) * (rank - middle);
			}
			assert_near(with_time / spread, 0, 2.5 / sqrt(count));
		}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_mirror_shows_what_a_camera_behind_it_would),
		cmocka_unit_test(a_slab_met_squarely_divides_light_as_fresnel_says),
		cmocka_unit_test(a_slab_shifts_the_view_by_snells_law_and_blue_most),
		cmocka_unit_test(beyond_the_critical_angle_all_is_reflected),
		cmocka_unit_test(nothing_clear_or_shiny_shows_in_a_furnace),
		cmocka_unit_test(veils_blend_and_dim_the_light_by_their_opacity),
		cmocka_unit_test(phongs_highlight_is_a_power_of_the_cosine_and_keeps_its_energy),
		cmocka_unit_test(a_rectangle_lights_by_its_form_factor),
		cmocka_unit_test(the_shadow_of_a_rectangle_is_the_form_factor_of_what_is_in_sight),
		cmocka_unit_test(a_glowing_ball_lights_by_its_solid_angle),
		cmocka_unit_test(an_area_is_hidden_from_the_camera_and_shown_once_by_a_metal),
		cmocka_unit_test(an_even_panorama_is_an_even_sky),
		cmocka_unit_test(a_panoramas_peak_keeps_its_energy_and_casts_a_shadow),
		cmocka_unit_test(only_camera_rays_see_holes),
		cmocka_unit_test(each_use_takes_the_samples_in_an_order_of_its_own),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

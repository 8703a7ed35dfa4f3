/* Light and shadow, against closed forms. */
#include "test_render.h"

static void
check_even(const struct picture *picture, struct vec3 color, double tolerance)
{
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			assert_near(vec3_distance(vec3_load_floats(picture->pixels[y][x]), color),
			            0, tolerance);
}

static void
suns_add_up_by_the_cosine_law(void **state)
{
	const struct picture picture =
		draw(0, FROM_ABOVE "material m color=0.5,0.25,1 specular=0 emit=0,0,0.125\n"
	                           "plane floor material=m\n"
	                           "light a dir=3,-4,0 color=1,2,0 power=2\n"
	                           "light b color=0,1,1\n"
	                           "light under dir=0,1,0\n");

	(void)state;
	check_even(&picture, vec3(0.5 * 2 * 0.8, 0.25 * (4 * 0.8 + 1), 1.125), 1e-5);
}

static void
a_point_shows_its_color_at_one_metre_in_any_unit(void **state)
{
	static const double units[] = {1, 0.01, 1000};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		const struct picture picture =
			draw(0,
		             WHITE_FLOOR "world unit=%g\n"
		                         "node root scale=%g\n"
		                         "camera eye parent=root pos=0,1,0 rot=-90,0,0 fov=90\n"
		                         "light lamp parent=root pos=0.25,1,-0.5 power=3\n",
		             units[i], 1 / units[i]);

		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++) {
				const double distance =
					vec3_length(vec3(place_of(x) - 0.25, 1, place_of(y) + 0.5));

				assert_near(picture.pixels[y][x][0], 3 / pow(distance, 3), 1e-3);
			}
	}
}

static void
a_spot_is_a_point_within_its_core_and_dark_beyond_its_cone(void **state)
{
	const struct picture picture = draw(0, FROM_ABOVE WHITE_FLOOR
	                                    "light lamp pos=0,2,0 dir=0,-1,0 cone=48 blend=0.5\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const double off = hypot(place_of(x), place_of(y)), angle = atan(off / 2);
			const double share = picture.pixels[y][x][0] / (2 / pow(hypot(off, 2), 3));

			if (angle < radians(12))
				assert_near(share, 1, 1e-3);
			else if (angle > radians(24))
				assert_near(share, 0, 0);
			else if (fabs(angle - radians(18)) < radians(3))
				assert_near(share, 0.5, 0.49);
		}
}

static void
an_even_sky_is_the_background_and_lights_all_sides_alike(void **state)
{
	const char *const sky = "light sky type=sky color=0.1,0.2,0.4 power=2\n";
	const struct picture empty = draw(0, "%s", sky);
	const struct picture furnace =
		draw(0, "%smaterial m color=1\nsphere ball material=m\n", sky);
	const struct picture floor = draw(
		0, FROM_ABOVE "%smaterial m color=0.5 specular=0\nplane floor material=m\n", sky);

	(void)state;
	check_even(&empty, vec3(0.2, 0.4, 0.8), 1e-6);
	check_even(&furnace, vec3(0.2, 0.4, 0.8), 1e-4);
	check_even(&floor, vec3(0.1, 0.2, 0.4), 1e-6);
}

/* The six faces of a cube map of the background, summed by the cosine law, give the truth. */
static void
a_graded_sky_lights_a_surface_as_its_background_would(void **state)
{
	static const double views[6][3] = {{0, 0, 0},   {0, 90, 0}, {0, 180, 0},
	                                   {0, 270, 0}, {90, 0, 0}, {-90, 0, 0}};
	const char *const sky = "light sky type=sky color=1,0,0 horizon=0,1,0 ground=0,0,1\n";

	(void)state;
	for (int tilt = 0; tilt <= 180; tilt += 45) {
		const struct vec3 normal = vec3(0, cos(radians(tilt)), sin(radians(tilt)));
		struct vec3 sum = {0};

		for (int i = 0; i < 6; i++) {
			const struct picture face = draw(1, "%scamera eye fov=90 rot=%g,%g,0\n",
			                                 sky, views[i][0], views[i][1]);
			const struct quat turn = quat_from_euler(views[i], "xyz");

			for (int y = 0; y < SIDE; y++)
				for (int x = 0; x < SIDE; x++) {
					const struct vec3 way = quat_rotate(
						turn, vec3(place_of(x), -place_of(y), -1));

					sum = vec3_step(sum, vec3_load_floats(face.pixels[y][x]),
					                fmax(vec3_dot(way, normal), 0) /
					                        pow(vec3_length(way), 4));
				}
		}
		const struct picture lit = draw(0,
		                                "%s" WHITE_FLOOR "set floor rot=%d,0,0\n"
		                                "camera eye parent=floor pos=0,1,0 rot=-90,0,0\n",
		                                sky, tilt);
		check_even(&lit, vec3_scale(sum, 4 / (M_PI * SIDE * SIDE)), 0.01);
	}
}

/* A ceiling at height h is at h / cosine, and the mean of 1 - that / reach is (1 - h / reach)². */
static void
a_ceiling_hides_the_sky_only_within_reach(void **state)
{
	static const double reaches[] = {0, 1.9, 4, 1000};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(reaches); i++) {
		const struct picture picture =
			draw(0,
		             FROM_ABOVE WHITE_FLOOR "box ceiling size=500,1,500 pos=0,2.5,0\n"
		                                    "light sky type=sky reach=%g\n",
		             reaches[i]);
		const double open = reaches[i] < 2 ? 1 : 1 - 0.95 * pow(1 - 2 / reaches[i], 2);

		check_even(&picture, vec3(open, open, open), reaches[i] < 2 ? 1e-6 : 0.03);
	}
}

/* Covers all that is left of the node `eave`, at a height of 2. */
#define ROOF "node eave\nbox roof parent=eave size=20,0,20 pos=-10,2,0\n"

static void
a_hard_shadow_ends_where_geometry_says(void **state)
{
	const struct picture sun =
		draw(0, FROM_ABOVE WHITE_FLOOR ROOF "light sun dir=0.155,-1,0 softness=0\n");
	const struct picture point =
		draw(0, FROM_ABOVE WHITE_FLOOR ROOF "light lamp pos=0.21,4,0 softness=0\n");
	const struct picture below =
		draw(0, FROM_ABOVE WHITE_FLOOR ROOF "light lamp pos=0,1.9,0 softness=0\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const struct vec3 at = vec3(place_of(x), 0, place_of(y));

			assert_near(sun.pixels[y][x][0] * hypot(0.155, 1),
			            clamp((at.x - 0.31) * SIDE / 2 + 0.5, 0, 1), 0.04);
			assert_near(point.pixels[y][x][0] *
			                    pow(vec3_distance(at, vec3(0.21, 4, 0)), 3) / 4,
			            clamp((at.x + 0.21) * SIDE / 2 + 0.5, 0, 1), 0.04);
			assert_near(below.pixels[y][x][0] *
			                    pow(vec3_distance(at, vec3(0, 1.9, 0)), 3) / 1.9,
			            1, 1e-3);
		}
}

/* The share of the unit disc that lies left of x. */
static double
disc_share(double x)
{
	x = clamp(x, -1, 1);
	return 0.5 + (asin(x) + x * sqrt(1 - x * x)) / M_PI;
}

static void
a_penumbra_is_the_visible_share_of_the_disc(void **state)
{
	static const double softnesses[] = {2.5, 6, 20};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(softnesses); i++) {
		const double radius = tan(radians(softnesses[i]));
		const struct picture sun = draw(
			0, FROM_ABOVE WHITE_FLOOR ROOF "light sun softness=%g\n", softnesses[i]);
		const struct picture point =
			draw(0, FROM_ABOVE WHITE_FLOOR ROOF "light lamp pos=0,3,0 softness=%g\n",
		             softnesses[i]);

		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++) {
				const double distance =
					vec3_length(vec3(place_of(x), 3, place_of(y)));

				assert_near(sun.pixels[y][x][0],
				            disc_share(place_of(x) / (2 * radius)), 0.06);
				assert_near(point.pixels[y][x][0] * pow(distance, 3) / 3,
				            disc_share(place_of(x) / (2 * radius)), 0.06);
			}
	}
}

static void
a_shadow_thinner_than_a_pixel_has_no_gaps(void **state)
{
	const struct picture picture =
		draw(0, FROM_ABOVE WHITE_FLOOR "box wire size=0.0125,0,9 pos=0,2,0 rot=0,5,0\n"
	                                       "light sun softness=0\n");

	(void)state;
	for (int y = 0; y < SIDE; y++) {
		double width = 0;

		for (int x = 0; x < SIDE; x++)
			width += 1 - picture.pixels[y][x][0];
		assert_near(width, 0.5, 0.13);
	}
}

/* Noise or shimmer would make some pixel brighten by a whole ray's worth. */
static void
a_creeping_shadow_only_darkens(void **state)
{
	static const char *const lights[] = {"softness=8", "type=sky reach=6"};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(lights); i++) {
		struct picture first = {0}, last = {0};

		for (int step = 0; step < 8; step++) {
			const struct picture next = draw(
				0, FROM_ABOVE WHITE_FLOOR ROOF "light l %s\nset eave pos=%g,0,0\n",
				lights[i], step * 0.009);

			if (step == 0)
				first = last = next;
			for (int y = 0; y < SIDE; y++)
				for (int x = 0; x < SIDE; x++)
					assert_near(last.pixels[y][x][0] - next.pixels[y][x][0],
					            0.04, 0.05);
			last = next;
		}
		assert_true(mean_red(&last) < mean_red(&first) - 0.002);
	}
}

static void
no_floor_shadows_itself(void **state)
{
	static const char *const floors[] = {
		"sphere floor radius=5000 pos=0,-5000,0",
		"box floor size=4000,1,4000 pos=900,-0.5,300 rot=0,20,0",
		"cylinder floor radius=2000 length=9000 pos=3000,-2000,0 rot=0,0,90",
		"mesh floor vertices=-900,0,-900,900,0,-900,0,0,900 faces=0,1,2 rot=0,20,0",
		"plane floor pos=1e7,0,-1e8 scale=-1",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(floors); i++) {
		const struct picture picture =
			draw(0,
		             FROM_ABOVE "material m color=1 specular=0\n%s material=m\n"
		                        "light sun dir=3,-4,0\nlight sky type=sky\n",
		             floors[i]);

		check_even(&picture, vec3(1.8, 1.8, 1.8), 2e-3);
	}
}

/* Head on, GGX gives F / (4 alpha²), where alpha is the roughness squared. */
static void
a_highlight_peaks_as_the_model_says(void **state)
{
	const char *const set = "camera eye pos=0,1,0 rot=-90,0,0 fov=0.1\n"
				"light sun softness=0\n"
				"plane floor material=m\n";
	const struct picture paint = draw(0, "%smaterial m color=0.5,0,0 roughness=0.5\n", set);
	const struct picture metal =
		draw(0, "%smaterial m color=0.5,0,0 roughness=0.5 metallic=1\n", set);

	(void)state;
	check_even(&paint, vec3(0.66, 0.16, 0.16), 1e-3);
	check_even(&metal, vec3(2, 0, 0), 1e-3);
}

static void
light_is_added_only_to_a_scene_without_any(void **state)
{
	const struct picture bare = draw(0, FROM_ABOVE WHITE_FLOOR);
	const struct picture off = draw(0, FROM_ABOVE WHITE_FLOOR "light lamp visible=0\n");
	const struct picture glowing =
		draw(0, FROM_ABOVE WHITE_FLOOR GLOW "sphere s pos=0,-5,0 material=glow\n");

	(void)state;
	assert_near(mean_red(&bare), 1, 0.2);
	assert_near(mean_red(&off), 0, 0);
	assert_near(mean_red(&glowing), 0, 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(suns_add_up_by_the_cosine_law),
		cmocka_unit_test(a_point_shows_its_color_at_one_metre_in_any_unit),
		cmocka_unit_test(a_spot_is_a_point_within_its_core_and_dark_beyond_its_cone),
		cmocka_unit_test(an_even_sky_is_the_background_and_lights_all_sides_alike),
		cmocka_unit_test(a_graded_sky_lights_a_surface_as_its_background_would),
		cmocka_unit_test(a_ceiling_hides_the_sky_only_within_reach),
		cmocka_unit_test(a_hard_shadow_ends_where_geometry_says),
		cmocka_unit_test(a_penumbra_is_the_visible_share_of_the_disc),
		cmocka_unit_test(a_shadow_thinner_than_a_pixel_has_no_gaps),
		cmocka_unit_test(a_creeping_shadow_only_darkens),
		cmocka_unit_test(no_floor_shadows_itself),
		cmocka_unit_test(a_highlight_peaks_as_the_model_says),
		cmocka_unit_test(light_is_added_only_to_a_scene_without_any),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

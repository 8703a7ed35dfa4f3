/* Spaces, curves, differences and spectra, against published values. */
#include "support.h"

#include "base/memory.h"
#include "color/difference.h"
#include "color/spectrum.h"

#define assert_color(actual, x, y, z, tolerance) \
	assert_near(vec3_distance(actual, vec3(x, y, z)), 0, tolerance)

static struct color_space
space_of(const char *name)
{
	struct color_space space;

	assert_true(space_parse(&space, name, &(struct error){0}));
	return space;
}

static struct vec3
convert(const char *from_name, const char *to_name, struct vec3 color)
{
	const struct color_space from = space_of(from_name), to = space_of(to_name);

	return space_convert(&from, &to, color);
}

static struct transfer
curve_of(const char *name)
{
	struct transfer curve;

	assert_true(transfer_parse(&curve, name, &(struct error){0}));
	return curve;
}

static void
matrices_are_the_published_ones(void **state)
{
	static const struct {
		const char *from, *to;
		double tolerance, rows[3][3];
	} cases[] = {
		/* clang-format off */
		{"srgb", "xyz", 1e-4, /* IEC 61966-2-1 */
		 {{.4124, .3576, .1805}, {.2126, .7152, .0722}, {.0193, .1192, .9505}}},
		{"srgb", "rec2020", 1e-4, /* ITU-R BT.2087 */
		 {{.6274, .3293, .0433}, {.0691, .9195, .0114}, {.0164, .0880, .8956}}},
		{"p3", "srgb", 1e-4,
		 {{1.2249, -.2249, 0}, {-.0421, 1.0421, 0}, {-.0196, -.0786, 1.0983}}},
		{"adobe", "xyz", 1e-5,
		 {{.57667, .18556, .18823}, {.29734, .62736, .07529}, {.02703, .07069, .99134}}},
		{"acescg", "xyz", 1e-5,
		 {{.66245, .13400, .15619}, {.27223, .67408, .05369}, {-.00557, .00406, 1.01034}}},
		{"srgb", "acescg", 1e-4, /* with Bradford's adaptation */
		 {{.6131, .3395, .0474}, {.0702, .9164, .0135}, {.0206, .1096, .8698}}},
		{"rgb:.62,.33,.21,.685,.15,.063,.3128289,.3289474", "xyz", 1e-4, /* Watt's monitor */
		 {{.5820, .1883, .1807}, {.3098, .6143, .0759}, {.0469, .0942, .9479}}},
		/* clang-format on */
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct color_space from = space_of(cases[i].from), to = space_of(cases[i].to);
		const struct mat3 matrix = space_matrix(&from, &to);

		for (int row = 0; row < 3; row++)
			assert_near(vec3_distance(matrix.rows[row], vec3_load(cases[i].rows[row])),
			            0, cases[i].tolerance);
	}
}

static void
white_stays_white_except_in_xyz(void **state)
{
	const struct vec3 white = {1, 1, 1};

	(void)state;
	assert_color(convert("acescg", "p3", white), 1, 1, 1, 1e-12);
	assert_color(convert("acescg", "lab", white), 100, 0, 0, 1e-10);
	assert_color(convert("acescg", "oklab", white), 1, 0, 0, 1e-9);
	assert_color(convert("acescg", "xyy", white), 0.32168, 0.33767, 1, 1e-12);
	assert_color(convert("srgb", "xyy", vec3(0, 0, 0)), 0.3127, 0.3290, 0, 1e-12);
}

static void
models_give_their_known_values(void **state)
{
	const struct vec3 red = {1, 0, 0}, blue = {0, 0, 1};

	(void)state;
	assert_color(convert("srgb", "lab", red), 53.24, 80.09, 67.20, 0.01);
	assert_color(convert("srgb", "lch", red), 53.24, 104.55, 40.00, 0.01);
	assert_color(convert("srgb", "luv", red), 53.24, 175.01, 37.76, 0.02);
	assert_color(convert("srgb", "ycbcr", blue), 0.0722, 0.5, -0.0458, 1e-4);
	assert_color(convert("srgb", "hsl", vec3(0.8, 0.4, 0.2)), 20, 0.6, 0.5, 1e-9);
	assert_color(convert("xyz", "oklab", red), 0.450, 1.236, -0.019, 1e-3);
	assert_color(convert("xyz", "oklab", blue), 0.153, -1.415, -0.449, 1e-3);
	assert_near(convert("srgb", "yiq", blue).x, 0.114, 1e-12);
	assert_near(convert("xyz", "lab", vec3(0, 0.001, 0)).x, 0.9033, 1e-4);
}

static void
the_hexcone_has_its_corners_every_sixty_degrees(void **state)
{
	static const struct vec3 corners[] = {{1, 0, 0}, {1, 1, 0}, {0, 1, 0},
	                                      {0, 1, 1}, {0, 0, 1}, {1, 0, 1}};

	(void)state;
	for (int i = 0; i < 6; i++) {
		assert_color(convert("srgb", "hsv", corners[i]), 60 * i, 1, 1, 1e-9);
		assert_near(
			vec3_distance(convert("hsv", "srgb", vec3(60 * i - 360, 1, 1)), corners[i]),
			0, 1e-9);
	}
}

static void
a_grey_takes_no_hue_from_rounding(void **state)
{
	const struct vec3 grey = {0.5, 0.5 + 3e-8, 0.5};

	(void)state;
	assert_near(convert("linear", "lch", grey).z, 0, 0);
	assert_near(convert("linear", "hsv", grey).x, 0, 0);
}

static void
every_pair_of_spaces_goes_there_and_back(void **state)
{
	uint64_t seed = 1;

	(void)state;
	for (const char *const *from = space_names; *from; from++)
		for (const char *const *to = space_names; *to; to++) {
			struct vec3 color = {.x = random_between(&seed, 0.01, 1)};

			color.y = random_between(&seed, 0.01, 1);
			color.z = random_between(&seed, 0.01, 1);
			color = convert("p3", *from, color);
			assert_near(vec3_distance(convert(*to, *from, convert(*from, *to, color)),
			                          color),
			            0, 1e-9);
		}
}

static void
curves_pass_through_their_published_points(void **state)
{
	static const struct {
		const char *name;
		double light, stored;
	} points[] = {
		{"srgb", 0.18, 0.46136}, {"srgb", 0.002, 0.02584}, {"bt709", 0.01, 0.045},
		{"bt709", 0.18, 0.4089}, {"bt1886", 0.18946, 0.5}, {"adobe", 0.21776, 0.5},
		{"pq", 0.01, 0.5081},    {"pq", 0.1, 0.7518},      {"hlg", 1.0 / 12, 0.5},
		{"hlg", 0.265, 0.75},    {"2", 0.25, 0.5},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(points); i++) {
		const struct transfer curve = curve_of(points[i].name);
		const double stored = transfer_encode(curve, points[i].light);

		assert_near(stored, points[i].stored, 1e-4);
		assert_near(transfer_decode(curve, -stored), -points[i].light, 1e-12);
		assert_near(transfer_encode(curve, 0), 0, 0);
		assert_near(transfer_encode(curve, 1), 1, 1e-8);
		assert_true(transfer_encode(curve, INFINITY) > 1);
		assert_true(transfer_decode(curve, INFINITY) > 1);
	}
}

static void
differences_follow_their_formulas(void **state)
{
	const struct vec3 grey = {50, 0, 0}, red = {50, 40, 0}, yellow = {50, 0, 40};

	(void)state;
	assert_near(color_difference(DIFFERENCE_76, grey, vec3(52, 3, 6)), 7, 1e-12);
	assert_near(color_difference(DIFFERENCE_94, grey, red), 40, 1e-12);
	assert_near(color_difference(DIFFERENCE_94, red, grey), 40 / 2.8, 1e-12);
	assert_near(color_difference(DIFFERENCE_94, red, yellow), 40 * sqrt(2) / 1.6, 1e-12);
	assert_near(color_difference(DIFFERENCE_2000, vec3(0, 0, 0), vec3(100, 0, 0)), 100, 1e-12);
	assert_near(color_difference(DIFFERENCE_2000, grey, yellow), 40 / 1.9, 1e-12);
	assert_near(color_difference(DIFFERENCE_2000, red, yellow),
	            color_difference(DIFFERENCE_2000, yellow, red), 1e-12);
}

/* The values of CIE 15. */
static void
illuminants_have_their_published_whites(void **state)
{
	static const struct {
		const char *name;
		struct chromaticity whites[2];
	} lights[] = {
		{"a", {{0.44757, 0.40745}, {0.45117, 0.40594}}},
		{"2856K", {{0.44757, 0.40745}, {0.45117, 0.40594}}},
		{"c", {{0.31006, 0.31616}, {0.31039, 0.31905}}},
		{"d50", {{0.34567, 0.35850}, {0.34773, 0.35952}}},
		{"d55", {{0.33242, 0.34743}, {0.33411, 0.34877}}},
		{"D65", {{0.31271, 0.32902}, {0.31382, 0.33100}}},
		{"e", {{0.33333, 0.33333}, {0.33333, 0.33333}}},
		{"f2", {{0.37207, 0.37512}, {0.37927, 0.36723}}},
		{"f11", {{0.38054, 0.37691}, {0.38543, 0.37110}}},
	};
	struct viewing viewing;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(lights); i++)
		for (enum observer observer = OBSERVER_2; observer <= OBSERVER_10; observer++) {
			assert_true(viewing_of_name(&viewing, observer, lights[i].name));
			assert_near(viewing_white(&viewing).x, lights[i].whites[observer].x, 2e-4);
			assert_near(viewing_white(&viewing).y, lights[i].whites[observer].y, 2e-4);
		}
	assert_false(viewing_of_name(&viewing, OBSERVER_2, "d66"));
	assert_false(viewing_of_name(&viewing, OBSERVER_2, "20"));
}

static void
a_narrow_line_lies_on_the_spectral_locus(void **state)
{
	const struct spectrum line = {(const double[]){519.8, 520, 520.2},
	                              (const double[]){0, 1, 0}, 3, 1};
	struct viewing viewing;

	(void)state;
	assert_true(viewing_of_name(&viewing, OBSERVER_2, "e"));
	const struct chromaticity point = chromaticity_of(viewing_xyz(&viewing, &line));
	assert_near(point.x, 0.0743, 1e-4);
	assert_near(point.y, 0.8338, 1e-4);
	assert_near(spectrum_matching(OBSERVER_2, 555).y, 1, 1e-4);
}

int
main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(matrices_are_the_published_ones),
		cmocka_unit_test(white_stays_white_except_in_xyz),
		cmocka_unit_test(models_give_their_known_values),
		cmocka_unit_test(the_hexcone_has_its_corners_every_sixty_degrees),
		cmocka_unit_test(a_grey_takes_no_hue_from_rounding),
		cmocka_unit_test(every_pair_of_spaces_goes_there_and_back),
		cmocka_unit_test(curves_pass_through_their_published_points),
		cmocka_unit_test(differences_follow_their_formulas),
		cmocka_unit_test(illuminants_have_their_published_whites),
		cmocka_unit_test(a_narrow_line_lies_on_the_spectral_locus),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

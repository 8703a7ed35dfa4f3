/* Bands of wavelengths, and the palettes that are made of them. */
#include "support.h"

#include "color/bands.h"
#include "paint/palette.h"

static void
assert_color(struct vec3 actual, struct vec3 wanted, double tolerance)
{
	if (!(vec3_distance(actual, wanted) <= tolerance))
		fail_msg("%g %g %g is not %g %g %g", actual.x, actual.y, actual.z, wanted.x,
		         wanted.y, wanted.z);
}

static void
the_basis_has_the_colours_of_the_primaries(void **state)
{
	struct viewing daylight;

	(void)state;
	assert_true(viewing_of_name(&daylight, OBSERVER_2, "d65"));
	for (int axis = 0; axis < 3; axis++) {
		struct binned primary;

		for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
			primary.means[bin] =
				vec3_dot(bands_basis(CIE_FIRST + bin), vec3_axis(axis));
			assert_true(primary.means[bin] >= 0 && primary.means[bin] <= 1);
		}
		assert_color(mat3_apply(viewing_to_rgb(&daylight),
		                        viewing_binned_xyz(&daylight, &primary)),
		             vec3_axis(axis), 2e-4);
	}
}

static void
check_channels(const struct palette *palette)
{
	assert_color(mat3_apply(palette->from_rgb, vec3(1, 1, 1)), vec3(1, 1, 1), 1e-12);
	for (int i = 0; i < 3; i++) {
		const struct vec3 row = palette->from_rgb.rows[i];

		assert_true(row.x >= 0 && row.y >= 0 && row.z >= 0);
		assert_true(palette->bands[i][0] > 359 && palette->bands[i][1] < 831);
		assert_true(palette->bands[i][0] < palette->bands[i][1]);
	}
}

static void
check_round_trip(palettes *all, struct palette_params params)
{
	const struct vec3 color = {0.9, 0.05, 0.4};
	struct vec3 sum = {0};
	struct error err = {0};

	assert_true(palettes_choose(all, &params, &(placements){0}, &err));
	for (size_t i = 0; i < all->count; i++) {
		const struct palette *palette = &all->items[i];

		check_channels(palette);
		sum = vec3_add(sum,
		               mat3_apply(palette->to_rgb, mat3_apply(palette->from_rgb, color)));
	}
	assert_color(sum, color, 1e-12);
}

static void
every_count_keeps_rgb_and_white(void **state)
{
	palettes all = {0};

	(void)state;
	check_round_trip(&all, (struct palette_params){.strategy = STRATEGY_RGB});
	check_round_trip(&all, (struct palette_params){.strategy = STRATEGY_XYZ});
	for (int n = PALETTE_FEWEST_WAVELENGTHS; n <= PALETTE_MOST_WAVELENGTHS; n++) {
		check_round_trip(&all, (struct palette_params){STRATEGY_SPECTRAL, n});
		assert_int_equal(all.count, (n + 2) / 3);
	}
	palettes_free(&all);
}

static void
make_laser(const struct bands *bands, float wavelength, struct band_light *light)
{
	struct binned line;

	spectrum_bin_floats(&line,
	                    (const float[]){wavelength - 0.2f, wavelength, wavelength + 0.2f},
	                    (const float[]){0, 1, 0}, 3);
	assert_true(viewing_of_binned(&light->viewing, OBSERVER_2, &line));
	bands_fit_light(bands, light);
}

/* No mixture of bands has the colour of a laser, so here the fit meets its bounds. */
static void
under_a_laser_grey_stays_grey_and_nothing_gains(void **state)
{
	struct binned grey, comb;
	struct bands bands;
	struct band_light light;
	double greys[BANDS_MOST], combs[BANDS_MOST];

	(void)state;
	for (int bin = 0; bin < SPECTRUM_BINS; bin++) {
		grey.means[bin] = 0.3;
		comb.means[bin] = bin / 20 % 2;
	}
	for (int wavelength = 365; wavelength < CIE_LAST; wavelength += 23) {
		bands_divide(&bands, 3 + wavelength % 30);
		make_laser(&bands, (float)wavelength, &light);
		bands_fit_surface(&bands, &grey, 1, &light, 1, greys);
		bands_fit_surface(&bands, &comb, 1, &light, 1, combs);
		for (int band = 0; band < bands.count; band++) {
			assert_true(light.values[band] >= 0 && light.values[band] < 1e6);
			assert_true(fabs(greys[band] - 0.3) < 1e-6);
			assert_true(combs[band] >= 0 && combs[band] <= 1 + 1e-12);
		}
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_basis_has_the_colours_of_the_primaries),
		cmocka_unit_test(every_count_keeps_rgb_and_white),
		cmocka_unit_test(under_a_laser_grey_stays_grey_and_nothing_gains),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

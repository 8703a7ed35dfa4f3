/* The vector kernels of colour, at every level that the processor has, against double precision. */
#include "support.h"

#include "base/memory.h"
#include "color/fit.h"
#include "image/quantize.h"

static struct color_space linear, oklab;
static enum simd_level level;

static struct vec3
fitted(enum fit_method method, struct vec3 rgb)
{
	static struct fit_span span = {.count = 1};
	const struct fit fit = fit_make(method, mat3_diagonal(vec3(1, 1, 1)), &linear, 0.8);

	span.channels[0][0] = (float)rgb.x;
	span.channels[1][0] = (float)rgb.y;
	span.channels[2][0] = (float)rgb.z;
	SIMD_AT(level, fit_apply)(&fit, &span);
	return vec3(span.channels[0][0], span.channels[1][0], span.channels[2][0]);
}

static struct vec3
lab_of(struct vec3 rgb)
{
	return space_convert(&linear, &oklab, rgb);
}

static double
chroma_of(struct vec3 lab)
{
	return hypot(lab.y, lab.z);
}

static double
degrees_between(struct vec3 a, struct vec3 b)
{
	return fabs(atan2(a.y * b.z - a.z * b.y, a.y * b.y + a.z * b.z)) * 180 / M_PI;
}

/* Positive inside the unit cube, and negative outside. */
static double
depth_of(struct vec3 rgb)
{
	return fmin(fmin(rgb.x, fmin(rgb.y, rgb.z)), 1 - fmax(rgb.x, fmax(rgb.y, rgb.z)));
}

/* As linear Rec. 709. Many lie on the faces and edges of their own space. */
static struct vec3
random_color(uint64_t *seed, const char *name)
{
	const struct color_space space = space_named(name);
	double stored[3];

	for (int i = 0; i < 3; i++)
		stored[i] = clamp(random_between(seed, -0.2, 1.1), 0, 1);
	return space_convert(&space, &linear, vec3_load(stored));
}

static void
hue_is_kept_within_a_degree(void **state)
{
	static const enum fit_method methods[] = {FIT_HUE, FIT_KNEE, FIT_FILMIC};
	static const double gains[] = {1e-3, 1, 1, 8};
	uint64_t seed = 1;

	(void)state;
	for (int i = 0; i < 12000; i++) {
		const struct vec3 rgb =
			vec3_scale(random_color(&seed, i % 5 < 2 ? "p3" : "rec2020"), gains[i % 4]);
		const struct vec3 after = lab_of(fitted(methods[i % 3], rgb));

		if (chroma_of(after) > 2e-3)
			assert_near(degrees_between(lab_of(rgb), after), 0, 1);
	}
}

static void
a_very_dark_blue_keeps_its_hue(void **state)
{
	const struct color_space wide = space_named("rec2020");
	const struct vec3 rgb = space_convert(&wide, &linear, vec3(0, 0, 0.007));

	(void)state;
	assert_near(degrees_between(lab_of(rgb), lab_of(fitted(FIT_HUE, rgb))), 0, 1);
}

/* The least distance to a displayable colour of the same hue, by trying a grid of them. */
static double
nearest_of_hue(struct vec3 lab)
{
	const struct mat3 to_rgb = space_matrix(&oklab, &linear);
	double nearest = INFINITY;

	for (int lighter = -20; lighter <= 20; lighter++)
		for (int percent = 100; percent > 0; percent -= 2) {
			const struct vec3 other = {lab.x + lighter * 0.005, lab.y * percent / 100,
			                           lab.z * percent / 100};

			if (vec3_distance(lab, other) < nearest &&
			    depth_of(mat3_apply(to_rgb, space_decode(&oklab, other))) >= 0)
				nearest = vec3_distance(lab, other);
		}
	return nearest;
}

static void
what_is_outside_lands_near_by_on_the_surface(void **state)
{
	double moved = 0, least = 0;
	uint64_t seed = 2;

	(void)state;
	for (int i = 0; i < 100; i++) {
		const struct vec3 rgb = random_color(&seed, "p3"), after = fitted(FIT_HUE, rgb);

		if (depth_of(rgb) >= 0)
			continue;
		assert_near(depth_of(after), 0, 1e-3);
		moved += vec3_distance(lab_of(rgb), lab_of(after));
		least += nearest_of_hue(lab_of(rgb));
	}
	assert_true(least > 0 && moved < 1.3 * least);
}

static void
what_is_inside_is_left_alone(void **state)
{
	uint64_t seed = 3;

	(void)state;
	for (int i = 0; i < 600; i++) {
		const struct vec3 rgb = random_color(&seed, "srgb");

		assert_near(vec3_distance(fitted((enum fit_method)(i % FIT_KNEE), rgb), rgb), 0,
		            1e-7);
	}
}

static void
blue_that_rounding_put_outside_stays_blue(void **state)
{
	(void)state;
	assert_near(vec3_distance(fitted(FIT_HUE, vec3(-3e-4, 0, 1)), vec3(0, 0, 1)), 0, 2e-3);
}

/* The true surface has a fold there, across which it jumps by 0.04. */
static void
a_sweep_through_blue_has_no_jump(void **state)
{
	const struct vec3 from = {-0.02, 0, 0.8}, to = {0.01, -0.005, 0.8};

	(void)state;
	for (int i = 0; i < 2000; i++) {
		const enum fit_method method = i < 1000 ? FIT_HUE : FIT_KNEE;
		const struct vec3 a = vec3_step(from, vec3_sub(to, from), i % 1000 / 1000.0),
				  b = vec3_step(a, vec3_sub(to, from), 1 / 1000.0);

		assert_near(vec3_distance(lab_of(fitted(method, a)), lab_of(fitted(method, b))), 0,
		            0.004);
	}
}

static void
the_knee_keeps_gradations(void **state)
{
	const struct color_space wide = space_named("p3");
	double last = -1;

	(void)state;
	for (int i = 0; i <= 40; i++) {
		const struct vec3 rgb =
			space_convert(&wide, &linear, vec3(0.6 - 0.01 * i, 0.6, 0.6 - 0.01 * i));
		const struct vec3 after = fitted(FIT_KNEE, rgb);

		assert_true(chroma_of(lab_of(after)) > last + 1e-4);
		assert_true(depth_of(after) > 0);
		if (i < 20)
			assert_near(vec3_distance(after, rgb), 0, 1e-6);
		last = chroma_of(lab_of(after));
	}
}

static void
filmic_keeps_mid_grey_and_never_reaches_white(void **state)
{
	double last = 0;

	(void)state;
	for (int stops = -8; stops <= 10; stops++) {
		const double light = ldexp(0.18, stops),
			     after = fitted(FIT_FILMIC, vec3(light, light, light)).y;

		assert_true(after > last && after < 1);
		if (stops == 0)
			assert_near(after, 0.18, 1e-5);
		last = after;
	}
}

static void
halls_methods_keep_what_they_promise(void **state)
{
	const struct vec3 weights = space_to_xyz(&linear).rows[1];
	const struct vec3 vivid = {-0.2, 0.6, 0.1}, bright = {2, 0.5, 0.25};
	const struct vec3 whiter = fitted(FIT_ADD_WHITE, vivid),
			  paler = fitted(FIT_DESATURATE, bright);

	(void)state;
	assert_near(whiter.x, 0, 1e-6);
	assert_near(vec3_dot(weights, whiter), vec3_dot(weights, vivid), 1e-6);
	assert_near(paler.x, 1, 1e-6);
	assert_near(vec3_dot(weights, paler), vec3_dot(weights, bright), 1e-6);
	assert_near(vec3_distance(fitted(FIT_SCALE_PIXEL, bright), vec3(1, 0.25, 0.125)), 0, 1e-6);
	assert_near(vec3_distance(fitted(FIT_CLAMP, vivid), vec3(0, 0.6, 0.1)), 0, 1e-6);
}

static void
any_numbers_become_displayable(void **state)
{
	static const double values[] = {-1e30, -1, 0, 1e-40, 1, 1e30};

	(void)state;
	for (enum fit_method method = FIT_HUE; method <= FIT_FILMIC; method++)
		for (int i = 0; i < 216 && method != FIT_SCALE_IMAGE; i++) {
			const struct vec3 after = fitted(
				method, vec3(values[i % 6], values[i / 6 % 6], values[i / 36]));

			assert_true(depth_of(after) >= 0 && isfinite(vec3_length(after)));
		}
}

static const struct transfer curves[] = {{TRANSFER_SRGB, 0},    {TRANSFER_BT709, 0},
                                         {TRANSFER_HLG, 0},     {TRANSFER_POWER, 1},
                                         {TRANSFER_POWER, 2.4}, {TRANSFER_PQ, 0}};

static void
bytes_step_up_at_exactly_the_right_float(void **state)
{
	static struct quantize_table table;

	(void)state;
	for (size_t i = 0; i < COUNT_OF(curves); i++) {
		assert_true(quantize_prepare(&table, curves[i]));
		for (int code = 0; code < 255; code++) {
			const double step = transfer_decode(curves[i], (code + 0.5) / 255);
			const float above =
				(float)step < step ? nextafterf((float)step, 1) : (float)step;
			uint8_t codes[2];

			SIMD_AT(level, quantize_run)
			(&table, (const float[]){nextafterf(above, 0), above}, codes, 2);
			assert_int_equal(codes[0], code);
			assert_int_equal(codes[1], code + 1);
		}
	}
}

static void
words_keep_within_a_tenth_of_a_code(void **state)
{
	static struct curve_table table;
	float light[16], codes[16];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(curves); i++) {
		assert_true(curve_table_prepare(&table, curves[i]));
		for (int first = 0; first < 65536; first += 256) {
			for (int j = 0; j < 16; j++)
				codes[j] = light[j] = (float)transfer_decode(
					curves[i], (first + 17 * j) / 65535.0);
			SIMD_AT(level, curve_table_apply)(&table, codes, 16);
			for (int j = 0; j < 16; j++)
				assert_near(codes[j] - 0.5,
				            65535 * transfer_encode(curves[i], light[j]), 0.1);
		}
	}
}

int
main(void)
{
	static const struct CMUnitTest tests[] = {
		cmocka_unit_test(hue_is_kept_within_a_degree),
		cmocka_unit_test(a_very_dark_blue_keeps_its_hue),
		cmocka_unit_test(what_is_outside_lands_near_by_on_the_surface),
		cmocka_unit_test(what_is_inside_is_left_alone),
		cmocka_unit_test(blue_that_rounding_put_outside_stays_blue),
		cmocka_unit_test(a_sweep_through_blue_has_no_jump),
		cmocka_unit_test(the_knee_keeps_gradations),
		cmocka_unit_test(filmic_keeps_mid_grey_and_never_reaches_white),
		cmocka_unit_test(halls_methods_keep_what_they_promise),
		cmocka_unit_test(any_numbers_become_displayable),
		cmocka_unit_test(bytes_step_up_at_exactly_the_right_float),
		cmocka_unit_test(words_keep_within_a_tenth_of_a_code),
	};
	int failures = 0;

	linear = space_named("linear");
	oklab = space_named("oklab");
	for (level = SIMD_BASELINE; level <= simd_level(); level++)
		failures += cmocka_run_group_tests(tests, NULL, NULL);
	return failures;
}

/* The cel, flat and wireframe styles. */
#include "test_render.h"

/* From -1 to 1 each way, with a white sun behind the camera. */
#define HEAD_ON                                                                                  \
	"camera eye pos=0,0,5 projection=orthographic height=2\nlight sun dir=0,0,-1\nmaterial " \
	"white color=1\n"

/* White all over, so that only lines are dark. */
#define PAPER "camera eye pos=0,0,5 projection=orthographic height=2\nlight sky type=sky\n" GLOW

static struct picture
sketch(enum render_mode mode, double line_width, double crease, const char *light_map,
       const char *text)
{
	struct renderer_params params = renderer_defaults();
	struct film film;

	params.width = params.height = SIDE;
	params.mode = mode;
	params.sketch = (struct sketch_params){3, light_map, line_width, crease};
	film_open_with(&film, text, &params);
	const struct picture picture = film_next(&film);
	film_close(&film);
	return picture;
}

/* In pixels. */
static double
ink_of(enum render_mode mode, double line_width, double crease, const char *text)
{
	const struct picture picture = sketch(mode, line_width, crease, NULL, text);

	return (1 - mean_red(&picture)) * SIDE * SIDE;
}

/* Seen from the light, the part of a ball whose cosine is under c is c squared of its disc. */
static void
bands_part_where_the_cosine_says(void **state)
{
	const struct picture picture =
		sketch(RENDER_CEL, 0, 40, "0.2,0.5,0.6,1", HEAD_ON "sphere ball material=white");

	(void)state;
	assert_near(picture.pixels[40][40][0], 1, 1e-6);
	assert_near(picture.pixels[40][70][0], 0.6, 1e-6);
	assert_near(mean_red(&picture), M_PI / 4 * (0.2 + 0.5 * 3 + 0.6 * 5 + 7) / 16, 0.001);
}

static void
a_shadow_is_the_darkest_band(void **state)
{
	const struct picture picture =
		sketch(RENDER_CEL, 0, 40, "0.25,1",
	               FROM_ABOVE WHITE_FLOOR "light sun\nbox roof size=2,1,9 pos=-1,3,0");

	(void)state;
	assert_near(picture.pixels[20][20][0], 0.25, 1e-6);
	assert_near(picture.pixels[20][60][0], 1, 1e-6);
}

static void
a_silhouette_is_as_wide_as_asked_and_smooth(void **state)
{
	static const char ball[] = PAPER "sphere ball radius=0.75 material=glow";
	const struct picture picture = sketch(RENDER_CEL, 2, 40, NULL, ball);

	(void)state;
	for (int width = 1; width <= 9; width *= 3)
		assert_near(ink_of(RENDER_CEL, width, 40, ball) / (2 * M_PI * 30), width, 0.12);
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			const double off = fabs(hypot(place_of(x), place_of(y)) * SIDE / 2 - 30);

			assert_near(picture.pixels[y][x][0], fmin(fmax(off - 0.5, 0), 1), 0.2);
		}
}

/* A roof of two slopes, 60 degrees apart, that overflows the picture. */
#define ROOF                                         \
	"mesh roof material=glow faces=0,1,2,1,0,3 " \
	"vertices=0.01,-20,0,0.01,20,0,-17.32,0,-10,17.32,0,-10\n"

static void
a_crease_is_drawn_if_it_is_sharp_enough(void **state)
{
	(void)state;
	assert_near(ink_of(RENDER_CEL, 2, 55, PAPER ROOF), 2 * SIDE, 10);
	assert_near(ink_of(RENDER_CEL, 2, 65, PAPER ROOF), 0, 1e-3);
	assert_near(ink_of(RENDER_WIREFRAME, 2, 65, PAPER ROOF), 2 * SIDE, 10);
	assert_near(ink_of(RENDER_FLAT, 2, 10, PAPER ROOF), 0, 1e-3);
}

static void
a_step_in_depth_is_drawn_and_a_flush_joint_is_not(void **state)
{
	(void)state;
	assert_near(ink_of(RENDER_CEL, 2, 40,
	                   PAPER "box a size=9,9,1 material=glow\nbox b size=9,9,1 pos=4.51,0,0.2 "
	                         "material=glow"),
	            2 * SIDE, 10);
	assert_near(ink_of(RENDER_CEL, 2, 40,
	                   PAPER "box a size=9,9,1 material=glow\nbox b size=9,9,1 pos=4.51,0,0 "
	                         "material=glow"),
	            0, 1e-3);
}

static void
flat_shading_ignores_a_mesh_s_normals(void **state)
{
	const struct picture picture =
		sketch(RENDER_FLAT, 0, 40, NULL, HEAD_ON ROOF "set roof material=white smooth=1");

	(void)state;
	assert_near(mean_red(&picture), cos(M_PI / 6), 1e-3);
}

/* The panorama is white above, and black from the horizon down. */
static void
a_panorama_gives_a_cel_the_light_from_above(void **state)
{
	const struct picture picture = sketch(
		RENDER_CEL, 0, 40, "0",
		FROM_ABOVE WHITE_FLOOR
		"light sky texture=t\ntexture t data=80,49,32,49,32,53,32,48,48,49,49,49,10");

	(void)state;
	assert_near(mean_red(&picture), 0.7, 1e-4);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(bands_part_where_the_cosine_says),
		cmocka_unit_test(a_shadow_is_the_darkest_band),
		cmocka_unit_test(a_silhouette_is_as_wide_as_asked_and_smooth),
		cmocka_unit_test(a_crease_is_drawn_if_it_is_sharp_enough),
		cmocka_unit_test(a_step_in_depth_is_drawn_and_a_flush_joint_is_not),
		cmocka_unit_test(flat_shading_ignores_a_mesh_s_normals),
		cmocka_unit_test(a_panorama_gives_a_cel_the_light_from_above),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

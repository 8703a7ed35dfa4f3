/* Silhouettes, sampling, the checker and the camera, against closed forms. */
#include "test_render.h"

#include <stdlib.h>

#include "geom/framing.h"

static void
silhouettes_have_their_areas(void **state)
{
	const double lean = asin(0.3), side = cos(lean);
	const struct {
		const char *shape;
		double area;
	} cases[] = {
		{"sphere s radius=0.7", M_PI * 0.49},
		{"sphere s scale=-0.9,0.4,2 rot=0,0,25", M_PI * 0.36},
		{"box s size=1.2,0.7,1 rot=0,0,20", 0.84},
		{"box s size=0.8 rot=45,35.26439,0 order=yxz", 0.64 * sqrt(3)},
		{"capsule s radius=0.3 rot=0,0,50", 0.6 + M_PI * 0.09},
		{"capsule s radius=0.4 taper=0.25 rot=0,0,50",
	         0.5 * side + 0.16 * (M_PI / 2 + lean) + 0.01 * (M_PI / 2 - lean)},
		{"cylinder s taper=0.4 rot=0,0,10", 0.7},
		{"cylinder s taper=0 rot=90,0,0", M_PI / 4},
		{"cylinder s length=0 rot=30,0,0", M_PI / 8},
		{"mesh s vertices=-0.8,-0.6,0,0.7,-0.6,0,0.1,0.8,0 faces=0,1,2", 1.05},
		{"box b visible=0\ninstance s of=b scale=1,-0.5,1 rot=0,0,70", 0.5},
		{"node flat scale=1,1,0\n"
	         "sphere s parent=flat radius=0.7 rot=20,30,40",
	         M_PI * 0.49},
		{"sphere s radius=0", 0},
		{"box s scale=0", 0},
		{"mesh s vertices=0,0,0,1,1,0 faces=0,0,1", 0},
		{"sphere s radius=5000", 4},
		{"box s size=5000", 4},
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		/* So far off that the view is all but parallel, and 2 wide. */
		const struct picture picture =
			draw(0, GLOW "camera eye pos=0,0,1000 fov=0.1145915\n%s material=glow\n",
		             cases[i].shape);

		assert_near(4 * mean_red(&picture), cases[i].area, 0.004 * cases[i].area);
	}
}

/* The glowing quarter plane ends 0.3 of the way across column 40, and 0.8 down row 59. */
static void
samples_are_exactly_so_many_rays_within_the_pixel(void **state)
{
	static const int counts[] = {1, 2, 3, 7, 16, 37};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(counts); i++) {
		const int count = counts[i];
		const struct picture picture =
			draw(count, FROM_ABOVE GLOW
		             "box b size=4,0,4 pos=-1.9925,0,-1.505 material=glow\n");

		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++) {
				const double cover = clamp(40.3 - x, 0, 1) * clamp(59.8 - y, 0, 1);
				const double rays = picture.pixels[y][x][0] * count;

				assert_near(rays, round(rays), 1e-4);
				if (x != 40 || y != 59)
					assert_near(rays, round(cover * count), 1e-4);
			}
	}
}

static void
adaptive_edges_come_close_to_many_samples(void **state)
{
	const char *const text =
		"node root\n" EVERY_SHAPE "set tiles checker=0\nlight sun dir=1,-2,-1 softness=0\n";
	const struct picture truth = draw(64, "%s", text), one = draw(1, "%s", text),
			     adaptive = draw(0, "%s", text);

	(void)state;
	assert_near(mean_difference(&adaptive, &truth), 0, 0.25 * mean_difference(&one, &truth));
}

#define CHECKER "light sun\nmaterial m color=0.9 checker-color=0.1 specular=0 checker="

static void
a_checker_is_crisp_nearby_and_its_mean_far_off(void **state)
{
	const struct picture near = draw(0, FROM_ABOVE CHECKER "0.25\nplane floor material=m\n");
	const struct picture fine =
		draw(0, FROM_ABOVE CHECKER "0.0123\nplane floor material=m rot=0,3,0\n");
	const struct picture far = draw(0, CHECKER "0.5\n"
	                                           "plane floor material=m\n"
	                                           "camera eye pos=0,1,0 rot=0,20,0\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			if (x % 10 % 9 != 0 && y % 10 % 9 != 0)
				assert_near(near.pixels[y][x][0], (x / 10 + y / 10) % 2 ? 0.1 : 0.9,
				            1e-4);
			assert_near(fine.pixels[y][x][0], 0.5, 1e-4);
			if (y >= SIDE / 2 && y < SIDE / 2 + 6)
				assert_near(far.pixels[y][x][0], 0.5, 1e-3);
		}
	assert_near(mean_red(&far), 0.25, 0.01);
}

static void
a_face_between_two_squares_is_not_speckled(void **state)
{
	const struct picture picture =
		draw(0, "material m color=0.9 checker-color=0.1 specular=0 checker=1\n"
	                "box b size=2 material=m\n"
	                "light sun dir=0,0,-1\n"
	                "camera eye pos=0.7,0.3,4 look=0.5,0,1 fov=10\n");

	(void)state;
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			assert_near(picture.pixels[y][x][0], 0.9, 1e-4);
}

static void
a_fading_plane_melts_into_the_horizon(void **state)
{
	const struct picture picture =
		draw(0, "material m color=0 specular=0\n"
	                "plane floor material=m fade=5\n"
	                "light sky type=sky color=0.6\ncamera eye pos=0,1,0 fov=120\n");

	(void)state;
	assert_near(picture.pixels[SIDE / 2][SIDE / 2][0], 0.6, 1e-3);
	assert_near(picture.pixels[SIDE - 1][SIDE / 2][0], 0, 0.02);
}

static void
smooth_meshes_blend_their_normals(void **state)
{
	const char *const ridge =
		FROM_ABOVE "material m color=1 specular=0\nlight sun softness=0\n"
			   "mesh r material=m faces=0,1,2,1,3,2,2,3,4,3,5,4 "
			   "vertices=-4,-3,-9,-4,-3,9,0,0,-9,0,0,9,4,-3,-9,4,-3,9";
	const struct picture flat = draw(1, "%s\n", ridge);
	const struct picture given =
		draw(1, "%s normals=0,2,0,0,2,0,0,2,0,0,2,0,0,2,0,0,2,0\n", ridge);
	const struct picture smooth = draw(1, "%s smooth=1\n", ridge);

	(void)state;
	assert_near(mean_red(&flat), 0.8, 1e-4);
	assert_near(mean_red(&given), 1, 1e-4);
	assert_near(smooth.pixels[SIDE / 2][SIDE / 2][0], 1, 1e-3);
	assert_near(smooth.pixels[SIDE / 2][0][0], 0.8, 0.02);
}

static void
units_axes_and_distance_from_the_origin_change_nothing(void **state)
{
	static const char *const worlds[] = {
		"world unit=0.01\nnode root scale=100",
		"world unit=1000\nnode root scale=0.001",
		"world up=z\nnode root rot=90,0,0",
		"node root pos=500000,120,-4000000",
	};
	static const char *const lights[] = {"", "light lamp parent=root pos=1,2,1 power=4\n"};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(lights); i++) {
		const struct picture plain = draw(0, "node root\n" EVERY_SHAPE "%s", lights[i]);

		for (size_t j = 0; j < COUNT_OF(worlds); j++) {
			const struct picture other =
				draw(0, "%s\n" EVERY_SHAPE "%s", worlds[j], lights[i]);

			/* Turning the world turns it against the fixed patterns of rays. */
			assert_near(mean_difference(&plain, &other), 0, j == 2 ? 3e-3 : 2e-4);
		}
	}
}

static void
every_level_of_vector_instructions_agrees(void **state)
{
	static const char *const levels[] = {"baseline", "avx2", "avx512"};
	struct picture pictures[COUNT_OF(levels)];

	(void)state;
	for (int samples = 0; samples <= 2; samples += 2)
		for (size_t i = 0; i < COUNT_OF(levels); i++) {
			setenv("PEGBAR_SIMD", levels[i], 1);
			pictures[i] = draw(samples, "node root\n" EVERY_SHAPE
			                            "light sky type=sky power=0.3\n"
			                            "light sun dir=1,-2,0\n"
			                            "light spot pos=1,2,1 look=0,0,0\n");
			unsetenv("PEGBAR_SIMD");
			assert_near(mean_difference(&pictures[i], &pictures[0]), 0, 1e-4);
		}
}

static void
without_a_camera_everything_is_in_view(void **state)
{
	static const char *const scenes[] = {"sphere s radius=1e-4", "box s size=9,1,1 pos=1e6,0,0",
	                                     "world up=z\ncapsule s radius=2e4 length=9e4"};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(scenes); i++) {
		const struct picture picture = draw(0, GLOW "%s material=glow\n", scenes[i]);

		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++)
				if (x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0)
					assert_near(picture.pixels[y][x][0], 0, 0);
		assert_true(mean_red(&picture) > 0.08);
	}
}

static void
framing_stands_just_far_enough_back(void **state)
{
	const struct bounds box = {{-4, -1, -3}, {4, 1, 3}};
	const struct vec3 up = vec3_axis(1), front = framing_front(up), centre = {0};
	const struct framing wide = framing_make(centre, front, up, 90, 8, 1);
	const struct framing square = framing_make(centre, front, up, 90, 1, 0.5);

	(void)state;
	assert_near(framing_distance(&wide, box), 3 + 1, 1e-9);
	assert_near(framing_distance(&square, box), 3 + 8, 1e-9);
	assert_near(vec3_distance(framing_bearing(front, up, 90, 30), vec3(sqrt(0.75), 0.5, 0)), 0,
	            1e-9);
	assert_near(vec3_distance(framing_front(vec3_axis(2)), vec3(0, -1, 0)), 0, 0);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(silhouettes_have_their_areas),
		cmocka_unit_test(samples_are_exactly_so_many_rays_within_the_pixel),
		cmocka_unit_test(adaptive_edges_come_close_to_many_samples),
		cmocka_unit_test(a_checker_is_crisp_nearby_and_its_mean_far_off),
		cmocka_unit_test(a_face_between_two_squares_is_not_speckled),
		cmocka_unit_test(a_fading_plane_melts_into_the_horizon),
		cmocka_unit_test(smooth_meshes_blend_their_normals),
		cmocka_unit_test(units_axes_and_distance_from_the_origin_change_nothing),
		cmocka_unit_test(every_level_of_vector_instructions_agrees),
		cmocka_unit_test(without_a_camera_everything_is_in_view),
		cmocka_unit_test(framing_stands_just_far_enough_back),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

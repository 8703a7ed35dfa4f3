/* The geometry of G-buffers. */
#include "test_render_clip.h"

#include "image/tag_camera.h"

enum { WIDTH = 144, HEIGHT = 96, PIXELS = WIDTH * HEIGHT };

/* A card whose colour tells its points apart, whatever the light and wherever it is. */
#define PAINTED_CARD                                                                    \
	"mesh card parent=root vertices=-1,-1,0,1,-1,0,1,1,0,-1,1,0 faces=0,1,2,0,2,3 " \
	"colors=0,0,1,1,0,1,1,1,1,0,1,1 material=matte bones=0,0,1,1 weights=1,1,1,1\n"

static struct renderer_params
surveying(int projection)
{
	struct renderer_params params = renderer_defaults();

	params.width = WIDTH;
	params.height = HEIGHT;
	params.samples = 1;
	params.gbuffer = true;
	params.view.projection = projection;
	return params;
}

/* A copy of what the renderer has drawn. Release it with free. */
struct frame {
	float colors[PIXELS][4];
	struct gbuffer_pixel geometry[PIXELS];
	struct projector projector; /* from the tag */
};

static struct frame *
frame_of(const struct film *film)
{
	const struct image *picture = &film->renderer.picture;
	struct error err = {0};
	struct frame *frame = memory_new(1, sizeof *frame, &err);
	struct camera camera;

	assert_non_null(frame);
	assert_int_equal(picture->geometry.count, PIXELS);
	assert_true(image_tag_camera(&picture->tag, &camera, &err));
	memcpy(frame->colors, picture->samples, sizeof frame->colors);
	memcpy(frame->geometry, picture->geometry.items, sizeof frame->geometry);
	frame->projector = projector_make(&camera, WIDTH, HEIGHT);
	return frame;
}

static struct vec3
centre_of(int pixel)
{
	const int row = pixel / WIDTH;

	return vec3(pixel % WIDTH + 0.5, row + 0.5, 0);
}

static struct vec3
point_at(const struct frame *frame, int pixel)
{
	const struct vec3 centre = centre_of(pixel);
	const struct sightline line = projector_sightline(&frame->projector, centre.x, centre.y);

	return vec3_step(line.origin, line.step, frame->geometry[pixel].depth);
}

/* Between four pixels; false unless they all show that id, and one face of any cube. */
static bool
color_between(const struct frame *frame, double x, double y, uint32_t id, struct vec3 *color)
{
	const int left = (int)floor(x - 0.5), top = (int)floor(y - 0.5);

	if (left < 0 || top < 0 || left + 1 >= WIDTH || top + 1 >= HEIGHT ||
	    (left + 1) % (WIDTH / CUBE_COLUMNS) == 0 || top + 1 == HEIGHT / CUBE_ROWS)
		return false;
	*color = vec3(0, 0, 0);
	for (int i = 0; i < 4; i++) {
		const int pixel = (top + i / 2) * WIDTH + left + i % 2;
		const struct vec3 centre = centre_of(pixel);

		if (frame->geometry[pixel].id != id)
			return false;
		*color = vec3_step(*color, vec3_load_floats(frame->colors[pixel]),
		                   (1 - fabs(x - centre.x)) * (1 - fabs(y - centre.y)));
	}
	return true;
}

/* The mean error of the second frame's shapes, fetched from the first by so much of their motion.
 */
static double
reprojection_error(const struct frame *first, const struct frame *second, double share)
{
	double sum = 0;
	int count = 0;

	for (int i = 0; i < PIXELS; i++) {
		const struct gbuffer_pixel *pixel = &second->geometry[i];
		struct vec3 color;

		if (pixel->id != 0 &&
		    color_between(first, centre_of(i).x + share * pixel->motion[0],
		                  centre_of(i).y + share * pixel->motion[1], pixel->id, &color)) {
			sum += vec3_distance(color, vec3_load_floats(second->colors[i]));
			count++;
		}
	}
	assert_true(count > 100);
	return sum / count;
}

static void
motion_reprojects_a_frame_onto_the_next(void **state)
{
	static const char *const moves[] = {
		"set eye pos=0.3,0.2,1.8 rot=5,20,10 fov=80 span=300",
		"set root pos=0.3,0.1,0 rot=20,10,30 scale=1.2,0.9,1",
		"set neck pos=0.4,0.8,0.3 rot=0,20,0",
		"set wring angle=40",
		"set card vertices=-1,-1,0,1.4,-0.6,0,0.7,1.2,0.4,-1,1,0",
		"set neck rot=0,0,30\nset root rot=0,25,0\nset eye pos=-0.3,0,1.7",
	};

	(void)state;
	for (size_t i = 0; i < COUNT_OF(moves) * (PROJECTION_CUBE + 1); i++) {
		struct film film;

		clip_start(
			&film, surveying((int)(i / COUNT_OF(moves))),
			"material matte color=1 specular=0\nlight sky type=sky reach=0\nnode root\n"
			"camera eye pos=0,0,1.5 fov=90 height=4\n" PAINTED_CARD
			"joint hip parent=root\njoint neck parent=hip pos=0,1,0\n"
			"skin hide parent=card joints=hip,neck\ntwist wring parent=card angle=0\n"
			"instance copy of=root pos=2,0,-1 scale=0.6\n" THEN "%s\nend\n",
			moves[i % COUNT_OF(moves)]);
		struct frame *first = frame_of(&film);
		clip_step(&film);
		struct frame *second = frame_of(&film);

		assert_near(reprojection_error(first, second, 1), 0, 0.001);
		assert_true(reprojection_error(first, second, 0) > 0.015);
		free(first);
		free(second);
		film_close(&film);
	}
}

/* Counts the pixels that the first frame saw at the same depth, and checks all against the motion.
 */
static int
count_reprojected(const struct frame *first, const struct frame *second)
{
	int count = 0;

	for (int i = 0; i < PIXELS; i++) {
		const struct gbuffer_pixel *pixel = &second->geometry[i];

		if (pixel->id == 0)
			continue;
		const struct projected was =
			projector_place(&first->projector, point_at(second, i));
		if (was.x < 0 || was.x >= WIDTH || was.y < 0 || was.y >= HEIGHT)
			continue;
		const struct gbuffer_pixel *seen =
			&first->geometry[(int)was.y * WIDTH + (int)was.x];
		assert_near(projector_wrap(&first->projector, was.x - centre_of(i).x),
		            pixel->motion[0], 0.01);
		assert_near(was.y - centre_of(i).y, pixel->motion[1], 0.01);
		count += seen->id == pixel->id && fabs(seen->depth / was.depth - 1) < 0.05;
	}
	return count;
}

static void
depth_and_the_tags_reproject_a_still_scene(void **state)
{
	(void)state;
	for (int projection = 0; projection <= PROJECTION_CUBE; projection++) {
		struct film film;

		clip_start(&film, surveying(projection),
		           "node root pos=5000,0,0\n" EVERY_SHAPE
		           "sphere dome parent=root radius=6\nset eye shift=0.1,0 aspect=2\n" THEN
		           "set eye pos=0.7,1.9,3 fov=35\nend\n");
		struct frame *first = frame_of(&film);
		clip_step(&film);
		struct frame *second = frame_of(&film);

		assert_in_range(count_reprojected(first, second), PIXELS * 0.75, PIXELS);
		free(first);
		free(second);
		film_close(&film);
	}
}

static void
depths_and_normals_are_those_of_a_sphere_behind_a_veil(void **state)
{
	const struct vec3 centre = {0.2, 0.1, -1};

	(void)state;
	for (int projection = 0; projection <= PROJECTION_CUBE; projection++) {
		struct film film;
		int count = 0;

		clip_start(&film, surveying(projection),
		           "camera eye pos=0,0,1 fov=80 height=3 shift=0.2,0 aperture=1\n"
		           "sphere ball pos=0.2,0.1,-1\nmaterial gauze opacity=0.2\n"
		           "box veil size=9,9,0.1 pos=0,0,0.5 material=gauze\n");
		struct frame *frame = frame_of(&film);
		for (int i = 0; i < PIXELS; i++) {
			const struct gbuffer_pixel *pixel = &frame->geometry[i];
			const struct vec3 normal = vec3_load_floats(pixel->normal);

			assert_true(pixel->motion[0] == 0 && pixel->motion[1] == 0);
			count += pixel->id != 0;
			if (pixel->id != 0)
				assert_near(
					vec3_distance(point_at(frame, i), vec3_add(centre, normal)),
					0, 1e-3);
			else
				assert_true(isinf(pixel->depth) && vec3_length(normal) == 0);
		}
		assert_in_range(count, 300, PIXELS / 2);
		free(frame);
		film_close(&film);
	}
}

static void
the_background_moves_as_the_camera_turns_but_not_across_a_cut(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, surveying(PROJECTION_EQUIRECTANGULAR),
	           "camera eye\n" THEN "set eye pos=9,9,9 rot=0,-10,0\nend\n"
	           "frame 2 cut=1\nset eye rot=0,50,0\nsphere s radius=50\nend\n");
	for (int turn = 10; turn >= 0; turn -= 10) {
		clip_step(&film);
		for (int i = 0; i < PIXELS; i++) {
			const float *motion = film.renderer.picture.geometry.items[i].motion;

			assert_near(motion[0], turn * WIDTH / 360.0, 1e-4);
			assert_near(motion[1], 0, 1e-4);
		}
	}
	film_close(&film);
}

static int
compare_ids(const void *a, const void *b)
{
	const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;

	return (x > y) - (x < y);
}

static void
every_copy_has_an_id_of_its_own(void **state)
{
	enum { COPIES = 30 };
	char text[4000] = "node n0\nnode n1\nnode n2\nnode n3\n";
	struct error err = {0};
	struct film film;

	(void)state;
	for (int i = 0; i < 3 * COPIES; i++)
		snprintf(text + strlen(text), sizeof text - strlen(text),
		         "instance i%d parent=n%d of=n%d\n", i, i % 3 + 1, i % 3);
	clip_start(&film, surveying(-1), "%s", text);
	const placements *placed = &film.renderer.placed;
	uint32_t *ids = memory_new(placed->count, sizeof *ids, &err);
	for (size_t i = 0; i < placed->count; i++)
		ids[i] = placement_short_identity(&placed->items[i]);
	qsort(ids, placed->count, sizeof *ids, compare_ids);
	assert_true(placed->count > (size_t)2 * COPIES * COPIES * COPIES);
	for (size_t i = 1; i < placed->count; i++)
		assert_true(ids[i - 1] > 0 && ids[i - 1] < ids[i]);
	free(ids);
	film_close(&film);
}

static void
ids_outlast_changes_to_other_things(void **state)
{
	struct film film;

	(void)state;
	clip_start(&film, surveying(-1),
	           "node first\nnode root\n" EVERY_SHAPE THEN
	           "drop first\ninstance more of=tent pos=0,-9,0\nnode holder\n"
	           "set twin parent=holder\nend\n");
	struct frame *first = frame_of(&film);
	clip_step(&film);
	for (int i = 0; i < PIXELS; i++)
		assert_int_equal(film.renderer.picture.geometry.items[i].id, first->geometry[i].id);
	assert_int_equal(first->geometry[PIXELS - 1].id,
	                 scene_find(&film.reader.scene, "floor")->id);
	free(first);
	film_close(&film);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(motion_reprojects_a_frame_onto_the_next),
		cmocka_unit_test(depth_and_the_tags_reproject_a_still_scene),
		cmocka_unit_test(depths_and_normals_are_those_of_a_sphere_behind_a_veil),
		cmocka_unit_test(the_background_moves_as_the_camera_turns_but_not_across_a_cut),
		cmocka_unit_test(every_copy_has_an_id_of_its_own),
		cmocka_unit_test(ids_outlast_changes_to_other_things),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

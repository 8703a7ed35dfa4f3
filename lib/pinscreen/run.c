#include "pinscreen/run.h"

#include "pinscreen/markers.h"
#include "pinscreen/stamp.h"
#include "scene/frame_tag.h"
#include "scene/pose.h"
#include "scene/reader.h"

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720 };

#define NOTICED_STRETCH 0.02

static bool
press_image(struct pinscreen *screen, struct stamp *stamp, struct image_reader *reader,
            struct error *err)
{
	struct image *frame = &reader->image;
	const double seconds = pinscreen_period(screen, &frame->tag);

	if (screen->lattice.columns == 0 &&
	    !pinscreen_build(screen, frame->width, frame->height, err))
		return false;
	if (!SIMD_PICK(stamp_press)(stamp, &screen->pressed, frame, &screen->lattice,
	                            &screen->params, seconds, err))
		return error_locate(err, ((struct location){.file = reader->name}));
	pinscreen_advance(screen, seconds, err);
	return !reader->selection.wanted || pinscreen_write(screen, &frame->tag, err);
}

static void
run_images(struct pinscreen *screen, const struct image_reader_params *input, struct error *err)
{
	struct image_reader reader = image_reader_start(input);
	struct stamp stamp = {0};

	if (screen->params.camera)
		error_misuse(err, "--camera is for a scene, and the input is images");
	while (image_read_through(&reader, err) && press_image(screen, &stamp, &reader, err))
		continue;
	stamp_free(&stamp);
	image_reader_close(&reader);
}

/* A screen of the scene's own gives the picture its shape. */
static bool
build_for(struct pinscreen *screen, struct scene *scene, struct error *err)
{
	scene_pose(scene);
	const struct thing *own = screen->params.camera ? NULL : markers_find_screen(scene);

	if (!own)
		return pinscreen_build(screen, USUAL_WIDTH, USUAL_HEIGHT, err);
	const double *size = thing_numbers(own, KEY_SIZE),
		     shape = size[0] * vec3_length(own->pose.world.x) /
	                     (size[1] * vec3_length(own->pose.world.y));
	const int width = screen->params.width, height = screen->params.height;

	if (width > 0 &&
	    fabs(log(shape * height / width)) > NOTICED_STRETCH + 1.0 / fmin(width, height))
		error_warn(err, own->where,
		           "screen \"%.60s\" is stretched to %dx%d; %.0fx%d has its shape",
		           own->name, width, height, shape * height, height);
	if (screen->params.near < screen->params.far)
		error_warn(err, own->where,
		           "--depth is ignored, as markers press screen \"%.60s\" itself",
		           own->name);
	return pinscreen_build(
		screen, 2 * (int)clamp(round(USUAL_HEIGHT * shape / 2), 1, USUAL_WIDTH / 2.0),
		2 * (int)clamp(round(USUAL_WIDTH / shape / 2), 1, USUAL_HEIGHT / 2.0), err);
}

static bool
press_frame(struct pinscreen *screen, struct markers *markers, struct scene *scene,
            struct range range, struct error *err)
{
	struct image_tag tag = scene_frame_tag(scene, range);

	if ((screen->lattice.columns == 0 && !build_for(screen, scene, err)) ||
	    !markers_press(markers, &screen->pressed, scene, &screen->lattice, &screen->params,
	                   err))
		return false;
	if (scene->cut)
		springs_reset(&screen->springs);
	pinscreen_advance(screen, pinscreen_period(screen, &tag), err);
	return !range_has(range, scene->frame) || pinscreen_write(screen, &tag, err);
}

static void
run_scene(struct pinscreen *screen, const struct image_reader_params *input, struct error *err)
{
	const struct scene_reader_params params = {
		.paths = input->paths, .opened = input->opened, .shows_poses = true};
	struct scene_reader reader = {0};
	struct markers markers = {0};

	if (screen->params.marker == MARKER_PICTURE)
		error_misuse(err, "--marker picture is for images; trace the scene first");
	else if (scene_reader_open(&reader, &params, err))
		while (scene_reader_next_within(&reader, input->range, err) &&
		       press_frame(screen, &markers, &reader.scene, input->range, err))
			continue;
	if (markers.world && !markers.has_had_any && !error_failed(err))
		error_warn(
			err, NOWHERE,
			"the scene has no shapes to press the pins; stage gives a skeleton some");
	markers_free(&markers);
	scene_reader_close(&reader);
}

bool
pinscreen_run(struct pinscreen *screen, const struct image_reader_params *input, struct error *err)
{
	struct image_reader_params params = *input;
	struct input first;

	if (!input_open(&first, input->paths[0], err))
		return false;
	const enum image_content content = image_sniff(&first, err);

	params.opened = &first;
	(content == IMAGE_CONTENT_TEXT || content == IMAGE_CONTENT_OTHER ? run_scene : run_images)(
		screen, &params, err);
	input_close(&first);
	return !error_failed(err);
}
